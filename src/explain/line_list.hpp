#pragma once

#include <algorithm>
#include <vector>

#include "explain/nearest_first.hpp"
#include "explain/scene_access.hpp"
#include "sightline/debug_lines.hpp"
#include "support/vectors.hpp"

namespace sightline {

struct DebugLines::State {
    using Corners = std::array<glm::dvec3, 8>;

    /// Room for that many more lines, each of two vertices.
    LineVertex* append(std::size_t lines, std::uint32_t owner) {
        // First, since too many owners do no harm if the vertices find no room.
        const std::size_t first = vertices.size();
        owners.resize(first / 2);
        owners.resize(first / 2 + lines, owner);
        vertices.resize(first + 2 * lines);
        return &vertices[first];
    }

    /// The ends are relative to `origin`, and so are the corners below.
    void add_line(const glm::dvec3& from, const glm::dvec3& to, Colour colour) {
        LineVertex* const ends = append(1, no_owner);
        ends[0] = {to_floats(from), colour};
        ends[1] = {to_floats(to), colour};
    }

    void add_edges(const Corners& corners, Colour colour, std::uint32_t owner) {
        constexpr std::array<std::uint8_t, 24> ends{0, 1, 2, 3, 4, 5, 6, 7, 0, 2, 1, 3,
                                                    4, 6, 5, 7, 0, 4, 1, 5, 2, 6, 3, 7};
        std::array<Vec3, 8> positions;
        std::ranges::transform(corners, positions.begin(), to_floats);
        LineVertex* vertex = append(ends.size() / 2, owner);
        for (const std::uint8_t corner : ends) *vertex++ = {positions[corner], colour};
    }

    void add_box(const WorldBox& box, Colour colour, std::uint32_t owner) {
        if (colour[3] == 0 || !box.trusted) return;
        add_edges(corners_of(to_dvec3(box.centre) - origin, box.half_axes), colour, owner);
    }

    template <typename ColourOf>
    void add_nearest(const SceneData& scene, const LineLimit& limit,
                     const NearestFirst::Wanted& wanted, const ColourOf& colour_of) {
        const Outlook outlook(limit, origin);
        const std::size_t expected =
            std::min({limit.max_boxes, scene.instance_count, LineLimit{}.max_boxes});
        make_room(vertices, 24 * expected);
        walk.start(scene, outlook, wanted);
        for (std::uint32_t count = 0; count < limit.max_boxes; ++count) {
            const std::optional<NearestFirst::Found> found = walk.next();
            if (!found) return;
            add_box(found->box, colour_of(found->slot),
                    found->slot == no_index ? no_owner : scene.instances[found->slot].id);
        }
        truncated |= walk.next().has_value();
    }

    glm::dvec3 origin{0};
    std::vector<LineVertex> vertices;
    std::vector<std::uint32_t> owners;
    bool truncated = false;
    NearestFirst walk;
};

/// Runs the body of a method of DebugLines. One that fails adds nothing.
template <typename State, typename Body>
Result<void> with_state(const std::unique_ptr<State>& state, const Body& body) noexcept {
    return guarded([&]() -> Result<void> {
        State& lines = state_or_throw(state);
        const std::size_t vertices = lines.vertices.size();
        try {
            body(lines);
        } catch (...) {
            lines.vertices.resize(vertices);
            throw;
        }
        return {};
    });
}

}  // namespace sightline
