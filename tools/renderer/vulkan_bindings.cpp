#include "renderer/vulkan_bindings.hpp"

#include <array>

namespace sightline::tools {
namespace {

/// In the order of `Binding`.
constexpr std::array descriptor_types{
    VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
    VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,         VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
    VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
    VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
    VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER};
constexpr std::uint32_t binding_count = descriptor_types.size();
constexpr std::uint32_t most_passes = 16;

VkShaderStageFlags stages_of(Binding binding) {
    if (binding == Binding::view) return VK_SHADER_STAGE_VERTEX_BIT;
    return VK_SHADER_STAGE_FRAGMENT_BIT |
           (binding == Binding::instances ? VK_SHADER_STAGE_VERTEX_BIT : 0);
}

}  // namespace

BindingLayout::BindingLayout(const VulkanDevice& device) {
    std::array<VkDescriptorSetLayoutBinding, binding_count> bindings{};
    for (std::uint32_t index = 0; index < binding_count; ++index) {
        bindings[index] = {index, descriptor_types[index], 1,
                           stages_of(static_cast<Binding>(index))};
    }
    set = device.create(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                        VkDescriptorSetLayoutCreateInfo{
                            .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                            .bindingCount = binding_count,
                            .pBindings = bindings.data()});
    VkDescriptorSetLayout set_handle = set.get();
    pipeline = device.create(
        vkCreatePipelineLayout, vkDestroyPipelineLayout,
        VkPipelineLayoutCreateInfo{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                   .setLayoutCount = 1,
                                   .pSetLayouts = &set_handle});
    sampler = device.create(vkCreateSampler, vkDestroySampler,
                            VkSamplerCreateInfo{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO});
}

Bindings::Bindings(const VulkanDevice& device, const BindingLayout& layout)
    : device_(device.handle()), layout_(&layout) {
    std::array<VkDescriptorPoolSize, binding_count> sizes{};
    for (std::uint32_t index = 0; index < binding_count; ++index) {
        sizes[index] = {descriptor_types[index], most_passes};
    }
    pool_ = device.create(
        vkCreateDescriptorPool, vkDestroyDescriptorPool,
        VkDescriptorPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                   .maxSets = most_passes,
                                   .poolSizeCount = binding_count,
                                   .pPoolSizes = sizes.data()});
}

void Bindings::reset() {
    check(vkResetDescriptorPool(device_, pool_.get(), 0), "free descriptor sets");
}

void Bindings::start_set() {
    VkDescriptorSetLayout set_layout = layout_->set.get();
    const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                           .descriptorPool = pool_.get(),
                                           .descriptorSetCount = 1,
                                           .pSetLayouts = &set_layout};
    check(vkAllocateDescriptorSets(device_, &info, &set_), "make a descriptor set");
}

void Bindings::write(Binding binding, VkWriteDescriptorSet what) {
    what.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET;
    what.dstSet = set_;
    what.dstBinding = static_cast<std::uint32_t>(binding);
    what.descriptorCount = 1;
    what.descriptorType = descriptor_types[what.dstBinding];
    vkUpdateDescriptorSets(device_, 1, &what, 0, nullptr);
}

void Bindings::set(Binding binding, const VkDescriptorBufferInfo& buffer) {
    write(binding, {.pBufferInfo = &buffer});
}

void Bindings::set(Binding binding, const Image& sampled) {
    const VkDescriptorImageInfo info{layout_->sampler.get(), sampled.view(),
                                     VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    write(binding, {.pImageInfo = &info});
}

void Bindings::bind(VkCommandBuffer commands, std::uint32_t view_offset) const {
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_->pipeline.get(), 0,
                            1, &set_, 1, &view_offset);
}

}  // namespace sightline::tools
