// Culls against a depth image that is cleared to a distance of 5: behind the wall, before the rest.

#include <vulkan/vulkan.h>

#include "world.h"

#define VK(call) CHECK((call) == VK_SUCCESS)

typedef struct Gpu {
    SlVulkanHost host;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkDeviceMemory memory;
    SlVulkanDepth depth;
} Gpu;

// The test has no pipeline, so the culler's draws are noted and not recorded.
static uint32_t bound_at;
static VkBuffer drawn_from;

static VKAPI_ATTR void VKAPI_CALL note_binding(VkCommandBuffer commands, uint32_t first,
                                               uint32_t count, const VkBuffer* buffers,
                                               const VkDeviceSize* offsets) {
    CHECK(commands != NULL && count == 1 && buffers != NULL && offsets != NULL);
    bound_at = first;
}

static VKAPI_ATTR void VKAPI_CALL note_draw(VkCommandBuffer commands, VkBuffer buffer,
                                            VkDeviceSize offset, uint32_t count, uint32_t stride) {
    CHECK(commands != NULL && offset % stride == 0 && count == 1 &&
          stride == sizeof(SlDrawCommand));
    drawn_from = buffer;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL load_for_device(VkDevice device, const char* name) {
    if (strcmp(name, "vkCmdBindVertexBuffers") == 0) return (PFN_vkVoidFunction)note_binding;
    if (strcmp(name, "vkCmdDrawIndexedIndirect") == 0) return (PFN_vkVoidFunction)note_draw;
    return vkGetDeviceProcAddr(device, name);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL load(VkInstance instance, const char* name) {
    if (strcmp(name, "vkGetDeviceProcAddr") == 0) return (PFN_vkVoidFunction)load_for_device;
    return vkGetInstanceProcAddr(instance, name);
}

static void open_device(Gpu* gpu) {
    SlVulkanHost* host = &gpu->host;
    *host = sl_default_vulkan_host();
    host->get_instance_proc_addr = load;
    host->frames_in_flight = 1;

    const VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .apiVersion = VK_API_VERSION_1_1};
    const VkInstanceCreateInfo instance = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                           .pApplicationInfo = &application};
    VK(vkCreateInstance(&instance, NULL, &host->instance));
    uint32_t count = 1;
    CHECK(vkEnumeratePhysicalDevices(host->instance, &count, &host->physical_device) >= 0 &&
          count == 1);

    const VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueCount = 1, .pQueuePriorities = &(float){1}};
    const VkDeviceCreateInfo device = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                       .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue};
    VK(vkCreateDevice(host->physical_device, &device, NULL, &host->device));
    vkGetDeviceQueue(host->device, 0, 0, &gpu->queue);

    const VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT};
    VK(vkCreateCommandPool(host->device, &pool, NULL, &gpu->pool));
    const VkCommandBufferAllocateInfo commands = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                  .commandPool = gpu->pool,
                                                  .commandBufferCount = 1};
    VK(vkAllocateCommandBuffers(host->device, &commands, &gpu->commands));
}

static void begin(const Gpu* gpu) {
    VK(vkBeginCommandBuffer(
        gpu->commands, &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
}

static void finish(const Gpu* gpu) {
    VK(vkEndCommandBuffer(gpu->commands));
    const VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                                 .pCommandBuffers = &gpu->commands};
    VK(vkQueueSubmit(gpu->queue, 1, &submit, VK_NULL_HANDLE));
    VK(vkQueueWaitIdle(gpu->queue));
}

static void make_depth(Gpu* gpu) {
    VkDevice device = gpu->host.device;
    SlVulkanDepth* depth = &gpu->depth;
    *depth = sl_default_vulkan_depth();
    depth->extent = (VkExtent2D){SIDE, SIDE};
    depth->layout = VK_IMAGE_LAYOUT_GENERAL;
    depth->usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                   VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    const VkImageCreateInfo image = {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                     .imageType = VK_IMAGE_TYPE_2D,
                                     .format = depth->format,
                                     .extent = {SIDE, SIDE, 1},
                                     .mipLevels = 1,
                                     .arrayLayers = 1,
                                     .samples = VK_SAMPLE_COUNT_1_BIT,
                                     .usage = depth->usage};
    VK(vkCreateImage(device, &image, NULL, &depth->image));

    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, depth->image, &needs);
    VkMemoryAllocateInfo memory = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                   .allocationSize = needs.size};
    while ((needs.memoryTypeBits >> memory.memoryTypeIndex & 1) == 0) ++memory.memoryTypeIndex;
    VK(vkAllocateMemory(device, &memory, NULL, &gpu->memory));
    VK(vkBindImageMemory(device, depth->image, gpu->memory, 0));

    const VkImageSubresourceRange all = {VK_IMAGE_ASPECT_DEPTH_BIT, 0, 1, 0, 1};
    const VkImageViewCreateInfo view = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                        .image = depth->image, .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                        .format = depth->format, .subresourceRange = all};
    VK(vkCreateImageView(device, &view, NULL, &depth->view));

    begin(gpu);
    const VkImageMemoryBarrier barrier = {
        VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER, .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .newLayout = depth->layout, .image = depth->image, .subresourceRange = all};
    vkCmdPipelineBarrier(gpu->commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                         VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
    vkCmdClearDepthStencilImage(gpu->commands, depth->image, depth->layout,
                                &(VkClearDepthStencilValue){0.8F, 0}, 1, &all);
    finish(gpu);
}

