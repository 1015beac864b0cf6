#include "scene/light_space.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/type_ptr.hpp>
#include <glm/matrix.hpp>
#include <limits>
#include <numbers>

#include "geometry/conversions.hpp"
#include "geometry/split_point.hpp"
#include "support/errors.hpp"

namespace sightline::clustering {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

std::uint32_t cells_for(std::uint32_t length, std::uint32_t cell) {
    return (std::max(length, 1U) - 1) / cell + 1;
}

/// Along the longer side. Finer tiles take longer to build, and repay that in shading only where
/// there are many lights.
std::uint32_t usual_tiles(std::size_t lights) {
    if (lights <= 1024) return 30;
    return lights <= 8192 ? 40 : 50;
}

std::uint32_t checked_tile_pixels(const Viewport& viewport, const LightGridDesc& desc,
                                  std::size_t lights) {
    const std::uint32_t longer = std::max(viewport.width, viewport.height);
    if (desc.tile_pixels == 0) return cells_for(longer, usual_tiles(lights));
    if (cells_for(longer, desc.tile_pixels) > limits::light_tiles) {
        throw make_error(
            ErrorCode::limit,
            "tiles of %u pixels are past the limit of %u along a side: use at least %u",
            desc.tile_pixels, limits::light_tiles, cells_for(longer, limits::light_tiles));
    }
    return std::min(desc.tile_pixels, limits::pixels);
}

void check(const LightGridDesc& desc) {
    if (desc.slices > limits::light_slices) {
        throw make_error(ErrorCode::limit, "%u slices are past the limit of %u", desc.slices,
                         limits::light_slices);
    }
    const auto require = [](bool holds, const char* message) {
        if (!holds) throw Error(ErrorCode::invalid_argument, message);
    };
    require(desc.slices != 0, "a light grid needs a slice");
    require(desc.spacing <= SliceSpacing::logarithmic, "spacing is not a SliceSpacing");
    require(desc.output <= LightOutput::masks, "output is not a LightOutput");
    require(!desc.depths || (desc.depths->start < desc.depths->end &&
                             std::isfinite(desc.depths->end - desc.depths->start)),
            "the depths of the slices must be finite, and start before they end");
}

struct Span {
    double start = infinity;
    double end = -infinity;

