#pragma once

#include "renderer/records.hpp"
#include "renderer/vulkan_memory.hpp"

namespace sightline::tools {

/// An image of records, which shaders can sample after each upload.
class VulkanRecords {
public:
    VulkanRecords(const VulkanDevice& device, VkFormat format)
        : device_(&device), format_(format) {}

    /// If so, no frame may be in flight during that upload.
    [[nodiscard]] bool must_grow_for(const RecordUpload& upload) const {
        return upload.rows > image_.desc().extent.height;
    }
    /// `staging` must last until the commands have run.
    void upload(VkCommandBuffer commands, const RecordUpload& upload, Buffer& staging);

    [[nodiscard]] const Image& image() const { return image_; }

private:
    const VulkanDevice* device_;
    VkFormat format_;
    Image image_;
};

}  // namespace sightline::tools
