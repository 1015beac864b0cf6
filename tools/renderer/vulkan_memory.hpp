#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "renderer/vulkan_commands.hpp"
#include "renderer/vulkan_device.hpp"

namespace sightline::tools {

enum class Memory : std::uint8_t {
    device,
    host,  ///< Mapped and coherent, and cached where the device offers that.
};

class Buffer {
public:
    Buffer() = default;

    /// Transfers to and from it are always allowed. A size of 0 is rounded up.
    Buffer(const VulkanDevice& device, VkDeviceSize size, VkBufferUsageFlags usage, Memory memory);

    /// In device memory, holding `contents`. Waits for the copy.
    Buffer(const VulkanDevice& device, std::span<const std::byte> contents,
           VkBufferUsageFlags usage);

    /// Replaces the buffer, and loses its contents, if it is smaller than `size`.
    void reserve(const VulkanDevice& device, VkDeviceSize size, VkBufferUsageFlags usage,
                 Memory memory);

    void bind_as_vertices(VkCommandBuffer commands, std::uint32_t binding,
                          VkDeviceSize offset = 0) const;

    [[nodiscard]] VkBuffer handle() const { return buffer_.get(); }
    [[nodiscard]] VkDeviceSize size() const { return size_; }

    /// All of a buffer in host memory.
    template <typename Element>
    [[nodiscard]] std::span<Element> mapped() const {
        return {static_cast<Element*>(mapped_), static_cast<std::size_t>(size_ / sizeof(Element))};
    }

private:
    Owned<VkDeviceMemory> memory_;
    Owned<VkBuffer> buffer_;
    VkDeviceSize size_ = 0;
    void* mapped_ = nullptr;
};

void copy_buffer(VkCommandBuffer commands, VkBuffer from, const Buffer& to, VkDeviceSize size);

void buffer_barrier(VkCommandBuffer commands, const Buffer& buffer, const Access& before,
                    const Access& after);

struct ImageDesc {
    VkFormat format = VK_FORMAT_UNDEFINED;
    VkExtent2D extent{};
    VkImageUsageFlags usage = 0;
    std::uint32_t samples = 1;
};

/// A 2D image in device memory, with a view of its colour or its depth.
class Image {
public:
    Image() = default;

    /// Throws LibraryError if the device lacks the format, the size or the number of samples.
    Image(const VulkanDevice& device, const ImageDesc& desc);

    [[nodiscard]] VkImage handle() const { return image_.get(); }
    [[nodiscard]] VkImageView view() const { return view_.get(); }
    [[nodiscard]] const ImageDesc& desc() const { return desc_; }
    [[nodiscard]] VkImageAspectFlags aspect() const;

    /// Records a change of layout that waits for all earlier work, and that all later work awaits.
    void transition(VkCommandBuffer commands, VkImageLayout from, VkImageLayout to) const;

    /// Describes a depth image that is in `layout` to the culler.
    [[nodiscard]] VulkanDepth as_depth(
        VkImageLayout layout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL) const;

private:
    ImageDesc desc_;
    Owned<VkDeviceMemory> memory_;
    Owned<VkImage> image_;
    Owned<VkImageView> view_;
};

}  // namespace sightline::tools
