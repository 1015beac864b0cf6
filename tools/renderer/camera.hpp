#pragma once

#include <cstdint>
#include <optional>

#include "loader/model.hpp"
#include "renderer/method.hpp"
#include "sightline/view.hpp"

namespace sightline::tools {

struct Lens {
    std::uint32_t width = 1920;
    std::uint32_t height = 1080;
    double fov_degrees = 60;               ///< Vertical.
    std::optional<double> ortho_height{};  ///< World units. Makes the view orthographic.
    double near_distance = 0.1;
    double far_distance = 2000;
};

/// A view with its origin at the eye, reversed depth, and the top of the picture in row 0. Up is
/// +Y, or -Z when looking straight up or down.
View make_view(const Pose& pose, const Lens& lens);

/// How the renderer draws what a view leaves unstated: depths of 0 to 1, no back faces, one sample.
View with_facts_stated(View view);

/// The same camera, from a host that says no more of its target than the method's culler demands.
View with_facts_unstated(View view, Method method);

}  // namespace sightline::tools
