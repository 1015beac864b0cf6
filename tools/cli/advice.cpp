#include "cli/advice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "cli/options.hpp"
#include "sightline/costs.hpp"

namespace sightline::cli {
namespace {

using tools::Method;

/// Times that differ by a smaller factor are within the noise of a run. A software device plays the
/// path only once, and shares its processors.
constexpr double tie_factor = 1.1;
constexpr double tie_factor_in_software = 1.25;
/// Where times say little, occlusion must save this share of what limits the host.
constexpr double least_saving = 0.2;
/// What hosts pay for a draw, from a lean engine to a scene graph in a browser.
constexpr std::array draw_costs_us{0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0};
constexpr double usual_draw_us = DrawCosts().draw_ns / 1000.0;

std::string page_of(Method method) {
    return fmt::format("docs/{}.md", name_of(method == Method::frustum ? Method::cpu : method));
}

std::string pages_to_read(const std::vector<Method>& methods) {
    std::vector<std::string> pages(methods.size());
    std::ranges::transform(methods, pages.begin(), page_of);
    return fmt::format("Read {} next{}.", fmt::join(pages, " or "),
                       std::ranges::any_of(methods, tools::culls_in_shaders)
                           ? ", or docs/back-ends.md if your engine has its own graphics layer"
                           : "");
}

/// Weighs the contests of one kind of host.
class Adviser {
public:
    Adviser(const BenchResult& result, std::vector<Contest> contests)
        : result_(result), contests_(std::move(contests)) {
        std::ranges::stable_sort(contests_, {}, [&](const Contest& contest) {
            return std::pair(loses_pixels(contest), row(contest).mean(&Sample::frame_ms));
        });
        in_software_ =
            std::ranges::find(result.devices, row(best()).api, &BenchDevice::api)->is_software;
    }

    Advice advise() {
        advice_.host = best().host;
        give_gain();
        if (loses_pixels(best())) {
            choose_frustum("But with these options it changes the picture.");
        } else if (pays(best())) {
            choose_best();
        } else {
            choose_frustum(in_software_ ? "That is too little for occlusion culling to pay."
                                        : "So occlusion culling does not pay on this path.");
        }
        if (in_software_) {
            say("The device is a software one, so the counts decide whether occlusion pays: they "
                "hold on a GPU, but the times and the order of the methods may not.");
        }
        if (advice_.host == Host::one_draw_each) weigh_draw_cost();
        say(pages_to_read(advice_.methods));
        return std::move(advice_);
    }

private:
    static bool loses_pixels(const Contest& contest) {
        return contest.verification && contest.verification->differing_pixels > 0;
    }

    [[nodiscard]] const Contest& best() const { return contests_.front(); }
    [[nodiscard]] const Row& row(const Contest& contest) const { return result_.rows[contest.row]; }
    [[nodiscard]] const Row& baseline(const Contest& contest) const {
        return result_.rows[contest.baseline];
    }

    [[nodiscard]] bool is_tie(double factor) const {
        const double noise = in_software_ ? tie_factor_in_software : tie_factor;
        return factor < noise && factor * noise > 1;
    }

    [[nodiscard]] double saving(const Contest& contest, Figure figure) const {
        const double before = baseline(contest).mean(figure);
        return before > 0 ? std::max(1 - row(contest).mean(figure) / before, 0.0) : 0;
    }

    [[nodiscard]] bool pays(const Contest& contest) const {
        if (!in_software_) return speed_up(row(contest), baseline(contest)) >= tie_factor;
        return std::max(saving(contest, &Sample::instances), saving(contest, &Sample::triangles)) >=
               least_saving;
    }

    /// As in "takes 2 ms a frame, which is 5.00 times as fast as the frustum alone".
    [[nodiscard]] std::string compared(const Row& timed) const {
        const double factor = speed_up(timed, baseline(best()));
        return fmt::format(
            "takes {:.3g} ms a frame, which is {:.2f} times as fast as the frustum "
            "alone{}",
            timed.mean(&Sample::frame_ms), factor, is_tie(factor) ? ": a tie" : "");
    }

    void say(std::string sentence) { advice_.reasons.push_back(std::move(sentence)); }

