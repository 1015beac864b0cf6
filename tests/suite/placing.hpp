#pragma once

#include <glm/mat4x4.hpp>

#include "renderer/camera.hpp"
#include "sightline/geometry.hpp"

/// Cameras and transforms for the cases. Units are metres, and shapes start as one metre wide.
namespace sightline::tests {

/// Few pixels, since a software driver draws them.
inline constexpr tools::Lens small_lens{.width = 192, .height = 108, .far_distance = 1000};

/// At the origin, looking down -Z.
View camera(const tools::Lens& lens = small_lens);

View camera(const tools::Pose& pose);

/// At the origin, turned toward +X.
View turned_camera(double degrees);

/// The default camera with another projection.
View camera(const glm::dmat4& projection, const ClipConvention& clip);

struct Place {
    DVec3 centre{};
    DVec3 size{1, 1, 1};
    double degrees = 0;
    DVec3 axis{0, 1, 0};
};

Transform at(const Place& place);

/// Scales along the world's axes, about the shape's own centre.
Transform stretched(Transform transform, const DVec3& scale);

/// Edges in pixels, from the viewport's top left.
struct Pixels {
    double left = 0;
    double top = 0;
    double right = 0;
    double bottom = 0;
};

/// Makes a square or a thin cube cover just these pixels of `camera(lens)`, which is a perspective.
Transform covering(const Pixels& pixels, double distance, const tools::Lens& lens = small_lens);

}  // namespace sightline::tests
