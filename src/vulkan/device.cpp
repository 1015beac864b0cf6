#include "vulkan/device.hpp"

#include <algorithm>

#include "support/errors.hpp"

namespace sightline::vulkan {
namespace {

template <typename Function>
void take(Function& function, PFN_vkVoidFunction address, const char* name) {
    if (address == nullptr) {
        throw make_error(ErrorCode::unsupported, "the host's Vulkan loader does not give %s", name);
    }
    function = reinterpret_cast<Function>(address);
}

void require(std::uint32_t limit, std::uint32_t needed, const char* name) {
    if (limit < needed) {
        throw make_error(ErrorCode::unsupported, "the device's %s is %u, and culling needs %u",
                         name, limit, needed);
    }
}

}  // namespace

void check(VkResult result, const char* call) {
    if (result == VK_SUCCESS) return;
    if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY) {
        throw make_error(ErrorCode::out_of_memory, "%s ran out of %s memory", call,
                         result == VK_ERROR_OUT_OF_HOST_MEMORY ? "host" : "device");
    }
    throw make_error(ErrorCode::device, "%s failed with VkResult %d", call,
                     static_cast<int>(result));
}

Device::Device(const VulkanHost& host)
    : DeviceTraits(host),
      handle(host.device),
      callbacks(host.allocation_callbacks),
      pipeline_cache(host.pipeline_cache),
      hosts_allocator(host.allocator),
      conditional_rendering(host.conditional_rendering) {
    if (host.instance == nullptr || host.physical_device == nullptr || host.device == nullptr ||
        host.get_instance_proc_addr == nullptr) {
        throw Error(ErrorCode::invalid_argument,
                    "VulkanHost needs an instance, a physical device, a device and a loader");
    }
    if ((host.allocator.allocate == nullptr) != (host.allocator.release == nullptr)) {
        throw Error(ErrorCode::invalid_argument,
                    "VulkanAllocator needs both allocate and release, or neither");
    }

    const auto from_instance = [&](auto& function, const char* name) {
        take(function, host.get_instance_proc_addr(host.instance, name), name);
    };
    PFN_vkGetDeviceProcAddr address_of = nullptr;
    PFN_vkGetPhysicalDeviceProperties get_properties = nullptr;
    PFN_vkGetPhysicalDeviceMemoryProperties get_memory = nullptr;
    from_instance(address_of, "vkGetDeviceProcAddr");
    from_instance(get_properties, "vkGetPhysicalDeviceProperties");
    from_instance(get_memory, "vkGetPhysicalDeviceMemoryProperties");
#define SIGHTLINE_LOAD(name) take(name, address_of(handle, "vk" #name), "vk" #name);
    SIGHTLINE_DEVICE_FUNCTIONS(SIGHTLINE_LOAD)
#undef SIGHTLINE_LOAD

    VkPhysicalDeviceProperties properties{};
    get_properties(host.physical_device, &properties);
    get_memory(host.physical_device, &memory);
    const VkPhysicalDeviceLimits& own = properties.limits;
    require(own.maxPerStageDescriptorStorageBuffers, limits::bindings,
            "maxPerStageDescriptorStorageBuffers");
    limits = {
        .max_buffer_bytes = own.maxStorageBufferRange,
        .max_workgroups = std::min(own.maxComputeWorkGroupCount[0], host.max_workgroups),
        .max_width = std::min(own.maxComputeWorkGroupInvocations, own.maxComputeWorkGroupSize[0]),
        .software = properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU,
        .max_draws = own.maxDrawIndirectCount};
    binding_alignment = own.minStorageBufferOffsetAlignment;
    depth_from_zero = true;
    default_samples = 1;  // Vulkan cannot be asked for an image's.

    if (features.draw_count && features.multi_draw && features.first_instance) {
        const auto from_extension_or_core = [&](auto& function, const char* extension,
                                                const char* core) {
            const PFN_vkVoidFunction address = address_of(handle, extension);
            take(function, address != nullptr ? address : address_of(handle, core), core);
        };
        from_extension_or_core(CmdDrawIndexedIndirectCount, "vkCmdDrawIndexedIndirectCountKHR",
                               "vkCmdDrawIndexedIndirectCount");
        from_extension_or_core(CmdDrawIndirectCount, "vkCmdDrawIndirectCountKHR",
                               "vkCmdDrawIndirectCount");
    }
}

}  // namespace sightline::vulkan
