#include "vulkan_guest.hpp"

#include <array>
#include <bit>

namespace sightline::tests {
namespace {

using tools::check;

constexpr VkImageSubresourceRange depth_aspect{VK_IMAGE_ASPECT_DEPTH_BIT, 0, 1, 0, 1};

void transition(VkCommandBuffer commands, const VulkanDepth& depth, VkImageLayout from,
                VkImageLayout to) {
    const auto is_named = [&](VkImageLayout layout) { return from == layout || to == layout; };
    VkImageSubresourceRange range = depth_aspect;
    if (depth.format == VK_FORMAT_D32_SFLOAT_S8_UINT &&
        !is_named(VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_OPTIMAL) &&
        !is_named(VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_OPTIMAL)) {
        range.aspectMask |= VK_IMAGE_ASPECT_STENCIL_BIT;
    }
    const VkImageMemoryBarrier barrier{
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .oldLayout = from,
        .newLayout = to,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = depth.image,
        .subresourceRange = range};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr, 0, nullptr, 1,
                         &barrier);
}

}  // namespace

void VulkanGuest::open(bool newer_features) {
    const MeshHandle box = or_throw(
        scene.add_mesh({.bounds = Box{{-0.5F, -0.5F, 0}, {0.5F, 0.5F, 0.1F}}, .range = {0, 36}}));
    for (std::uint32_t id = 0; id < 2; ++id) {
        or_throw(
            scene.add({.mesh = box, .transform = {.position = {0, 0, 0.25 + 0.5 * id}}, .id = id}));
    }
    or_throw(scene.commit());

    VkPhysicalDeviceConditionalRenderingFeaturesEXT conditional{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_CONDITIONAL_RENDERING_FEATURES_EXT, nullptr, VK_TRUE};
    VkPhysicalDeviceSynchronization2Features synchronisation{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SYNCHRONIZATION_2_FEATURES, &conditional, VK_TRUE};
    const VkPhysicalDeviceSeparateDepthStencilLayoutsFeatures separate{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SEPARATE_DEPTH_STENCIL_LAYOUTS_FEATURES, &synchronisation,
        VK_TRUE};
    constexpr std::array extensions{VK_KHR_SYNCHRONIZATION_2_EXTENSION_NAME,
                                    VK_EXT_CONDITIONAL_RENDERING_EXTENSION_NAME};
    constexpr float priority = 1;
    const std::uint32_t family = opened_.queue_family();
    const VkDeviceQueueCreateInfo queue{
        VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, family, 1, &priority};
    const VkDeviceCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = newer_features ? &separate : nullptr,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .enabledExtensionCount = newer_features ? std::uint32_t{extensions.size()} : 0,
        .ppEnabledExtensionNames = extensions.data()};
    VkDevice device = VK_NULL_HANDLE;
    const VkResult result = vkCreateDevice(opened_.physical_device(), &info, nullptr, &device);
    if (result == VK_ERROR_EXTENSION_NOT_PRESENT || result == VK_ERROR_FEATURE_NOT_PRESENT) {
        static_cast<void>(opened_.take_validation_messages());  // The loader says so too.
        GTEST_SKIP() << opened_.name() << " lacks one of the newer features";
    }
    check(result, "open a device");
    undo_.emplace_back([=] { vkDestroyDevice(device, nullptr); });
    vkGetDeviceQueue(device, family, 0, &queue_);
    host = {.instance = opened_.host(1).instance,
            .physical_device = opened_.physical_device(),
            .device = device,
            .get_instance_proc_addr = vkGetInstanceProcAddr,
            .frames_in_flight = 1,
            .conditional_rendering = newer_features};

    const VkCommandPoolCreateInfo pool_info{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                            VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                            family};
    VkCommandPool pool = VK_NULL_HANDLE;
    check(vkCreateCommandPool(device, &pool_info, nullptr, &pool), "make a pool");
    undo_.emplace_back([=] { vkDestroyCommandPool(device, pool, nullptr); });
    const VkCommandBufferAllocateInfo wanted{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                             nullptr, pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    check(vkAllocateCommandBuffers(device, &wanted, &commands_), "make a command buffer");
}

