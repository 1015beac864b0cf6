#include <set>

#include "check/conventions.hpp"
#include "check/findings.hpp"

namespace sightline::check {

double check_samples(const Account& account, const HostDepths& host, HostReport& report) {
    // Snapping moves a vertex half as far, and the first sample of 2, 4 or 8 lies farther out.
    constexpr double off_centre = 0.08;
    const std::uint32_t stated = account.survey->sight.view.samples;
    const DepthScale scale = account.survey->scale(host, account.mapping);
    double at_centre = 0;
    double elsewhere = 0;
    double farther = 0;
    std::set<std::uint32_t> parts;
    account.survey->read(host, account.mapping, [&](const Probe& probe, const Reading& reading) {
        // Another face may lie within a pixel's reach, so take the one that fits best.
        const Layer& layer = *std::ranges::min_element(probe.layers, {}, [&](const Layer& any) {
            return any.nearness > 0 ? std::abs(reading.before(any)) : HUGE_VAL;
        });
        const double limit = off_centre * glm::length(layer.slope);
        if (!reading.shows(layer) || limit <= 2 * (scale.noise(reading.nearness) + layer.slack))
            return;
        if (std::abs(reading.before(layer)) <= limit) {
            ++at_centre;
            return;
        }
        ++elsewhere;
        farther += reading.before(layer) < 0 ? 1 : 0;
        parts.insert(layer.part);
    });
    // A thin covering that the scene lacks also brings a wall or two a little nearer.
    const bool shifted = 2 * elsewhere > at_centre + 8 * least_evidence &&
                         (farther > elsewhere / 10 || parts.size() > 3);
    const bool centred = at_centre > 2 * elsewhere + 4 * least_evidence;

    if (host.samples != 0 && stated != 0 && host.samples != stated) {
        add(report.mistakes, Fact::samples,
            "View::samples is " + std::to_string(stated) + ": set it to the target's " +
                std::to_string(host.samples));
    } else if (stated == 0 && (host.samples > 1 || (host.samples == 0 && shifted))) {
        add(report.doubts, Fact::samples,
            "the target is multisampled, and View::samples is unstated. That is a mistake with the "
            "Vulkan culler, and safe with the others: state it");
    } else if (shifted && std::max(stated, host.samples) == 1) {
        add(report.mistakes, host.samples == 1 ? Fact::matrices : Fact::samples,
            host.samples == 1
                ? "the picture is shifted by part of a pixel: put this frame's jitter in "
                  "View::projection"
                : "the depths were not taken at the pixels' centres, as with MSAA: set "
                  "View::samples, or else put this frame's jitter in View::projection");
    } else if (host.samples == 0 && !shifted && (stated > 1 || !centred)) {
        add(report.doubts, Fact::samples,
            "the depths do not show the target's samples: give DepthPicture::samples");
    }
    return centred ? off_centre : anywhere_in_pixel;
}

}  // namespace sightline::check
