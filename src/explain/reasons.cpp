#include <array>

#include "sightline/debug_lines.hpp"
#include "sightline/explain.hpp"

namespace sightline {
namespace {

struct ReasonEntry {
    Reason reason;
    const char* name;
    const char* clause;
    Colour colour;
};

constexpr Colour clear{};
constexpr Colour green{110, 220, 120, 255};
constexpr Colour yellow{245, 215, 80, 255};
constexpr Colour grey{160, 160, 170, 255};
constexpr Colour violet{185, 130, 245, 255};
constexpr Colour blue{80, 150, 245, 255};
constexpr Colour cyan{70, 215, 215, 255};
constexpr Colour orange{250, 160, 60, 255};
constexpr Colour red{240, 80, 70, 255};
constexpr Colour magenta{255, 0, 255, 255};

constexpr std::array<ReasonEntry, reason_count> reasons{{
    {Reason::visible, "visible", "its bounds are in view, and may show", clear},
    {Reason::in_view, "in_view", "its bounds are in view", clear},
    {Reason::always_drawn, "always_drawn",
     "it is flagged as always drawn, or its bounds are not finite", green},
    {Reason::borderline, "borderline", "the method kept it, though an exact test drops it", yellow},
    {Reason::stale_list, "stale_list", "it is listed, but the list is not this view's", magenta},
    {Reason::hidden, "hidden", "it is hidden", grey},
    {Reason::masked, "masked", "it shares no layer with the view", violet},
    {Reason::never_casts, "never_casts", "it casts no shadow, and the view is a shadow's", violet},
    {Reason::only_casts, "only_casts", "it only casts shadows", violet},
    {Reason::empty_viewport, "empty_viewport", "the viewport is empty", grey},
    {Reason::outside_plane, "outside_plane", "its bounds lie beyond a plane of the view", blue},
    {Reason::too_small, "too_small", "it is smaller than the view's least size", orange},
    {Reason::outside_light, "outside_light", "the light does not reach it", blue},
    {Reason::shadow_unseen, "shadow_unseen", "its shadow falls on nothing that is seen", cyan},
    {Reason::placed_on_gpu, "placed_on_gpu",
     "it is out of view or occluded, at its transform on the GPU", grey},
    {Reason::cut_away, "cut_away", "the clip planes leave nothing of it", cyan},
    {Reason::outside_view, "outside_view", "it lies just off the edge of the view", blue},
    {Reason::faces_away, "faces_away", "all of it that is in view faces away", orange},
    {Reason::occluded, "occluded", "it is occluded", red},
    {Reason::missing, "missing", "it should be listed, so the list is not this view's", magenta},
    {Reason::out_of_range, "out_of_range", "it is outside its range of distances", orange},
}};

static_assert([] {
    for (std::size_t index = 0; index < reasons.size(); ++index) {
        if (reasons[index].reason != static_cast<Reason>(index)) return false;
    }
    return true;
}());

constexpr std::array plane_names{"none", "left",       "right",     "bottom",
                                 "top",  "near_plane", "far_plane", "clip"};

constexpr const char* unknown = "unknown";

}  // namespace

const char* name_of(Reason reason) noexcept {
    const auto index = static_cast<std::size_t>(reason);
    return index < reasons.size() ? reasons[index].name : unknown;
}

const char* name_of(ViewPlane plane) noexcept {
    const auto index = static_cast<std::size_t>(plane);
    return index < plane_names.size() ? plane_names[index] : unknown;
}

const char* describe(Reason reason) noexcept {
    const auto index = static_cast<std::size_t>(reason);
    return index < reasons.size() ? reasons[index].clause : unknown;
}

ReasonColours default_reason_colours() noexcept {
    ReasonColours colours;
    for (std::size_t index = 0; index < colours.size(); ++index) {
        colours[index] = reasons[index].colour;
    }
    return colours;
}

}  // namespace sightline
