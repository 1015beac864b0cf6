#pragma once

#include "vulkan/device.hpp"

namespace sightline::vulkan {

/// A buffer with memory of its own: there are few, and they are long-lived.
class Buffer {
public:
    using Handle = VkBuffer;

    Buffer(const Device& device, std::uint64_t bytes, gpu::Memory memory);

    [[nodiscard]] VkBuffer handle() const { return buffer_.get(); }
    [[nodiscard]] std::byte* host_bytes() const { return mapped_; }
    [[nodiscard]] std::uint64_t bytes() const { return bytes_; }

private:
    void allocate(const Device& device, gpu::Memory memory);

    Owned<VkDeviceMemory> memory_;
    Owned<VkBuffer> buffer_;
    std::byte* mapped_ = nullptr;
    std::uint64_t bytes_ = 0;
};

}  // namespace sightline::vulkan
