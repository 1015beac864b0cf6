#include "cli/explanation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "cli/text.hpp"
#include "cli/workload.hpp"
#include "renderer/errors.hpp"

namespace sightline::cli {
namespace {

std::string describe_cause(Reason reason, const Explanation& explanation) {
    if (reason != Reason::outside_plane) return sightline::describe(reason);
    if (explanation.plane == ViewPlane::clip) {
        return fmt::format("it is cut away: its bounds lie {:.4g} beyond section plane {}",
                           explanation.distance, explanation.clip_plane);
    }
    const std::string_view name = sightline::name_of(explanation.plane);
    return fmt::format("it is outside the frustum: its bounds lie {:.4g} beyond the {} plane",
                       explanation.distance, name.substr(0, name.find('_')));
}

std::string percentage(std::uint32_t part, std::uint32_t whole) {
    const double share = 100.0 * part / whole;
    return share < 1 ? "under 1%" : fmt::format("{:.0f}%", share);
}

/// What the rays add to the reason, where the two may seem to disagree.
std::string remark_on(const InstanceStory& story) {
    const Reason reason = story.explanation.reason;
    if (reason == Reason::occluded) {
        if (story.points == 0) return "None of its surface is in view.";
        if (story.uncovered == 0) return {};
        return fmt::format("The {} of it that nothing covers falls between the pixels' centres.",
                           percentage(story.uncovered, story.points));
    }
    if (reason != Reason::visible) return {};
    if (story.points == 0) return "None of its surface is in view, but a part of its bounds is.";
    if (story.uncovered > 0)
        return percentage(story.uncovered, story.points) + " of it is uncovered.";
    return "All of it seems covered. Its bounds show, it showed in the last frame, or the method "
           "does not use these occluders.";
}

}  // namespace

bool InstanceStory::is_like(const InstanceStory& other) const {
    const auto gist = [](const InstanceStory& story) {
        const Explanation& why = story.explanation;
        return std::tuple(why.reason, why.overruled, why.plane, why.clip_plane,
                          story.covers.empty() ? InstanceHandle{} : story.covers.front().instance);
    };
    return gist(*this) == gist(other);
}

InstanceStory explain_instance(Explainer& explainer, const tools::Stage& stage, std::uint32_t id) {
    const tools::Placement& placement = stage.placements()[id];
    InstanceStory story{.explanation = tools::or_throw(explainer.explain(placement.handle))};
    Reason& reason = story.explanation.reason;
    // The library cannot know that of points and lines.
    if (placement.layers == cut_away_layer && reason > Reason::cut_away) reason = Reason::cut_away;
    if (reason == Reason::occluded || reason == Reason::visible) {
        const Covering covering = tools::or_throw(explainer.find_covers(placement.handle));
        story.points = covering.points;
        story.uncovered = covering.uncovered;
        story.covers.assign(covering.covers.begin(), covering.covers.end());
    }
    return story;
}

std::vector<std::string> describe(const InstanceStory& story, const tools::Model& model) {
    constexpr std::size_t most_covers = 8;
    const Explanation& why = story.explanation;
    std::vector<std::string> lines{
        fmt::format("Instance {} is {}: {}{}.", name_instance(why.id, model),
                    is_kept(why.reason) ? "kept" : "dropped", describe_cause(why.reason, why),
                    why.overruled ? " (" + describe_cause(*why.overruled, why) + ")" : "")};
    for (const Cover& cover :
         std::span(story.covers).first(std::min(story.covers.size(), most_covers))) {
        lines.push_back(fmt::format("Instance {} covers {} of it.", name_instance(cover.id, model),
                                    percentage(cover.points, story.points)));
    }
    if (story.covers.size() > most_covers) {
        const std::size_t more = story.covers.size() - most_covers;
        lines.push_back(fmt::format("{} more {} less.", more,
                                    more == 1 ? "instance covers" : "instances cover"));
    }
    if (std::string remark = remark_on(story); !remark.empty()) lines.push_back(std::move(remark));
    return lines;
}

std::string json_object(const InstanceStory& story, const tools::Model& model) {
    const Explanation& why = story.explanation;
    std::string text = fmt::format(R"({{"id":{},"name":{},"kept":{},"reason":"{}")", why.id,
                                   json_string(node_name(why.id, model)), is_kept(why.reason),
                                   sightline::name_of(why.reason));
    if (why.overruled)
        text += fmt::format(R"(,"overruled":"{}")", sightline::name_of(*why.overruled));
    if (why.plane != ViewPlane::none) {
        text += fmt::format(R"(,"plane":"{}","distance":{})", sightline::name_of(why.plane),
                            why.distance);
    }
    if (why.plane == ViewPlane::clip) text += fmt::format(R"(,"section":{})", why.clip_plane);
    text += R"(,"covered_by":[)";
    for (const Cover& cover : story.covers) {
        text += fmt::format(
            R"({}{{"id":{},"name":{},"share":{:.3f}}})", text.back() == '[' ? "" : ",", cover.id,
            json_string(node_name(cover.id, model)), 1.0 * cover.points / story.points);
    }
    return text + "]}";
}

}  // namespace sightline::cli
