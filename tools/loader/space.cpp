#include "loader/space.hpp"

#include <glm/gtc/type_ptr.hpp>

#include <limits>

#include "loader/lights.hpp"

namespace sightline::tools {
namespace {

FileSpace overridden(const FileSpace& stated, const SpaceOverrides& overrides) {
    return {overrides.up ? axes_with_up(*overrides.up) : stated.axes,
            overrides.metres_per_unit.value_or(stated.metres_per_unit)};
}

Affine to_affine(const Transform& transform) {
    Affine matrix(glm::dmat3(glm::make_mat3(transform.basis.data())));
    matrix[3] = glm::make_vec3(transform.position.data());
    return matrix;
}

}  // namespace

glm::dmat3 axes_with_up(Axis up) {
    switch (up) {
        case Axis::x:
            return {0, 1, 0, -1, 0, 0, 0, 0, 1};
        case Axis::z:
            return {1, 0, 0, 0, 0, -1, 0, 1, 0};
        case Axis::minus_x:
            return {0, -1, 0, 1, 0, 0, 0, 0, 1};
        case Axis::minus_y:
            return {1, 0, 0, 0, -1, 0, 0, 0, -1};
        case Axis::minus_z:
            return {1, 0, 0, 0, 0, 1, 0, -1, 0};
        default:
            return glm::dmat3(1);
    }
}

Affine to_world(const FileSpace& stated, const SpaceOverrides& overrides) {
    const FileSpace space = overridden(stated, overrides);
    return Affine(space.axes * space.metres_per_unit);
}

void apply_overrides(Model& model, const FileSpace& stated, const SpaceOverrides& overrides) {
    if (!overrides.up && !overrides.metres_per_unit) return;
    const FileSpace wanted = overridden(stated, overrides);
    const double scale = wanted.metres_per_unit / stated.metres_per_unit;
    const Affine change(wanted.axes * glm::transpose(stated.axes) * scale);
    for (ModelInstance& instance : model.instances) {
        instance.transform = to_transform(compose(change, to_affine(instance.transform)));
    }
    for (ModelLight& light : model.lights) {
        light = placed(light, change);
        const double range = light.range * scale;
        light.range = range <= std::numeric_limits<float>::max()
                          ? static_cast<float>(range)
                          : std::numeric_limits<float>::infinity();
    }
}

}  // namespace sightline::tools
