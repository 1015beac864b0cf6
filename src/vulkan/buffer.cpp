#include "vulkan/buffer.hpp"

namespace sightline::vulkan {
namespace {

constexpr VkMemoryPropertyFlags on_device = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
constexpr VkMemoryPropertyFlags mappable =
    VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
// Any other property, such as being protected, needs a feature or a kind of buffer.
constexpr VkMemoryPropertyFlags ordinary =
    on_device | mappable | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;

}  // namespace

Buffer::Properties Buffer::properties_of(BufferMemory memory) {
    if (memory == BufferMemory::device) return {0, on_device};
    if (memory == BufferMemory::constants) return {mappable, on_device};
    return {mappable, VK_MEMORY_PROPERTY_HOST_CACHED_BIT};
}

Buffer::Buffer(const Device& device, std::uint64_t bytes, BufferMemory memory)
    : memory_(device, device.FreeMemory), buffer_(device, device.DestroyBuffer) {
    VkBufferCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = bytes,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                 VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                 VK_BUFFER_USAGE_VERTEX_BUFFER_BIT};
    if (device.conditional_rendering) info.usage |= VK_BUFFER_USAGE_CONDITIONAL_RENDERING_BIT_EXT;
    buffer_.create(device.CreateBuffer, info, "vkCreateBuffer");
    VkMemoryRequirements needs{};
    device.GetBufferMemoryRequirements(device.handle, buffer_.get(), &needs);
    bytes_ = needs.size;
    const Properties wanted = properties_of(memory);
    mapped_ = static_cast<std::byte*>(device.hosts_allocator.allocate != nullptr
                                          ? bind_hosts_memory(device, wanted)
                                          : bind_own_memory(device, wanted, needs.memoryTypeBits));
}

void* Buffer::bind_hosts_memory(const Device& device, Properties wanted) {
    const VulkanAllocator& host = device.hosts_allocator;
    void* allocation = nullptr;
    void* address = nullptr;
    check(host.allocate(host.user, buffer_.get(), wanted.required, wanted.preferred, &allocation,
                        &address),
          "VulkanAllocator::allocate");
    hosts_memory_ = {&host, Release{allocation}};
    if (wanted.required == mappable && address == nullptr) {
        throw Error(
            ErrorCode::invalid_argument,
            "VulkanAllocator::allocate must set mapped when it is asked for host-visible memory");
    }
    return address;
}

void* Buffer::bind_own_memory(const Device& device, Properties wanted, std::uint32_t types) {
    allocate(device, wanted, types);
    check(device.BindBufferMemory(device.handle, buffer_.get(), memory_.get(), 0),
          "vkBindBufferMemory");
    if (wanted.required != mappable) return nullptr;
    void* address = nullptr;
    check(device.MapMemory(device.handle, memory_.get(), 0, VK_WHOLE_SIZE, 0, &address),
          "vkMapMemory");
    return address;
}

void Buffer::allocate(const Device& device, Properties wanted, std::uint32_t types) {
    Error failure(ErrorCode::unsupported, "the device has no memory type for a storage buffer");
    std::uint32_t full_heaps = 0;
    for (const VkMemoryPropertyFlags needed :
         {wanted.required | wanted.preferred, wanted.required}) {
        for (std::uint32_t type = 0; type < device.memory.memoryTypeCount; ++type) {
            const auto [properties, heap] = device.memory.memoryTypes[type];
            if ((types >> type & 1) == 0 || (full_heaps >> heap & 1) != 0 ||
                (properties & needed) != needed || (properties & ~ordinary) != 0) {
                continue;
            }
            const VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                            .allocationSize = bytes_,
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
