// A Vulkan driver that is lavapipe with the smallest limits for compute shaders that a device may
// have. It lies below the validation layers, so they refuse whatever passes those limits.

#include <dlfcn.h>
#include <vulkan/vk_icd.h>

#include <cstdint>
#include <string_view>

namespace {

template <typename Function>
Function from_lavapipe(const char* name) {
    static void* const library = dlopen("libvulkan_lvp.so", RTLD_NOW | RTLD_LOCAL);
    return library == nullptr ? nullptr : reinterpret_cast<Function>(dlsym(library, name));
}

PFN_vkGetPhysicalDeviceProperties get_real_properties = nullptr;
PFN_vkGetPhysicalDeviceProperties2 get_real_properties_2 = nullptr;

void shrink(VkPhysicalDeviceLimits& limits) {
    limits.maxComputeSharedMemorySize = 16384;
    limits.maxComputeWorkGroupInvocations = 128;
    limits.maxComputeWorkGroupSize[0] = limits.maxComputeWorkGroupSize[1] = 128;
    limits.maxComputeWorkGroupSize[2] = 64;
    for (std::uint32_t& count : limits.maxComputeWorkGroupCount) count = 65535;
    limits.minStorageBufferOffsetAlignment = 256;
    limits.maxPushConstantsSize = 128;
    // Vulkan allows 4. This is what the manual asks for.
    limits.maxPerStageDescriptorStorageBuffers = 8;
}

VKAPI_ATTR void VKAPI_CALL get_properties(VkPhysicalDevice device,
                                          VkPhysicalDeviceProperties* properties) {
    get_real_properties(device, properties);
    shrink(properties->limits);
}

VKAPI_ATTR void VKAPI_CALL get_properties_2(VkPhysicalDevice device,
                                            VkPhysicalDeviceProperties2* properties) {
    get_real_properties_2(device, properties);
    shrink(properties->properties.limits);
}

template <typename Function>
PFN_vkVoidFunction intercept(PFN_vkVoidFunction address, Function& real, Function own) {
    if (address == nullptr) return nullptr;
    real = reinterpret_cast<Function>(address);
    return reinterpret_cast<PFN_vkVoidFunction>(own);
}

}  // namespace

// NOLINTBEGIN(readability-*): the loader's own declarations name these.
VKAPI_ATTR VkResult VKAPI_CALL vk_icdNegotiateLoaderICDInterfaceVersion(std::uint32_t* version) {
    const auto negotiate = from_lavapipe<PFN_vk_icdNegotiateLoaderICDInterfaceVersion>(__func__);
    return negotiate == nullptr ? VK_ERROR_INCOMPATIBLE_DRIVER : negotiate(version);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL vk_icdGetInstanceProcAddr(VkInstance instance,
                                                                   const char* name) {
    const PFN_vkVoidFunction address =
        from_lavapipe<PFN_vk_icdGetInstanceProcAddr>(__func__)(instance, name);
    const std::string_view wanted = name;
    if (wanted == "vkGetPhysicalDeviceProperties")
        return intercept(address, get_real_properties, get_properties);
    if (wanted.starts_with("vkGetPhysicalDeviceProperties2"))
        return intercept(address, get_real_properties_2, get_properties_2);
    return address;
}
// NOLINTEND(readability-*)
