#pragma once

#include <unordered_map>

#include "vulkan/device.hpp"

namespace sightline::vulkan {

/// The culler's buffers, each with memory of its own: there are few, and they are long-lived.
class Buffers final : public gpu::BufferStore {
public:
    explicit Buffers(const Device& device) : device_(device) {}

    void begin_frame(std::uint64_t frame) noexcept override;
    gpu::BufferId create(std::uint64_t bytes, gpu::Memory memory) override;
    std::byte* mapped(gpu::BufferId buffer) override;
    void retire(gpu::BufferId buffer) noexcept override;

    /// Null for the id 0.
    [[nodiscard]] VkBuffer handle(gpu::BufferId buffer) const noexcept;
    [[nodiscard]] std::uint64_t bytes() const noexcept;

private:
    struct Buffer {
        Owned<VkDeviceMemory> memory;
        Owned<VkBuffer> buffer;
        std::byte* mapped = nullptr;
        std::uint64_t bytes = 0;
        std::uint64_t created_in = 0;
        std::uint64_t retired_in = 0;
    };

    void allocate(Buffer& buffer, gpu::Memory memory) const;

    const Device& device_;
    std::unordered_map<gpu::BufferId, Buffer> buffers_;
    gpu::BufferId last_id_ = 0;
    std::uint64_t frame_ = 0;
};

}  // namespace sightline::vulkan
