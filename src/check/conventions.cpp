#include "check/conventions.hpp"

#include <array>
#include <cstdio>

#include "check/findings.hpp"

namespace sightline::check {
namespace {

bool operator==(const Viewport& a, const Viewport& b) noexcept {
    return a.x == b.x && a.y == b.y && a.width == b.width && a.height == b.height;
}

double area_of(const Viewport& viewport) noexcept {
    return static_cast<double>(viewport.width) * viewport.height;
}

std::string text_of(const Viewport& viewport) {
    std::array<char, 64> text{};
    std::snprintf(text.data(), text.size(), "{%u, %u, %u, %u}", viewport.x, viewport.y,
                  viewport.width, viewport.height);
    return text.data();
}

double misses_of(const Account& account) noexcept {
    return static_cast<double>(account.survey->lattice.count()) - account.tally.agreed();
}

/// Geometry that the scene lacks spoils every account, and may suit a wrong one by chance. So
/// another must do far better than the host's own.
bool overturns(const Account& other, const Account& stated) noexcept {
    const Tally& now = other.tally;
    const Tally& before = stated.tally;
    if (now.agreed() < before.agreed() + least_evidence || now.support() < least_evidence ||
        now.support() < 0.9 * before.support()) {
        return false;
    }
    // A smaller viewport can crop such geometry away. It never makes the host see past a surface.
    if (area_of(other.mapping.viewport) < area_of(stated.mapping.viewport) &&
        2 * now.seen_past + least_evidence > before.seen_past) {
        return false;
    }
    const bool more_triangles =
        now.on_triangles >= 1.1 * before.on_triangles + 4 * least_evidence &&
        now.on_triangles >= 2 * now.seen_past;
    const bool fuller_bounds = now.in_bounds >= 2 * before.in_bounds + least_evidence &&
                               2 * now.in_bounds >= other.survey->bounded;
    return more_triangles || fuller_bounds || 3 * misses_of(other) <= misses_of(stated);
}

class Search {
public:
    Search(const SceneData& scene, const View& view, const HostDepths& host)
        : scene_(scene), view_(view), host_(host) {}

    Account run() {
        const bool unstated = view_.clip.depth_range == DepthRange::unstated;
        const DepthRange first = unstated ? DepthRange::zero_to_one : view_.clip.depth_range;
        const DepthRange second = first == DepthRange::zero_to_one ? DepthRange::minus_one_to_one
                                                                   : DepthRange::zero_to_one;
        stated_ = add_survey(first, view_.clip.reversed_depth);
        if (is_plainly_right(stated_)) return stated_;
        const Account other = add_survey(second, view_.clip.reversed_depth);
        if (unstated && other.tally.agreed() > stated_.tally.agreed()) stated_ = other;
        if (is_plainly_right(stated_)) return stated_;
        if (stated_.survey->sight.setup.eye.w == 0) {
            for (const DepthRange range : {first, second}) {
                add_survey(range, !view_.clip.reversed_depth);
            }
        }

        const bool stated_fits = host_.holds(view_.viewport);
        std::optional<Account> best;
        for (const Account& account : likely_accounts()) {
            if (stated_fits && !overturns(account, stated_)) continue;
            if (!best || merit(account) > merit(*best)) best = account;
        }
        return best.value_or(stated_);
    }

    /// Whether the picture would do as well with this one fact changed.
    [[nodiscard]] bool leaves_open(const Account& found, Fact fact) const {
        const auto ties = [&](const std::shared_ptr<const Survey>& survey, const Mapping& mapping) {
            return survey->tally(host_, mapping).agreed() + margin(found) > found.tally.agreed();
        };
        if (fact == Fact::flipped_y) {
            Mapping turned = found.mapping;
            turned.upside_down = !turned.upside_down;
            return ties(found.survey, turned);
        }
        if (fact == Fact::viewport) {
            Mapping whole = found.mapping;
            whole.viewport = {0, 0, host_.width, host_.height};
            return !(whole.viewport == found.mapping.viewport) && ties(found.survey, whole);
        }
        const ClipConvention& own = found.survey->sight.view.clip;
        return std::ranges::any_of(surveys_, [&](const std::shared_ptr<const Survey>& survey) {
            const ClipConvention& clip = survey->sight.view.clip;
            return (clip.depth_range != own.depth_range) == (fact == Fact::depth_range) &&
                   (clip.reversed_depth != own.reversed_depth) == (fact == Fact::reversed_depth) &&
                   ties(survey, found.mapping);
        });
    }

private:
    static double margin(const Account& account) noexcept {
        return least_evidence / 2 + account.tally.support() / 200;
    }

