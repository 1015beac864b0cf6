#include "renderer/vulkan_lists.hpp"

#include <algorithm>

#include "renderer/vulkan_commands.hpp"
#include "renderer/vulkan_pipelines.hpp"

namespace sightline::tools {

void HostDraws::upload(VkCommandBuffer commands, const DrawBatches& batches) {
    batches_ = &batches;
    if (batches.ids.empty()) return;
    const auto command_bytes = std::as_bytes(std::span(batches.commands));
    const auto id_bytes = std::as_bytes(std::span(batches.ids));
    const VkDeviceSize size = command_bytes.size() + id_bytes.size();
    staging_.reserve(*device_, size, 0, Memory::host);
    commands_then_ids_.reserve(
        *device_, size, VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT,
        Memory::device);
    std::ranges::copy(id_bytes,
                      std::ranges::copy(command_bytes, staging_.mapped<std::byte>().begin()).out);
    copy_buffer(commands, staging_.handle(), commands_then_ids_, size);
    buffer_barrier(commands, commands_then_ids_, transfer_write,
                   {VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT | VK_PIPELINE_STAGE_VERTEX_INPUT_BIT,
                    VK_ACCESS_INDIRECT_COMMAND_READ_BIT | VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT});
}

void HostDraws::draw(VkCommandBuffer commands, const BucketRange& range) const {
    const std::span<const DrawCommand> all = batches_->commands;
    commands_then_ids_.bind_as_vertices(commands, id_binding, all.size_bytes());
    if (device_->features().multi_draw && device_->features().first_instance &&
        range.max_commands <= device_->limits().maxDrawIndirectCount) {
        vkCmdDrawIndexedIndirect(commands, commands_then_ids_.handle(),
                                 range.first_command * sizeof(DrawCommand), range.max_commands,
                                 sizeof(DrawCommand));
        return;
    }
    for (const DrawCommand& draw : all.subspan(range.first_command, range.max_commands)) {
        vkCmdDrawIndexed(commands, draw.count, draw.instance_count, draw.first,
                         static_cast<std::int32_t>(draw.offsets[0]), draw.first_id);
    }
}

void ListReader::record(VkCommandBuffer commands, const VulkanCuller& culler) {
    for (std::size_t list = 0; list < ranges_.size(); ++list) {
        const std::span<const BucketRange> ranges = culler.ranges(static_cast<DrawList>(list));
        ranges_[list].assign(ranges.begin(), ranges.end());
    }
    const auto copy = [&](VkBuffer from, VkDeviceSize size, Buffer& to) {
        to.reserve(*device_, size, 0, Memory::host);
        if (size > 0) copy_buffer(commands, from, to, size);
    };
    const VulkanBuffers buffers = culler.buffers();
    memory_barrier(commands, {VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_WRITE_BIT},
                   transfer_read);
    copy(buffers.commands, buffers.command_bytes, commands_);
    copy(buffers.counts, buffers.count_bytes, counts_);
    copy(buffers.ids, buffers.id_bytes, ids_);
    memory_barrier(commands, transfer_write, host_read);
}

DrawnLists ListReader::read() const {
    const CulledDraws draws{commands_.mapped<const DrawCommand>(),
                            counts_.mapped<const std::uint32_t>(),
                            ids_.mapped<const std::uint32_t>()};
    DrawnLists lists;
    const auto read_list = [&](DrawList list, std::vector<std::uint32_t>& ids) {
        return draws.read(ranges_[static_cast<std::size_t>(list)], ids, lists.levels);
    };
    lists.triangles += read_list(DrawList::early, lists.early);
    lists.triangles += read_list(DrawList::late, lists.late);
    lists.triangles += read_list(DrawList::see_through, lists.see_through);
    read_list(DrawList::combined, lists.combined);
    return lists;
}

}  // namespace sightline::tools
