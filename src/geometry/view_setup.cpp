#include "geometry/view_setup.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <glm/matrix.hpp>
#include <optional>

#include "geometry/conversions.hpp"
#include "geometry/receiver_sweep.hpp"
#include "geometry/view_faults.hpp"
#include "support/errors.hpp"

namespace sightline {
namespace {

void add_plane(ViewSetup& setup, const glm::dvec4& plane, double moved_out) {
    const double length = glm::length(glm::dvec3(plane));
    // An infinite projection's far plane has no normal, and rejects nothing.
    if (length <= std::abs(plane.w) * 1e-30) return;
    setup.planes[setup.plane_count++] = plane / length + glm::dvec4(0, 0, 0, moved_out);
}

Error in_view(std::size_t index, const Error& error) {
    return make_error(error.code(), "view %zu: %.200s", index, error.message());
}

std::optional<Error> take_levels(std::span<const View> views, std::size_t index, ViewSetup& setup) {
    std::size_t source = index;
    for (std::size_t steps = 0;; ++steps) {
        const std::size_t next = views[source].levels_from.value_or(source);
        if (next == source) break;
        if (next >= views.size()) {
            return make_error(ErrorCode::invalid_argument,
                              "view %zu: levels_from is %zu, but the call's last view is %zu",
                              source, next, views.size() - 1);
        }
        if (steps == views.size()) {
            return in_view(index, {ErrorCode::invalid_argument, "levels_from leads in a circle"});
        }
        source = next;
    }
    if (source == index) return std::nullopt;
    const Result<ViewSetup> eye = set_up_view(views[source]);
    if (!eye) return in_view(source, eye.error());
    setup.levels = eye->levels;
    return std::nullopt;
}

std::optional<Error> take_readers(std::span<const View> views, std::size_t index,
                                  const ShadowDesc& shadow, ViewSetup& setup) {
    if (shadow.readers.empty()) return std::nullopt;
    ReceiverSweep sweep(views[index], shadow, setup);
    for (const std::uint32_t reader : shadow.readers) {
        if (reader >= views.size()) {
            return make_error(ErrorCode::invalid_argument,
                              "view %zu: a reader is %u, but the call's last view is %zu", index,
                              reader, views.size() - 1);
        }
        if (views[reader].shadow) {
            return make_error(ErrorCode::invalid_argument,
                              "view %zu: its reader %u is a shadow view, not a camera", index,
                              reader);
        }
        const Result<ViewSetup> camera = set_up_view(views[reader]);
        if (!camera) return in_view(reader, camera.error());
        sweep.add_reader(views[reader], *camera);
    }
    if (!sweep.finish(setup.casters)) setup.layers = 0;
    return std::nullopt;
}

}  // namespace

Result<ViewSetup> set_up_view(std::span<const View> views, std::size_t index) noexcept {
    const View& view = views[index];
    Result<ViewSetup> setup = set_up_view(view);
    std::optional<Error> fault;
    if (!setup) fault = views.size() == 1 ? setup.error() : in_view(index, setup.error());
    if (!fault && view.shadow) fault = take_readers(views, index, *view.shadow, *setup);
    if (!fault) fault = take_levels(views, index, *setup);
    if (fault) setup = *fault;
    return setup;
}

View with_any_viewport(View view) noexcept {
    if (view.viewport.width == Viewport::unstated) view.viewport = {};
    return view;
}

Result<ViewSetup> set_up_view(const View& view) noexcept {
    if (const std::optional<Error> fault = find_view_fault(view)) return *fault;

    const glm::dmat4 to_eye(glm::make_mat4(view.view.data()));
    const glm::dmat4 projection(glm::make_mat4(view.projection.data()));
    const TargetFacts target = find_target_facts(view);

    const glm::dmat4 rows = glm::transpose(projection * to_eye);
    const glm::dvec4 w = rows[3];
    const glm::dvec4 x = (w + rows[0]) * 0.5;
    const glm::dvec4 y = (view.clip.flipped_y ? w - rows[1] : w + rows[1]) * 0.5;
    const glm::dvec4 depth =
        target.depth_range == DepthRange::zero_to_one ? rows[2] : (w + rows[2]) * 0.5;
    const glm::dvec4 nearness = target.reversed_depth ? depth : w - depth;

    ViewSetup setup{.target = target};
    const double width = std::max(view.viewport.width, 1U);
    const double height = std::max(view.viewport.height, 1U);
    setup.to_screen = glm::transpose(glm::dmat4(x * width, y * height, nearness, w));

    const auto offset_of = [](const glm::dvec4& row) {
        const double length = glm::length(glm::dvec3(row));
        return length > 0 ? std::abs(row.w) / length : 0;
    };
    setup.magnitude = std::max({glm::length(glm::dvec3(glm::inverse(to_eye)[3])),
                                offset_of(rows[0]), offset_of(rows[1]), offset_of(w)});

    for (const glm::dvec4& side : {x, w - x, y, w - y}) add_plane(setup, side, 0);
    if (setup.plane_count < 4) {
        return Error(ErrorCode::invalid_argument, "the projection leaves a side of the view open");
    }
    // A host compares z with w in floats, and their rounding can outweigh a whole depth range: it
    // decides far beyond a distant far plane, and before the near plane of a deep parallel view.
    const double w_offset_error = glm::length(glm::dvec3(w)) * setup.magnitude;
    const glm::dvec4 w_error = (w + glm::dvec4(0, 0, 0, w_offset_error)) * host_rounding;
    if (view.near_plane) add_plane(setup, w - nearness + w_error, view.depth_tolerance);
    add_plane(setup, target.depth_is_nearness() ? nearness : nearness + w_error,
              view.depth_tolerance);
    setup.first_clip_plane = setup.plane_count;
    for (const Plane& plane : view.clip_planes) {
        // Squaring a very long or short normal would overflow, as libc++'s hypot of three does.
        const double length =
            std::hypot(std::hypot(plane.normal[0], plane.normal[1]), plane.normal[2]);
        const glm::dvec3 normal = glm::make_vec3(plane.normal.data()) / length;
        setup.planes[setup.plane_count++] = {
            normal, plane.offset / length + glm::dot(normal, glm::make_vec3(view.origin.data()))};
    }

    // The eye is the one point with x = y = w = 0, and its nearness is positive.
    const glm::dvec4 eye = glm::inverse(setup.to_screen)[2];
    const bool parallel = glm::dvec3(w) == glm::dvec3(0) || eye.w == 0;
    setup.eye = parallel ? glm::dvec4(glm::normalize(glm::dvec3(eye)), 0) : eye / eye.w;

    // Leaves out the part along w, so that an off-axis or jittered view has its centred scale.
    const glm::dvec3 forward = parallel ? glm::dvec3(0) : glm::normalize(glm::dvec3(w));
    const auto scale_of = [&](const glm::dvec3& row) {
        return glm::length(row - forward * glm::dot(row, forward));
    };
    setup.pixels_per_unit = std::max(scale_of(x) * width, scale_of(y) * height);
    setup.levels = {to_dvec3(view.origin), w, view.level_error_pixels / setup.pixels_per_unit,
                    glm::dvec3(parallel ? glm::inverse(to_eye)[3] : setup.eye)};

    if (view.viewport.width != 0 && view.viewport.height != 0) {
        setup.layers = view.shadow ? shadow_layers(view.layers) : camera_layers(view.layers);
    }
    if (view.shadow) setup.casters = casters_in_reach(view, *view.shadow, setup);
    return setup;
}

}  // namespace sightline
