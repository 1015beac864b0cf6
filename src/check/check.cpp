#include "sightline/check.hpp"

#include <numeric>

#include "check/comparison.hpp"
#include "check/conventions.hpp"
#include "explain/scene_access.hpp"

namespace sightline {
namespace {

using namespace check;

/// The view as a frame with no culling draws it. A cull refuses `reversed_depth` where the matrix
/// contradicts it, but here that is one more finding.
View unculled(View view, HostReport& report) {
    view.min_pixels = 0;
    const bool stated = std::exchange(view.clip.reversed_depth, false);
    const ViewSetup setup = value_or_throw(set_up_view(view));
    if (view.viewport.width == 0 || view.viewport.height == 0) {
        throw Error(ErrorCode::invalid_argument, "View::viewport has no pixels to check");
    }
    view.clip.reversed_depth = setup.eye.w == 0 ? stated : setup.target.reversed_depth;
    if (stated && !view.clip.reversed_depth) {
        add(report.mistakes, Fact::reversed_depth,
            "View::projection gives the near plane the least depth: clear "
            "View::clip.reversed_depth, or pass the reversed projection");
    }
    return view;
}

void check_instances(const Comparison& comparison, HostReport& report) {
    std::vector<Suspect> missing = comparison.find_missing();
    std::uint64_t missed = 0;
    for (const Suspect& suspect : missing) missed += suspect.pixels;
    const std::uint64_t shown = std::reduce(comparison.shown.begin(), comparison.shown.end());
    const auto strays =
        static_cast<std::uint64_t>(std::ranges::count(comparison.sources, Source::nothing));
    if (missing.size() >= (strays > shown ? 2 : 4) && shown < missed / 8) {
        add(report.mistakes, Fact::matrices,
            "hardly anything is where the view has it, and no other convention explains that: pass "
            "the matrices, the origin and the transforms that drew this frame, and the depth "
            "buffer's own values");
        return;
    }
    add(report.mistakes, Fact::occluder, comparison.sight, std::move(missing),
        "occludes, but the host sees through it");
    check_spills(comparison, report);
}

std::string text_of(const HostReport& report) {
    std::string text = report.mistakes.empty() ? "No mistake was found.\n" : "";
    const auto append = [&](const std::vector<Finding>& findings, const char* heading) {
        for (const Finding& finding : findings) {
            text.append(heading).append(name_of(finding.fact)).append("): ");
            text.append(finding.message).append(".\n");
        }
    };
    append(report.mistakes, "Mistake (");
    append(report.doubts, "Cannot tell (");
    return text;
}

}  // namespace

const char* name_of(Fact fact) noexcept {
    constexpr std::array names{"depth_range", "reversed_depth", "flipped_y", "viewport", "samples",
                               "winding",     "bounds",         "occluder",  "matrices"};
    const auto index = static_cast<std::size_t>(fact);
    return index < names.size() ? names[index] : "unknown";
}

Result<HostReport> check_host(const Scene& scene, const View& view,
                              const DepthPicture& picture) noexcept {
    return guarded([&]() -> Result<HostReport> {
        const SceneData& data = committed_data(scene);
        HostReport report;
        const View stated = unculled(view, report);
        const HostDepths host(picture);
        const Account account = check_conventions(data, stated, host, report);
        const auto is_viewport = [](const Finding& found) { return found.fact == Fact::viewport; };
        if (std::ranges::any_of(report.mistakes, is_viewport)) {
            add(report.doubts, Fact::viewport,
                "the samples, the faces and the instances need the exact viewport: check again");
        } else {
            const double sample_reach = check_samples(account, host, report);
            const View drawn = check_faces(account, host, sample_reach, report);
            const DepthScale scale = account.survey->scale(host, account.mapping);
            check_instances({data, drawn, host, scale}, report);
        }
        report.text = text_of(report);
        return report;
    });
}

}  // namespace sightline