    [[nodiscard]] bool is_plainly_right(const Account& account) const noexcept {
        return host_.holds(view_.viewport) && account.tally.on_triangles >= 4 * least_evidence &&
               misses_of(account) < margin(account);
    }

    Account add_survey(DepthRange range, bool reversed) {
        View view = view_;
        view.clip.depth_range = range;
        view.clip.reversed_depth = reversed;
        surveys_.push_back(std::make_shared<Survey>(scene_, view));
        return judge(surveys_.back(), {view.viewport});
    }

    [[nodiscard]] Account judge(const std::shared_ptr<const Survey>& survey,
                                const Mapping& mapping) const {
        return {survey, mapping, survey->tally(host_, mapping)};
    }

    /// Of accounts that fit alike, the one with the fewest mistakes is likeliest.
    [[nodiscard]] double merit(const Account& account) const noexcept {
        const ClipConvention& clip = account.survey->sight.view.clip;
        const Mapping& mapping = account.mapping;
        const std::array changes{view_.clip.depth_range != DepthRange::unstated &&
                                     clip.depth_range != view_.clip.depth_range,
                                 clip.reversed_depth != view_.clip.reversed_depth, mapping.inverted,
                                 mapping.upside_down, !(mapping.viewport == view_.viewport)};
        return account.tally.agreed() -
               margin(account) * static_cast<double>(std::ranges::count(changes, true));
    }

    [[nodiscard]] std::vector<Viewport> likely_viewports() const {
        const Viewport& own = view_.viewport;
        std::vector<Viewport> viewports;
        for (const Viewport& viewport :
             {own, Viewport{0, 0, host_.width, host_.height}, Viewport{0, 0, own.width, own.height},
              Viewport{own.x, host_.height - own.y - own.height, own.width, own.height},
              host_.drawn_area(0), host_.drawn_area(1)}) {
            const auto same = [&](const Viewport& other) { return other == viewport; };
            if (host_.holds(viewport) && std::ranges::none_of(viewports, same)) {
                viewports.push_back(viewport);
            }
        }
        return viewports;
    }

    [[nodiscard]] std::vector<Account> likely_accounts() const {
        std::vector<Account> accounts;
        for (const Viewport& viewport : likely_viewports()) {
            for (const std::shared_ptr<const Survey>& survey : surveys_) {
                const bool turned =
                    survey->sight.view.clip.reversed_depth != view_.clip.reversed_depth;
                for (int choice = 0; choice < (turned ? 2 : 4); ++choice) {
                    accounts.push_back(judge(survey, {viewport, choice % 2 != 0, choice >= 2}));
                }
            }
        }
        const auto by_merit = [&](const Account& account) { return merit(account); };
        const Account best = std::ranges::max(accounts, {}, by_merit);
        if (misses_of(best) < margin(best)) return accounts;

        // With the viewport wrong, nothing speaks for the right account yet.
        const std::size_t count = accounts.size();
        for (std::size_t index = 0; index < count; ++index) {
            const Mapping& mapping = accounts[index].mapping;
            const bool as_stated = accounts[index].survey == stated_.survey ||
                                   (view_.clip.depth_range == DepthRange::unstated &&
                                    accounts[index].survey->sight.view.clip.reversed_depth ==
                                        view_.clip.reversed_depth);
            if (as_stated && !mapping.inverted && !mapping.upside_down) {
                // With four numbers to choose, a fit always gains a little.
                const Account fitted = fit_viewport(accounts[index]);
                if (misses_of(fitted) + 0.05 * fitted.tally.support() < misses_of(best)) {
                    accounts.push_back(fitted);
                }
            }
        }
        return accounts;
    }

