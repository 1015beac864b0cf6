#pragma once

#include "renderer/vulkan_memory.hpp"

namespace sightline::bench {

/// Pushes everything out of the GPU's caches, as drawing a frame would.
class CacheFlusher {
public:
    explicit CacheFlusher(const tools::VulkanDevice& device);
    void record(VkCommandBuffer commands) const;

private:
    tools::Buffer ballast_;
    tools::Owned<VkDescriptorSetLayout> set_layout_;
    tools::Owned<VkPipelineLayout> layout_;
    tools::Owned<VkPipeline> pipeline_;
    tools::Owned<VkDescriptorPool> pool_;
    VkDescriptorSet set_ = VK_NULL_HANDLE;
};

}  // namespace sightline::bench
