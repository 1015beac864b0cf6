#pragma once

#include <string>

#include "sightline/plan.hpp"

// Tests a host's way of running plans. It is in sightline::conformance.
namespace sightline {

/// What a view's depth image must hold while a plan runs.
struct ConformanceDepth {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::span<const float> texels{};  ///< From the image's row 0. Keep all 32 bits of each.
};

/// The back end under test. Its functions must not throw.
class ConformanceRunner {
public:
    ConformanceRunner() = default;
    ConformanceRunner(const ConformanceRunner&) = delete;
    ConformanceRunner& operator=(const ConformanceRunner&) = delete;
    virtual ~ConformanceRunner() = default;

    /// Starts again, as for a new culler with these programs, which last only as long as its plans
    /// run. Every earlier buffer has been retired. Compile a program only when a plan names it.
    virtual Result<void> start(std::span<const PlanProgram> programs) = 0;

    /// Runs the plan, waits for the device, and fills the plan's read-backs. A dispatch samples
    /// `depths[depth_view]`. None reads `transforms_buffer`.
    virtual Result<void> run(const Plan& plan, std::span<const ConformanceDepth> depths) = 0;
};

struct ConformanceReport {
    bool passed = false;
    /// The `PlanProgram::name` of the pass that went wrong. It is empty if the fault could lie in
    /// several, which the message then lists.
    std::string pass{};
    std::string message{};  ///< In English: the frame, the phase and what was wrong.
};

/// Culls known scenes against known depths, in a few dozen frames. It first runs every plan with
/// stand-in shaders, which report the buffers, constants and depth that they got, and what had run
/// before them. The real shaders run only if that passes. An error is the runner's or the host's.
Result<ConformanceReport> check_conformance(const PlanHost& host,
                                            ConformanceRunner& runner) noexcept;

}  // namespace sightline
