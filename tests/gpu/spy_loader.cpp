#include "spy_loader.hpp"

#include <span>
#include <string_view>

namespace sightline::tests {
namespace {

VKAPI_ATTR VkResult VKAPI_CALL allocate(VkDevice device, const VkMemoryAllocateInfo* info,
                                        const VkAllocationCallbacks* callbacks,
                                        VkDeviceMemory* memory) {
    if (spy.allocations++ == spy.allocation_to_fail) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    return vkAllocateMemory(device, info, callbacks, memory);
}

VKAPI_ATTR void VKAPI_CALL copy(VkCommandBuffer commands, VkBuffer from, VkBuffer to,
                                std::uint32_t count, const VkBufferCopy* regions) {
    for (const VkBufferCopy& region : std::span(regions, count)) spy.copied_bytes += region.size;
    vkCmdCopyBuffer(commands, from, to, count, regions);
}

VKAPI_ATTR void VKAPI_CALL dispatch(VkCommandBuffer commands, std::uint32_t x, std::uint32_t y,
                                    std::uint32_t z) {
    spy.workgroups += std::uint64_t{x} * y * z;
    vkCmdDispatch(commands, x, y, z);
}

template <typename... Arguments>
VKAPI_ATTR void VKAPI_CALL barrier(Arguments... arguments) {
    if (spy.barriers++ != spy.barrier_to_drop) vkCmdPipelineBarrier(arguments...);
}

template <typename Function>
PFN_vkVoidFunction untyped(Function function) {
    return reinterpret_cast<PFN_vkVoidFunction>(function);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL device_loader(VkDevice device, const char* name) {
    const std::string_view wanted = name;
    if (wanted == "vkAllocateMemory") return untyped(allocate);
    if (wanted == "vkCmdCopyBuffer") return untyped(copy);
    if (wanted == "vkCmdDispatch") return untyped(dispatch);
    if (wanted == "vkCmdPipelineBarrier") return untyped<PFN_vkCmdPipelineBarrier>(barrier);
    return vkGetDeviceProcAddr(device, name);
}

}  // namespace

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL spy_loader(VkInstance instance, const char* name) {
    if (std::string_view(name) == "vkGetDeviceProcAddr") return untyped(device_loader);
    return vkGetInstanceProcAddr(instance, name);
}

}  // namespace sightline::tests
