#include "loader/lights.hpp"

#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "loader/refuse.hpp"
#include "sightline/limits.hpp"

namespace sightline::tools {

void check_light_count(std::uint64_t count) {
    if (count > limits::lights) {
        refuse("its {} lights are past the limit of {} lights", count, limits::lights);
    }
}

ModelLight placed(ModelLight light, const Affine& world) {
    Affine moved = world;
    moved[3] = world * glm::dvec4(glm::make_vec3(light.position.data()), 1);
    light.position = to_transform(moved).position;

    const glm::dvec3 turned = world * glm::dvec4(glm::make_vec3(light.direction.data()), 0);
    const double length = glm::length(turned);
    const glm::vec3 unit = length > 0 ? glm::vec3(turned / length) : glm::vec3(0, 0, -1);
    light.direction = {unit.x, unit.y, unit.z};
    return light;
}

}  // namespace sightline::tools
