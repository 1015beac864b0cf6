#pragma once

#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <optional>

#include "loader/measure.hpp"
#include "sightline/view.hpp"

namespace sightline::viewer {

inline glm::dvec3 to_vector(const DVec3& array) {
    return {array[0], array[1], array[2]};
}

inline DVec3 to_array(const glm::dvec3& vector) {
    return {vector.x, vector.y, vector.z};
}

struct Ball {
    glm::dvec3 centre{};
    double radius = 0;
};

Ball ball_around(const tools::WorldBounds& bounds);
Ball ball_around(const Box& box, const Transform& transform);

/// A camera that a user steers. It never rolls, and `target` is what it orbits by default.
struct Camera {
    glm::dvec3 eye{};
    glm::dvec3 target{0, 0, -1};
    double fov_degrees = 60;
    std::optional<double> ortho_height;

    bool operator==(const Camera&) const = default;

    [[nodiscard]] tools::Pose pose() const { return {to_array(eye), to_array(target)}; }
    void set_pose(const tools::Pose& pose);

    [[nodiscard]] glm::dvec3 forward() const;
    [[nodiscard]] glm::dvec3 right() const;
    /// How much of the world the picture spans from top to bottom, at that point's depth.
    [[nodiscard]] double height_at(const glm::dvec3& point) const;

    void move(const glm::dvec3& offset);
    /// Turns right and down by these angles in radians. It stops short of straight up or down.
    void turn(const glm::dvec3& pivot, const glm::dvec2& angles);
    /// Keeps the point in its place in the picture. A factor below 1 comes closer.
    void zoom(const glm::dvec3& point, double factor);
    /// Keeps the direction of view.
    void frame(const Ball& ball, double aspect);
    void toggle_projection();
};

/// Maps between the world and a view of `tools::make_view`. Places in the picture run from 0 to 1
/// from its top left corner, and depths are those of the depth buffer.
class Projector {
public:
    explicit Projector(const View& view);

    /// The place and the depth, or none behind the eye.
    [[nodiscard]] std::optional<glm::dvec3> to_picture(const glm::dvec3& world) const;
    [[nodiscard]] glm::dvec3 to_world(const glm::dvec2& place, double depth) const;
    /// From the eye, along the direction of view.
    [[nodiscard]] double distance(double depth) const;

private:
    glm::dvec3 origin_;
    glm::dmat4 to_clip_;
    glm::dmat4 from_clip_;
    glm::dmat4 clip_to_eye_;
};

}  // namespace sightline::viewer