    void give_gain() {
        say(fmt::format("{} {}.", row(best()).name, compared(row(best()))));
        say(fmt::format(
            "It drops {:.0f}% of the instances in the frustum, and {:.0f}% of their triangles.",
            100 * saving(best(), &Sample::instances), 100 * saving(best(), &Sample::triangles)));
        if (const std::optional<std::size_t> exact = best().exact) {
            say(fmt::format("That frame can flip the order of coplanar faces. The exact one {}.",
                            compared(result_.rows[*exact])));
        } else if (best().method == Method::queries) {
            say("That frame can flip the order of coplanar faces. The exact one draws twice.");
        }
        const auto each = result_.one_draw_baselines.find(row(best()).api);
        if (advice_.host == Host::merged_draws && each != result_.one_draw_baselines.end()) {
            say(fmt::format(
                "Beside the frustum alone with one draw for each instance, {} is {:.2f} times as "
                "fast.",
                row(best()).name, speed_up(row(best()), result_.rows[each->second])));
        }
    }

    void choose_frustum(const char* reason) {
        advice_.methods = {Method::frustum};
        advice_.choice = name_of(Method::frustum);
        say(reason);
    }

    void choose_best() {
        std::vector<std::string_view> names;
        for (const Contest& contest : contests_) {
            if (loses_pixels(contest) || !pays(contest) ||
                !is_tie(speed_up(row(best()), row(contest)))) {
                continue;
            }
            if (!names.empty()) {
                say(
                    fmt::format("{} takes {:.3g} ms, which is a tie: take the one that fits your "
                                "renderer.",
                                row(contest).name, row(contest).mean(&Sample::frame_ms)));
            }
            advice_.methods.push_back(contest.method);
            names.push_back(name_of(contest.method));
        }
        advice_.choice =
            fmt::format("{}{}", fmt::join(names, " or "), names.size() > 1 ? " (a tie)" : "");
    }

    [[nodiscard]] double speed_up_at(const Contest& contest, double draw_us) const {
        return speed_up(row(contest).with_dearer_draws(draw_us / 1000),
                        baseline(contest).with_dearer_draws(draw_us / 1000));
    }

    /// The timed draws are bare calls, so most hosts gain more than the rows show.
    void weigh_draw_cost() {
        if (result_.added_draw_ms) {
            say(fmt::format("These times add {:g} microseconds for each draw, from --draw-cost.",
                            *result_.added_draw_ms * 1000));
            return;
        }
        if (in_software_ || loses_pixels(best())) return;
        double draw_us = usual_draw_us;
        if (!pays(best())) {
            const auto enough = std::ranges::find_if(
                draw_costs_us, [&](double us) { return speed_up_at(best(), us) >= tie_factor; });
            if (enough == draw_costs_us.end()) return;
            draw_us = std::max(draw_us, *enough);
            advice_.methods = {best().method};
            advice_.choice =
                fmt::format("{} if a draw costs {:g} microseconds or more, else frustum",
                            name_of(best().method), *enough);
            advice_.reasons.back() = "So occlusion culling does not pay with draws this cheap.";
        }
        say(fmt::format(
            "Those draws are bare calls. With {:g} microseconds more for each, it would be about "
            "{:.1f} times as fast. Give your renderer's cost with --draw-cost.",
            draw_us, speed_up_at(best(), draw_us)));
    }

    const BenchResult& result_;
    std::vector<Contest> contests_;  ///< The best first.
    bool in_software_ = false;
    Advice advice_;
};

}  // namespace

std::vector<Advice> advise(const BenchResult& result) {
    std::vector<Advice> advice;
    for (const Host host : {Host::one_draw_each, Host::merged_draws}) {
        std::vector<Contest> contests = result.contests;
        std::erase_if(contests, [&](const Contest& each) { return each.host != host; });
        if (contests.empty()) continue;
        if (host == Host::one_draw_each) {
            // A call costs more in one API than in the other, and only the last runs `queries`.
            const tools::Api api = result.rows[contests.back().row].api;
            std::erase_if(contests,
                          [&](const Contest& each) { return result.rows[each.row].api != api; });
        }
        advice.push_back(Adviser(result, std::move(contests)).advise());
    }
    return advice;
}

const char* describe(Host host) {
    return host == Host::one_draw_each ? "a renderer that issues one draw for each instance"
                                       : "a renderer with instanced or indirect draws";
}

}  // namespace sightline::cli