    void include(double centre, double radius) {
        start = std::min(start, centre - radius);
        end = std::max(end, centre + radius);
    }
};

/// Chooses the depths to slice from a sample of the lights. A poor choice only lengthens lists.
Span fit_depths(std::span<const Light> lights, const GridSetup& setup, const glm::dvec3& origin,
                const Span& view, bool spreads_from_eye) {
    constexpr std::size_t samples = 256;
    constexpr std::size_t enough_in_view = 16;
    std::array<float, samples> ranges{};
    std::size_t count = 0;
    std::size_t count_in_view = 0;
    Span all;
    Span in_view;
    const std::size_t taken = std::min(samples, lights.size());
    for (std::size_t i = 0; i < taken; ++i) {
        const Light& light = lights[i * lights.size() / taken];
        if (is_global(light) || (light.layers & setup.space.layers) == 0) continue;
        const vec4 position(to_dvec3(light.position) - origin, 1);
        const float depth = dot(setup.space.grid.depth_axis, vec3(position));
        ranges[count++] = light.range;
        all.include(depth, light.range);
        const auto parts = [&](const vec4& plane) { return dot(plane, position) < -light.range; };
        if (std::ranges::any_of(std::span(setup.planes).first(setup.plane_count), parts)) continue;
        ++count_in_view;
        in_view.include(depth, light.range);
    }
    if (count == 0) return {std::max(view.start, 1.0), 2 * std::max(view.start, 1.0)};

    Span fitted = count_in_view >= enough_in_view ? in_view : all;
    fitted.end = std::min(fitted.end, view.end);
    // A sample misses the few lights near the eye, which cover the most pixels.
    if (setup.space.grid.perspective != 0) fitted.start = all.start;
    fitted.start = std::max(fitted.start, view.start);
    if (spreads_from_eye) {
        // Slices much thinner than the lights gain nothing.
        const auto small = ranges.begin() + static_cast<std::ptrdiff_t>(count / 4);
        std::nth_element(ranges.begin(), small,
                         ranges.begin() + static_cast<std::ptrdiff_t>(count));
        fitted.start = std::max(fitted.start, std::min(*small / 4.0, fitted.end / 256));
    }
    fitted.end = std::max(fitted.end, fitted.start + std::abs(fitted.start) / 1024 + 1e-9);
    return fitted;
}

void set_slices(SightlineLightGrid& grid, const Span& depths, bool logarithmic) {
    double scale = grid.slices / (depths.end - depths.start);
    double bias = -depths.start * scale;
    if (logarithmic) {
        // Where there is no eye to measure from, the last slice is 16 times as deep as the first.
        const bool from_eye = grid.perspective != 0 && depths.start > 0;
        const double ratio = from_eye ? std::min(depths.end / depths.start, 0x1p40) : 16;
        scale = (ratio - 1) / (depths.end - depths.start);
        bias = 1 - depths.start * scale;
        grid.slices_per_doubling = static_cast<float>(grid.slices / std::log2(ratio));
    }
    grid.depth_scale = static_cast<float>(std::min(scale, 1e18));
    grid.depth_bias = static_cast<float>(bias);
}

/// The depths of the near and far planes on the ray `start + depth * step`, where it meets them.
Span depths_in_view(const View& view, const glm::dvec4& nearness, const glm::dvec3& start,
                    const glm::dvec3& step, double perspective) {
    const double at_start = dot(nearness, glm::dvec4(start, 1));
    const double slope = dot(glm::dvec3(nearness), step);
    const double near_depth = (at_start - (1 - perspective)) / (perspective - slope);
    const double least = perspective != 0 ? 0 : -infinity;
    return {view.near_plane && std::isfinite(near_depth) ? std::max(near_depth, least) : least,
            slope < 0 ? -at_start / slope : infinity};
}

}  // namespace

bool is_global(const Light& light) noexcept {
    constexpr double largest = 1e15;
    const auto& [x, y, z] = light.position;
    return light.range + std::abs(x) + std::abs(y) + std::abs(z) > largest;
}

LightRow light_row(const Light& light) noexcept {
    constexpr float no_cone = -2;
    if (is_global(light)) return {.cosine = no_cone};
    const SplitPoint position = split(light.position);
    LightRow row{position.value, light.range, position.residue, light.layers, vec3(0), no_cone};
    if (light.half_angle < std::numbers::pi_v<float>) {
        // A host compares cosines in floats, which cannot tell a needle from a tenth of a degree.
        constexpr float cosine_rounding = 0x1p-18F;
        row.direction = vec3(glm::normalize(to_dvec3(light.direction)));
        row.cosine = std::cos(light.half_angle) - cosine_rounding;
    }
    return row;
}

