#pragma once

#include <cstdint>
#include <functional>

#include "renderer/vulkan_device.hpp"

namespace sightline::tools {

/// A command buffer and its fence: one frame in flight. Its destructor waits for it.
class CommandBuffer {
public:
    explicit CommandBuffer(const VulkanDevice& device);
    CommandBuffer(CommandBuffer&&) noexcept = default;
    CommandBuffer& operator=(CommandBuffer&&) = delete;
    ~CommandBuffer();

    /// Waits for the last submission, and starts to record anew.
    VkCommandBuffer begin();
    void submit();
    /// Returns at once if nothing is pending.
    void wait();

private:
    const VulkanDevice* device_;
    Owned<VkCommandPool> pool_;
    Owned<VkFence> fence_;
    VkCommandBuffer commands_ = VK_NULL_HANDLE;
    bool pending_ = false;
};

/// Submits what `record` records, and waits. The host and later commands then see its writes.
void run_and_wait(const VulkanDevice& device, const std::function<void(VkCommandBuffer)>& record);

struct Access {
    VkPipelineStageFlags stages = 0;
    VkAccessFlags kinds = 0;
};

inline constexpr Access transfer_read{VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT};
inline constexpr Access transfer_write{VK_PIPELINE_STAGE_TRANSFER_BIT,
                                       VK_ACCESS_TRANSFER_WRITE_BIT};
inline constexpr Access host_read{VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT};

void memory_barrier(VkCommandBuffer commands, const Access& before, const Access& after);

/// Makes all earlier writes visible to all later commands and to the host.
void full_barrier(VkCommandBuffer commands);

/// Numbered moments on the GPU's clock.
class Timestamps {
public:
    Timestamps(const VulkanDevice& device, std::uint32_t count);

    /// Must come before the writes of each submission, outside a render pass.
    void reset(VkCommandBuffer commands) const;
    /// Notes when all earlier commands have finished.
    void write(VkCommandBuffer commands, std::uint32_t index) const;
    /// Waits for both moments.
    [[nodiscard]] double milliseconds(std::uint32_t from, std::uint32_t to) const;

private:
    const VulkanDevice* device_;
    Owned<VkQueryPool> pool_;
    std::uint32_t count_;
};

}  // namespace sightline::tools
