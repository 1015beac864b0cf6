#include "viewer/camera.hpp"

#include <algorithm>
#include <cmath>
#include <glm/ext/matrix_transform.hpp>

#include "renderer/camera.hpp"
#include "renderer/matrices.hpp"

namespace sightline::viewer {
namespace {

constexpr glm::dvec3 up{0, 1, 0};

double half_fov(const Camera& camera) {
    return glm::radians(camera.fov_degrees) / 2;
}

}  // namespace

Ball ball_around(const tools::WorldBounds& bounds) {
    const glm::dvec3 low = to_vector(bounds.min);
    const glm::dvec3 high = to_vector(bounds.max);
    return {(low + high) / 2.0, glm::distance(low, high) / 2};
}

Ball ball_around(const Box& box, const Transform& transform) {
    const auto& [basis, position] = transform;
    const glm::dmat3 axes(glm::make_mat3(basis.data()));
    const glm::dvec3 low(glm::make_vec3(box.min.data()));
    const glm::dvec3 half = (glm::dvec3(glm::make_vec3(box.max.data())) - low) / 2.0;
    const glm::dvec3 scales(glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2]));
    return {to_vector(position) + axes * (low + half), glm::length(half * scales)};
}

void Camera::set_pose(const tools::Pose& pose) {
    eye = to_vector(pose.eye);
    target = to_vector(pose.target);
}

glm::dvec3 Camera::forward() const {
    return glm::normalize(target - eye);
}

glm::dvec3 Camera::right() const {
    const Matrix4 rotation = tools::make_view(pose(), {}).view;
    return glm::normalize(glm::dvec3(rotation[0], rotation[4], rotation[8]));
}

double Camera::height_at(const glm::dvec3& point) const {
    return ortho_height.value_or(2 * std::tan(half_fov(*this)) *
                                 std::abs(glm::dot(point - eye, forward())));
}

void Camera::move(const glm::dvec3& offset) {
    eye += offset;
    target += offset;
}

void Camera::turn(const glm::dvec3& pivot, const glm::dvec2& angles) {
    constexpr double steepest = 1.5698;
    const double pitch = std::asin(std::clamp(forward().y, -1.0, 1.0));
    const double rise = std::clamp(pitch - angles.y, -steepest, steepest) - pitch;
    const glm::dmat3 rotation(
        glm::rotate(glm::rotate(glm::dmat4(1), -angles.x, up), rise, right()));
    eye = pivot + rotation * (eye - pivot);
    target = pivot + rotation * (target - pivot);
}

void Camera::zoom(const glm::dvec3& point, double factor) {
    const glm::dvec3 direction = forward();
    const double depth = glm::dot(point - eye, direction);
    // Past these the doubles no longer tell the eye from its target, or the floats overflow.
    const double height = height_at(point) * factor;
    if (height < 1e-9 * std::max(1.0, glm::length(eye)) || height > 1e15) return;
    if (ortho_height) {
        ortho_height = height;
        move((point - eye - depth * direction) * (1 - factor));
    } else {
        eye = point + (eye - point) * factor;
        target = eye + direction * depth * factor;
    }
}

void Camera::frame(const Ball& ball, double aspect) {
    const double radius = ball.radius > 0 ? ball.radius : 1;
    const double narrowness = std::min(aspect, 1.0);
    const double half_angle = std::atan(std::tan(half_fov(*this)) * narrowness);
    eye = ball.centre - forward() * radius / std::sin(half_angle);
    target = ball.centre;
    if (ortho_height) ortho_height = 2 * radius / narrowness;
}

void Camera::toggle_projection() {
    ortho_height = ortho_height ? std::nullopt : std::optional(height_at(target));
}

Projector::Projector(const View& view)
    : origin_(to_vector(view.origin)),
      to_clip_(tools::to_doubles(view.projection) * tools::to_doubles(view.view)),
      from_clip_(glm::inverse(to_clip_)),
      clip_to_eye_(glm::inverse(tools::to_doubles(view.projection))) {}

std::optional<glm::dvec3> Projector::to_picture(const glm::dvec3& world) const {
    const glm::dvec4 clip = to_clip_ * glm::dvec4(world - origin_, 1);
    if (clip.w <= 0) return std::nullopt;
    return glm::dvec3(0.5, 0.5, 0) + glm::dvec3(0.5, -0.5, 1) * glm::dvec3(clip) / clip.w;
}

glm::dvec3 Projector::to_world(const glm::dvec2& place, double depth) const {
    const glm::dvec4 point = from_clip_ * glm::dvec4(2 * place.x - 1, 1 - 2 * place.y, depth, 1);
    return origin_ + glm::dvec3(point) / point.w;
}

double Projector::distance(double depth) const {
    return -(clip_to_eye_[2].z * depth + clip_to_eye_[3].z) /
           (clip_to_eye_[2].w * depth + clip_to_eye_[3].w);
}

}  // namespace sightline::viewer
