#include "cache_flusher.hpp"

#include <flush_cache.spv.h>

#include "renderer/vulkan_commands.hpp"

namespace sightline::bench {
namespace {

constexpr VkDeviceSize bytes_per_workgroup = 4096;
constexpr VkDescriptorType storage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;

}  // namespace

CacheFlusher::CacheFlusher(const tools::VulkanDevice& device)
    : ballast_(device, device.is_software() ? bytes_per_workgroup : 200 << 20,
               VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, tools::Memory::device) {
    const VkDescriptorSetLayoutBinding binding{0, storage, 1, VK_SHADER_STAGE_COMPUTE_BIT};
    set_layout_ = device.create(
        vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
        VkDescriptorSetLayoutCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                        nullptr, 0, 1, &binding});
    VkDescriptorSetLayout set_layout = set_layout_.get();
    layout_ =
        device.create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                      VkPipelineLayoutCreateInfo{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                                 nullptr, 0, 1, &set_layout});
    const auto shader =
        device.create(vkCreateShaderModule, vkDestroyShaderModule,
                      VkShaderModuleCreateInfo{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr,
                                               0, sizeof(flush_cache_spv), flush_cache_spv});
    const VkComputePipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0,
                  VK_SHADER_STAGE_COMPUTE_BIT, shader.get(), "main"},
        .layout = layout_.get()};
    VkPipeline pipeline = VK_NULL_HANDLE;
    tools::check(
        vkCreateComputePipelines(device.handle(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
        "create a pipeline");
    pipeline_ = device.own(pipeline, vkDestroyPipeline);

    const VkDescriptorPoolSize size{storage, 1};
    pool_ = device.create(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                          VkDescriptorPoolCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                                     nullptr, 0, 1, 1, &size});
    const VkDescriptorSetAllocateInfo wanted{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                             nullptr, pool_.get(), 1, &set_layout};
    tools::check(vkAllocateDescriptorSets(device.handle(), &wanted, &set_), "allocate descriptors");
    const VkDescriptorBufferInfo range{ballast_.handle(), 0, VK_WHOLE_SIZE};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = set_,
                                     .descriptorCount = 1,
                                     .descriptorType = storage,
                                     .pBufferInfo = &range};
    vkUpdateDescriptorSets(device.handle(), 1, &write, 0, nullptr);
}

void CacheFlusher::record(VkCommandBuffer commands) const {
    tools::full_barrier(commands);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_.get());
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_.get(), 0, 1, &set_, 0,
                            nullptr);
    vkCmdDispatch(commands, static_cast<std::uint32_t>(ballast_.size() / bytes_per_workgroup), 1,
                  1);
    tools::full_barrier(commands);
}

}  // namespace sightline::bench
