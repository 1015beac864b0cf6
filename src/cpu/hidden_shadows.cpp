#include "cpu/hidden_shadows.hpp"

#include <algorithm>

#include "cpu/occlusion/box_tester.hpp"
#include "geometry/conversions.hpp"
#include "scene/world_box.hpp"

namespace sightline {
namespace {

constexpr std::size_t leaves_in_job = 16;

bool hides(const ViewCuller& reader, const glm::dvec3& map_origin,
           const columns::ColumnPiece& piece) {
    const ViewFrustum& frustum = reader.frustum();
    const glm::dvec3 centre = map_origin + glm::dvec3(piece.centre);
    const glm::dmat3 axes(piece.half_axes);
    const WorldBox box{{centre.x, centre.y, centre.z},
                       {to_floats(axes[0]), to_floats(axes[1]), to_floats(axes[2])},
                       piece.slack};
    return frustum.plane_beyond(box, 0, frustum.all_planes) ||
           BoxTester(reader.screen(), *reader.depth())
               .hides({centre - frustum.origin, axes, piece.slack, columns::reader_margin_pixels});
}

}  // namespace

void drop_hidden_shadows(const FrameView& frame, std::span<const ViewCuller> views,
                         std::span<const std::uint32_t> readers,
                         std::span<LeafVisit> visits) noexcept {
    const auto has_depth = [&](std::uint32_t reader) { return views[reader].depth() != nullptr; };
    if (!std::ranges::all_of(readers, has_depth)) return;
    const CasterVolume& casters = frame.setup.casters;
    const glm::dvec3& origin = frame.frustum.origin;

    const auto is_shadow_hidden = [&](const glm::dvec3& centre, const glm::dmat3& axes,
                                      double slack, float margin_pixels) {
        columns::ShadowColumn whole = columns::column_of(
            casters.light, centre - origin, axes,
            static_cast<float>(2 * (slack + frame.frustum.rounding_at(centre - origin))),
            static_cast<float>(margin_pixels * casters.pixel_span));
        for (const glm::dvec4& plane : std::span(casters.planes).first(casters.plane_count)) {
            whole = ended_at(whole, plane);
        }
        return std::ranges::all_of(readers, [&](std::uint32_t reader) {
            columns::ShadowColumn column = whole;
            for (int test = 0; test < columns::most_column_tests && is_undecided(column); ++test) {
                column = after_test(column, hides(views[reader], origin, next_piece(column)));
            }
            return is_cleared(column);
        });
    };
    const auto narrow = [&](LeafVisit& visit) {
        const Leaf& leaf = frame.scene.hierarchy.leaves[visit.leaf];
        if (leaf.unbounded || visit.lanes == 0) return;
        const glm::dvec3 low = to_dvec3(leaf.summary.extent.min);
        const glm::dvec3 half = (to_dvec3(leaf.summary.extent.max) - low) * 0.5;
        if (is_shadow_hidden(low + half, {half.x, 0, 0, 0, half.y, 0, 0, 0, half.z},
                             host_rounding * glm::length(half), leaf.summary.margin_pixels)) {
            visit.lanes = 0;
        }
        for_each_lane(visit.lanes, [&](std::uint32_t lane) {
            const InstanceRecord& instance =
                frame.scene.instances[frame.scene.hierarchy.lanes[visit.leaf].slots[lane]];
            const WorldBox box = place_box(frame.scene.local_box(instance), instance);
            const auto& [x, y, z] = box.half_axes;
            const bool hidden =
                is_shadow_hidden(to_dvec3(box.centre), {to_dvec3(x), to_dvec3(y), to_dvec3(z)},
                                 box.slack, instance.margin_pixels);
            visit.lanes &= ~(LaneMask{hidden} << lane);
        });
    };
    frame.workers.for_each_run(
        visits.size(), leaves_in_job, [&](std::size_t first, std::size_t end) {
            std::ranges::for_each(visits.subspan(first, end - first), narrow);
        });
}

}  // namespace sightline
