#pragma once

#include <cstdint>

#include "renderer/vulkan_memory.hpp"

namespace sightline::tools {

/// The shaders' binding numbers.
enum class Binding : std::uint8_t { frame, instances, seen_bits, ids, see_through, depths, output };

/// The one layout that all the renderer's pipelines share.
struct BindingLayout {
    explicit BindingLayout(const VulkanDevice& device);

    Owned<VkDescriptorSetLayout> set;
    Owned<VkPipelineLayout> pipeline;
    Owned<VkSampler> sampler;
};

/// A descriptor set. Set what a frame needs before binding it, and not while it is in flight.
class Bindings {
public:
    Bindings(const VulkanDevice& device, const BindingLayout& layout);

    void set(Binding binding, const Buffer& buffer);
    void set(Binding binding, VkBufferView view);
    void set(Binding binding, const Image& image, VkImageLayout layout);

    void bind(VkCommandBuffer commands, VkPipelineBindPoint point) const;

private:
    void write(Binding binding, VkWriteDescriptorSet what);

    VkDevice device_;
    const BindingLayout* layout_;
    Owned<VkDescriptorPool> pool_;
    VkDescriptorSet set_ = VK_NULL_HANDLE;
};

}  // namespace sightline::tools
