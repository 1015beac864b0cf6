#include "placing.hpp"

#include <cmath>
#include <glm/ext/matrix_transform.hpp>

#include "renderer/matrices.hpp"

namespace sightline::tests {

View camera(const tools::Lens& lens) {
    return tools::make_view({.target = {0, 0, -1}}, lens);
}

View camera(const tools::Pose& pose) {
    return tools::make_view(pose, small_lens);
}

View turned_camera(double degrees) {
    const double angle = glm::radians(degrees);
    return camera({.target = {std::sin(angle), 0, -std::cos(angle)}});
}

View camera(const glm::dmat4& projection, const ClipConvention& clip) {
    View view = camera();
    view.projection = tools::to_floats(projection);
    view.clip = clip;
    return view;
}

Transform at(const Place& place) {
    const glm::dmat4 turn =
        glm::rotate(glm::dmat4(1), glm::radians(place.degrees), glm::make_vec3(place.axis.data()));
    Transform transform{.position = place.centre};
    for (int i = 0; i < 9; ++i) {
        transform.basis[i] = static_cast<float>(turn[i / 3][i % 3] * place.size[i / 3]);
    }
    return transform;
}

Transform stretched(Transform transform, const DVec3& scale) {
    for (int i = 0; i < 9; ++i) transform.basis[i] *= static_cast<float>(scale[i % 3]);
    return transform;
}

Transform covering(const Pixels& pixels, double distance, const tools::Lens& lens) {
    const double pixel = 2 * distance * std::tan(glm::radians(lens.fov_degrees) / 2) / lens.height;
    const auto [left, top, right, bottom] = pixels;
    return at({.centre = {(left + right - lens.width) / 2 * pixel,
                          (lens.height - top - bottom) / 2 * pixel, -distance},
               .size = {(right - left) * pixel, (bottom - top) * pixel, 1e-4}});
}

}  // namespace sightline::tests
