#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "renderer/vulkan_device.hpp"

namespace sightline::tests {

/// A compute shader whose storage buffers are the first bindings of set 0.
class ComputePass {
public:
    ComputePass(const tools::VulkanDevice& device, std::span<const std::uint32_t> spirv,
                std::uint32_t buffers)
        : device_(device.handle()) {
        std::vector<VkDescriptorSetLayoutBinding> bindings;
        for (std::uint32_t i = 0; i < buffers; ++i) {
            bindings.push_back({i, storage, 1, VK_SHADER_STAGE_COMPUTE_BIT});
        }
        set_layout_ = device.create(
            vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
            VkDescriptorSetLayoutCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            nullptr, 0, buffers, bindings.data()});
        VkDescriptorSetLayout set_layout = set_layout_.get();
        layout_ =
            device.create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                          VkPipelineLayoutCreateInfo{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                                     nullptr, 0, 1, &set_layout});
        const auto shader =
            device.create(vkCreateShaderModule, vkDestroyShaderModule,
                          VkShaderModuleCreateInfo{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                                   nullptr, 0, spirv.size_bytes(), spirv.data()});
        const VkComputePipelineCreateInfo info{
            .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
            .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0,
                      VK_SHADER_STAGE_COMPUTE_BIT, shader.get(), "main"},
            .layout = layout_.get()};
        VkPipeline pipeline = VK_NULL_HANDLE;
        tools::check(
            vkCreateComputePipelines(device_, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
            "create a pipeline");
        pipeline_ = device.own(pipeline, vkDestroyPipeline);

        const VkDescriptorPoolSize size{storage, buffers};
        pool_ =
            device.create(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                          VkDescriptorPoolCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                                     nullptr, 0, 1, 1, &size});
        const VkDescriptorSetAllocateInfo wanted{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                                 nullptr, pool_.get(), 1, &set_layout};
        tools::check(vkAllocateDescriptorSets(device_, &wanted, &set_), "allocate descriptors");
    }

    /// Not while a recorded dispatch is pending.
    void bind(std::uint32_t binding, VkBuffer buffer) const {
        const VkDescriptorBufferInfo range{buffer, 0, VK_WHOLE_SIZE};
        const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                         .dstSet = set_,
                                         .dstBinding = binding,
                                         .descriptorCount = 1,
                                         .descriptorType = storage,
                                         .pBufferInfo = &range};
        vkUpdateDescriptorSets(device_, 1, &write, 0, nullptr);
    }

    void record(VkCommandBuffer commands, std::uint32_t workgroups) const {
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_.get());
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_.get(), 0, 1,
                                &set_, 0, nullptr);
        vkCmdDispatch(commands, workgroups, 1, 1);
    }

private:
    static constexpr VkDescriptorType storage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;

    VkDevice device_;
    tools::Owned<VkDescriptorSetLayout> set_layout_;
    tools::Owned<VkPipelineLayout> layout_;
    tools::Owned<VkPipeline> pipeline_;
    tools::Owned<VkDescriptorPool> pool_;
    VkDescriptorSet set_ = VK_NULL_HANDLE;
};

}  // namespace sightline::tests
