#pragma once

#include <cstdint>

#include "renderer/shader_code.hpp"
#include "renderer/vulkan_memory.hpp"

namespace sightline::tools {

/// The one layout that all the renderer's pipelines share.
struct BindingLayout {
    explicit BindingLayout(const VulkanDevice& device);

    Owned<VkDescriptorSetLayout> set;
    Owned<VkPipelineLayout> pipeline;
    Owned<VkSampler> sampler;
};

/// One frame's descriptor sets: a new one for each render pass.
class Bindings {
public:
    Bindings(const VulkanDevice& device, const BindingLayout& layout);

    /// Frees the sets, once their frame has finished.
    void reset();
    /// The calls that follow fill and bind this set.
    void start_set();

    void set(Binding binding, const VkDescriptorBufferInfo& buffer);
    void set(Binding binding, const Image& sampled);

    /// `view_offset` is in bytes, into the buffer of `Binding::view`.
    void bind(VkCommandBuffer commands, std::uint32_t view_offset) const;

private:
    void write(Binding binding, VkWriteDescriptorSet what);

    VkDevice device_;
    const BindingLayout* layout_;
    Owned<VkDescriptorPool> pool_;
    VkDescriptorSet set_ = VK_NULL_HANDLE;
};

}  // namespace sightline::tools
