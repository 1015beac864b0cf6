#pragma once

#include <cstdint>
#include <optional>

#include "loader/model.hpp"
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

}  // namespace sightline::tools
