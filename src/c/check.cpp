#include "sightline/c/check.h"

#include "c/scene.hpp"
#include "c/view.hpp"
#include "sightline/check.hpp"

using namespace sightline;
using namespace sightline::c;

struct SlHostReport {
    HostReport report;
    std::vector<SlFinding> mistakes{};
    std::vector<SlFinding> doubts{};
};

namespace {

static_assert(SIGHTLINE_HAS_FIELDS(DepthPicture, depths, width, height, samples, depths16,
                                   depths24));
static_assert(numbered_alike({SL_FACT_DEPTH_RANGE, SL_FACT_REVERSED_DEPTH, SL_FACT_FLIPPED_Y,
                              SL_FACT_VIEWPORT, SL_FACT_SAMPLES, SL_FACT_WINDING, SL_FACT_BOUNDS,
                              SL_FACT_OCCLUDER, SL_FACT_MATRICES},
                             {Fact::depth_range, Fact::reversed_depth, Fact::flipped_y,
                              Fact::viewport, Fact::samples, Fact::winding, Fact::bounds,
                              Fact::occluder, Fact::matrices}));

DepthPicture picture_of(const SlDepthPicture& picture) {
    const auto values = [&](const auto* first) {
        return std::span(first, first != nullptr ? picture.depth_count : 0);
    };
    return {values(picture.depths),   picture.width,           picture.height, picture.samples,
            values(picture.depths16), values(picture.depths24)};
}

std::vector<SlFinding> findings_of(const std::vector<Finding>& findings) {
    std::vector<SlFinding> converted;
    converted.reserve(findings.size());
    for (const Finding& finding : findings) {
        converted.push_back({static_cast<SlFact>(finding.fact), twin(finding.instance), finding.id,
                             finding.message.c_str()});
    }
    return converted;
}

SlFindings all_of(const std::vector<SlFinding>& findings) noexcept {
    return {findings.data(), findings.size()};
}

}  // namespace

const char* sl_fact_name(SlFact fact) {
    return name_of(Fact{fact});
}

SlStatus sl_check_host(const SlScene* scene, const SlView* view, const SlDepthPicture* picture,
                       SlHostReport** report, SlError* error) {
    return create(report, error, [&]() -> Result<SlHostReport> {
        SlHostReport made{value_or_throw(check_host(of(scene), from_c(required(view, "view")),
                                                    picture_of(required(picture, "picture"))))};
        // Moving a vector leaves its elements, and so their messages, where they are.
        made.mistakes = findings_of(made.report.mistakes);
        made.doubts = findings_of(made.report.doubts);
        return made;
    });
}

void sl_host_report_destroy(SlHostReport* report) {
    delete report;
}

SlFindings sl_host_report_mistakes(const SlHostReport* report) {
    return report != nullptr ? all_of(report->mistakes) : SlFindings{};
}

SlFindings sl_host_report_doubts(const SlHostReport* report) {
    return report != nullptr ? all_of(report->doubts) : SlFindings{};
}

const char* sl_host_report_text(const SlHostReport* report) {
    return report != nullptr ? report->report.text.c_str() : "";
}
