#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "renderer/camera.hpp"
#include "renderer/device.hpp"
#include "sightline/light_grid.hpp"
#include "sightline/scene.hpp"

namespace sightline::tests {

/// The size of the host's depth image.
inline constexpr tools::Lens host_lens{.width = 128, .height = 96, .far_distance = 1000};

/// Most tests share these, since each other set of options has its own shaders to compile.
inline constexpr GpuOptions usual_options{
    .back_off = false, .visible_bits = true, .combined_list = true};

/// The work that a large GPU gets, and that of a small one with the least that Vulkan allows.
inline constexpr GpuTuning large_gpu{.processors = 132};
inline constexpr GpuTuning least_gpu{.processors = 1, .max_width = 128};

inline constexpr LightGridDesc small_grid{.tile_pixels = 128, .slices = 4};

struct HostDesc {
    GpuOptions options = usual_options;
    /// The culler is told of those that the device has too.
    GpuFeatures features{.draw_count = true, .multi_draw = true, .first_instance = true};
    std::uint32_t frames_in_flight = 1;
    bool spied = false;  ///< The culler's calls pass through `spy`. One such host at a time.
};

/// Where the transforms lie in the host's buffer of them.
struct TransformLayout {
    static constexpr std::size_t buffer_bytes = 32768;

    std::uint64_t offset = 0;
    std::uint32_t count = 0;
    std::uint32_t stride = 64;
    bool rows = false;
    DVec3 origin{};

    /// As `VulkanTransforms` or `OpenGlTransforms`.
    template <typename Transforms, typename Buffer>
    static Transforms in(Buffer buffer, const TransformLayout* layout) {
        if (layout == nullptr) return {};
        return {buffer,         layout->offset, layout->count,
                layout->stride, layout->rows,   layout->origin};
    }
};

/// Copies of the culler's three buffers.
struct RawLists {
    std::span<const DrawCommand> commands;
    std::span<const std::uint32_t> counts;
    std::span<const std::uint32_t> ids;
    /// In place of `commands`, as `PlanHost::packed_commands` describes.
    std::span<const std::uint32_t> packed_commands{};
};

/// A culler, a depth image and a buffer of transforms, on any back end. A slot is one of the frames
/// in flight. It adds no barrier for the culler's sake.
class Driver {
public:
    Driver() = default;
    Driver(const Driver&) = delete;
    Driver& operator=(const Driver&) = delete;
    virtual ~Driver() = default;

    /// Replaces the culler. Its frames must have finished.
    virtual Result<void> create(const Scene& scene, const GpuOptions& options) = 0;
    virtual void set_depths(std::span<const float> depths) = 0;
    [[nodiscard]] virtual std::span<float> transforms() = 0;

    virtual void begin(std::size_t slot) = 0;
    virtual Result<void> early(std::span<const View> views, const TransformLayout* layout) = 0;
    /// All views share the depth image.
    virtual Result<void> late(std::size_t view_count) = 0;
    virtual Result<void> lights() = 0;  ///< Of view 0.
    virtual void discard_frame() = 0;
    virtual void end(std::size_t slot) = 0;
    virtual RawLists read(std::size_t slot) = 0;

    [[nodiscard]] virtual std::span<const BucketRange> ranges(DrawList list,
                                                              std::uint32_t view) const = 0;
    [[nodiscard]] virtual GpuReport report() const = 0;
    [[nodiscard]] virtual LightReport light_report() const = 0;
    [[nodiscard]] virtual std::uint64_t device_bytes() const = 0;
    [[nodiscard]] virtual GpuFeatures features() const = 0;
};

/// The part of a driver that is the same for every culler.
template <typename Culler, typename ApiHost>
class DriverOf : public Driver {
public:
    Result<void> create(const Scene& scene, const GpuOptions& options) final {
        culler.reset();
        Result<Culler> made = Culler::create(host, scene, options);
        if (!made) return made.error();
        culler.emplace(*std::move(made));
        return {};
    }
    void discard_frame() final { culler->discard_frame(); }
    [[nodiscard]] std::span<const BucketRange> ranges(DrawList list,
                                                      std::uint32_t view) const final {
        return culler->ranges(list, view);
    }
    [[nodiscard]] GpuReport report() const final { return culler->report(); }
    [[nodiscard]] LightReport light_report() const final { return culler->light_report(); }
    [[nodiscard]] std::uint64_t device_bytes() const final { return culler->device_bytes(); }

    ApiHost host;
    std::optional<Culler> culler;

protected:
    template <typename Value>
    static Result<void> outcome_of(const Result<Value>& result) {
        return result ? Result<void>() : result.error();
    }

    explicit DriverOf(const ApiHost& given) : host(given) {}
    DriverOf(const ApiHost& full, const GpuFeatures& wanted) : host(full) {
        host.features.draw_count &= wanted.draw_count;
        host.features.multi_draw &= wanted.multi_draw;
        host.features.first_instance &= wanted.first_instance;
    }
};

std::unique_ptr<Driver> make_vulkan_driver(const tools::Device& device, const HostDesc& desc);
std::unique_ptr<Driver> make_opengl_driver(const tools::Device& device, const HostDesc& desc);
/// Null if the device is not SDL's.
std::unique_ptr<Driver> make_sdl_driver(const tools::Device& device, const HostDesc& desc);

}  // namespace sightline::tests
