#pragma once

#include <cstddef>
#include <cstdint>

#include "renderer/stage.hpp"
#include "renderer/vulkan_memory.hpp"

namespace sightline::tools {

/// A stage's geometry and instance records on the device.
class StageBuffers {
public:
    StageBuffers(const VulkanDevice& device, const Stage& stage);

    /// False once the stage has new geometry, too many instances, or changes that it has forgotten.
    /// New buffers must then replace these.
    [[nodiscard]] bool can_follow(const Stage& stage) const;

    /// Records the upload of the instances that changed, through the frame's own `staging`.
    void follow(const Stage& stage, VkCommandBuffer commands, Buffer& staging);

    void bind_geometry(VkCommandBuffer commands) const;
    [[nodiscard]] VkBufferView records() const { return record_view_.get(); }

private:
    const VulkanDevice* device_;
    std::size_t index_count_;
    std::size_t record_capacity_;
    std::uint64_t revision_;
    Buffer positions_;
    Buffer indices_;
    Buffer records_;
    Owned<VkBufferView> record_view_;
};

}  // namespace sightline::tools
