#include "vulkan/buffers.hpp"

namespace sightline::vulkan {
namespace {

constexpr VkMemoryPropertyFlags on_device = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
constexpr VkMemoryPropertyFlags mappable =
    VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;

// The best properties, then ones that every device has.
std::array<VkMemoryPropertyFlags, 2> choices_for(gpu::Memory memory) {
    switch (memory) {
        case gpu::Memory::device:
            return {on_device, 0};
        case gpu::Memory::constants:
            return {mappable | on_device, mappable};
        default:
            return {mappable | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, mappable};
    }
}

}  // namespace

void Buffers::begin_frame(std::uint64_t frame) noexcept {
    frame_ = frame;
    std::erase_if(buffers_, [&](const auto& entry) {
        const Buffer& buffer = entry.second;
        // A frame that begins again was never submitted, and neither was what it made.
        return buffer.retired_in != 0 && (buffer.created_in == frame ||
                                          buffer.retired_in + device_.frames_in_flight <= frame);
    });
}

gpu::BufferId Buffers::create(std::uint64_t bytes, gpu::Memory memory) {
    Buffer buffer{{device_, device_.FreeMemory}, {device_, device_.DestroyBuffer}};
    const VkBufferCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = bytes,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                 VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                 VK_BUFFER_USAGE_VERTEX_BUFFER_BIT};
    buffer.buffer.create(device_.CreateBuffer, info, "vkCreateBuffer");
    allocate(buffer, memory);
    check(device_.BindBufferMemory(device_.handle, buffer.buffer.get(), buffer.memory.get(), 0),
          "vkBindBufferMemory");
    if (memory != gpu::Memory::device) {
        void* address = nullptr;
        check(device_.MapMemory(device_.handle, buffer.memory.get(), 0, VK_WHOLE_SIZE, 0, &address),
              "vkMapMemory");
        buffer.mapped = static_cast<std::byte*>(address);
    }
    buffer.created_in = frame_;
    buffers_.emplace(last_id_ + 1, std::move(buffer));
    return ++last_id_;
}

void Buffers::allocate(Buffer& buffer, gpu::Memory memory) const {
    VkMemoryRequirements needs{};
    device_.GetBufferMemoryRequirements(device_.handle, buffer.buffer.get(), &needs);
    buffer.bytes = needs.size;
    for (const VkMemoryPropertyFlags wanted : choices_for(memory)) {
        for (std::uint32_t type = 0; type < device_.memory.memoryTypeCount; ++type) {
            if ((needs.memoryTypeBits >> type & 1) == 0 ||
                (device_.memory.memoryTypes[type].propertyFlags & wanted) != wanted) {
                continue;
            }
            const VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                            .allocationSize = needs.size,
                                            .memoryTypeIndex = type};
            buffer.memory.create(device_.AllocateMemory, info, "vkAllocateMemory");
            return;
        }
    }
    throw Error(ErrorCode::unsupported, "the device has no memory type for a storage buffer");
}

std::byte* Buffers::mapped(gpu::BufferId buffer) {
    return buffers_.at(buffer).mapped;
}

void Buffers::retire(gpu::BufferId buffer) noexcept {
    buffers_.find(buffer)->second.retired_in = frame_;
}

VkBuffer Buffers::handle(gpu::BufferId buffer) const noexcept {
    const auto found = buffers_.find(buffer);
    return found == buffers_.end() ? VK_NULL_HANDLE : found->second.buffer.get();
}

std::uint64_t Buffers::bytes() const noexcept {
    std::uint64_t sum = 0;
    for (const auto& [id, buffer] : buffers_) sum += buffer.bytes;
    return sum;
}

}  // namespace sightline::vulkan
