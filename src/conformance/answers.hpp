#pragma once

#include "conformance/known_frames.hpp"

// Each throws a `Fault` that names no pass, if the device's buffers hold anything but the answer.
namespace sightline::conformance {

/// After the frame's late phase.
void check_lists(Session& session, const PlanCuller& culler, const KnownFrame& frame);

void check_lights(Session& session, const PlanCuller& culler, const KnownFrame& frame);

/// Of the frame before, which has come back by the next early phase.
void check_report(const GpuReport& report, const KnownFrame& frame);

}  // namespace sightline::conformance
