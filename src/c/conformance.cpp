#include "sightline/c/conformance.h"

#include "c/plan.hpp"
#include "sightline/conformance.hpp"

using namespace sightline;
using namespace sightline::c;

namespace {

class Callbacks final : public ConformanceRunner {
public:
    explicit Callbacks(const SlConformanceRunner& runner) : runner_(runner) {
        if (runner.start == nullptr || runner.run == nullptr)
            refuse_null("the runner's start or run");
    }

    Result<void> start(std::span<const PlanProgram> programs) override {
        return outcome_of(
            runner_.start(runner_.user, {twin_pointer(programs.data()), programs.size()}),
            "the runner's start");
    }

    Result<void> run(const Plan& plan, std::span<const ConformanceDepth> depths) override {
        return guarded([&] {
            std::vector<SlConformanceDepth> images;
            for (const ConformanceDepth& depth : depths) {
                images.push_back({depth.width, depth.height, depth.texels.data()});
            }
            const SlPlan own = plans_.convert(plan);
            return outcome_of(runner_.run(runner_.user, &own, images.data(), images.size()),
                              "the runner's run");
        });
    }

private:
    SlConformanceRunner runner_;
    PlanBuffer plans_;
};

}  // namespace

SlStatus sl_check_conformance(const SlPlanHost* host, const SlConformanceRunner* runner,
                              SlConformanceReport* report, SlError* error) {
    return call(error, [&] {
        required(report, "report") = {};
        SlPlanAllocator allocator;
        Callbacks callbacks(required(runner, "runner"));
        const ConformanceReport own =
            value_or_throw(check_conformance(from_c(required(host, "host"), allocator), callbacks));
        report->passed = own.passed;
        own.pass.copy(report->pass, sizeof report->pass - 1);
        own.message.copy(report->message, sizeof report->message - 1);
    });
}
