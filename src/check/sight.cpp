#include "check/sight.hpp"

#include <glm/matrix.hpp>

#include "frustum/leaf_walk.hpp"
#include "scene/level_choice.hpp"
#include "support/errors.hpp"

namespace sightline::check {
namespace {

/// Covers where in its pixel a sample lies, and the rasteriser's snapping.
constexpr double sample_reach = 1;

Part part_of(const SceneData& scene, const InstanceRecord& instance, const View& view,
             const ViewSetup& setup, const ViewFrustum& frustum) {
    const WorldBox box = scene.world_box(instance);
    const MeshRecord& mesh = scene.meshes[instance.mesh];
    const LevelRecord& level = mesh.levels[choose_level(scene, instance, setup.levels)];
    // A frame with no culling may well draw the finest level.
    const double level_error = double{level.error} * box.scale;
    return {.instance = &instance,
            .level = &level,
            .box = box,
            .slack = box.slack + frustum.rounding_at(to_dvec3(box.centre) - frustum.origin) +
                     view.depth_tolerance + level_error,
            .solid = has_known_surface(scene, instance) && !instance.flags.see_through &&
                     !instance.flags.never_occludes &&
                     presence_of(scene, instance, setup.levels) == Presence::solid};
}

/// They follow the box's own, which may be flat or sheared.
glm::dmat3 upright_axes(const std::array<Vec3, 3>& half_axes) noexcept {
    std::array<glm::dvec3, 6> wanted{to_dvec3(half_axes[0]),
                                     to_dvec3(half_axes[1]),
                                     to_dvec3(half_axes[2]),
                                     {1, 0, 0},
                                     {0, 1, 0},
                                     {0, 0, 1}};
    std::sort(wanted.begin(), wanted.begin() + 3,
              [](const auto& a, const auto& b) { return glm::dot(a, a) > glm::dot(b, b); });
    glm::dmat3 axes(0);
    int found = 0;
    for (const glm::dvec3& axis : wanted) {
        const glm::dvec3 rest = axis - axes * (axis * axes);
        if (found < 3 && glm::length(rest) > 0.01 * glm::length(axis)) {
            axes[found++] = glm::normalize(rest);
        }
    }
    return axes;
}

}  // namespace

Sight::Sight(const SceneData& scene_data, const View& own_view)
    : scene(scene_data),
      view(own_view),
      setup(value_or_throw(set_up_view(view))),
      origin_(to_dvec3(view.origin)),
      from_screen_(glm::inverse(setup.to_screen)),
      per_w_(glm::row(from_screen_, 3)),
      nearness_row_(glm::row(setup.to_screen, 2)),
      w_row_(glm::row(setup.to_screen, 3)),
      volume_(exact_frustum(view, setup, 0)) {
    const Volume sections = clip_volume(setup);
    for (const glm::dvec4& plane : sections.all()) volume_.add(plane);

    const ViewFrustum frustum(view, setup);
    walk_leaves(scene, frustum, every_child, [&](std::uint32_t leaf, PlaneMask crossed) {
        for_each_lane(test_leaf(scene, frustum, leaf, crossed), [&](std::uint32_t lane) {
            const InstanceRecord& instance = scene.instances[scene.leaf_slots(leaf)[lane]];
            const Part part = part_of(scene, instance, view, setup, frustum);
            if (part.box.trusted) parts.push_back(part);
        });
        return true;
    });
}

Lattice Sight::lattice(std::size_t points) const noexcept {
    const glm::dvec2 size(view.viewport.width, view.viewport.height);
    const double step = std::ceil(std::sqrt(size.x * size.y / static_cast<double>(points)));
    const double skipped = std::floor(std::min({step, size.x, size.y}) / 2);
    return {.first = skipped + 0.5, .step = step, .size = glm::ceil((size - skipped) / step)};
}

UprightBox Sight::box_of(const Part& part) const noexcept {
    UprightBox box{.centre = to_dvec3(part.box.centre) - origin_,
                   .axes = upright_axes(part.box.half_axes),
                   .margin_pixels = part.instance->margin_pixels + sample_reach,
                   .min = glm::dvec2(HUGE_VAL),
                   .max = glm::dvec2(-HUGE_VAL)};
    for (int axis = 0; axis < 3; ++axis) {
        box.half[axis] = projected_radius(box.axes[axis], part.box.half_axes) + part.slack;
    }
    for (int corner = 0; corner < 8; ++corner) {
        const glm::dvec3 signs = glm::dvec3(corner & 1, corner >> 1 & 1, corner >> 2) * 2.0 - 1.0;
        const glm::dvec4 point =
            setup.to_screen * glm::dvec4(box.centre + box.axes * (box.half * signs), 1);
        if (!(point.w > 0)) {
            box.min = {};
            box.max = {view.viewport.width, view.viewport.height};
            box.nearest = 1;
            return box;
        }
        box.min = glm::min(box.min, glm::dvec2(point) / point.w - box.margin_pixels);
        box.max = glm::max(box.max, glm::dvec2(point) / point.w + box.margin_pixels);
        box.nearest = std::max(box.nearest, point.z / point.w);
    }
    return box;
}

NearnessSpan Sight::span_of(const UprightBox& box, double x, double y) const noexcept {
    NearnessSpan span{0, 1};
    for (int axis = 0; axis < 3; ++axis) {
        const glm::dvec3& normal = box.axes[axis];
        const glm::dvec4 along = glm::dvec4(normal, -glm::dot(normal, box.centre)) * from_screen_;
        for (const double side : {-1, 1}) {
            const glm::dvec4 face = per_w_ * box.half[axis] + along * side;
            const double rest = face.x * x + face.y * y + face.w +
                                (std::abs(face.x) + std::abs(face.y)) * box.margin_pixels;
            if (face.z > 0) {
                span.farthest = std::max(span.farthest, -rest / face.z);
            } else if (face.z < 0) {
                span.nearest = std::min(span.nearest, -rest / face.z);
            } else if (rest < 0) {
                return {1, 0};
            }
        }
    }
    return span;
}

glm::dvec3 Sight::place_in(const UprightBox& box, double x, double y, double nearness,
                           double tolerance) const noexcept {
    const Scale scale = scale_at(x, y, nearness);
    const double leeway = box.margin_pixels / scale.pixels + tolerance / scale.nearness;
    return box.local(point_at(x, y, nearness)) / (box.half + leeway);
}

bool Sight::project(Polygon& triangle, const Volume& planes, const Lattice& lattice,
                    Outline& outline) const noexcept {
    const glm::dvec3 normal = triangle.normal();
    const glm::dvec4 plane(normal, -glm::dot(normal, triangle.corners[0]));
    if (!triangle.clip(planes)) return false;

    outline.count = triangle.count;
    outline.min = glm::dvec2(HUGE_VAL);
    outline.max = glm::dvec2(-HUGE_VAL);
    for (std::uint32_t corner = 0; corner < triangle.count; ++corner) {
        const glm::dvec4 point = setup.to_screen * glm::dvec4(triangle.corners[corner], 1);
        const glm::dvec2 pixel = glm::dvec2(point) * (1 / point.w);
        if (!std::isfinite(pixel.x + pixel.y)) return false;
        outline.corners[corner] = pixel;
        outline.min = glm::min(outline.min, pixel);
        outline.max = glm::max(outline.max, pixel);
    }
    if (glm::any(glm::equal(lattice.index_from(outline.min), lattice.index_from(outline.max)))) {
        return false;
    }
    const glm::dvec4 on_screen = plane * from_screen_;
    outline.fragment = {.nearness = -on_screen.w / on_screen.z,
                        .slope = glm::dvec2(on_screen) / -on_screen.z,
                        .is_back = glm::dot(plane, setup.eye) < 0};
    return std::isfinite(outline.fragment.nearness);
}

glm::dvec2 Sight::crossing(const Outline& outline, double y) noexcept {
    glm::dvec2 ends(outline.max.x, outline.min.x);
    const glm::dvec2* from = &outline.corners[outline.count - 1];
    for (const glm::dvec2& to : std::span(outline.corners).first(outline.count)) {
        if ((from->y <= y) != (to.y <= y)) {
            const double x = glm::mix(from->x, to.x, (y - from->y) / (to.y - from->y));
            ends = {std::min(ends[0], x), std::max(ends[1], x)};
        }
        from = &to;
    }
    return ends;
}

}  // namespace sightline::check
