#pragma once

#include <functional>

#include "cli/options.hpp"
#include "cli/verbs.hpp"
#include "renderer/renderer.hpp"

namespace sightline::cli {

/// Opens the best device, names it, and runs `work` on it. Any message of the validation layers is
/// printed, and fails the run.
ExitStatus run_on_device(const Options& options,
                         const std::function<ExitStatus(const tools::VulkanDevice&)>& work);

/// The library's defaults, but for what the options change. One frame is in flight.
tools::RendererOptions renderer_options(const Options& options);

}  // namespace sightline::cli
