#include "renderer/vulkan_targets.hpp"

#include <array>
#include <vector>

namespace sightline::tools {
namespace {

constexpr VkImageLayout depth_layout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
constexpr VkImageLayout colour_layout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;

/// By `Format`.
constexpr std::array formats{VK_FORMAT_D16_UNORM,     VK_FORMAT_X8_D24_UNORM_PACK32,
                             VK_FORMAT_D32_SFLOAT,    VK_FORMAT_R32_SFLOAT,
                             VK_FORMAT_R32G32_SFLOAT, VK_FORMAT_R32G32B32A32_SFLOAT,
                             VK_FORMAT_R8G8B8A8_UNORM};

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

bool VulkanTargets::has(Target target, const TargetDesc& desc) const {
    const auto found = images_.find(target);
    return found != images_.end() && found->second.desc == desc;
}

void VulkanTargets::replace(Target target, const TargetDesc& desc) {
    framebuffers_.clear();
    images_.erase(target);
    const VkImageUsageFlags attachment = desc.format <= Format::depth32f
                                             ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                                             : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    const Image image(*device_, {.format = formats[static_cast<std::size_t>(desc.format)],
                                 .extent = {desc.size.width, desc.size.height},
                                 .usage = attachment | VK_IMAGE_USAGE_SAMPLED_BIT |
                                          VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
                                 .samples = desc.samples});
    images_[target] = {desc, image};
}

const Image& VulkanTargets::use(VkCommandBuffer commands, Target target, VkImageLayout layout) {
    Entry& entry = images_.at(target);
    if (entry.layout != layout) entry.image.transition(commands, entry.layout, layout);
    entry.layout = layout;
    return entry.image;
}

VkRenderPass VulkanTargets::render_pass(const PassFormat& format, Clear clear) {
    Owned<VkRenderPass>& pass = passes_[{format.colour, format.depth, format.samples, clear}];
    if (pass) return pass.get();

    const std::uint32_t colours = format.colour == VK_FORMAT_UNDEFINED ? 0 : 1;
    const VkAttachmentReference colour_reference{0, colour_layout};
    const VkAttachmentReference depth_reference{colours, depth_layout};
    VkSubpassDescription subpass{.colorAttachmentCount = colours,
                                 .pColorAttachments = &colour_reference};
    std::vector<VkAttachmentDescription> images;
    if (colours > 0) {
        images.push_back(
            describe(format.colour, format.samples, clear != Clear::nothing, colour_layout));
    }
    if (format.depth != VK_FORMAT_UNDEFINED) {
        images.push_back(
            describe(format.depth, format.samples, clear == Clear::colour_and_depth, depth_layout));
        subpass.pDepthStencilAttachment = &depth_reference;
    }
    const VkSubpassDependency dependency = after_earlier_passes();
    pass = device_->create(
        vkCreateRenderPass, vkDestroyRenderPass,
        VkRenderPassCreateInfo{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                               .attachmentCount = static_cast<std::uint32_t>(images.size()),
                               .pAttachments = images.data(),
                               .subpassCount = 1,
                               .pSubpasses = &subpass,
                               .dependencyCount = 1,
                               .pDependencies = &dependency});
    return pass.get();
}

PassFormat VulkanTargets::begin(VkCommandBuffer commands, const RenderPass& pass) {
    PassFormat format;
    VkExtent2D extent{};
    std::array<VkImageView, 2> views{};
    std::array<VkClearValue, 2> values{};
    std::uint32_t count = 0;
    const auto attach = [&](Target target, VkImageLayout layout, const VkClearValue& value) {
        const Image& image = use(commands, target, layout);
        format.samples = image.desc().samples;
        extent = image.desc().extent;
        views[count] = image.view();
        values[count++] = value;
        return image.desc().format;
    };
    if (pass.colour)
        format.colour = attach(*pass.colour, colour_layout, {.color = {{pass.clear_colour}}});
    if (pass.depth)
        format.depth = attach(*pass.depth, depth_layout, {.depthStencil = {pass.clear_depth}});

    VkRenderPass handle = render_pass(format, pass.clear);
    Owned<VkFramebuffer>& framebuffer = framebuffers_[{pass.colour, pass.depth}];
    if (!framebuffer) {
        framebuffer = device_->create(
            vkCreateFramebuffer, vkDestroyFramebuffer,
            VkFramebufferCreateInfo{.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                    .renderPass = handle,
                                    .attachmentCount = count,
                                    .pAttachments = views.data(),
                                    .width = extent.width,
                                    .height = extent.height,
                                    .layers = 1});
    }
    const bool clears =
        pass.clear == Clear::colour_and_depth || (pass.clear == Clear::colour && pass.colour);
    const VkRenderPassBeginInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                     .renderPass = handle,
                                     .framebuffer = framebuffer.get(),
                                     .renderArea = as_rectangle(pass.area),
                                     .clearValueCount = clears ? count : 0,
                                     .pClearValues = values.data()};
    vkCmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
    return format;
}

}  // namespace sightline::tools
