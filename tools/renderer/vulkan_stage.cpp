#include "renderer/vulkan_stage.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "renderer/frame.hpp"
#include "renderer/shader_inputs.hpp"
#include "renderer/vulkan_commands.hpp"
#include "renderer/vulkan_pipelines.hpp"

namespace sightline::tools {
namespace {

std::size_t record_capacity(const VulkanDevice& device, std::size_t instances) {
    const std::size_t limit =
        device.limits().maxTexelBufferElements / (sizeof(InstanceRecord) / sizeof(Vec4));
    if (instances > limit) {
        throw LibraryError(ErrorCode::limit, fmt::format("{} limits the renderer to {} instances",
                                                         device.name(), limit));
    }
    constexpr std::size_t least_spare = 1024;
    return std::min(instances + instances / 16 + least_spare, limit);
}

Buffer upload_records(const VulkanDevice& device, const Model& model, std::size_t capacity) {
    std::vector<InstanceRecord> records(capacity);
    for (std::uint32_t id = 0; id < model.instances.size(); ++id) {
        records[id] = make_record(model, id);
    }
    return {device, std::as_bytes(std::span(records)), VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT};
}

}  // namespace

StageBuffers::StageBuffers(const VulkanDevice& device, const Stage& stage)
    : device_(&device),
      index_count_(stage.indices().size()),
      record_capacity_(record_capacity(device, stage.placements().size())),
      revision_(stage.revision()),
      positions_(device, std::as_bytes(stage.positions()), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT),
      indices_(device, std::as_bytes(stage.indices()), VK_BUFFER_USAGE_INDEX_BUFFER_BIT),
      records_(upload_records(device, stage.model(), record_capacity_)),
      record_view_(
          device.create(vkCreateBufferView, vkDestroyBufferView,
                        VkBufferViewCreateInfo{.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                               .buffer = records_.handle(),
                                               .format = VK_FORMAT_R32G32B32A32_UINT,
                                               .range = VK_WHOLE_SIZE})) {}

bool StageBuffers::can_follow(const Stage& stage) const {
    return stage.indices().size() == index_count_ &&
           stage.placements().size() <= record_capacity_ && stage.changes_since(revision_);
}

void StageBuffers::follow(const Stage& stage, VkCommandBuffer commands, Buffer& staging) {
    const auto changes = stage.changes_since(revision_);
    revision_ = stage.revision();
    if (!changes || changes->empty()) return;
    const std::vector<std::uint32_t> ids = sorted_once_each({changes->begin(), changes->end()});

    constexpr VkDeviceSize record_size = sizeof(InstanceRecord);
    staging.reserve(*device_, ids.size() * record_size, 0, Memory::host);
    std::vector<VkBufferCopy> copies;
    for (std::size_t index = 0; index < ids.size(); ++index) {
        staging.mapped<InstanceRecord>()[index] = make_record(stage.model(), ids[index]);
        if (index == 0 || ids[index] != ids[index - 1] + 1) {
            copies.push_back({index * record_size, ids[index] * record_size, 0});
        }
        copies.back().size += record_size;
    }
    constexpr Access drawing{VK_PIPELINE_STAGE_VERTEX_SHADER_BIT |
                                 VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT |
                                 VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                             VK_ACCESS_SHADER_READ_BIT};
    buffer_barrier(commands, records_,
                   {drawing.stages | transfer_write.stages, transfer_write.kinds}, transfer_write);
    vkCmdCopyBuffer(commands, staging.handle(), records_.handle(),
                    static_cast<std::uint32_t>(copies.size()), copies.data());
    buffer_barrier(commands, records_, transfer_write, drawing);
}

void StageBuffers::bind_geometry(VkCommandBuffer commands) const {
    positions_.bind_as_vertices(commands, position_binding);
    vkCmdBindIndexBuffer(commands, indices_.handle(), 0, VK_INDEX_TYPE_UINT32);
}

}  // namespace sightline::tools
