#pragma once

#include <map>
#include <optional>
#include <tuple>

#include "renderer/backend.hpp"
#include "renderer/vulkan_memory.hpp"

namespace sightline::tools {

inline VkRect2D as_rectangle(const Viewport& area) {
    return {{static_cast<std::int32_t>(area.x), static_cast<std::int32_t>(area.y)},
            {area.width, area.height}};
}

/// What a pipeline must know of the render pass that it is used in.
struct PassFormat {
    [[nodiscard]] auto fields() const { return std::tie(colour, depth, samples); }

    VkFormat colour = VK_FORMAT_UNDEFINED;
    VkFormat depth = VK_FORMAT_UNDEFINED;
    std::uint32_t samples = 1;
};

/// The images that frames are drawn into, their layouts and their render passes.
class VulkanTargets {
public:
    explicit VulkanTargets(const VulkanDevice& device) : device_(&device) {}

    [[nodiscard]] bool has(Target target, const TargetDesc& desc) const;
    /// No frame may be in flight.
    void replace(Target target, const TargetDesc& desc);
    [[nodiscard]] const TargetDesc& desc(Target target) const { return images_.at(target).desc; }

    /// Records a change of layout, if one is needed.
    const Image& use(VkCommandBuffer commands, Target target, VkImageLayout layout);

    PassFormat begin(VkCommandBuffer commands, const RenderPass& pass);
    VkRenderPass render_pass(const PassFormat& format, Clear clear);

private:
    struct Entry {
        TargetDesc desc;
        Image image;
        VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;
    };

    const VulkanDevice* device_;
    std::map<Target, Entry> images_;
    std::map<std::tuple<VkFormat, VkFormat, std::uint32_t, Clear>, Owned<VkRenderPass>> passes_;
    std::map<std::pair<std::optional<Target>, std::optional<Target>>, Owned<VkFramebuffer>>
        framebuffers_;
};

}  // namespace sightline::tools
