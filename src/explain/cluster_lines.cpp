#include <algorithm>

#include "explain/line_list.hpp"

namespace sightline {
namespace {

WorldBox box_around(const std::array<DVec3, 8>& corners) {
    Group group;
    for (const DVec3& corner : corners) include(group.summary.extent, {corner, corner});
    return box_of(group);
}

}  // namespace

Result<void> DebugLines::add_light_clusters(const LightGrid& grid,
                                            std::span<const std::uint32_t> counts,
                                            std::span<const Colour> colours,
                                            const LineLimit& limit) noexcept {
    return with_state(state_, [&](State& lines) {
        const auto [columns, rows, slices] = grid.size();
        if (counts.size() != std::size_t{columns} * rows * slices || colours.empty()) {
            throw Error(ErrorCode::invalid_argument,
                        "the grid needs one count for each cluster, and at least one colour");
        }
        const Outlook outlook(limit, lines.origin);
        std::uint32_t boxes = 0;
        for (std::uint32_t cluster = 0; cluster < counts.size(); ++cluster) {
            if (counts[cluster] == 0) continue;
            const Colour colour =
                colours[std::min<std::size_t>(counts[cluster], colours.size()) - 1];
            const std::array<DVec3, 8> world = grid.corners(cluster);
            if (colour[3] == 0 || !outlook.distance_to(box_around(world))) continue;
            if (boxes++ == limit.max_boxes) {
                lines.truncated = true;
                return;
            }
            State::Corners corners;
            std::ranges::transform(world, corners.begin(), [&](const DVec3& corner) {
                return to_dvec3(corner) - lines.origin;
            });
            lines.add_edges(corners, colour, no_owner);
        }
    });
}

}  // namespace sightline
