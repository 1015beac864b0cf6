#include "renderer/needles.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>

namespace sightline::tools {

void collapse_needles(Geometry& geometry) {
    if (geometry.topology != Topology::triangles) return;
    std::vector<std::uint32_t>& indices = geometry.indices;
    const auto corner = [&](std::size_t at) {
        return glm::dvec3(glm::make_vec3(geometry.positions[indices[at]].data()));
    };
    const auto squared = [](const glm::dvec3& v) { return glm::dot(v, v); };
    for (std::size_t first = 0; first + 2 < indices.size(); first += 3) {
        const glm::dvec3 a = corner(first);
        const glm::dvec3 b = corner(first + 1);
        const glm::dvec3 c = corner(first + 2);
        // All squared. The second bound keeps a small triangle that lies far from its mesh's
        // origin.
        const double length = std::max({squared(b - a), squared(c - b), squared(a - c)});
        const double distance = std::max({squared(a), squared(b), squared(c)});
        const double least_height = std::min(distance * 0x1p-42, length * 0x1p-32);
        if (squared(glm::cross(b - a, c - a)) <= least_height * length) {
            indices[first + 1] = indices[first + 2] = indices[first];
        }
    }
}

}  // namespace sightline::tools
