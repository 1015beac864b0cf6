// A Vulkan 1.3 device without a window. It knows nothing of Sightline.
#pragma once

#include <vulkan/vulkan.h>

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

inline constexpr std::uint32_t side = 256;  // Of the picture.

void check(VkResult result);

struct Image {
    VkImage image;
    VkImageView view;
    VkFormat format;
    VkImageUsageFlags usage;
};

struct Buffer {
    VkBuffer buffer;
    void* mapped;
};

/// What it makes lives as long as it does.
class Gpu {
public:
    Gpu();
    Gpu(const Gpu&) = delete;
    Gpu& operator=(const Gpu&) = delete;
    ~Gpu();

    template <typename Info, typename Handle, typename Destroy>
    Handle make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                Destroy destroy, const Info& info) {
        Handle handle{};
        check(create(device, &info, nullptr, &handle));
        return own(handle, destroy);
    }

    template <typename Handle, typename Destroy>
    Handle own(Handle handle, Destroy destroy) {
        destructors_.emplace_back([=, this] { destroy(device, handle, nullptr); });
        return handle;
    }

    Buffer make_buffer(std::span<const std::byte> contents, VkBufferUsageFlags usage);
    Image make_image(VkFormat format, VkImageUsageFlags usage, VkImageAspectFlags aspect);

    VkInstance instance{};
    VkPhysicalDevice physical{};
    VkDevice device{};
    VkQueue queue{};
    std::uint32_t family = 0;

private:
    VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags wanted);

    std::vector<std::function<void()>> destructors_;
};
