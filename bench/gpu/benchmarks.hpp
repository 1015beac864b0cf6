#pragma once

#include <cstdint>

#include "renderer/vulkan_device.hpp"

namespace sightline::bench {

/// The GPU's time for the whole chain, with nothing drawn.
void report_chain(const tools::VulkanDevice& device, std::uint32_t instances);
void report_shadows(const tools::VulkanDevice& device, std::uint32_t instances);

/// The host's time to record, on both APIs, while the scene changes.
void report_host_time(const tools::VulkanDevice& device, std::uint32_t instances);

}  // namespace sightline::bench
