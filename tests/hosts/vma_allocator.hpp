#pragma once

#include <vk_mem_alloc.h>

#include "sightline/vulkan.hpp"

namespace sightline::tests {

inline VulkanAllocator through(VmaAllocator vma) {
    VulkanAllocator allocator{.user = vma};
    allocator.allocate = [](void* user, VkBuffer buffer, VkMemoryPropertyFlags required,
                            VkMemoryPropertyFlags preferred, void** allocation, void** mapped) {
        auto* const from = static_cast<VmaAllocator>(user);
        VmaAllocationCreateInfo wanted{.requiredFlags = required, .preferredFlags = preferred};
        if (required != 0) wanted.flags = VMA_ALLOCATION_CREATE_MAPPED_BIT;
        VmaAllocation made = nullptr;
        VmaAllocationInfo info{};
        VkResult result = vmaAllocateMemoryForBuffer(from, buffer, &wanted, &made, &info);
        if (result == VK_SUCCESS) result = vmaBindBufferMemory(from, made, buffer);
        if (result != VK_SUCCESS) vmaFreeMemory(from, made);
        *allocation = made;
        *mapped = info.pMappedData;
        return result;
    };
    allocator.release = [](void* user, void* allocation) {
        vmaFreeMemory(static_cast<VmaAllocator>(user), static_cast<VmaAllocation>(allocation));
    };
    return allocator;
}

}  // namespace sightline::tests
