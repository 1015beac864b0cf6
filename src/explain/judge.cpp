#include "explain/judge.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "scene/level_choice.hpp"
#include "scene/world_box.hpp"
#include "support/errors.hpp"

namespace sightline {
namespace {

/// How far inside the viewport's edge its outermost samples lie, in pixels.
double inset_of_samples(const View& view) noexcept {
    return view.samples == 1 ? 0.5 : 0;
}

bool meets(const Volume& volume, const WorldBox& box, const glm::dvec3& origin) noexcept {
    const glm::dvec3 centre = to_dvec3(box.centre) - origin;
    const Volume crossed = volume.crossing(centre, box.half_axes, 0);
    if (crossed.count == 0) return true;
    for (const glm::dvec4& plane : crossed.all()) {
        if (farthest_along(plane, centre, box.half_axes) < 0) return false;
    }
    // A box that crosses every plane may hold the whole volume, which then meets none of its faces.
    return crossed.count == volume.count ||
           any_face(centre, box.half_axes, [&](Polygon& face) { return face.clip(crossed); });
}

}  // namespace

void Judge::set_view(std::span<const View> views, std::uint32_t index, const Listed& listed) {
    has_view_ = false;
    if (index >= views.size()) {
        throw make_error(ErrorCode::invalid_argument, "there is no view %u among %zu", index,
                         views.size());
    }
    if (listed.ids && listed.visible_bits) {
        throw Error(ErrorCode::invalid_argument, "give the listed ids or their bits, not both");
    }
    setup_ = value_or_throw(set_up_view(views, index));
    view_ = views[index];
    frustum_ = ViewFrustum(view_, setup_);
    clip_planes_ = clip_volume(setup_);
    samples_ = view_volume(-inset_of_samples(view_));

    list_kind_ = listed.ids ? ListKind::ids : listed.visible_bits ? ListKind::bits : ListKind::none;
    const std::span<const std::uint32_t> words =
        listed.ids.value_or(listed.visible_bits.value_or(std::span<const std::uint32_t>()));
    list_.assign(words.begin(), words.end());
    if (listed.ids && !std::ranges::is_sorted(list_)) std::ranges::sort(list_);
    has_view_ = true;
}

void Judge::check_ready() const {
    if (!has_view_) throw Error(ErrorCode::out_of_order, "the explainer has no view: set one");
    value_or_throw(scene_->check_committed());
}

Volume Judge::view_volume(double margin_pixels) const noexcept {
    Volume volume = exact_frustum(view_, setup_, margin_pixels);
    for (const glm::dvec4& plane : clip_planes_.all()) volume.add(plane);
    return volume;
}

const LevelRecord& Judge::level_of(const InstanceRecord& instance) const noexcept {
    return scene_->meshes[instance.mesh].levels[choose_level(*scene_, instance, setup_.levels)];
}

bool Judge::is_listed(std::uint32_t slot) const noexcept {
    if (list_kind_ == ListKind::ids) {
        return std::ranges::binary_search(list_, scene_->instances[slot].id);
    }
    return slot / 32 < list_.size() && (list_[slot / 32] >> slot % 32 & 1) != 0;
}

std::optional<Reason> Judge::test_flags(const InstanceRecord& instance) const noexcept {
    if ((layers_of(instance) & frustum_.layers) != 0) return std::nullopt;
    if (instance.flags.hidden) return Reason::hidden;
    if ((instance.layers & view_.layers) == 0) return Reason::masked;
    if (view_.shadow && instance.flags.never_casts) return Reason::never_casts;
    if (!view_.shadow && instance.flags.only_casts) return Reason::only_casts;
    const bool has_pixels = view_.viewport.width != 0 && view_.viewport.height != 0;
    return has_pixels ? Reason::shadow_unseen : Reason::empty_viewport;
}

ViewPlane Judge::name_plane(std::uint32_t index) const noexcept {
    if (index >= setup_.first_clip_plane) return ViewPlane::clip;
    if (index >= ViewFrustum::side_count) {
        const bool is_near = index == ViewFrustum::side_count && view_.near_plane;
        return is_near ? ViewPlane::near_plane : ViewPlane::far_plane;
    }
    // From this side's normal to the opposite one's, in eye space. A projection may turn or flip.
    const glm::dmat3 to_eye(glm::make_mat4(view_.view.data()));
    const glm::dvec3 inward = to_eye * glm::dvec3(setup_.planes[index] - setup_.planes[index ^ 1]);
    if (std::abs(inward.x) > std::abs(inward.y)) {
        return inward.x > 0 ? ViewPlane::left : ViewPlane::right;
    }
    return inward.y > 0 ? ViewPlane::bottom : ViewPlane::top;
}

Explanation Judge::test_bounds(const InstanceRecord& instance, const WorldBox& box) const noexcept {
    if (!box.trusted) return {.reason = Reason::always_drawn};
    const auto beyond = [&](PlaneMask planes) {
        return frustum_.plane_beyond(box, instance.margin_pixels, planes);
    };
    const PlaneMask own_planes = (1U << setup_.plane_count) - 1;
    if (const auto first = beyond(own_planes)) {
        const PlaneMask clip = own_planes >> setup_.first_clip_plane << setup_.first_clip_plane;
        const PlaneMask near_plane = view_.near_plane ? 1U << ViewFrustum::side_count : 0;
        const auto [index, distance] = beyond(clip).value_or(beyond(near_plane).value_or(*first));
        return {.reason = Reason::outside_plane,
                .plane = name_plane(index),
                .clip_plane =
                    static_cast<std::uint8_t>(index - std::min(index, setup_.first_clip_plane)),
                .distance = static_cast<float>(distance)};
    }
    if (presence_of(*scene_, instance, setup_.levels) == Presence::absent)
        return {.reason = Reason::out_of_range};
    if (frustum_.is_too_small(box, instance)) return {.reason = Reason::too_small};
    if (frustum_.casters.reach && !frustum_.casters.reach_with_margin(instance.margin_pixels)
                                       .may_touch(box.centre, box.half_axes, box.slack)) {
        return {.reason = Reason::outside_light};
    }
    return {.reason = beyond(frustum_.all_planes & ~own_planes) ? Reason::shadow_unseen
                                                                : Reason::in_view};
}

bool Judge::passes(const InstanceRecord& instance, const WorldBox& box) const noexcept {
    return !test_flags(instance) && is_kept(test_bounds(instance, box).reason);
}

int Judge::side_seen(const InstanceRecord& instance, const Polygon& triangle) const noexcept {
    const double facing = glm::dot(triangle.normal(), toward_eye(triangle.corners[0]));
    return (instance.mirrored ? -facing : facing) > 0 ? 1 : -1;
}

bool Judge::discards(const InstanceRecord& instance, const Polygon& triangle) const noexcept {
    return !instance.flags.two_sided &&
           side_seen(instance, triangle) == setup_.target.faces.culled(instance.mirrored);
}

bool Judge::may_discard(const InstanceRecord& instance, const Polygon& triangle) const noexcept {
    return !instance.flags.two_sided &&
           side_seen(instance, triangle) == setup_.target.faces.doubted(instance.mirrored);
}

bool Judge::is_cut_away(const InstanceRecord& instance, const WorldBox& box) const noexcept {
    const Volume crossed =
        clip_planes_.crossing(to_dvec3(box.centre) - frustum_.origin, box.half_axes, 0);
    return surface_is_outside(*scene_, instance, frustum_.origin, crossed);
}

std::optional<Reason> Judge::test_clusters(const InstanceRecord& instance,
                                           const Volume& samples) const noexcept {
    const MeshRecord& mesh = scene_->meshes[instance.mesh];
    if (mesh.clusters.empty() || !has_known_surface(*scene_, instance) ||
        &level_of(instance) != &mesh.levels.front()) {
        return std::nullopt;
    }
    const Placing placing(instance.transform(), frustum_.origin);
    Reason reason = Reason::outside_view;
    for (const Cluster& cluster : mesh.clusters) {
        if (!meets(samples, place_box(to_oriented(cluster.bounds), instance), frustum_.origin)) {
            continue;
        }
        const auto is_drawn = [&](const Polygon& triangle) {
            return !discards(instance, triangle);
        };
        if (any_primitive(triangles_of(mesh, cluster), placing, is_drawn)) return std::nullopt;
        reason = Reason::faces_away;
    }
    return reason;
}

/// The culler dropped what the plane tests keep, so one of its finer tests did.
Reason Judge::find_why_unlisted(const InstanceRecord& instance,
                                const WorldBox& box) const noexcept {
    if (!box.trusted) return Reason::missing;
    if (is_cut_away(instance, box)) return Reason::cut_away;
    const Volume samples = instance.margin_pixels == 0
                               ? samples_
                               : view_volume(instance.margin_pixels - inset_of_samples(view_));
    if (!meets(samples, box, frustum_.origin)) return Reason::outside_view;
    if (const std::optional<Reason> reason = test_clusters(instance, samples)) return *reason;
    // Even with occlusion: a caster that is hidden from the light adds no shadow either.
    if (setup_.casters.tests_readers) return Reason::shadow_unseen;
    return view_.occlusion ? Reason::occluded : Reason::missing;
}

Explanation Judge::explain(std::uint32_t slot) const noexcept {
    const InstanceRecord& instance = scene_->instances[slot];
    const bool has_list = list_kind_ != ListKind::none;
    const bool listed = has_list && is_listed(slot);
    if (const std::optional<Reason> reason = test_flags(instance)) {
        if (listed) return {.reason = Reason::stale_list, .overruled = reason, .id = instance.id};
        return {.reason = *reason, .id = instance.id};
    }
    if (has_list && instance.flags.transform_on_gpu && !instance.flags.always_drawn) {
        return {.reason = listed ? Reason::visible : Reason::placed_on_gpu, .id = instance.id};
    }

    const WorldBox box = place_box(scene_->local_box(instance), instance);
    Explanation result = test_bounds(instance, box);
    result.id = instance.id;
    if (listed) {
        if (result.reason == Reason::in_view) {
            result.reason = is_cut_away(instance, box) ? Reason::cut_away : Reason::visible;
        }
        if (!is_kept(result.reason)) {
            result.overruled = std::exchange(result.reason, Reason::borderline);
        }
    } else if (has_list && is_kept(result.reason)) {
        result.reason = find_why_unlisted(instance, box);
    }
    return result;
}

}  // namespace sightline
