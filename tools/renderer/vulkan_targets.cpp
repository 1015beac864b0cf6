#include "renderer/vulkan_targets.hpp"

#include "renderer/frame.hpp"
#include "renderer/vulkan_commands.hpp"

namespace sightline::tools {
namespace {

constexpr VkImageLayout depth_layout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
constexpr VkImageLayout colour_layout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;

VkFormat format_of(Attachment attachment) {
    return attachment == Attachment::glass ? VK_FORMAT_R32G32B32A32_SFLOAT : VK_FORMAT_R32_SFLOAT;
}

std::uint32_t image_count(Attachment attachment) {
    return attachment == Attachment::none ? 1 : 2;
}

Image make_target(const VulkanDevice& device, const TargetDesc& desc, VkFormat format,
                  VkImageUsageFlags usage, VkImageLayout layout) {
    Image image(device, {.format = format,
                         .extent = {desc.width, desc.height},
                         .usage = usage | VK_IMAGE_USAGE_SAMPLED_BIT,
                         .samples = desc.samples});
    run_and_wait(device, [&](VkCommandBuffer commands) {
        image.transition(commands, VK_IMAGE_LAYOUT_UNDEFINED, layout);
    });
    return image;
}

VkAttachmentDescription describe(VkFormat format, std::uint32_t samples, bool clear,
                                 VkImageLayout layout) {
    return {.format = format,
            .samples = static_cast<VkSampleCountFlagBits>(samples),
            .loadOp = clear ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD,
            .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
            .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
            .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
            .initialLayout = layout,
            .finalLayout = layout};
}

/// Waits only for earlier render passes. The culler must bring its own barriers, and a wider one
/// here would hide a missing one from the validation layers.
VkSubpassDependency after_earlier_passes() {
    constexpr VkPipelineStageFlags stages = VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT |
                                            VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT |
                                            VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
    constexpr VkAccessFlags writes =
        VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT;
    constexpr VkAccessFlags reads =
        VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_READ_BIT;
    return {.srcSubpass = VK_SUBPASS_EXTERNAL,
            .srcStageMask = stages,
            .dstStageMask = stages,
            .srcAccessMask = writes,
            .dstAccessMask = reads | writes};
}

}  // namespace

Targets::Targets(const VulkanDevice& device, const TargetDesc& desc)
    : device_(&device),
      desc_(desc),
      depth_(make_target(device, desc, desc.depth_format,
                         VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, depth_layout)) {}

const Image& Targets::colour(Attachment attachment) {
    Image& image = colours_[attachment];
    if (image.handle() == VK_NULL_HANDLE) {
        image = make_target(*device_, desc_, format_of(attachment),
                            VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
                            colour_layout);
    }
    return image;
}

VkRenderPass Targets::render_pass(Attachment attachment, Clear clear) {
    Owned<VkRenderPass>& pass = render_passes_[{attachment, clear}];
    if (pass) return pass.get();

    const std::array images{
        describe(desc_.depth_format, desc_.samples, clear == Clear::colour_and_depth, depth_layout),
        describe(format_of(attachment), desc_.samples, clear != Clear::nothing, colour_layout)};
    const VkAttachmentReference depth_reference{0, depth_layout};
    const VkAttachmentReference colour_reference{1, colour_layout};
    const VkSubpassDescription subpass{.colorAttachmentCount = image_count(attachment) - 1,
                                       .pColorAttachments = &colour_reference,
                                       .pDepthStencilAttachment = &depth_reference};
    const VkSubpassDependency dependency = after_earlier_passes();
    pass =
        device_->create(vkCreateRenderPass, vkDestroyRenderPass,
                        VkRenderPassCreateInfo{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                               .attachmentCount = image_count(attachment),
                                               .pAttachments = images.data(),
                                               .subpassCount = 1,
                                               .pSubpasses = &subpass,
                                               .dependencyCount = 1,
                                               .pDependencies = &dependency});
    return pass.get();
}

VkFramebuffer Targets::framebuffer(Attachment attachment) {
    Owned<VkFramebuffer>& framebuffer = framebuffers_[attachment];
    if (framebuffer) return framebuffer.get();

    std::array<VkImageView, 2> views{depth_.view()};
    if (attachment != Attachment::none) views[1] = colour(attachment).view();
    framebuffer = device_->create(
        vkCreateFramebuffer, vkDestroyFramebuffer,
        VkFramebufferCreateInfo{.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                .renderPass = render_pass(attachment, Clear::nothing),
                                .attachmentCount = image_count(attachment),
                                .pAttachments = views.data(),
                                .width = desc_.width,
                                .height = desc_.height,
                                .layers = 1});
    return framebuffer.get();
}

void Targets::begin_area(VkCommandBuffer commands, const VkRect2D& area, Attachment attachment,
                         Clear clear, float depth) {
    std::array<VkClearValue, 2> values{};
    values[0].depthStencil.depth = depth;
    if (attachment == Attachment::ids) values[1].color.float32[0] = IdPicture::background;
    const VkRenderPassBeginInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                     .renderPass = render_pass(attachment, clear),
                                     .framebuffer = framebuffer(attachment),
                                     .renderArea = area,
                                     .clearValueCount = clear == Clear::nothing ? 0U : 2U,
                                     .pClearValues = values.data()};
    vkCmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
}

void Targets::begin(VkCommandBuffer commands, const View& view, Attachment attachment,
                    Clear clear) {
    const auto [x, y, width, height] = view.viewport;
    const float far_depth = view.clip.reversed_depth ? 0 : 1;
    if (clear == Clear::colour_and_depth && (width < desc_.width || height < desc_.height)) {
        // The nearest depth around the viewport exposes a culler that reads outside it.
        begin_area(commands, {.extent = {desc_.width, desc_.height}}, Attachment::none, clear,
                   1 - far_depth);
        vkCmdEndRenderPass(commands);
    }
    const VkRect2D area{{static_cast<std::int32_t>(x), static_cast<std::int32_t>(y)},
                        {width, height}};
    begin_area(commands, area, attachment, clear, far_depth);

    VkViewport viewport{static_cast<float>(x),
                        static_cast<float>(y),
                        static_cast<float>(width),
                        static_cast<float>(height),
                        0,
                        1};
    if (view.clip.flipped_y) {
        viewport.y += viewport.height;
        viewport.height = -viewport.height;
    }
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1, &area);
}

}  // namespace sightline::tools
