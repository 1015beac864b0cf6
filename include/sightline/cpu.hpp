#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "sightline/costs.hpp"
#include "sightline/geometry.hpp"
#include "sightline/jobs.hpp"
#include "sightline/result.hpp"
#include "sightline/scene.hpp"
#include "sightline/view.hpp"

namespace sightline {

enum class ResultOrder : std::uint8_t {
    /// Two instances keep their order from frame to frame, whatever the camera does, until the
    /// scene is edited. It is the fastest.
    stable,
    front_to_back,  ///< By the depth of the centre of the bounds, then as `by_id`.
    back_to_front,
    by_id,  ///< By ascending id, and equal ids by slot. No edit of other instances changes it.
};

struct CpuOptions {
    ResultOrder order = ResultOrder::by_id;
    /// Suspends occlusion in a view while it hides little, and tries it again now and then.
    bool back_off = true;
    /// Off to let only the occluders of `set_occluders` hide anything.
    bool automatic_occluders = true;
    /// Scales the share of the viewport that a polygon must cover to be an automatic occluder,
    /// which `costs` sets too. Less culls more and takes longer.
    float occluder_share = 0.00085F;
    /// Lossy: takes instances whose edges coincide exactly in the world, such as the panels of a
    /// wall, to leave no gap. Where their transforms differ, a GPU's rounding can open a stray
    /// pixel on the joint.
    bool seal_joints = false;
    /// The bits of the host's depth buffer: 16, 24, or 32 for floats. What could tie with its
    /// occluder after rounding to them is kept. 24 is safe for 32 as well, and 0 for all.
    std::uint32_t depth_bits = 0;
    /// The host's GPU snaps vertices to this many bits of a pixel, from 4 to 8: Vulkan's
    /// `subPixelPrecisionBits`. Direct3D, and desktop GPUs under any API, have 8. 0 is safe for
    /// all.
    std::uint32_t subpixel_bits = 0;
    /// Threads of the built-in job system, with the caller's. Not used if `jobs.run` is set.
    std::uint32_t threads = 1;
    JobSystem jobs{};
    /// The dearer drawing is, the harder the culler looks for occluders, and the less it backs off.
    DrawCosts costs{};
};

/// Triangles that hide what is behind them without being an instance. The host vouches that it
/// draws something opaque there or nearer.
struct Occluder {
    MeshHandle mesh{};  ///< The triangles of its finest level are used.
    Transform transform{};
    std::uint32_t layers = ~0U;
    bool two_sided = false;
};

/// One view's frame.
struct CpuCounters {
    std::uint32_t boxes_tested = 0;  ///< Against the depth buffer: instances and groups of them.
    std::uint32_t occluders = 0;     ///< Instances whose triangles were looked at.
    std::uint32_t polygons = 0;      ///< Triangles, or runs of them in one plane, rasterised.
    bool backed_off = false;         ///< Occlusion was suspended.
};

/// Culls a scene by the frustum and by software occlusion, with no graphics API.
///
///     CpuCuller culler = *CpuCuller::create(scene);
///     // Each frame:
///     scene.commit();
///     for (std::uint32_t id : *culler.cull(view)) draw(id);
///
/// Use a culler from one thread at a time; its const members from any number. The spans that it
/// returns are valid until the next cull of views.
class CpuCuller {
public:
    /// The culler keeps the scene's contents alive. If the scene is committed, and occluders are
    /// automatic, this prepares its meshes: about 45 ms for a million triangles.
    static Result<CpuCuller> create(const Scene& scene, const CpuOptions& options = {}) noexcept;

    CpuCuller(CpuCuller&&) noexcept;
    CpuCuller& operator=(CpuCuller&&) noexcept;
    ~CpuCuller();

    /// The ids of the instances that the view may show. With occlusion, it first prepares the
    /// meshes that were added or changed since the last time.
    Result<std::span<const std::uint32_t>> cull(const View& view) noexcept;

    /// Culls up to `limits::views`; read each with `visible`. A view's history follows its index.
    /// After an error there are no results.
    Result<void> cull(std::span<const View> views) noexcept;

    /// The ids of the instances that may touch the volume. They are valid until the next cull of a
    /// volume, and the views' results stay as they are.
    Result<std::span<const std::uint32_t>> cull(const SphereVolume& sphere,
                                                std::uint32_t layers = ~0U) noexcept;
    Result<std::span<const std::uint32_t>> cull(const ConeVolume& cone,
                                                std::uint32_t layers = ~0U) noexcept;

    /// Empty for a view that the last cull did not have.
    [[nodiscard]] std::span<const std::uint32_t> visible(std::uint32_t view = 0) const noexcept;

    /// For each of `visible`, the level of detail that the host must draw. 0 is the finest.
    [[nodiscard]] std::span<const std::uint8_t> levels(std::uint32_t view = 0) const noexcept;

    [[nodiscard]] CpuCounters counters(std::uint32_t view = 0) const noexcept;

    /// Replaces the host's own occluders, for all views. Copies them.
    Result<void> set_occluders(std::span<const Occluder> occluders) noexcept;

    /// Sets each answer to 1 if that shape may show in a view of the last cull, and to 0 if it
    /// cannot. The shapes are in world space minus that view's `origin`.
    Result<void> test(std::span<const Box> boxes, std::span<std::uint8_t> answers,
                      std::uint32_t view = 0) const noexcept;
    Result<void> test(std::span<const Sphere> spheres, std::span<std::uint8_t> answers,
                      std::uint32_t view = 0) const noexcept;

    /// Writes the viewport's width times height values, from its row 0, as the view's depth buffer
    /// would hold them (0 to 1). The true surface is never farther than the value; where nothing is
    /// known, the value is that of the far plane.
    Result<void> read_depth(std::span<float> depths, std::uint32_t view = 0) const noexcept;

private:
    class State;
    explicit CpuCuller(std::unique_ptr<State> state) noexcept;

    std::unique_ptr<State> state_;
};

}  // namespace sightline