GridSetup set_up_grid(std::span<const Light> lights, const View& view, const ViewSetup& setup,
                      const LightGridDesc& desc) {
    check(desc);
    GridSetup made{.tile_pixels = checked_tile_pixels(view.viewport, desc, lights.size())};
    LightSpace& space = made.space;
    SightlineLightGrid& grid = space.grid;
    const auto tile = static_cast<float>(made.tile_pixels);
    grid.columns = cells_for(view.viewport.width, made.tile_pixels);
    grid.rows = cells_for(view.viewport.height, made.tile_pixels);
    grid.slices = desc.slices;
    space.width = static_cast<float>(std::max(view.viewport.width, 1U)) / tile;
    space.height = static_cast<float>(std::max(view.viewport.height, 1U)) / tile;
    space.layers = view.viewport.width == 0 || view.viewport.height == 0 ? 0 : view.layers;

    glm::dmat4 rows = glm::transpose(setup.to_screen);
    const bool parallel = setup.eye.w == 0;
    if (parallel && glm::dvec3(rows[3]) != glm::dvec3(0)) {
        throw Error(ErrorCode::unsupported, "a light grid needs a perspective or a parallel view");
    }
    rows /= parallel ? rows[3].w : glm::length(glm::dvec3(rows[3]));
    const glm::dvec4 x = rows[0] / double{tile};
    const glm::dvec4 y = rows[1] / double{tile};
    const glm::dvec3 forward = parallel ? -glm::dvec3(setup.eye) : glm::dvec3(rows[3]);
    const glm::dmat3 steps =
        glm::inverse(glm::transpose(glm::dmat3(glm::dvec3(x), glm::dvec3(y), forward)));
    const glm::dvec3 eye(glm::inverse(glm::dmat4(glm::make_mat4(view.view.data())))[3]);
    const SplitPoint apex =
        split(parallel ? steps * glm::dvec3(-x.w, -y.w, dot(forward, eye)) : glm::dvec3(setup.eye));
    grid.apex = apex.value;
    grid.x_axis = vec3(x);
    grid.y_axis = vec3(y);
    grid.depth_axis = vec3(forward);
    grid.perspective = parallel ? 0 : 1;
    const glm::dvec2 middles =
        parallel ? glm::dvec2(0)
                 : glm::dvec2(dot(glm::dvec3(x), forward), dot(glm::dvec3(y), forward));
    space.middle = vec2(middles);
    space.scale = vec2(glm::length(glm::dvec3(x) - forward * middles.x),
                       glm::length(glm::dvec3(y) - forward * middles.y));
    space.x_step = vec3(steps[0]);
    space.y_step = vec3(steps[1]);
    space.depth_step = vec3(steps[2]);

    const glm::dvec3 shift(apex.value);
    const glm::dvec3 origin = to_dvec3(view.origin) + shift;
    const SplitPoint stored = split(origin);
    space.origin = stored.value;
    space.origin_residue = stored.residue;
    space.slack = static_cast<float>(host_rounding * (2 * glm::length(shift) + setup.magnitude) +
                                     0x1p-45 * glm::length(origin));
    const auto about_apex = [&](const glm::dvec4& plane) {
        return glm::dvec4(glm::dvec3(plane), dot(plane, glm::dvec4(shift, 1)));
    };
    made.plane_count = setup.plane_count;
    for (std::uint32_t i = 0; i < setup.plane_count; ++i) {
        made.planes[i] = vec4(about_apex(setup.planes[i]));
    }
    const glm::dvec4 nearness = about_apex(rows[2]);
    made.nearness = vec4(nearness);

    const glm::dvec3 middle = steps * glm::dvec3(space.width / 2, space.height / 2, 0);
    const Span in_view = parallel ? depths_in_view(view, nearness, middle, steps[2], 0)
                                  : depths_in_view(view, nearness, {}, middle + steps[2], 1);
    const bool logarithmic = desc.spacing == SliceSpacing::automatic
                                 ? !parallel
                                 : desc.spacing == SliceSpacing::logarithmic;
    const Span depths = desc.depths
                            ? Span{desc.depths->start, desc.depths->end}
                            : fit_depths(lights, made, origin, in_view, logarithmic && !parallel);
    set_slices(grid, depths, logarithmic);
    made.near_depth =
        std::isfinite(in_view.start) ? std::min(in_view.start, depths.start) : depths.start;
    return made;
}

double depth_at(const SightlineLightGrid& grid, double slice_coordinate) noexcept {
    const double scaled = grid.slices_per_doubling == 0
                              ? slice_coordinate
                              : std::exp2(slice_coordinate / grid.slices_per_doubling);
    return (scaled - grid.depth_bias) / grid.depth_scale;
}

}  // namespace sightline::clustering
