#pragma once

#include <cstdint>

#include "cli/options.hpp"

namespace sightline::cli {

enum class ExitStatus : std::uint8_t { done, check_failed, bad_input, no_device };

ExitStatus run_demo();
ExitStatus run_info(const Options& options);
ExitStatus run_cull(const Options& options);
ExitStatus run_verify(const Options& options);
ExitStatus run_render(const Options& options);
ExitStatus run_bench(const Options& options);

}  // namespace sightline::cli
