#include "gpu/tables/view_constants.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "geometry/conversions.hpp"
#include "geometry/depth_step.hpp"
#include "geometry/split_point.hpp"

namespace sightline::gpu {
namespace {

// A plane across the map's columns, far enough from a lamp for floats to tell its pixels apart.
void set_section(Casters& casters, const ViewSetup& setup) {
    const glm::dmat4 to_world = glm::inverse(setup.to_screen);
    const auto point_at = [&](double x, double y, double nearness) {
        const glm::dvec4 point = to_world * glm::dvec4(x, y, nearness, 1);
        return glm::dvec3(point) / point.w;
    };
    const bool parallel = setup.eye.w == 0;
    const double nearness = parallel ? 1 : 1.0 / 64;
    const glm::dvec3 corner = point_at(0, 0, nearness);
    casters.corner = corner;
    casters.x_step = point_at(1, 0, nearness) - corner;
    casters.y_step = point_at(0, 1, nearness) - corner;
    // Nearly to a lamp. The sun's casters may lie far before the near plane, with depth clamping.
    const glm::dvec3 forward =
        glm::normalize(glm::cross(glm::dvec3(casters.x_step), glm::dvec3(casters.y_step)));
    casters.lead = static_cast<float>(
        parallel ? 16 * glm::distance(point_at(0, 0, 0), corner)
                 : 0.98 * std::abs(glm::dot(corner - glm::dvec3(setup.eye), forward)));
}

}  // namespace

Lens lens_of(const glm::dmat4& to_screen, const glm::dvec3& shift) {
    glm::dmat4 matrix = to_screen;
    matrix[3] = to_screen * glm::dvec4(shift, 1);
    Lens lens{.to_screen = mat4(matrix)};
    const glm::dmat4 rows = glm::transpose(matrix);
    for (int i = 0; i < 4; ++i) {
        lens.row_lengths[i] = static_cast<float>(glm::length(glm::dvec3(rows[i])));
    }
    return lens;
}

PackedView pack_view(const View& view, const ViewSetup& setup) {
    const SplitPoint origin = split(view.origin);
    const LevelRule& levels = setup.levels;
    const SplitPoint level_origin = split(levels.origin);
    const CasterVolume& casters = setup.casters;
    PackedView row{};
    row.constants = {
        .lens = lens_of(setup.to_screen),
        .origin = origin.value,
        .magnitude = static_cast<float>(setup.magnitude),
        .origin_residue = origin.residue,
        .far_slack = setup.target.depth_is_nearness() ? 0 : static_cast<float>(host_rounding),
        .eye = vec4(setup.eye),
        .size = {view.viewport.width, view.viewport.height},
        .layers = host_layers(setup.layers),
        .flags = (view.near_plane ? view_has_near_plane : 0) |
                 (casters.reach ? view_has_reach : 0) |
                 (setup.target.faces.mirrored_sign < 0 ? view_keeps_winding : 0),
        .offset = {view.viewport.x, view.viewport.y},
        .sample_reach = static_cast<float>(snap_pixels + (setup.target.multisampled ? 0.5 : 0)),
        .depth_tolerance = view.depth_tolerance,
        .min_pixels = view.min_pixels,
        .culled_side = static_cast<float>(-setup.target.faces.culled_side),
        .level_w_row = vec4(levels.w_row),
        .level_origin = level_origin.value,
        .level_error_per_w = static_cast<float>(levels.error_per_w),
        .level_origin_residue = level_origin.residue,
        .unwanted_flags = view.shadow ? item_never_casts : item_only_casts,
        .level_eye = vec3(levels.eye)};

    static_assert(max_view_planes == limits::clip_planes + CasterVolume::max_planes);
    uint& count = row.constants.plane_count;
    for (uint i = 0; i < casters.plane_count; ++i) {
        row.planes[count++] = {.plane = vec4(casters.planes[i]),
                               .w_per_pixel = static_cast<float>(casters.w_per_pixel[i])};
    }
    for (uint i = setup.first_clip_plane; i < setup.plane_count; ++i) {
        row.planes[count++] = {.plane = vec4(setup.planes[i])};
    }
    const LightReach reach = casters.reach.value_or(LightReach{});
    row.casters = {.apex = vec3(reach.apex - to_dvec3(view.origin)),
                   .range = static_cast<float>(std::min(reach.range, 1e30)),
                   .axis = vec3(reach.axis),
                   .slack = static_cast<float>(reach.slack),
                   .cosine = static_cast<float>(reach.cosine),
                   .sine = static_cast<float>(reach.sine),
                   .pixel_span = static_cast<float>(casters.pixel_span),
                   .plane_count = casters.plane_count,
                   .light = casters.light};
    if (casters.tests_readers) set_section(row.casters, setup);
    return row;
}

DepthConstants depth_constants(const View& view, const ViewSetup& setup, const DepthSource& source,
                               uint first_cell) {
    const TargetFacts& target = setup.target;
    // Where nothing tells the range, take the one that puts the stored surface farther away.
    const DepthRange farther =
        target.reversed_depth ? DepthRange::minus_one_to_one : DepthRange::zero_to_one;
    const glm::dvec2 line =
        target.depth_to_nearness(source.range == DepthRange::unstated ? farther : source.range);
    const double scale = line.x / (double{source.window[1]} - source.window[0]);

    const bool is_float = source.bits == DepthBits::float32;
    double step = find_depth_step(target, is_float                            ? 32
                                          : source.bits == DepthBits::unorm24 ? 24
                                                                              : 16);
    // Reading it as a float rounds it again, and so does a window that starts past 0.
    if (!is_float) step += 0x1p-24;
    if (target.depth_is_nearness() && source.window[0] != 0) step += host_rounding;
    const double tolerance = step * std::max(std::abs(scale), 1.0);
    return {.offset = {view.viewport.x, view.viewport.y},
            .size = {view.viewport.width, view.viewport.height},
            .texel = 1.0F / vec2(source.width, source.height),
            .scale = static_cast<float>(scale > 0 ? scale * (1 - 2 * host_rounding) : scale),
            .bias = static_cast<float>(line.y - scale * source.window[0] - tolerance),
            .samples = source.samples,
            .first_cell = first_cell};
}

}  // namespace sightline::gpu
