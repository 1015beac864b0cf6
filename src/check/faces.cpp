#include "check/conventions.hpp"
#include "check/findings.hpp"

namespace sightline::check {
namespace {

/// How the picture takes to one way of culling faces.
struct Verdict {
    View view;
    double agreed = 0;
    double unforeseen = 0;  ///< Of those, the faces that the host said it does not draw.
    double expected = 0;    ///< Probes where such a face should show.
};

Verdict judge(const Account& account, const HostDepths& host, double sample_reach,
              CulledFaces culled, bool flips_mirrored) {
    Verdict verdict{account.view()};
    verdict.view.culled_faces = culled;
    verdict.view.flips_mirrored = flips_mirrored;
    const FaceRule rule = find_target_facts(verdict.view).faces;
    const FaceRule& stated = account.survey->sight.setup.target.faces;
    account.survey->read(host, account.mapping, [&](const Probe& probe, const Reading& reading) {
        const Layer& top = probe.top(rule);
        const bool is_news = top.nearness > 0 && !Probe::draws(stated, &top - probe.layers.data());
        verdict.expected += is_news && reading.before(top) <= reading.leeway(top) ? 1 : 0;
        if (reading.shows(top, sample_reach)) {
            ++verdict.agreed;
            verdict.unforeseen +=
                is_news && !reading.shows(probe.top(stated), sample_reach) ? 1 : 0;
        } else if (top.nearness == 0 && reading.nearness == 0) {
            ++verdict.agreed;
        } else if (reading.before(top) >= 0) {
            verdict.agreed += reading.is_in_bounds(probe) ? 1 : 0;
        }
    });
    return verdict;
}

const char* remedy_for(const View& stated, const View& found) noexcept {
    if (found.culled_faces == CulledFaces::none) {
        return "the host draws both sides of triangles: set View::culled_faces to none, or flag "
               "those instances two_sided";
    }
    if (stated.culled_faces == CulledFaces::none) {
        return found.culled_faces == CulledFaces::back
                   ? "the host culls back faces: set View::culled_faces to back"
                   : "the host culls front faces: set View::culled_faces to front";
    }
    if ((found.culled_faces == CulledFaces::front) == (stated.culled_faces == CulledFaces::front)) {
        return found.flips_mirrored
                   ? "the host flips its winding for mirrored instances: set View::flips_mirrored"
                   : "the host keeps one winding for mirrored instances: clear "
                     "View::flips_mirrored";
    }
    return found.culled_faces == CulledFaces::front
               ? "the host culls the side that (b - a) x (c - a) points to, so its winding is the "
                 "other one: set View::culled_faces to front"
               : "the host draws the side that (b - a) x (c - a) points to: set View::culled_faces "
                 "to back";
}

/// Instances that show the side which the view says is culled.
std::vector<Suspect> find_wrong_sides(const Account& account, const HostDepths& host,
                                      const FaceRule& rule) {
    const Survey& survey = *account.survey;
    std::vector<glm::dvec2> shown_of_all(survey.sight.parts.size());
    survey.read(host, account.mapping, [&](const Probe& probe, const Reading& reading) {
        const Layer& any = probe.top({});
        const Layer& drawn = probe.top(rule);
        if (any.nearness - drawn.nearness <= reading.leeway(any) + reading.leeway(drawn)) return;
        if (reading.is_in_bounds(probe) || reading.before(any) > reading.leeway(any)) return;
        shown_of_all[any.part] += glm::dvec2(reading.shows(any) ? 1 : 0, 1);
    });
    std::vector<Suspect> suspects;
    for (std::size_t part = 0; part < shown_of_all.size(); ++part) {
        const glm::dvec2 probes = shown_of_all[part];
        if (probes[0] < least_evidence || probes[0] < 0.9 * probes[1]) continue;
        suspects.push_back(
            {&survey.sight.parts[part],
             static_cast<std::uint64_t>(probes[0] * std::pow(survey.lattice.step, 2)),
             "flag it two_sided, or give its triangles the host's winding"});
    }
    return suspects;
}

}  // namespace

View check_faces(const Account& account, const HostDepths& host, double sample_reach,
                 HostReport& report) {
    const View stated = account.view();
    const bool unstated = stated.culled_faces == CulledFaces::unstated;
    const Verdict own =
        judge(account, host, sample_reach, stated.culled_faces, stated.flips_mirrored);
    const Verdict none =
        judge(account, host, sample_reach, CulledFaces::none, stated.flips_mirrored);
    const double margin = least_evidence + account.tally.support() / 200;

    Verdict best = own;
    best.agreed = std::max(own.agreed, unstated ? none.agreed : 0);
    const double to_beat = best.agreed + margin;
    const auto consider = [&](const Verdict& other) {
        // That faces are missing could also mean that their instance is.
        const bool same_side = (other.view.culled_faces == CulledFaces::front) ==
                               (stated.culled_faces == CulledFaces::front);
        const bool credible = same_side || other.unforeseen >= least_evidence + other.expected / 2;
        if (credible && other.agreed >= to_beat && other.agreed >= best.agreed + margin)
            best = other;
    };
    for (const bool flips : {stated.flips_mirrored, !stated.flips_mirrored}) {
        for (const CulledFaces culled : {CulledFaces::back, CulledFaces::front}) {
            consider(judge(account, host, sample_reach, culled, flips));
        }
    }
    consider(none);
    if (best.agreed >= to_beat) add(report.mistakes, Fact::winding, remedy_for(stated, best.view));

    if (account.tally.on_triangles < least_evidence) {
        add(report.doubts, Fact::winding,
            "bounds alone do not show which faces the host culls: give a mesh in view its "
            "triangles");
    } else if (best.view.culled_faces != CulledFaces::unstated) {
        add(report.mistakes, Fact::winding, account.survey->sight,
            find_wrong_sides(account, host, find_target_facts(best.view).faces),
            "shows the side that the view culls");
    }
    return best.view;
}

}  // namespace sightline::check
