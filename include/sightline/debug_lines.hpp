#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include "sightline/explain.hpp"
#include "sightline/geometry.hpp"
#include "sightline/light_grid.hpp"
#include "sightline/result.hpp"
#include "sightline/scene.hpp"
#include "sightline/view.hpp"

namespace sightline {

/// Red, green, blue and alpha, in sRGB.
using Colour = std::array<std::uint8_t, 4>;

/// 16 bytes. Each two make a line.
struct LineVertex {
    Vec3 position{};  ///< World minus the lines' origin.
    Colour colour{};
};

/// A colour for each Reason. One whose alpha is 0 is not drawn.
using ReasonColours = std::array<Colour, reason_count>;

/// Clear for `visible` and `in_view`, so that only what is out of the ordinary gets a box.
ReasonColours default_reason_colours() noexcept;

/// Bounds the work and the output of a call, whatever the size of the scene.
struct LineLimit {
    /// Only boxes within this view's frustum, the nearest first. Its layers and clip planes are
    /// ignored. Without one, boxes come from anywhere, those nearest to the lines' origin first.
    const View* view = nullptr;
    std::uint32_t max_boxes = 20000;
};

/// Collects lines that show what the culling works with, for any host to draw as a line list.
///
///     DebugLines lines = *DebugLines::create();
///     // Each frame:
///     lines.clear(observer.origin);
///     lines.add_frustum(frozen_view, {255, 255, 255, 255}, 500);
///     lines.add_reasons(explainer, default_reason_colours(), {.view = &observer});
///     draw_lines(lines.vertices());
///
/// It keeps its memory, so a steady frame allocates nothing. Scenes must be committed. Bounds that
/// are not finite get no box. A call that fails adds nothing.
class DebugLines {
public:
    static Result<DebugLines> create() noexcept;

    DebugLines(DebugLines&&) noexcept;
    DebugLines& operator=(DebugLines&&) noexcept;
    ~DebugLines();

    /// Starts again. Keep the origin near the eye that will see the lines.
    void clear(const DVec3& origin = {}) noexcept;

    /// Valid until the next change. A box is 24 vertices in a row. The first eight are its corners,
    /// where bits 0, 1 and 2 of the index choose the far end of each axis.
    [[nodiscard]] std::span<const LineVertex> vertices() const noexcept;

    /// For each line, the id of the instance whose box it is part of, or `no_owner`.
    [[nodiscard]] std::span<const std::uint32_t> owners() const noexcept;
    static constexpr std::uint32_t no_owner = ~0U;

    /// Whether a `max_boxes` was reached since `clear`.
    [[nodiscard]] bool truncated() const noexcept;

    Result<void> add_line(const DVec3& from, const DVec3& to, Colour colour) noexcept;

    /// The oriented boxes that the cullers test, of these instances.
    Result<void> add_bounds(const Scene& scene, std::span<const InstanceHandle> instances,
                            Colour colour) noexcept;

    /// The same, of all that are not hidden.
    Result<void> add_bounds(const Scene& scene, Colour colour,
                            const LineLimit& limit = {}) noexcept;

    /// The instances' boxes, coloured by the explainer's reasons. Those that it leaves clear count
    /// toward `max_boxes` too.
    Result<void> add_reasons(const Explainer& explainer, const ReasonColours& colours,
                             const LineLimit& limit = {}) noexcept;

    /// The groups of the hierarchy at one level. The root is level 0, and a leaf stands for itself
    /// on all deeper levels.
    Result<void> add_hierarchy(const Scene& scene, std::uint32_t level, Colour colour,
                               const LineLimit& limit = {}) noexcept;

    /// The edges of any view's volume, a cascade's too. It ends at the far plane or, if that is
    /// sooner, `max_depth` world units from the eye (from the near plane, in a parallel view).
    Result<void> add_frustum(const View& view, Colour colour, double max_depth) noexcept;

    /// The clusters that lights touch, the nearest slices first. `counts` is `LightGrid::count`. A
    /// cluster with n lights gets `colours[n - 1]`, or the last colour.
    Result<void> add_light_clusters(const LightGrid& grid, std::span<const std::uint32_t> counts,
                                    std::span<const Colour> colours,
                                    const LineLimit& limit = {}) noexcept;

private:
    struct State;
    explicit DebugLines(std::unique_ptr<State> state) noexcept;

    std::unique_ptr<State> state_;
};

/// How many levels `DebugLines::add_hierarchy` can tell apart. It visits each node.
Result<std::uint32_t> count_hierarchy_levels(const Scene& scene) noexcept;

}  // namespace sightline
