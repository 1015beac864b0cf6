#pragma once

#include <array>
#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <glm/geometric.hpp>
#include <glm/integer.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <span>

#include "geometry/view_setup.hpp"
#include "sightline/light_grid.hpp"

/// The light grid that the shaders build and read, on the host.
namespace sightline::clustering {

using glm::abs, glm::ceil, glm::clamp, glm::floor, glm::inversesqrt, glm::log2, glm::max, glm::min;
using glm::findMSB, glm::sqrt;
using glm::ivec4, glm::uint, glm::uvec2, glm::uvec3, glm::vec2, glm::vec3, glm::vec4;

#define SIGHTLINE_GRID_ONLY
#define SIGHTLINE_FUNCTION inline
#define precise const
#include "sightline/lights.glsl"

#include "scene/light_shape.h"
#undef precise

/// Whether it goes on the global list: it has no range, or floats cannot hold its tests.
bool is_global(const Light& light) noexcept;

LightRow light_row(const Light& light) noexcept;

/// A grid in one view. The grid's offsets into its buffer are left at 0.
struct GridSetup {
    LightSpace space{};
    std::uint32_t tile_pixels = 0;
    /// The view's, about the grid's apex. Those past the count keep everything.
    std::array<vec4, 6 + limits::clip_planes> planes{};
    std::uint32_t plane_count = 0;
    vec4 nearness{};        ///< Gives the nearness times the spread.
    double near_depth = 0;  ///< Of the near plane, in the middle of the view.
};

/// Throws an Error that names what is wrong with `desc`.
GridSetup set_up_grid(std::span<const Light> lights, const View& view, const ViewSetup& setup,
                      const LightGridDesc& desc);

/// The inverse of `sightline_slice_coordinate`.
double depth_at(const SightlineLightGrid& grid, double slice_coordinate) noexcept;

}  // namespace sightline::clustering
