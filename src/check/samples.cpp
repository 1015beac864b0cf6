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
    account.survey->read(host, account.mapping, [&](const Probe& probe, const Reading& reading) {
        // Another face may lie within a pixel's reach, so take the one that fits best.
        const Layer& layer = *std::ranges::min_element(probe.layers, {}, [&](const Layer& any) {
            return any.nearness > 0 ? std::abs(reading.before(any)) : HUGE_VAL;
        });
        const double limit = off_centre * glm::length(layer.slope);
        if (reading.shows(layer) && limit > 2 * (scale.noise(reading.nearness) + layer.slack)) {
            ++(std::abs(reading.before(layer)) > limit ? elsewhere : at_centre);
        }
    });
    const bool measured = at_centre + elsewhere >= 4 * least_evidence;
    const bool shifted = measured && 2 * elsewhere > at_centre;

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
    } else if (host.samples == 0 && !shifted && (stated > 1 || !measured)) {
        add(report.doubts, Fact::samples,
            "the depths do not show the target's samples: give DepthPicture::samples");
    }
    return measured && !shifted ? off_centre : anywhere_in_pixel;
}

}  // namespace sightline::check
