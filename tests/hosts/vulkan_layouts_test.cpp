// Each layout that a host may hand its depth over in. The validation layers judge the transitions.

#include "vulkan_guest.hpp"

namespace sightline::tests {
namespace {

using testing::HasSubstr;

constexpr VkImageUsageFlags attachment = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;

/// With the least usage that allows the layout.
struct Layout {
    VkImageLayout layout;
    VkImageUsageFlags usage = 0;
};

class DepthLayouts : public VulkanGuest {
protected:
    void expect_each_to_be_read(std::initializer_list<Layout> layouts) {
        VulkanCuller culler = or_throw(VulkanCuller::create(host, scene, options));
        for (const VkFormat format : {VK_FORMAT_D32_SFLOAT, VK_FORMAT_D32_SFLOAT_S8_UINT}) {
            for (const auto& [layout, usage] : layouts) {
                SCOPED_TRACE(testing::Message() << "format " << format << ", layout " << layout);
                const VulkanDepth depth = make_depth(format, usage, layout);
                EXPECT_EQ(drawn_with(culler, depth, 1), 2U);
                EXPECT_EQ(drawn_with(culler, depth, 0.5F), 1U);
            }
        }
    }
};

TEST_F(DepthLayouts, EachOfVulkanOnePointOneIsReadAndGivenBack) {
    open(false);
    expect_each_to_be_read(
        {{VK_IMAGE_LAYOUT_GENERAL},
         {VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL},
         {VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL},
         {VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, VK_IMAGE_USAGE_TRANSFER_SRC_BIT},
         {VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL, attachment},
         {VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL, attachment},
         {VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_STENCIL_ATTACHMENT_OPTIMAL, attachment},
         {VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_STENCIL_READ_ONLY_OPTIMAL, attachment}});
}

TEST_F(DepthLayouts, EachOfTheNewerOnesIsReadAndGivenBack) {
    open(true);
    if (IsSkipped()) return;
    expect_each_to_be_read({{VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_OPTIMAL, attachment},
                            {VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_OPTIMAL, attachment},
                            {VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL, attachment},
                            {VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL}});
}

TEST_F(DepthLayouts, OneThatCannotHoldDepthIsRefused) {
    open(false);
    VulkanCuller culler = or_throw(VulkanCuller::create(host, scene, options));
    const VulkanDepth right =
        make_depth(VK_FORMAT_D32_SFLOAT, 0, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    run([&](VkCommandBuffer commands) {
        or_throw(culler.record_early(commands, std::array{view, view}));
        draw_wall(commands, right, 1);
        const auto refusal = [&](VkImageLayout layout) -> std::string {
            std::array depths{right, right};
            depths[1].layout = layout;
            const Result<void> late = culler.record_late(commands, depths);
            return late ? "" : late.error().message();
        };
        for (const VkImageLayout layout :
             {VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_PREINITIALIZED,
              VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
              VK_IMAGE_LAYOUT_STENCIL_ATTACHMENT_OPTIMAL,
              VK_IMAGE_LAYOUT_STENCIL_READ_ONLY_OPTIMAL}) {
            EXPECT_THAT(refusal(layout), HasSubstr("view 1 needs a layout")) << layout;
        }
        EXPECT_EQ(refusal(right.layout), "");
    });
}

}  // namespace
}  // namespace sightline::tests
