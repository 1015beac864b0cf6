#include "renderer/vulkan_device.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <optional>
#include <string_view>
#include <utility>

namespace sightline::tools {
namespace {

constexpr std::uint32_t api_version = VK_API_VERSION_1_2;
constexpr const char* validation_layer = "VK_LAYER_KHRONOS_validation";
constexpr const char* driver_advice =
    "Install your GPU's Vulkan driver, or the package mesa-vulkan-drivers to run without a GPU.";

VKAPI_ATTR VkBool32 VKAPI_CALL collect_message(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                               VkDebugUtilsMessageTypeFlagsEXT /*types*/,
                                               const VkDebugUtilsMessengerCallbackDataEXT* data,
                                               void* messages) {
    static_cast<std::vector<std::string>*>(messages)->emplace_back(data->pMessage);
    return VK_FALSE;
}

/// The layers of Debian 12 offer this check only through the environment.
void check_hazards_between_submissions() {
    constexpr const char* name = "VK_LAYER_ENABLES";
    constexpr const char* value = "VALIDATION_CHECK_ENABLE_SYNCHRONIZATION_VALIDATION_QUEUE_SUBMIT";
#ifdef _WIN32
    _putenv_s(name, value);
#else
    setenv(name, value, 0);
#endif
}

int preference(VkPhysicalDeviceType type) {
    constexpr std::array worst_first{VK_PHYSICAL_DEVICE_TYPE_CPU, VK_PHYSICAL_DEVICE_TYPE_OTHER,
                                     VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU,
                                     VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU,
                                     VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU};
    return static_cast<int>(std::ranges::find(worst_first, type) - worst_first.begin());
}

std::optional<std::uint32_t> find_queue_family(VkPhysicalDevice device) {
    std::uint32_t count = 0;
    vkGetPhysicalDeviceQueueFamilyProperties(device, &count, nullptr);
    std::vector<VkQueueFamilyProperties> families(count);
    vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families.data());
    constexpr VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    for (std::uint32_t index = 0; index < count; ++index) {
        const VkQueueFamilyProperties& family = families[index];
        if ((family.queueFlags & needed) == needed && family.timestampValidBits > 0) return index;
    }
    return std::nullopt;
}

/// The features that the reference renderer cannot do without.
constexpr std::array drawing_features{&VkPhysicalDeviceFeatures::depthClamp,
                                      &VkPhysicalDeviceFeatures::fragmentStoresAndAtomics,
                                      &VkPhysicalDeviceFeatures::shaderClipDistance};

bool can_draw(VkPhysicalDevice device) {
    VkPhysicalDeviceFeatures features{};
    vkGetPhysicalDeviceFeatures(device, &features);
    return std::ranges::all_of(drawing_features, [&](auto feature) { return features.*feature; });
}

/// Of the instance, or of `device` if one is given.
template <typename... Device>
bool has_extension(auto enumerate, std::string_view name, Device... device) {
    std::uint32_t count = 0;
    enumerate(device..., nullptr, &count, nullptr);
    std::vector<VkExtensionProperties> extensions(count);
    enumerate(device..., nullptr, &count, extensions.data());
    return std::ranges::any_of(extensions, [&](const VkExtensionProperties& extension) {
        return extension.extensionName == name;
    });
}

}  // namespace

void check(VkResult result, const char* action) {
    if (result >= VK_SUCCESS) return;
    if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY) {
        throw LibraryError(ErrorCode::out_of_memory, fmt::format("no memory left to {}", action));
    }
    throw DeviceError(fmt::format("could not {} (VkResult {})", action, static_cast<int>(result)));
}

VulkanDevice::VulkanDevice(const DeviceOptions& options) {
    create_instance(options.validate);
    choose_physical_device();
    create_device(options.features);
    pipeline_cache_ =
        create(vkCreatePipelineCache, vkDestroyPipelineCache,
               VkPipelineCacheCreateInfo{.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO});
}

