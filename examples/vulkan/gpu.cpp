#include "gpu.hpp"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

namespace {

[[noreturn]] void fail(const std::string& message) {
    std::fprintf(stderr, "%s\n", message.c_str());
    std::_Exit(EXIT_FAILURE);
}

}  // namespace

void check(VkResult result) {
    if (result < 0) fail("Vulkan failed with " + std::to_string(result));
}

Gpu::Gpu() {
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo instance_info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                             .pApplicationInfo = &application};
    check(vkCreateInstance(&instance_info, nullptr, &instance));
    std::uint32_t count = 1;
    check(vkEnumeratePhysicalDevices(instance, &count, &physical));
    if (count == 0) fail("There is no Vulkan device");

    vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, nullptr);
    std::vector<VkQueueFamilyProperties> families(count);
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families.data());
    constexpr VkQueueFlags both = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    while ((families.at(family).queueFlags & both) != both) ++family;

    VkPhysicalDeviceVulkan13Features newest{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
        .dynamicRendering = VK_TRUE};
    const VkPhysicalDeviceVulkan12Features newer{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .pNext = &newest,
        .drawIndirectCount = VK_TRUE};
    const VkPhysicalDeviceFeatures features{.multiDrawIndirect = VK_TRUE,
                                            .drawIndirectFirstInstance = VK_TRUE};
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue_info{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                             .queueFamilyIndex = family,
                                             .queueCount = 1,
                                             .pQueuePriorities = &priority};
    const VkDeviceCreateInfo device_info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                         .pNext = &newer,
                                         .queueCreateInfoCount = 1,
                                         .pQueueCreateInfos = &queue_info,
                                         .pEnabledFeatures = &features};
    check(vkCreateDevice(physical, &device_info, nullptr, &device));
    vkGetDeviceQueue(device, family, 0, &queue);
}

Gpu::~Gpu() {
    for (; !destructors_.empty(); destructors_.pop_back()) destructors_.back()();
    vkDestroyDevice(device, nullptr);
    vkDestroyInstance(instance, nullptr);
}

VkDeviceMemory Gpu::allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags wanted) {
    VkPhysicalDeviceMemoryProperties memory{};
    vkGetPhysicalDeviceMemoryProperties(physical, &memory);
    std::uint32_t type = 0;
    while ((needs.memoryTypeBits >> type & 1) == 0 ||
           (memory.memoryTypes[type].propertyFlags & wanted) != wanted) {
        ++type;
    }
    return make(vkAllocateMemory, vkFreeMemory,
                {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, type});
}

Buffer Gpu::make_buffer(std::span<const std::byte> contents, VkBufferUsageFlags usage) {
    Buffer made{make(
        vkCreateBuffer, vkDestroyBuffer,
        {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = contents.size(), .usage = usage})};
    VkMemoryRequirements needs{};
    vkGetBufferMemoryRequirements(device, made.buffer, &needs);
    VkDeviceMemory memory =
        allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    check(vkBindBufferMemory(device, made.buffer, memory, 0));
    check(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &made.mapped));
    std::memcpy(made.mapped, contents.data(), contents.size());
    return made;
}

Image Gpu::make_image(VkFormat format, VkImageUsageFlags usage, VkImageAspectFlags aspect) {
    VkImage image = make(vkCreateImage, vkDestroyImage,
                         {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                          .imageType = VK_IMAGE_TYPE_2D,
                          .format = format,
                          .extent = {side, side, 1},
                          .mipLevels = 1,
                          .arrayLayers = 1,
                          .samples = VK_SAMPLE_COUNT_1_BIT,
                          .usage = usage});
    VkMemoryRequirements needs{};
    vkGetImageMemoryRequirements(device, image, &needs);
    check(
        vkBindImageMemory(device, image, allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT), 0));
    VkImageView view = make(vkCreateImageView, vkDestroyImageView,
                            {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                             .image = image,
                             .viewType = VK_IMAGE_VIEW_TYPE_2D,
                             .format = format,
                             .subresourceRange = {aspect, 0, 1, 0, 1}});
    return {image, view, format, usage};
}
