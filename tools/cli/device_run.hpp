#pragma once

#include <functional>

#include "cli/options.hpp"
#include "cli/verbs.hpp"
#include "cli/workload.hpp"
#include "renderer/renderer.hpp"

namespace sightline::cli {

using DeviceWork = std::function<ExitStatus(const tools::Device&)>;

tools::DeviceOptions device_options(const Options& options);

/// Names the device, and runs `work` on it. Any message of `--validate` is printed, and fails the
/// run.
ExitStatus run_on_device(const Options& options, tools::Device& device, const DeviceWork& work);

/// On the best device for the method.
ExitStatus run_on_device(const Options& options, const DeviceWork& work);

/// The library's defaults, but for what the options change. One frame is in flight.
tools::RendererOptions renderer_options(const Options& options);

/// Also with the haze that suits the scene.
tools::RendererOptions renderer_options(const Workload& workload);

}  // namespace sightline::cli
