#include "geometry/target_facts.hpp"

#include <cmath>
#include <glm/gtc/matrix_access.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <glm/matrix.hpp>

namespace sightline {
namespace {

FaceRule face_rule_of(const View& view) noexcept {
    FaceRule rule{.mirrored_sign = static_cast<std::int8_t>(view.flips_mirrored ? 1 : -1)};
    if (view.culled_faces == CulledFaces::none) return rule;
    rule.doubted_side = view.culled_faces == CulledFaces::front ? 1 : -1;
    if (view.culled_faces != CulledFaces::unstated) rule.culled_side = rule.doubted_side;
    return rule;
}

}  // namespace

glm::dvec2 TargetFacts::depth_to_nearness(DepthRange drawn_with) const noexcept {
    const bool upper_half = range_is_unknown && drawn_with == DepthRange::zero_to_one;
    const glm::dvec2 line = upper_half ? glm::dvec2(0.5, 0.5) : glm::dvec2(1, 0);
    return reversed_depth ? line : glm::dvec2(0, 1) - line;
}

TargetFacts find_target_facts(const View& view) noexcept {
    const glm::dmat4 projection(glm::make_mat4(view.projection.data()));
    // The eye has x = y = w = 0, and lies beyond the near plane: its z tells which end that is.
    const bool parallel = glm::dvec3(glm::row(projection, 3)) == glm::dvec3(0);
    const double eye_side = parallel ? 0 : glm::inverse(projection)[2].w;
    const bool unknown = view.clip.depth_range == DepthRange::unstated;
    return {.reversed_depth = eye_side == 0 ? view.clip.reversed_depth : eye_side > 0,
            .depth_range = unknown ? DepthRange::minus_one_to_one : view.clip.depth_range,
            .range_is_unknown = unknown,
            .multisampled = view.samples != 1,
            .faces = face_rule_of(view)};
}

double depth_at_horizon(const View& view) noexcept {
    const glm::dmat4 projection(glm::make_mat4(view.projection.data()));
    const glm::dvec3 forward(glm::row(projection, 3));
    if (forward == glm::dvec3(0)) return view.clip.reversed_depth ? -HUGE_VAL : HUGE_VAL;
    return glm::dot(glm::dvec3(glm::row(projection, 2)), forward) / glm::dot(forward, forward);
}

}  // namespace sightline
