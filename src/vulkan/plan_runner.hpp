#pragma once

#include <vector>

#include "back_end/owned_buffers.hpp"
#include "vulkan/buffer.hpp"

namespace sightline::vulkan {

/// Records plans into the host's command buffers. It knows nothing of culling. Its buffers stay
/// mapped, so its plans have no uploads or read-backs.
class PlanRunner {
public:
    using Device = vulkan::Device;
    using Buffers = back_end::OwnedBuffers<Device, Buffer>;
    using Target = VkCommandBuffer;
    using Range = back_end::HostRange<VkBuffer>;

    explicit PlanRunner(const Device& device);

    [[nodiscard]] Buffers& buffers() { return buffers_; }
    [[nodiscard]] const Buffers& buffers() const { return buffers_; }

    static void check_target(VkCommandBuffer commands);

    /// Vulkan cannot be asked for a buffer's size.
    void check_range(const Range& /*range*/) const {}
    /// The host waits for its own frames.
    void await_turn(std::uint64_t /*frame*/) const {}

    /// Makes the usual programs' pipelines now, so that no frame has to.
    void start(std::span<const PlanProgram> programs);

    void begin_frame(std::uint64_t frame, const Range& transforms) noexcept;

    /// Checks and describes the depth that the next plan samples for a view.
    DepthSource set_depth(std::size_t view, const VulkanDepth& depth, back_end::DepthClaims claims);

    /// Throws before it records anything, or not at all.
    void run(VkCommandBuffer commands, const Plan& plan);

private:
    struct BufferSet {
        VkDescriptorSet set = VK_NULL_HANDLE;
        std::array<BufferId, limits::bindings> buffers{};  // As last written.
    };
    struct Frame {
        std::vector<BufferSet> buffers;       // One for each dispatch.
        std::vector<VkDescriptorSet> depths;  // By view.
    };

    VkPipeline prepare(std::uint32_t index);
    VkDescriptorSet allocate_set(VkDescriptorSetLayout layout);
    void prepare_buffers(const steps::Dispatch& dispatch, std::size_t index);
    void prepare_depth(std::uint32_t view, const VulkanDepth& depth);
    void record(VkCommandBuffer commands, const steps::Dispatch& dispatch);
    void record(VkCommandBuffer commands, const steps::Copy& copy) const;
    void record(VkCommandBuffer commands, const steps::Clear& clear) const;
    void record(VkCommandBuffer commands, steps::Barrier barrier);

    const Device& device_;
    Buffers buffers_;
    Owned<VkSampler> sampler_;
    Owned<VkDescriptorSetLayout> buffer_layout_;
    Owned<VkDescriptorSetLayout> depth_layout_;
    Owned<VkPipelineLayout> pipeline_layout_;
    std::vector<Owned<VkDescriptorPool>> pools_;
    std::uint32_t sets_left_ = 0;  // In the last pool.
    std::span<const PlanProgram> programs_;
    std::vector<Owned<VkPipeline>> pipelines_;  // By program, once it is needed.
    std::vector<Frame> frames_;
    Frame* frame_ = nullptr;
    std::size_t sets_used_ = 0;  // Of `frame_->buffers`.
    Range transforms_;
    std::vector<VulkanDepth> depths_;  // By view.
    std::vector<VkImageMemoryBarrier> depth_barriers_;
};

}  // namespace sightline::vulkan
