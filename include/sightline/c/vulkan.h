// vulkan.hpp, for C. The functions are in sightline::vulkan.
#pragma once

#include <vulkan/vulkan_core.h>

#include "sightline/c/gpu.h"
#include "sightline/c/light_grid.h"
#include "sightline/c/scene.h"
#include "sightline/c/view.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct SlVulkanCuller SlVulkanCuller;

typedef struct SlVulkanAllocator {
    VkResult (*allocate)(void* user, VkBuffer buffer, VkMemoryPropertyFlags required,
                         VkMemoryPropertyFlags preferred, void** allocation, void** mapped);
    void (*release)(void* user, void* allocation);
    void* user;
} SlVulkanAllocator;

typedef struct SlVulkanHost {
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    PFN_vkGetInstanceProcAddr get_instance_proc_addr;
    SlGpuFeatures features;
    uint32_t frames_in_flight;
    const VkAllocationCallbacks* allocation_callbacks;
    VkPipelineCache pipeline_cache;
    uint32_t max_workgroups;
    SlVulkanAllocator allocator;
    bool conditional_rendering;
} SlVulkanHost;

typedef struct SlVulkanDepth {
    VkImage image;
    VkImageView view;
    VkFormat format;
    VkExtent2D extent;
    VkImageUsageFlags usage;
    VkImageLayout layout;
    uint32_t mip_level;
    uint32_t array_layer;
} SlVulkanDepth;

typedef struct SlVulkanTransforms {
    VkBuffer buffer;
    VkDeviceSize offset;
    uint32_t count;
    uint32_t stride;
    bool rows;
    double origin[3];
} SlVulkanTransforms;

typedef struct SlVulkanBuffers {
    VkBuffer commands;
    VkBuffer counts;
    VkBuffer ids;
    VkDeviceSize command_bytes;
    VkDeviceSize count_bytes;
    VkDeviceSize id_bytes;
} SlVulkanBuffers;

SlVulkanHost sl_default_vulkan_host(void);
SlVulkanDepth sl_default_vulkan_depth(void);
SlVulkanTransforms sl_default_vulkan_transforms(void);

SlStatus sl_vulkan_create(const SlVulkanHost* host, const SlScene* scene,
                          const SlGpuOptions* options, SlVulkanCuller** culler, SlError* error);

/// Once its frames have finished.
void sl_vulkan_destroy(SlVulkanCuller* culler);

/// `transforms` is optional.
SlStatus sl_vulkan_record_early(SlVulkanCuller* culler, VkCommandBuffer commands,
                                const SlView* views, size_t count,
                                const SlVulkanTransforms* transforms, SlError* error);
SlStatus sl_vulkan_record_late(SlVulkanCuller* culler, VkCommandBuffer commands,
                               const SlVulkanDepth* depths, size_t count, SlError* error);

/// `buffer` gets the storage buffer that lights.glsl reads.
SlStatus sl_vulkan_record_lights(SlVulkanCuller* culler, VkCommandBuffer commands, uint32_t view,
                                 const SlLightGridDesc* grid, VkDescriptorBufferInfo* buffer,
                                 SlError* error);

void sl_vulkan_discard_frame(SlVulkanCuller* culler);

SlBucketRanges sl_vulkan_ranges(const SlVulkanCuller* culler, SlDrawList list, uint32_t view);
void sl_vulkan_draw(const SlVulkanCuller* culler, VkCommandBuffer commands,
                    const SlBucketRange* range, uint32_t id_binding);

SlVulkanBuffers sl_vulkan_buffers(const SlVulkanCuller* culler);
SlGpuReport sl_vulkan_report(const SlVulkanCuller* culler);
SlLightReport sl_vulkan_light_report(const SlVulkanCuller* culler, uint32_t view);
uint64_t sl_vulkan_device_bytes(const SlVulkanCuller* culler);

#ifdef __cplusplus
}
#endif
