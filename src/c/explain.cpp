#include "sightline/c/explain.h"

#include "c/scene.hpp"
#include "c/view.hpp"
#include "sightline/c/debug_lines.h"
#include "sightline/debug_lines.hpp"
#include "sightline/explain.hpp"

struct SlExplainer {
    sightline::Explainer explainer;
    sightline::c::ViewBuffer views{};
};

struct SlDebugLines {
    sightline::DebugLines lines;
};

namespace sightline::c {

SIGHTLINE_TWINS(Cover, instance, id, points);
SIGHTLINE_TWINS(LineVertex, position, colour);
static_assert(SIGHTLINE_HAS_FIELDS(Explanation, reason, overruled, plane, clip_plane, distance,
                                   id));
static_assert(SIGHTLINE_HAS_FIELDS(Listed, ids, visible_bits));
static_assert(SIGHTLINE_HAS_FIELDS(LineLimit, view, max_boxes));
static_assert(SL_REASON_COUNT == reason_count);
static_assert(numbered_alike(
    {SL_REASON_VISIBLE,        SL_REASON_IN_VIEW,       SL_REASON_ALWAYS_DRAWN,
     SL_REASON_BORDERLINE,     SL_REASON_STALE_LIST,    SL_REASON_HIDDEN,
     SL_REASON_MASKED,         SL_REASON_NEVER_CASTS,   SL_REASON_ONLY_CASTS,
     SL_REASON_EMPTY_VIEWPORT, SL_REASON_OUTSIDE_PLANE, SL_REASON_TOO_SMALL,
     SL_REASON_OUTSIDE_LIGHT,  SL_REASON_SHADOW_UNSEEN, SL_REASON_PLACED_ON_GPU,
     SL_REASON_CUT_AWAY,       SL_REASON_OUTSIDE_VIEW,  SL_REASON_FACES_AWAY,
     SL_REASON_OCCLUDED,       SL_REASON_MISSING,       SL_REASON_OUT_OF_RANGE},
    {Reason::visible,       Reason::in_view,        Reason::always_drawn,  Reason::borderline,
     Reason::stale_list,    Reason::hidden,         Reason::masked,        Reason::never_casts,
     Reason::only_casts,    Reason::empty_viewport, Reason::outside_plane, Reason::too_small,
     Reason::outside_light, Reason::shadow_unseen,  Reason::placed_on_gpu, Reason::cut_away,
     Reason::outside_view,  Reason::faces_away,     Reason::occluded,      Reason::missing,
     Reason::out_of_range}));
static_assert(numbered_alike({SL_PLANE_NONE, SL_PLANE_LEFT, SL_PLANE_RIGHT, SL_PLANE_BOTTOM,
                              SL_PLANE_TOP, SL_PLANE_NEAR, SL_PLANE_FAR, SL_PLANE_CLIP},
                             {ViewPlane::none, ViewPlane::left, ViewPlane::right, ViewPlane::bottom,
                              ViewPlane::top, ViewPlane::near_plane, ViewPlane::far_plane,
                              ViewPlane::clip}));

namespace {

template <typename Handle>
auto& explainer_of(Handle* explainer) {
    return required(explainer, "explainer").explainer;
}

DebugLines& lines_of(SlDebugLines* lines) {
    return required(lines, "lines").lines;
}

std::optional<std::span<const std::uint32_t>> optional_words(const SlWords* list,
                                                             const char* name) {
    if (list == nullptr) return std::nullopt;
    return array(list->data, list->count, name);
}

DVec3 point_at(const double* coordinates, const char* name) {
    return {required(coordinates, name), coordinates[1], coordinates[2]};
}

/// Runs `add` with the limit, converted.
template <typename Add>
SlStatus add_within(const SlLineLimit* pointer, SlError* error, Add add) noexcept {
    return call(error, [&] {
        const SlLineLimit& limit = required(pointer, "limit");
        if (limit.view == nullptr) return add(LineLimit{nullptr, limit.max_boxes});
        const View view = from_c(*limit.view);
        return add(LineLimit{&view, limit.max_boxes});
    });
}

}  // namespace
}  // namespace sightline::c

using namespace sightline;
using namespace sightline::c;

bool sl_reason_is_kept(SlReason reason) {
    return is_kept(Reason{reason});
}

const char* sl_reason_name(SlReason reason) {
    return name_of(Reason{reason});
}

const char* sl_reason_describe(SlReason reason) {
    return describe(Reason{reason});
}

const char* sl_view_plane_name(SlViewPlane plane) {
    return name_of(ViewPlane{plane});
}

SlStatus sl_explainer_create(const SlScene* scene, SlExplainer** explainer, SlError* error) {
    return create(explainer, error, [&] { return Explainer::create(of(scene)); });
}

void sl_explainer_destroy(SlExplainer* explainer) {
    delete explainer;
}