void VulkanGuest::TearDown() {
    for (; !undo_.empty(); undo_.pop_back()) undo_.back()();
    EXPECT_THAT(opened_.take_validation_messages(), testing::IsEmpty());
}

VulkanDepth VulkanGuest::make_depth(VkFormat format, VkImageUsageFlags usage,
                                    VkImageLayout layout) {
    VulkanDepth depth{.format = format,
                      .extent = {side, side},
                      .usage = usage | VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                      .layout = layout};
    const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                 .imageType = VK_IMAGE_TYPE_2D,
                                 .format = format,
                                 .extent = {side, side, 1},
                                 .mipLevels = 1,
                                 .arrayLayers = 1,
                                 .samples = VK_SAMPLE_COUNT_1_BIT,
                                 .usage = depth.usage};
    check(vkCreateImage(host.device, &info, nullptr, &depth.image), "make an image");
    VkMemoryRequirements needs{};
    vkGetImageMemoryRequirements(host.device, depth.image, &needs);
    const VkMemoryAllocateInfo wanted{
        VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size,
        static_cast<std::uint32_t>(std::countr_zero(needs.memoryTypeBits))};
    VkDeviceMemory memory = VK_NULL_HANDLE;
    check(vkAllocateMemory(host.device, &wanted, nullptr, &memory), "allocate an image");
    check(vkBindImageMemory(host.device, depth.image, memory, 0), "bind an image");
    const VkImageViewCreateInfo view_info{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                          .image = depth.image,
                                          .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                          .format = format,
                                          .subresourceRange = depth_aspect};
    check(vkCreateImageView(host.device, &view_info, nullptr, &depth.view), "make a view");
    undo_.emplace_back([=, device = host.device] {
        vkDestroyImageView(device, depth.view, nullptr);
        vkDestroyImage(device, depth.image, nullptr);
        vkFreeMemory(device, memory, nullptr);
    });
    return depth;
}

void VulkanGuest::run(const std::function<void(VkCommandBuffer)>& record) const {
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check(vkBeginCommandBuffer(commands_, &begin), "begin to record");
    record(commands_);
    check(vkEndCommandBuffer(commands_), "record");
    const VkSubmitInfo submit{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                              .commandBufferCount = 1,
                              .pCommandBuffers = &commands_};
    check(vkQueueSubmit(queue_, 1, &submit, VK_NULL_HANDLE), "submit");
    check(vkQueueWaitIdle(queue_), "wait");
}

void VulkanGuest::draw_wall(VkCommandBuffer commands, const VulkanDepth& depth, float wall) {
    constexpr VkImageLayout receiving = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    transition(commands, depth, VK_IMAGE_LAYOUT_UNDEFINED, receiving);
    const VkClearDepthStencilValue value{wall};
    vkCmdClearDepthStencilImage(commands, depth.image, receiving, &value, 1, &depth_aspect);
    transition(commands, depth, receiving, depth.layout);
}

std::uint32_t VulkanGuest::drawn_with(VulkanCuller& culler, const VulkanDepth& depth,
                                      float wall) const {
    for (int frame = 0; frame < 4; ++frame) {
        run([&](VkCommandBuffer commands) {
            or_throw(culler.record_early(commands, view));
            draw_wall(commands, depth, wall);
            or_throw(culler.record_late(commands, depth));
            // Validation objects unless the image is back in its layout.
            transition(commands, depth, depth.layout, VK_IMAGE_LAYOUT_GENERAL);
        });
    }
    const CullCounters counters = culler.report().counters[0];
    return counters.drawn_early + counters.drawn_late;
}

}  // namespace sightline::tests
