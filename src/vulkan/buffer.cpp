#include "vulkan/buffer.hpp"

namespace sightline::vulkan {
namespace {

constexpr VkMemoryPropertyFlags on_device = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
constexpr VkMemoryPropertyFlags mappable =
    VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
// Any other property, such as being protected, needs a feature or a kind of buffer.
constexpr VkMemoryPropertyFlags ordinary =
    on_device | mappable | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;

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

Buffer::Buffer(const Device& device, std::uint64_t bytes, gpu::Memory memory)
    : memory_(device, device.FreeMemory), buffer_(device, device.DestroyBuffer) {
    const VkBufferCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = bytes,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                 VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                 VK_BUFFER_USAGE_VERTEX_BUFFER_BIT};
    buffer_.create(device.CreateBuffer, info, "vkCreateBuffer");
    allocate(device, memory);
    check(device.BindBufferMemory(device.handle, buffer_.get(), memory_.get(), 0),
          "vkBindBufferMemory");
    if (memory == gpu::Memory::device) return;
    void* address = nullptr;
    check(device.MapMemory(device.handle, memory_.get(), 0, VK_WHOLE_SIZE, 0, &address),
          "vkMapMemory");
    mapped_ = static_cast<std::byte*>(address);
}

void Buffer::allocate(const Device& device, gpu::Memory memory) {
    VkMemoryRequirements needs{};
    device.GetBufferMemoryRequirements(device.handle, buffer_.get(), &needs);
    bytes_ = needs.size;
    Error failure(ErrorCode::unsupported, "the device has no memory type for a storage buffer");
    std::uint32_t full_heaps = 0;
    for (const VkMemoryPropertyFlags wanted : choices_for(memory)) {
        for (std::uint32_t type = 0; type < device.memory.memoryTypeCount; ++type) {
            const auto [properties, heap] = device.memory.memoryTypes[type];
            if ((needs.memoryTypeBits >> type & 1) == 0 || (full_heaps >> heap & 1) != 0 ||
                (properties & wanted) != wanted || (properties & ~ordinary) != 0) {
                continue;
            }
            const VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                            .allocationSize = needs.size,
                                            .memoryTypeIndex = type};
            try {
                return memory_.create(device.AllocateMemory, info, "vkAllocateMemory");
            } catch (const Error& error) {
                if (error.code() != ErrorCode::out_of_memory) throw;
                failure = error;
                full_heaps |= 1U << heap;
            }
        }
    }
    throw Error(failure);
}

}  // namespace sightline::vulkan
