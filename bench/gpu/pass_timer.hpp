#pragma once

#include "renderer/vulkan_commands.hpp"

// Times the culler's passes one by one, by handing it a loader whose barriers write timestamps.
namespace sightline::bench {

VulkanHost with_pass_timer(VulkanHost host);

/// Until `stop_timing_passes`, each barrier writes the next timestamp, counting from `first`.
void start_timing_passes(const tools::Timestamps& timestamps, std::uint32_t first);

/// Returns the first timestamp that was not written.
std::uint32_t stop_timing_passes();

}  // namespace sightline::bench
