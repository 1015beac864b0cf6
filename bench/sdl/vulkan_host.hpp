#pragma once

#include "renderer/vulkan_memory.hpp"
#include "sdl/host.hpp"

namespace sightline::bench {

/// The SDL example's renderer in plain Vulkan, with the same shaders, passes and targets.
class VulkanTwin {
public:
    VulkanTwin(const tools::VulkanDevice& device, const Meshes& meshes, VkExtent2D extent);

    void begin_frame();
    void begin_pass(const Camera& camera, Pass kind);
    void bind(Material material, bool mirrored);
    void end_pass() const { vkCmdEndRenderPass(commands); }
    void end_frame();
    std::vector<std::uint32_t> pixels();

    /// As the depth pass leaves it.
    [[nodiscard]] VulkanDepth depth() const { return depth_.as_depth(); }

    VkCommandBuffer commands = VK_NULL_HANDLE;

private:
    struct Target {
        tools::Owned<VkRenderPass> pass;
        tools::Owned<VkFramebuffer> framebuffer;
        tools::Owned<VkPipeline> pipelines[4][2];  // By material and mirroring.
    };

    void create_sets();
    void create_pass(Target& target, std::uint32_t colours);
    void create_pipelines(Target& target, std::uint32_t colours);

    const tools::VulkanDevice& device_;
    tools::Image depth_, colour_;
    tools::Buffer positions_, indices_, placements_, cameras_;
    std::array<tools::Owned<VkDescriptorSetLayout>, 2> set_layouts_;
    tools::Owned<VkPipelineLayout> layout_;
    tools::Owned<VkDescriptorPool> pool_;
    std::array<VkDescriptorSet, 2> sets_{};
    std::array<Target, 2> targets_;  // By pass.
    Pass kind_ = Pass::colour;
    std::uint32_t slot_ = 0;
    std::vector<tools::CommandBuffer> frames_;  // Last, so that they wait before the rest goes.
};

}  // namespace sightline::bench
