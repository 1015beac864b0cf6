#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <tuple>

#include "renderer/vulkan_memory.hpp"

namespace sightline::tools {

/// The colour image that a render pass has beside the depth.
enum class Attachment : std::uint8_t { none, ids, hashes, glass };

enum class Clear : std::uint8_t { nothing, colour, colour_and_depth };

struct TargetDesc {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint32_t samples = 1;
    VkFormat depth_format = VK_FORMAT_D32_SFLOAT;

    bool operator==(const TargetDesc&) const = default;
};

/// The images that frames are drawn into, and their render passes. Colour images are made when
/// first used. Between passes, each image is in the layout of an attachment.
class Targets {
public:
    Targets(const VulkanDevice& device, const TargetDesc& desc);

    [[nodiscard]] const TargetDesc& desc() const { return desc_; }
    [[nodiscard]] const Image& depth() const { return depth_; }
    const Image& colour(Attachment attachment);
    VkRenderPass render_pass(Attachment attachment, Clear clear);

    /// Begins a render pass on the view's viewport, which must not be empty.
    void begin(VkCommandBuffer commands, const View& view, Attachment attachment, Clear clear);

private:
    VkFramebuffer framebuffer(Attachment attachment);
    void begin_area(VkCommandBuffer commands, const VkRect2D& area, Attachment attachment,
                    Clear clear, float depth);

    const VulkanDevice* device_;
    TargetDesc desc_;
    Image depth_;
    std::map<Attachment, Image> colours_;
    std::map<std::tuple<Attachment, Clear>, Owned<VkRenderPass>> render_passes_;
    std::map<Attachment, Owned<VkFramebuffer>> framebuffers_;
};

}  // namespace sightline::tools
