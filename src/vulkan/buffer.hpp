#pragma once

#include <memory>

#include "vulkan/device.hpp"

namespace sightline::vulkan {

/// A buffer with memory from the host, or else of its own: there are few, and they are long-lived.
class Buffer {
public:
    using Handle = VkBuffer;

    Buffer(const Device& device, std::uint64_t bytes, BufferMemory memory);

    [[nodiscard]] VkBuffer handle() const { return buffer_.get(); }
    [[nodiscard]] std::byte* mapped() const { return mapped_; }
    [[nodiscard]] std::uint64_t bytes() const { return bytes_; }

private:
    struct Properties {
        VkMemoryPropertyFlags required;
        VkMemoryPropertyFlags preferred;
    };
    // To the host's allocator.
    struct Release {
        void* allocation;
        void operator()(const VulkanAllocator* host) const {
            host->release(host->user, allocation);
        }
    };

    static Properties properties_of(BufferMemory memory);
    void* bind_hosts_memory(const Device& device, Properties wanted);
    void* bind_own_memory(const Device& device, Properties wanted, std::uint32_t types);
    void allocate(const Device& device, Properties wanted, std::uint32_t types);

    Owned<VkDeviceMemory> memory_;
    std::unique_ptr<const VulkanAllocator, Release> hosts_memory_;
    Owned<VkBuffer> buffer_;
    std::byte* mapped_ = nullptr;
    std::uint64_t bytes_ = 0;
};

}  // namespace sightline::vulkan