void VulkanDevice::create_instance(bool validate) {
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .pApplicationName = "sightline",
                                        .apiVersion = api_version};
    constexpr auto synchronisation = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    const VkValidationFeaturesEXT checks{.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                         .enabledValidationFeatureCount = 1,
                                         .pEnabledValidationFeatures = &synchronisation};
    std::vector<const char*> extensions;
    VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                              .pApplicationInfo = &application};
    if (validate) {
        check_hazards_between_submissions();
        info.pNext = &checks;
        info.enabledLayerCount = 1;
        info.ppEnabledLayerNames = &validation_layer;
        extensions = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
    }
    // The loader hides MoltenVK from a program that does not ask for it.
    if (has_extension(vkEnumerateInstanceExtensionProperties,
                      VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME)) {
        extensions.push_back(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
        info.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
    }
    info.enabledExtensionCount = static_cast<std::uint32_t>(extensions.size());
    info.ppEnabledExtensionNames = extensions.data();
    VkInstance instance = VK_NULL_HANDLE;
    const VkResult result = vkCreateInstance(&info, nullptr, &instance);
    if (result == VK_ERROR_LAYER_NOT_PRESENT) {
        throw NoDeviceError(
            "the Vulkan validation layers are missing. Install the package "
            "vulkan-validationlayers.");
    }
    if (result != VK_SUCCESS) {
        throw NoDeviceError(fmt::format("no Vulkan driver was found. {}", driver_advice));
    }
    instance_.reset(instance, [](VkInstance old) { vkDestroyInstance(old, nullptr); });
    if (!validate) return;

    const VkDebugUtilsMessengerCreateInfoEXT messenger_info{
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                       VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = collect_message,
        .pUserData = &validation_messages_};
    const auto create_messenger = reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(
        vkGetInstanceProcAddr(instance, "vkCreateDebugUtilsMessengerEXT"));
    const auto destroy_messenger = reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(
        vkGetInstanceProcAddr(instance, "vkDestroyDebugUtilsMessengerEXT"));
    VkDebugUtilsMessengerEXT messenger = VK_NULL_HANDLE;
    check(create_messenger(instance, &messenger_info, nullptr, &messenger),
          "listen to the validation layers");
    messenger_.reset(messenger, [=](VkDebugUtilsMessengerEXT old) {
        destroy_messenger(instance, old, nullptr);
    });
}

void VulkanDevice::choose_physical_device() {
    std::uint32_t count = 0;
    if (vkEnumeratePhysicalDevices(instance_.get(), &count, nullptr) != VK_SUCCESS) count = 0;
    std::vector<VkPhysicalDevice> devices(count);
    if (count > 0) {
        check(vkEnumeratePhysicalDevices(instance_.get(), &count, devices.data()), "list devices");
    }
    int best = -1;
    for (VkPhysicalDevice device : devices) {
        VkPhysicalDeviceProperties properties{};
        vkGetPhysicalDeviceProperties(device, &properties);
        const std::optional<std::uint32_t> family = find_queue_family(device);
        if (!family || properties.apiVersion < api_version || !can_draw(device)) continue;
        if (preference(properties.deviceType) <= best) continue;
        best = preference(properties.deviceType);
        physical_device_ = device;
        properties_ = properties;
        queue_family_ = *family;
    }
    if (best < 0) {
        throw NoDeviceError(fmt::format("no Vulkan 1.2 device can draw. {}", driver_advice));
    }
}

void VulkanDevice::create_device(const GpuFeatures& wanted) {
    VkPhysicalDeviceVulkan12Features present_1_2{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
    VkPhysicalDeviceFeatures2 present{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                      .pNext = &present_1_2};
    vkGetPhysicalDeviceFeatures2(physical_device_, &present);
    features_ = {
        .draw_count = wanted.draw_count && present_1_2.drawIndirectCount,
        .multi_draw = wanted.multi_draw && present.features.multiDrawIndirect,
        .first_instance = wanted.first_instance && present.features.drawIndirectFirstInstance};

    const VkPhysicalDeviceVulkan12Features enabled_1_2{.sType = present_1_2.sType,
                                                       .drawIndirectCount = features_.draw_count};
    VkPhysicalDeviceFeatures enabled{.multiDrawIndirect = features_.multi_draw,
                                     .drawIndirectFirstInstance = features_.first_instance};
    for (const auto feature : drawing_features) enabled.*feature = VK_TRUE;

    constexpr float priority = 1;
    const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                        .queueFamilyIndex = queue_family_,
                                        .queueCount = 1,
                                        .pQueuePriorities = &priority};
    // A device that has it must be opened with it.
    const char* const subset = "VK_KHR_portability_subset";
    const bool is_subset =
        has_extension(vkEnumerateDeviceExtensionProperties, subset, physical_device_);
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .pNext = &enabled_1_2,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queue,
                                  .enabledExtensionCount = is_subset ? 1U : 0U,
                                  .ppEnabledExtensionNames = &subset,
                                  .pEnabledFeatures = &enabled};
    VkDevice device = VK_NULL_HANDLE;
    check(vkCreateDevice(physical_device_, &info, nullptr, &device), "open the Vulkan device");
    device_.reset(device, [](VkDevice old) { vkDestroyDevice(old, nullptr); });
    vkGetDeviceQueue(device, queue_family_, 0, &queue_);
}

VulkanHost VulkanDevice::host(std::uint32_t frames_in_flight, std::uint32_t max_workgroups) const {
    return {.instance = instance_.get(),
            .physical_device = physical_device_,
            .device = handle(),
            .get_instance_proc_addr = vkGetInstanceProcAddr,
            .features = features_,
            .frames_in_flight = frames_in_flight,
            .pipeline_cache = pipeline_cache_.get(),
            .max_workgroups = max_workgroups};
}

}  // namespace sightline::tools
