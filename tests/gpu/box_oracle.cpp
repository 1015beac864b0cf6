#include "box_oracle.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

namespace sightline::tests {
namespace {

struct Segment {
    glm::dvec3 middle;
    glm::dvec3 half;
};

// By separating axes, which unlike slabs need no inverse and so suit a flat box.
bool meets(const Segment& ray, const glm::dvec3& centre, const glm::dmat3& half_axes) {
    const auto separates = [&](const glm::dvec3& axis) {
        const glm::dvec3 reach = glm::abs(axis * half_axes);
        return std::abs(glm::dot(axis, centre - ray.middle)) >
               reach.x + reach.y + reach.z + std::abs(glm::dot(axis, ray.half));
    };
    for (int i = 0; i < 3; ++i) {
        if (separates(glm::cross(half_axes[i], ray.half)) ||
            separates(glm::cross(half_axes[i], half_axes[(i + 1) % 3]))) {
            return false;
        }
    }
    return true;
}

}  // namespace

Ids cubes_that_show(const View& view, const Depths& depths, std::span<const Transform> cubes) {
    const glm::dmat4 to_world = glm::inverse(glm::dmat4(glm::make_mat4(view.projection.data())));
    std::vector<Segment> rays;
    for (std::uint32_t y = 0; y < host_lens.height; ++y) {
        for (std::uint32_t x = 0; x < host_lens.width; ++x) {
            const auto point_at = [&](double depth) {
                const glm::dvec4 point =
                    to_world * glm::dvec4((2 * x + 1.0) / host_lens.width - 1,
                                          1 - (2 * y + 1.0) / host_lens.height, depth, 1);
                return glm::dvec3(point) / point.w;
            };
            const glm::dvec3 start = point_at(1);
            const glm::dvec3 end = point_at(depths[rays.size()]);
            rays.push_back({(start + end) / 2.0, (end - start) / 2.0});
        }
    }
    Ids shown;
    for (std::uint32_t id = 0; id < cubes.size(); ++id) {
        const glm::dvec3 centre = glm::make_vec3(cubes[id].position.data());
        const glm::dmat3 half_axes = glm::dmat3(glm::make_mat3(cubes[id].basis.data())) / 2.0;
        const auto hits = [&](const Segment& ray) { return meets(ray, centre, half_axes); };
        if (std::ranges::any_of(rays, hits)) shown.push_back(id);
    }
    return shown;
}

}  // namespace sightline::tests
