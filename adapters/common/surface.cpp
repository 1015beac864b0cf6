#include "common/surface.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>

namespace sightline::adapter {

void Surface::add_strip(std::span<const std::uint32_t> corners) {
    strips.insert(strips.end(), corners.begin(), corners.end());
    strips.push_back(~0U);
}

void Surface::add_fan(std::span<const std::uint32_t> corners) {
    for (std::size_t last = 2; last < corners.size(); ++last) {
        add_strip(std::array{corners[0], corners[last - 1], corners[last]});
    }
}

void Surface::add_polygon(std::span<const std::uint32_t> corners) {
    if (corners.size() <= 3) return add_fan(corners);
    if (std::ranges::max(corners) >= positions.size()) return;
    const auto at = [&](std::size_t corner) {
        return glm::dvec3(glm::make_vec3(positions[corners[corner % corners.size()]].data()));
    };
    const glm::dvec3 normal = glm::normalize(glm::cross(at(1) - at(0), at(2) - at(0)));
    for (std::size_t corner = 0; corner < corners.size(); ++corner) {
        const glm::dvec3 from = at(corner);
        const glm::dvec3 edge = at(corner + 1) - from;
        // Less than the slack that the library gives each instance.
        const bool flat = std::abs(glm::dot(from - at(0), normal)) <= 0x1p-23 * glm::length(from);
        const bool convex = glm::dot(glm::cross(edge, at(corner + 2) - from), normal) >= 0 &&
                            glm::dot(glm::cross(edge, at(0) - from), normal) >= 0;
        if (!flat || !convex) return;
    }
    add_fan(corners);
}

Triangles Surface::triangles() const noexcept {
    if (strips.empty()) return {};
    return {.indices = strips,
            .vertices = std::as_bytes(std::span(positions)),
            .topology = Topology::strip_with_restart};
}

}  // namespace sightline::adapter
