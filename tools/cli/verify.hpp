#pragma once

#include <cstddef>
#include <string>

#include "cli/verbs.hpp"
#include "cli/workload.hpp"
#include "renderer/renderer.hpp"

namespace sightline::cli {

struct CheckedFrame {
    tools::Frame frame;
    tools::Difference difference;
};

/// Draws a frame of the path with the renderer's method, and compares it with the unculled one: by
/// ids, and with lights or shadows also by the shaded bytes.
CheckedFrame check_frame(Workload& workload, tools::Renderer& renderer, tools::Method method,
                         std::size_t index);

/// A sentence that names what a frame lost.
std::string describe(const tools::Difference& difference, std::size_t frame,
                     const tools::Model& model);

/// Checks and reports each frame of the path.
ExitStatus verify_path(Workload& workload, tools::Renderer& renderer);

}  // namespace sightline::cli