static void close_device(const Gpu* gpu) {
    VkDevice device = gpu->host.device;
    vkDestroyImageView(device, gpu->depth.view, NULL);
    vkDestroyImage(device, gpu->depth.image, NULL);
    vkFreeMemory(device, gpu->memory, NULL);
    vkDestroyCommandPool(device, gpu->pool, NULL);
    vkDestroyDevice(device, NULL);
    vkDestroyInstance(gpu->host.instance, NULL);
}

static void only_the_wall_is_visible(const World* world, const Gpu* gpu, SlVulkanCuller* culler) {
    const SlLightGridDesc grid = sl_default_light_grid_desc();
    VkDescriptorBufferInfo lights = {0};
    for (int frame = 0; frame < 4; ++frame) {
        begin(gpu);
        OK(sl_vulkan_record_early(culler, gpu->commands, &world->view, 1, NULL, &last_error));
        OK(sl_vulkan_record_late(culler, gpu->commands, &gpu->depth, 1, &last_error));
        OK(sl_vulkan_record_lights(culler, gpu->commands, 0, &grid, &lights, &last_error));
        finish(gpu);
    }
    const SlLightReport lit = sl_vulkan_light_report(culler, 0);
    CHECK(lights.buffer != VK_NULL_HANDLE && lit.global_lights == 1 && lit.kept_lights == 1);

    const SlGpuReport report = sl_vulkan_report(culler);
    CHECK(report.frame == 3 && report.view_count == 1 && report.counters[0].culled_by_frustum == 1);
    CHECK(report.visible_bits.count > 0 &&
          report.visible_bits.data[0] == 1U << world->instances[WALL].slot);

    const SlBucketRanges ranges = sl_vulkan_ranges(culler, SL_LIST_LATE, 0);
    CHECK(ranges.count == 1 && ranges.data[0].indexed && !ranges.data[0].mirrored);
    CHECK(sl_vulkan_ranges(culler, SL_LIST_SEE_THROUGH, 0).count == 0);
    sl_vulkan_draw(culler, gpu->commands, &ranges.data[0], 3);
    const SlVulkanBuffers buffers = sl_vulkan_buffers(culler);
    CHECK(bound_at == 3 && drawn_from == buffers.commands);
    CHECK(sl_vulkan_device_bytes(culler) > buffers.command_bytes && buffers.command_bytes > 0);
}

static void mistakes_are_refused(const World* world, const Gpu* gpu, SlVulkanCuller* culler) {
    begin(gpu);
    const SlVulkanTransforms transforms = sl_default_vulkan_transforms();
    OK(sl_vulkan_record_early(culler, gpu->commands, &world->view, 1, &transforms, &last_error));
    REFUSES_NULL(sl_vulkan_record_late(culler, gpu->commands, NULL, 1, &last_error));
    sl_vulkan_discard_frame(culler);
    FAILS(sl_vulkan_record_late(culler, gpu->commands, &gpu->depth, 1, &last_error),
          SL_ERROR_OUT_OF_ORDER, "early");
    REFUSES_NULL(sl_vulkan_record_early(NULL, gpu->commands, &world->view, 1, NULL, &last_error));
    CHECK(sl_vulkan_record_early(culler, NULL, &world->view, 1, NULL, NULL) ==
          SL_ERROR_INVALID_ARGUMENT);
    CHECK(sl_vulkan_ranges(NULL, SL_LIST_EARLY, 0).count == 0);
}

int main(void) {
    const World world = make_world();
    Gpu gpu;
    open_device(&gpu);
    make_depth(&gpu);
    SlGpuOptions options = sl_default_gpu_options();
    options.visible_bits = true;
    SlVulkanCuller* culler;
    REFUSES_NULL(sl_vulkan_create(NULL, world.scene, &options, &culler, &last_error));
    OK(sl_vulkan_create(&gpu.host, world.scene, &options, &culler, &last_error));

    only_the_wall_is_visible(&world, &gpu, culler);
    mistakes_are_refused(&world, &gpu, culler);

    sl_vulkan_destroy(culler);
    close_device(&gpu);
    sl_scene_destroy(world.scene);
    return 0;
}
