#pragma once

#include "cli/options.hpp"
#include "cli/verbs.hpp"

namespace sightline::viewer {

/// `sightline view`: opens a window, and returns when it is closed or `--frames` have been shown.
/// Throws NoDeviceError if there is no display. Call it from the main thread.
cli::ExitStatus run_viewer(const cli::Options& options);

}  // namespace sightline::viewer
