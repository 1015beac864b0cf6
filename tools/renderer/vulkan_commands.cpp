#include "renderer/vulkan_commands.hpp"

#include <limits>

namespace sightline::tools {
namespace {

VkResult wait_for(VkDevice device, VkFence fence) {
    return vkWaitForFences(device, 1, &fence, VK_TRUE, std::numeric_limits<std::uint64_t>::max());
}

}  // namespace

CommandBuffer::CommandBuffer(const VulkanDevice& device)
    : device_(&device),
      pool_(
          device.create(vkCreateCommandPool, vkDestroyCommandPool,
                        VkCommandPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                                .queueFamilyIndex = device.queue_family()})),
      fence_(device.create(vkCreateFence, vkDestroyFence,
                           VkFenceCreateInfo{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO})) {
    const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandPool = pool_.get(),
                                           .commandBufferCount = 1};
    check(vkAllocateCommandBuffers(device.handle(), &info, &commands_), "make a command buffer");
}

CommandBuffer::~CommandBuffer() {
    if (fence_ && pending_) wait_for(device_->handle(), fence_.get());
}

VkCommandBuffer CommandBuffer::begin() {
    wait();
    check(vkResetCommandPool(device_->handle(), pool_.get(), 0), "reset a command buffer");
    const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    check(vkBeginCommandBuffer(commands_, &info), "begin a command buffer");
    return commands_;
}

void CommandBuffer::submit() {
    check(vkEndCommandBuffer(commands_), "record a command buffer");
    const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            .commandBufferCount = 1,
                            .pCommandBuffers = &commands_};
    check(vkQueueSubmit(device_->queue(), 1, &info, fence_.get()), "submit work to the device");
    pending_ = true;
}

void CommandBuffer::wait() {
    if (!pending_) return;
    VkFence fence = fence_.get();
    check(wait_for(device_->handle(), fence), "finish work on the device");
    pending_ = false;
    check(vkResetFences(device_->handle(), 1, &fence), "reset a fence");
}

void run_and_wait(const VulkanDevice& device, const std::function<void(VkCommandBuffer)>& record) {
    CommandBuffer buffer(device);
    VkCommandBuffer commands = buffer.begin();
    record(commands);
    full_barrier(commands);
    buffer.submit();
    buffer.wait();
}

void memory_barrier(VkCommandBuffer commands, const Access& before, const Access& after) {
    const VkMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                  .srcAccessMask = before.kinds,
                                  .dstAccessMask = after.kinds};
    vkCmdPipelineBarrier(commands, before.stages, after.stages, 0, 1, &barrier, 0, nullptr, 0,
                         nullptr);
}

void full_barrier(VkCommandBuffer commands) {
    memory_barrier(commands, {VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_ACCESS_MEMORY_WRITE_BIT},
                   {VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT,
                    VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT});
}

Timestamps::Timestamps(const VulkanDevice& device, std::uint32_t count)
    : device_(&device),
      pool_(device.create(vkCreateQueryPool, vkDestroyQueryPool,
                          VkQueryPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                                .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                                .queryCount = count})),
      count_(count) {}

void Timestamps::reset(VkCommandBuffer commands) const {
    vkCmdResetQueryPool(commands, pool_.get(), 0, count_);
}

void Timestamps::write(VkCommandBuffer commands, std::uint32_t index) const {
    vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_.get(), index);
}

double Timestamps::milliseconds(std::uint32_t from, std::uint32_t to) const {
    const auto ticks = [&](std::uint32_t index) {
        std::uint64_t value = 0;
        check(
            vkGetQueryPoolResults(device_->handle(), pool_.get(), index, 1, sizeof value, &value,
                                  sizeof value, VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
            "read a timestamp");
        return value;
    };
    constexpr double milliseconds_per_nanosecond = 1e-6;
    const auto elapsed = static_cast<std::int64_t>(ticks(to) - ticks(from));
    return static_cast<double>(elapsed) * device_->limits().timestampPeriod *
           milliseconds_per_nanosecond;
}

}  // namespace sightline::tools
