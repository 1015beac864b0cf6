#include "renderer/vulkan_records.hpp"

#include <algorithm>
#include <vector>

namespace sightline::tools {

void VulkanRecords::upload(VkCommandBuffer commands, const RecordUpload& upload, Buffer& staging) {
    constexpr VkImageLayout sampled = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
    constexpr VkImageLayout written = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    if (must_grow_for(upload)) {
        image_ = Image(*device_,
                       {.format = format_,
                        .extent = {records_per_row * texels_per_record, upload.rows},
                        .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
        image_.transition(commands, VK_IMAGE_LAYOUT_UNDEFINED, sampled);
    }
    if (upload.runs.empty()) {
        staging = {};  // It may have held the whole scene.
        return;
    }
    staging.reserve(*device_, upload.records.size(), 0, Memory::host);
    std::ranges::copy(upload.records, staging.mapped<std::byte>().begin());
    std::vector<VkBufferImageCopy> copies;
    copies.reserve(upload.runs.size());
    VkDeviceSize offset = 0;
    for (const RecordRun& run : upload.runs) {
        copies.push_back({.bufferOffset = offset,
                          .imageSubresource = {.aspectMask = image_.aspect(), .layerCount = 1},
                          .imageOffset = {run.x(), run.y()},
                          .imageExtent = {run.count * texels_per_record, 1, 1}});
        offset += VkDeviceSize{run.count} * record_bytes;
    }
    image_.transition(commands, sampled, written);
    vkCmdCopyBufferToImage(commands, staging.handle(), image_.handle(), written,
                           static_cast<std::uint32_t>(copies.size()), copies.data());
    image_.transition(commands, written, sampled);
}

}  // namespace sightline::tools
