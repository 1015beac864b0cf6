#pragma once

#include <array>
#include <optional>
#include <vector>

#include "renderer/draw_batches.hpp"
#include "renderer/vulkan_memory.hpp"

namespace sightline::tools {

/// One frame's draws from the host's own lists. They are drawn as the culler's are, by indirect
/// commands in device memory, so that timings compare.
class HostDraws {
public:
    explicit HostDraws(const VulkanDevice& device) : device_(&device) {}

    /// Records their upload. `batches` must last until the last `draw` is recorded.
    void upload(VkCommandBuffer commands, const DrawBatches& batches);
    void draw(VkCommandBuffer commands, const BucketRange& range) const;

private:
    const VulkanDevice* device_;
    const DrawBatches* batches_ = nullptr;
    Buffer staging_;
    Buffer commands_then_ids_;
};

/// Brings one frame's lists back from the culler's buffers.
class ListReader {
public:
    explicit ListReader(const VulkanDevice& device) : device_(&device) {}

    /// Records the copies, after the late phase.
    void record(VkCommandBuffer commands, const VulkanCuller& culler);
    /// Once that frame has finished.
    [[nodiscard]] DrawnLists read() const;

private:
    const VulkanDevice* device_;
    std::array<std::vector<BucketRange>, 4> ranges_;  ///< By `DrawList`.
    Buffer commands_;
    Buffer counts_;
    Buffer ids_;
};

}  // namespace sightline::tools
