#include "renderer/vulkan_memory.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace sightline::tools {
namespace {

constexpr VkDeviceSize smallest_buffer = 64;

Owned<VkDeviceMemory> allocate(const VulkanDevice& device, const VkMemoryRequirements& needs,
                               Memory memory) {
    using Choices = std::array<VkMemoryPropertyFlags, 2>;
    constexpr VkMemoryPropertyFlags mappable =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    const Choices best_first =
        memory == Memory::host ? Choices{mappable | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, mappable}
                               : Choices{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0};
    VkPhysicalDeviceMemoryProperties properties{};
    vkGetPhysicalDeviceMemoryProperties(device.physical_device(), &properties);
    for (const VkMemoryPropertyFlags wanted : best_first) {
        for (std::uint32_t type = 0; type < properties.memoryTypeCount; ++type) {
            if ((needs.memoryTypeBits >> type & 1U) == 0) continue;
            if ((properties.memoryTypes[type].propertyFlags & wanted) != wanted) continue;
            return device.create(
                vkAllocateMemory, vkFreeMemory,
                VkMemoryAllocateInfo{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                     .allocationSize = needs.size,
                                     .memoryTypeIndex = type});
        }
    }
    throw DeviceError("the device has no suitable type of memory");
}

void require_support(const VulkanDevice& device, const ImageDesc& desc) {
    VkImageFormatProperties support{};
    const VkResult result = vkGetPhysicalDeviceImageFormatProperties(
        device.physical_device(), desc.format, VK_IMAGE_TYPE_2D, VK_IMAGE_TILING_OPTIMAL,
        desc.usage, 0, &support);
    if (result != VK_SUCCESS || (support.sampleCounts & desc.samples) == 0) {
        throw LibraryError(ErrorCode::unsupported,
                           fmt::format("{} has no images of VkFormat {} with {} samples",
                                       device.name(), static_cast<int>(desc.format), desc.samples));
    }
    if (desc.extent.width > support.maxExtent.width ||
        desc.extent.height > support.maxExtent.height) {
        throw LibraryError(ErrorCode::limit,
                           fmt::format("{} limits images to {}x{} pixels", device.name(),
                                       support.maxExtent.width, support.maxExtent.height));
    }
}

}  // namespace

Buffer::Buffer(const VulkanDevice& device, VkDeviceSize size, VkBufferUsageFlags usage,
               Memory memory)
    : size_(std::max(size, smallest_buffer)) {
    buffer_ = device.create(vkCreateBuffer, vkDestroyBuffer,
                            VkBufferCreateInfo{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                               .size = size_,
                                               .usage = usage | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                                        VK_BUFFER_USAGE_TRANSFER_DST_BIT});
    VkMemoryRequirements needs{};
    vkGetBufferMemoryRequirements(device.handle(), handle(), &needs);
    memory_ = allocate(device, needs, memory);
    check(vkBindBufferMemory(device.handle(), handle(), memory_.get(), 0), "bind a buffer");
    if (memory == Memory::host) {
        check(vkMapMemory(device.handle(), memory_.get(), 0, VK_WHOLE_SIZE, 0, &mapped_),
              "map a buffer");
    }
}

Buffer::Buffer(const VulkanDevice& device, std::span<const std::byte> contents,
               VkBufferUsageFlags usage)
    : Buffer(device, contents.size(), usage, Memory::device) {
    const Buffer staging(device, contents.size(), 0, Memory::host);
    std::ranges::copy(contents, staging.mapped<std::byte>().begin());
    run_and_wait(device, [&](VkCommandBuffer commands) {
        copy_buffer(commands, staging.handle(), *this, size_);
    });
}

void Buffer::reserve(const VulkanDevice& device, VkDeviceSize size, VkBufferUsageFlags usage,
                     Memory memory) {
    if (!buffer_ || size > size_) *this = Buffer(device, size, usage, memory);
}

void Buffer::bind_as_vertices(VkCommandBuffer commands, std::uint32_t binding,
                              VkDeviceSize offset) const {
    VkBuffer buffer = handle();
    vkCmdBindVertexBuffers(commands, binding, 1, &buffer, &offset);
}

void copy_buffer(VkCommandBuffer commands, VkBuffer from, const Buffer& to, VkDeviceSize size) {
    const VkBufferCopy copy{.size = size};
    vkCmdCopyBuffer(commands, from, to.handle(), 1, &copy);
}

void buffer_barrier(VkCommandBuffer commands, const Buffer& buffer, const Access& before,
                    const Access& after) {
    const VkBufferMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
                                        .srcAccessMask = before.kinds,
                                        .dstAccessMask = after.kinds,
                                        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                        .buffer = buffer.handle(),
                                        .size = VK_WHOLE_SIZE};
    vkCmdPipelineBarrier(commands, before.stages, after.stages, 0, 0, nullptr, 1, &barrier, 0,
                         nullptr);
}

Image::Image(const VulkanDevice& device, const ImageDesc& desc) : desc_(desc) {
    require_support(device, desc);
    image_ =
        device.create(vkCreateImage, vkDestroyImage,
                      VkImageCreateInfo{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                        .imageType = VK_IMAGE_TYPE_2D,
                                        .format = desc.format,
                                        .extent = {desc.extent.width, desc.extent.height, 1},
                                        .mipLevels = 1,
                                        .arrayLayers = 1,
                                        .samples = static_cast<VkSampleCountFlagBits>(desc.samples),
                                        .usage = desc.usage});
    VkMemoryRequirements needs{};
    vkGetImageMemoryRequirements(device.handle(), handle(), &needs);
    memory_ = allocate(device, needs, Memory::device);
    check(vkBindImageMemory(device.handle(), handle(), memory_.get(), 0), "bind an image");
    view_ = device.create(vkCreateImageView, vkDestroyImageView,
                          VkImageViewCreateInfo{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                                .image = handle(),
                                                .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                                .format = desc.format,
                                                .subresourceRange = {aspect(), 0, 1, 0, 1}});
}

VkImageAspectFlags Image::aspect() const {
    constexpr std::array depth_formats{VK_FORMAT_D16_UNORM, VK_FORMAT_X8_D24_UNORM_PACK32,
                                       VK_FORMAT_D32_SFLOAT};
    return std::ranges::count(depth_formats, desc_.format) > 0 ? VK_IMAGE_ASPECT_DEPTH_BIT
                                                               : VK_IMAGE_ASPECT_COLOR_BIT;
}

void Image::transition(VkCommandBuffer commands, VkImageLayout from, VkImageLayout to) const {
    const VkImageMemoryBarrier barrier{
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .oldLayout = from,
        .newLayout = to,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = handle(),
        .subresourceRange = {aspect(), 0, 1, 0, 1}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr, 0, nullptr, 1,
                         &barrier);
}

VulkanDepth Image::as_depth(VkImageLayout layout) const {
    return {.image = handle(),
            .view = view(),
            .format = desc_.format,
            .extent = desc_.extent,
            .usage = desc_.usage,
            .layout = layout};
}

}  // namespace sightline::tools
