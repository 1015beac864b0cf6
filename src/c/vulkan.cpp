#include "sightline/c/vulkan.h"

#include "c/gpu.hpp"
#include "c/scene.hpp"
#include "c/view.hpp"
#include "sightline/vulkan.hpp"

struct SlVulkanCuller {
    sightline::VulkanCuller culler;
    sightline::c::ViewBuffer views{};
};

namespace sightline::c {

SIGHTLINE_TWINS(VulkanAllocator, allocate, release, user);
SIGHTLINE_TWINS(VulkanHost, instance, physical_device, device, get_instance_proc_addr, features,
                frames_in_flight, allocation_callbacks, pipeline_cache, max_workgroups, allocator,
                conditional_rendering);
SIGHTLINE_TWINS(VulkanDepth, image, view, format, extent, usage, layout, mip_level, array_layer);
SIGHTLINE_TWINS(VulkanTransforms, buffer, offset, count, stride, rows, origin);
SIGHTLINE_TWINS(VulkanBuffers, commands, counts, ids, command_bytes, count_bytes, id_bytes);

}  // namespace sightline::c

using namespace sightline;
using namespace sightline::c;

SlVulkanHost sl_default_vulkan_host() {
    return twin(VulkanHost{});
}

SlVulkanDepth sl_default_vulkan_depth() {
    return twin(VulkanDepth{});
}

SlVulkanTransforms sl_default_vulkan_transforms() {
    return twin(VulkanTransforms{});
}

SlStatus sl_vulkan_create(const SlVulkanHost* host, const SlScene* scene,
                          const SlGpuOptions* options, SlVulkanCuller** culler, SlError* error) {
    return create(culler, error, [&] {
        return VulkanCuller::create(twin_at(host, "host"), of(scene), twin_at(options, "options"));
    });
}

void sl_vulkan_destroy(SlVulkanCuller* culler) {
    delete culler;
}

SlStatus sl_vulkan_record_early(SlVulkanCuller* culler, VkCommandBuffer commands,
                                const SlView* views, size_t count,
                                const SlVulkanTransforms* transforms, SlError* error) {
    return call(error, [&] {
        return culler_of(culler).record_early(commands, culler->views.convert(views, count),
                                              twin_or_defaults(transforms));
    });
}

SlStatus sl_vulkan_record_late(SlVulkanCuller* culler, VkCommandBuffer commands,
                               const SlVulkanDepth* depths, size_t count, SlError* error) {
    return call(error, [&] {
        return culler_of(culler).record_late(commands, twin_array(depths, count, "depths"));
    });
}

SlStatus sl_vulkan_record_lights(SlVulkanCuller* culler, VkCommandBuffer commands, uint32_t view,
                                 const SlLightGridDesc* grid, VkDescriptorBufferInfo* buffer,
                                 SlError* error) {
    return call(error, [&] {
        VkDescriptorBufferInfo& lights = required(buffer, "buffer");
        lights = value_or_throw(
            culler_of(culler).record_lights(commands, view, from_c(required(grid, "grid"))));
    });
}

void sl_vulkan_discard_frame(SlVulkanCuller* culler) {
    if (culler != nullptr) culler->culler.discard_frame();
}

SlBucketRanges sl_vulkan_ranges(const SlVulkanCuller* culler, SlDrawList list, uint32_t view) {
    return culler != nullptr ? to_c(culler->culler.ranges(DrawList{list}, view)) : SlBucketRanges{};
}

void sl_vulkan_draw(const SlVulkanCuller* culler, VkCommandBuffer commands,
                    const SlBucketRange* range, uint32_t id_binding) {
    if (culler == nullptr || commands == VK_NULL_HANDLE || range == nullptr) return;
    culler->culler.draw(commands, *twin_pointer(range), id_binding);
}

SlVulkanBuffers sl_vulkan_buffers(const SlVulkanCuller* culler) {
    return culler != nullptr ? twin(culler->culler.buffers()) : SlVulkanBuffers{};
}

SlGpuReport sl_vulkan_report(const SlVulkanCuller* culler) {
    return culler != nullptr ? to_c(culler->culler.report()) : SlGpuReport{};
}

SlLightReport sl_vulkan_light_report(const SlVulkanCuller* culler, uint32_t view) {
    return culler != nullptr ? twin(culler->culler.light_report(view)) : SlLightReport{};
}

uint64_t sl_vulkan_device_bytes(const SlVulkanCuller* culler) {
    return culler != nullptr ? culler->culler.device_bytes() : 0;
}
