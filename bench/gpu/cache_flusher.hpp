#pragma once

#include "renderer/vulkan_memory.hpp"
#include "support/compute_pass.hpp"

namespace sightline::bench {

/// Pushes everything out of the GPU's caches, as drawing a frame would.
class CacheFlusher {
public:
    explicit CacheFlusher(const tools::VulkanDevice& device);
    void record(VkCommandBuffer commands) const;

private:
    tools::Buffer ballast_;
    tests::ComputePass pass_;
};

}  // namespace sightline::bench
