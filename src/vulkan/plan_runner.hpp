#pragma once

#include <vector>

#include "gpu/plan/owned_buffers.hpp"
#include "vulkan/buffer.hpp"

namespace sightline::vulkan {

/// Records plans into the host's command buffers. It knows nothing of culling.
class PlanRunner {
public:
    using Device = vulkan::Device;
    using Buffers = gpu::OwnedBuffers<Device, Buffer>;
    using Target = VkCommandBuffer;
    using Range = gpu::HostRange<VkBuffer>;

    explicit PlanRunner(const Device& device);

    [[nodiscard]] Buffers& buffers() { return buffers_; }
    [[nodiscard]] const Buffers& buffers() const { return buffers_; }

    static void check_target(VkCommandBuffer commands);

    /// States what follows from the API.
    static void complete(View& view);
    /// Vulkan cannot be asked for a buffer's size.
    void check_range(const Range& /*range*/) const {}
    /// The host waits for its own frames.
    void await_turn(std::uint64_t /*frame*/) const {}

    /// Makes the program's pipeline now, so that no frame has to.
    VkPipeline prepare(gpu::Program program);

    void begin_frame(std::uint64_t frame, const Range& transforms) noexcept;

    /// Checks and describes the depth that the next plan samples for a view.
    gpu::DepthSource set_depth(std::size_t view, const VulkanDepth& depth, gpu::DepthClaims claims);

    /// Throws before it records anything, or not at all.
    void run(VkCommandBuffer commands, gpu::Plan plan);

private:
    struct BufferSet {
        VkDescriptorSet set = VK_NULL_HANDLE;
        std::array<gpu::BufferRange, gpu::max_bindings> bindings{};  // As last written.
    };
    struct Frame {
        std::vector<BufferSet> buffers;       // One for each dispatch.
        std::vector<VkDescriptorSet> depths;  // By view.
    };
    struct Pipeline {
        gpu::Program program;
        Owned<VkPipeline> handle;
    };

    VkDescriptorSet allocate_set(VkDescriptorSetLayout layout);
    void prepare_buffers(const gpu::Dispatch& dispatch, std::size_t index);
    void prepare_depth(std::uint32_t view, const VulkanDepth& depth);
    void record(VkCommandBuffer commands, const gpu::Dispatch& dispatch);
    void record(VkCommandBuffer commands, const gpu::Copy& copy) const;
    void record(VkCommandBuffer commands, const gpu::Clear& clear) const;
    void record(VkCommandBuffer commands, gpu::Barrier barrier);
    // The host's bytes are the buffers' own memory.
    static void record(VkCommandBuffer /*commands*/, const gpu::Upload& /*upload*/) {}
    static void record(VkCommandBuffer /*commands*/, const gpu::ReadBack& /*read_back*/) {}

    const Device& device_;
    Buffers buffers_;
    Owned<VkSampler> sampler_;
    Owned<VkDescriptorSetLayout> buffer_layout_;
    Owned<VkDescriptorSetLayout> depth_layout_;
    Owned<VkPipelineLayout> pipeline_layout_;
    std::vector<Owned<VkDescriptorPool>> pools_;
    std::uint32_t sets_left_ = 0;  // In the last pool.
    std::vector<Pipeline> pipelines_;
    std::vector<Frame> frames_;
    Frame* frame_ = nullptr;
    std::size_t sets_used_ = 0;  // Of `frame_->buffers`.
    Range transforms_;
    std::vector<VulkanDepth> depths_;  // By view.
    std::vector<VkImageMemoryBarrier> depth_barriers_;
};

}  // namespace sightline::vulkan
