#pragma once

#include <cstddef>

#include "cli/verbs.hpp"
#include "cli/workload.hpp"
#include "renderer/renderer.hpp"

namespace sightline::cli {

/// Compares a culled frame's id picture with the unculled one.
tools::Difference check_frame(tools::Renderer& renderer, const View& view,
                              const tools::Frame& frame);

/// A sentence that names what a frame lost.
std::string describe(const tools::Difference& difference, std::size_t frame,
                     const tools::Model& model);

/// Checks and reports each frame of the path.
ExitStatus verify_path(Workload& workload, tools::Renderer& renderer, bool json);

}  // namespace sightline::cli
