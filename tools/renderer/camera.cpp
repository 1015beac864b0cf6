#include "renderer/camera.hpp"

#include <algorithm>
#include <cmath>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "renderer/matrices.hpp"
#include "renderer/shader_inputs.hpp"

namespace sightline::tools {
namespace {

glm::dmat4 rotation_of(const Pose& pose) {
    glm::dvec3 forward = glm::make_vec3(pose.target.data()) - glm::make_vec3(pose.eye.data());
    // Scaled first, so that squaring neither overflows nor underflows.
    forward /= std::max({std::abs(forward.x), std::abs(forward.y), std::abs(forward.z)});
    constexpr double least_tilt = 1e-9;
    const bool vertical = std::hypot(forward.x, forward.z) < least_tilt;
    return glm::lookAtRH(glm::dvec3(0), forward,
                         vertical ? glm::dvec3(0, 0, -1) : glm::dvec3(0, 1, 0));
}

/// Swapping the near and far distances reverses depth.
glm::dmat4 projection_of(const Lens& lens) {
    const double aspect = static_cast<double>(lens.width) / lens.height;
    if (!lens.ortho_height) {
        return glm::perspectiveRH_ZO(glm::radians(lens.fov_degrees), aspect, lens.far_distance,
                                     lens.near_distance);
    }
    const double top = *lens.ortho_height / 2;
    return glm::orthoRH_ZO(-top * aspect, top * aspect, -top, top, lens.far_distance,
                           lens.near_distance);
}

}  // namespace

View make_view(const Pose& pose, const Lens& lens) {
    return {
        .view = to_floats(rotation_of(pose)),
        .projection = to_floats(projection_of(lens)),
        .viewport = {.width = lens.width, .height = lens.height},
        .clip = {.depth_range = DepthRange::zero_to_one, .reversed_depth = true, .flipped_y = true},
        .origin = pose.eye,
        .culled_faces = CulledFaces::back,
        .samples = 1};
}

View with_facts_stated(View view) {
    if (view.clip.depth_range == DepthRange::unstated) {
        view.clip.depth_range = DepthRange::zero_to_one;
    }
    if (view.culled_faces == CulledFaces::unstated) view.culled_faces = CulledFaces::back;
    view.samples = std::max(view.samples, 1U);
    return view;
}

View with_facts_unstated(View view, Method method) {
    view = with_unflipped_y(view);
    const View unstated;
    const bool is_orthographic = view.projection[11] == 0;
    view.clip = {.reversed_depth = is_orthographic && view.clip.reversed_depth};
    view.culled_faces = unstated.culled_faces;
    if (method != Method::vulkan) view.samples = unstated.samples;
    return view;
}

}  // namespace sightline::tools