SlStatus sl_explainer_set_view(SlExplainer* explainer, const SlView* views, size_t count,
                               uint32_t index, const SlListed* listed, SlError* error) {
    return call(error, [&] {
        const SlListed lists = listed != nullptr ? *listed : SlListed{};
        return explainer_of(explainer).set_view(
            explainer->views.convert(views, count), index,
            {optional_words(lists.ids, "ids"), optional_words(lists.visible_bits, "visible_bits")});
    });
}

SlStatus sl_explainer_explain(const SlExplainer* explainer, SlInstanceHandle instance,
                              SlExplanation* explanation, SlError* error) {
    return call(error, [&] {
        const Explanation found = value_or_throw(explainer_of(explainer).explain(twin(instance)));
        required(explanation, "explanation") = {
            .reason = static_cast<SlReason>(found.reason),
            .has_overruled = found.overruled.has_value(),
            .overruled = static_cast<SlReason>(found.overruled.value_or(found.reason)),
            .plane = static_cast<SlViewPlane>(found.plane),
            .clip_plane = found.clip_plane,
            .distance = found.distance,
            .id = found.id};
    });
}

SlStatus sl_explainer_find_covers(SlExplainer* explainer, SlInstanceHandle instance,
                                  SlCovering* covering, SlError* error) {
    return call(error, [&] {
        const Covering found = value_or_throw(explainer_of(explainer).find_covers(twin(instance)));
        required(covering, "covering") = {found.points, found.uncovered,
                                          twin_pointer(found.covers.data()), found.covers.size()};
    });
}

SlReasonColours sl_default_reason_colours() {
    return std::bit_cast<SlReasonColours>(default_reason_colours());
}

SlLineLimit sl_default_line_limit() {
    return {nullptr, LineLimit{}.max_boxes};
}

SlStatus sl_lines_create(SlDebugLines** lines, SlError* error) {
    return create(lines, error, DebugLines::create);
}

void sl_lines_destroy(SlDebugLines* lines) {
    delete lines;
}

void sl_lines_clear(SlDebugLines* lines, const double origin[3]) {
    if (lines != nullptr && origin != nullptr)
        lines->lines.clear({origin[0], origin[1], origin[2]});
}

SlLineVertices sl_lines_vertices(const SlDebugLines* lines) {
    if (lines == nullptr) return {};
    const std::span<const LineVertex> vertices = lines->lines.vertices();
    return {twin_pointer(vertices.data()), vertices.size()};
}

SlWords sl_lines_owners(const SlDebugLines* lines) {
    return lines != nullptr ? words(lines->lines.owners()) : SlWords{};
}

bool sl_lines_truncated(const SlDebugLines* lines) {
    return lines != nullptr && lines->lines.truncated();
}

SlStatus sl_lines_add_line(SlDebugLines* lines, const double from[3], const double to[3],
                           SlColour colour, SlError* error) {
    return call(error, [&] {
        return lines_of(lines).add_line(point_at(from, "from"), point_at(to, "to"),
                                        std::to_array(colour.rgba));
    });
}

SlStatus sl_lines_add_bounds(SlDebugLines* lines, const SlScene* scene,
                             const SlInstanceHandle* instances, size_t count, SlColour colour,
                             SlError* error) {
    return call(error, [&] {
        return lines_of(lines).add_bounds(of(scene), twin_array(instances, count, "instances"),
                                          std::to_array(colour.rgba));
    });
}

SlStatus sl_lines_add_all_bounds(SlDebugLines* lines, const SlScene* scene, SlColour colour,
                                 const SlLineLimit* limit, SlError* error) {
    return add_within(limit, error, [&](const LineLimit& within) {
        return lines_of(lines).add_bounds(of(scene), std::to_array(colour.rgba), within);
    });
}

SlStatus sl_lines_add_reasons(SlDebugLines* lines, const SlExplainer* explainer,
                              const SlReasonColours* colours, const SlLineLimit* limit,
                              SlError* error) {
    return add_within(limit, error, [&](const LineLimit& within) {
        return lines_of(lines).add_reasons(
            explainer_of(explainer), std::bit_cast<ReasonColours>(required(colours, "colours")),
            within);
    });
}

SlStatus sl_lines_add_hierarchy(SlDebugLines* lines, const SlScene* scene, uint32_t level,
                                SlColour colour, const SlLineLimit* limit, SlError* error) {
    return add_within(limit, error, [&](const LineLimit& within) {
        return lines_of(lines).add_hierarchy(of(scene), level, std::to_array(colour.rgba), within);
    });
}

SlStatus sl_lines_add_frustum(SlDebugLines* lines, const SlView* view, SlColour colour,
                              double max_depth, SlError* error) {
    return call(error, [&] {
        return lines_of(lines).add_frustum(from_c(required(view, "view")),
                                           std::to_array(colour.rgba), max_depth);
    });
}

SlStatus sl_count_hierarchy_levels(const SlScene* scene, uint32_t* levels, SlError* error) {
    return call(error, [&] {
        required(levels, "levels") = value_or_throw(count_hierarchy_levels(of(scene)));
    });
}
