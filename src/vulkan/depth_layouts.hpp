#pragma once

#include "sightline/vulkan.hpp"

// The layouts that a host's depth image goes through to be sampled, by the valid usage of
// VkImageMemoryBarrier.
namespace sightline::vulkan {

/// Whether a depth image can be in it with its contents, and can be returned to it.
bool can_hold_depth(VkImageLayout layout) noexcept;

/// The layout itself, if that can be sampled.
VkImageLayout layout_for_sampling(VkImageLayout layout) noexcept;

/// Those that change layout together.
VkImageAspectFlags aspects_of(const VulkanDepth& depth) noexcept;

}  // namespace sightline::vulkan