    /// A pattern search, which moves each edge, each pair of them and all four.
    [[nodiscard]] Account fit_viewport(Account account) const {
        constexpr int most_rounds = 48;
        constexpr std::array<std::array<int, 4>, 10> moves{{{1, 0, 0, 0},
                                                            {0, 1, 0, 0},
                                                            {0, 0, 1, 0},
                                                            {0, 0, 0, 1},
                                                            {1, 0, -1, 0},
                                                            {0, 1, 0, -1},
                                                            {0, 0, 1, 1},
                                                            {1, 1, -2, -2},
                                                            {1, 0, -2, 0},
                                                            {0, 1, 0, -2}}};
        auto step = static_cast<int>(std::bit_ceil(std::max(host_.width, host_.height) / 8));
        for (int round = 0; round < most_rounds && step > 0; ++round) {
            const Account from = account;
            for (const std::array<int, 4>& move : moves) {
                for (const int pixels : {step, -step}) {
                    Mapping mapping = from.mapping;
                    Viewport& next = mapping.viewport;
                    next = {next.x + move[0] * pixels, next.y + move[1] * pixels,
                            next.width + move[2] * pixels, next.height + move[3] * pixels};
                    if (!host_.holds(next) || area_of(next) == 0) continue;
                    const Account tried = judge(account.survey, mapping);
                    if (tried.tally.closeness > account.tally.closeness) account = tried;
                }
            }
            if (account.mapping.viewport == from.mapping.viewport) step /= 2;
        }
        return account;
    }

    const SceneData& scene_;
    const View& view_;
    const HostDepths& host_;
    std::vector<std::shared_ptr<const Survey>> surveys_;
    Account stated_;
};

void report_changes(const View& stated, const Account& found, const HostDepths& host,
                    std::vector<Finding>& mistakes) {
    const ClipConvention clip = found.view().clip;
    if (stated.clip.depth_range != DepthRange::unstated &&
        stated.clip.depth_range != clip.depth_range) {
        add(mistakes, Fact::depth_range,
            clip.depth_range == DepthRange::zero_to_one
                ? "the host clips depth from 0 to 1: set View::clip.depth_range to zero_to_one"
                : "the host clips depth from -1 to 1: set View::clip.depth_range to "
                  "minus_one_to_one");
    }
    if (stated.clip.reversed_depth != clip.reversed_depth) {
        add(mistakes, Fact::reversed_depth,
            clip.reversed_depth
                ? "the host's depth test keeps greater values: set View::clip.reversed_depth"
                : "the host's depth test keeps lesser values: clear View::clip.reversed_depth");
    }
    if (found.mapping.inverted) {
        add(mistakes, Fact::reversed_depth,
            "the host's depth runs the other way than View::projection's: pass the projection that "
            "draws, with its depth reversed or not");
    }
    if (found.mapping.upside_down) {
        add(mistakes, Fact::flipped_y,
            std::string("the picture is upside down: ") + (clip.flipped_y ? "set" : "clear") +
                " View::clip.flipped_y, unless the rows were turned when they were read back");
    }
    if (!host.holds(stated.viewport)) {
        add(mistakes, Fact::viewport,
            "View::viewport is " + text_of(stated.viewport) + ", which reaches past the picture: " +
                text_of(found.mapping.viewport) + " fits best");
    } else if (!(stated.viewport == found.mapping.viewport)) {
        add(mistakes, Fact::viewport,
            "the host draws into about " + text_of(found.mapping.viewport) +
                ": set View::viewport to that, and not to " + text_of(stated.viewport));
    }
}

}  // namespace

View Account::view() const noexcept {
    View view = survey->sight.view;
    view.viewport = mapping.viewport;
    view.clip.flipped_y = view.clip.flipped_y != mapping.upside_down;
    return view;
}

Account check_conventions(const SceneData& scene, const View& view, const HostDepths& host,
                          HostReport& report) {
    Search search(scene, view, host);
    Account found = search.run();
    report_changes(view, found, host, report.mistakes);

    if (found.tally.support() < least_evidence) {
        add(report.doubts, Fact::matrices,
            "next to nothing in the picture lies on the scene's triangles or in its bounds, so "
            "nothing confirms the view: aim the camera at the scene");
        return found;
    }
    if (view.clip.depth_range != DepthRange::unstated &&
        search.leaves_open(found, Fact::depth_range)) {
        add(report.doubts, Fact::depth_range,
            "the other depth range fits as well: give a mesh in view its triangles");
    }
    if (search.leaves_open(found, Fact::reversed_depth)) {
        add(report.doubts, Fact::reversed_depth,
            "the picture fits as well with the other direction of depth: show some background");
    }
    if (search.leaves_open(found, Fact::flipped_y)) {
        add(report.doubts, Fact::flipped_y,
            "the picture fits as well upside down: tilt the camera");
    }
    if (search.leaves_open(found, Fact::viewport)) {
        add(report.doubts, Fact::viewport,
            "the whole picture fits as well as the viewport: give a mesh in view its triangles");
    }
    return found;
}

}  // namespace sightline::check
