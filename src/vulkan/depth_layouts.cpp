#include "vulkan/depth_layouts.hpp"

namespace sightline::vulkan {
namespace {

// By number, since older headers lack their names.
constexpr auto read_only = static_cast<VkImageLayout>(1000314000);
constexpr auto attachment = static_cast<VkImageLayout>(1000314001);

}  // namespace

bool can_hold_depth(VkImageLayout layout) noexcept {
    switch (layout) {
        case VK_IMAGE_LAYOUT_UNDEFINED:
        case VK_IMAGE_LAYOUT_PREINITIALIZED:
        case VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL:
        case VK_IMAGE_LAYOUT_PRESENT_SRC_KHR:
        case VK_IMAGE_LAYOUT_SHARED_PRESENT_KHR:
        case VK_IMAGE_LAYOUT_STENCIL_ATTACHMENT_OPTIMAL:
        case VK_IMAGE_LAYOUT_STENCIL_READ_ONLY_OPTIMAL:
            return false;
        default:
            return true;
    }
}

// The read-only depth layouts keep more of a device's compression, but only an image that was
// created as an attachment may enter them (VUID-VkImageMemoryBarrier-oldLayout-01210). An
// attachment's layout proves that it was.
VkImageLayout layout_for_sampling(VkImageLayout layout) noexcept {
    if (layout == read_only) return layout;
    if (layout == attachment) return read_only;
    switch (layout) {
        case VK_IMAGE_LAYOUT_GENERAL:
        case VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL:
        case VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_STENCIL_ATTACHMENT_OPTIMAL:
        case VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_OPTIMAL:
            return layout;
        case VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL:
        case VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_STENCIL_READ_ONLY_OPTIMAL:
            return VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL;
        case VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_OPTIMAL:
            return VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_OPTIMAL;
        default:
            return VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
    }
}

VkImageAspectFlags aspects_of(const VulkanDepth& depth) noexcept {
    const bool has_stencil = depth.format == VK_FORMAT_D16_UNORM_S8_UINT ||
                             depth.format == VK_FORMAT_D24_UNORM_S8_UINT ||
                             depth.format == VK_FORMAT_D32_SFLOAT_S8_UINT;
    return has_stencil && depth.layout != VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_OPTIMAL
               ? VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT
               : VK_IMAGE_ASPECT_DEPTH_BIT;
}

}  // namespace sightline::vulkan
