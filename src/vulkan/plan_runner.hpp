#pragma once

#include <vector>

#include "vulkan/buffers.hpp"

namespace sightline::vulkan {

/// Records pass plans into the host's command buffers. It knows nothing of culling.
class PlanRunner {
public:
    PlanRunner(const Device& device, const Buffers& buffers);

    /// Makes the program's pipeline now, so that no frame has to.
    VkPipeline pipeline(gpu::Program program);

    /// Points the frame's descriptors at its buffers. `transforms` may have no buffer.
    void begin_frame(std::uint64_t frame, const gpu::Bindings& bindings,
                     const VkDescriptorBufferInfo& transforms);

    /// Throws before it records anything, or not at all.
    void run(VkCommandBuffer commands, const gpu::PassPlan& plan,
             std::span<const VulkanDepth> depths);

private:
    struct Frame {
        VkDescriptorSet buffers = VK_NULL_HANDLE;
        gpu::Bindings bindings{};
        std::vector<VkDescriptorSet> depths;  // By view.
    };
    struct Pipeline {
        gpu::Program program;
        Owned<VkPipeline> handle;
    };

    VkDescriptorSet allocate_set(VkDescriptorSetLayout layout);
    void prepare_depth(std::uint32_t view, const VulkanDepth& depth);
    void record(VkCommandBuffer commands, const gpu::Dispatch& dispatch);
    void record(VkCommandBuffer commands, const gpu::Copy& copy) const;
    void record(VkCommandBuffer commands, const gpu::Clear& clear) const;
    void record(VkCommandBuffer commands, gpu::Barrier barrier);

    const Device& device_;
    const Buffers& buffers_;
    Owned<VkSampler> sampler_;
    Owned<VkDescriptorSetLayout> buffer_layout_;
    Owned<VkDescriptorSetLayout> depth_layout_;
    Owned<VkPipelineLayout> pipeline_layout_;
    Owned<VkDescriptorPool> pool_;
    std::vector<Pipeline> pipelines_;
    std::vector<Frame> frames_;
    Frame* frame_ = nullptr;
    std::vector<VkImageMemoryBarrier> depth_barriers_;
};

}  // namespace sightline::vulkan
