// Calls that the reference renderer never makes: several views at once, and unusable depth.

#include "every_method.hpp"
#include "renderer/vulkan_commands.hpp"
#include "renderer/vulkan_memory.hpp"

namespace sightline::tests {
namespace {

using namespace tools;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

/// The depth that `camera()` has after drawing a wall 10 m away.
Image depth_of_wall(const VulkanDevice& device) {
    Image depth(device, {.format = VK_FORMAT_D32_SFLOAT,
                         .extent = {small_lens.width, small_lens.height},
                         .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT |
                                  VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    const Matrix4 projection = camera().projection;
    const VkClearDepthStencilValue value{(projection[14] - 10 * projection[10]) / 10};
    const VkImageSubresourceRange whole{depth.aspect(), 0, 1, 0, 1};
    run_and_wait(device, [&](VkCommandBuffer commands) {
        constexpr VkImageLayout clearing = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
        depth.transition(commands, VK_IMAGE_LAYOUT_UNDEFINED, clearing);
        vkCmdClearDepthStencilImage(commands, depth.handle(), clearing, &value, 1, &whole);
        depth.transition(commands, clearing, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL);
    });
    return depth;
}

VulkanCuller make_culler(const VulkanDevice& device, Stage& stage, const RendererOptions& options) {
    stage.commit();
    VulkanHost host = device.host(1);
    host.max_workgroups = options.max_workgroups;
    return or_throw(VulkanCuller::create(host, stage.scene(), options.gpu));
}

std::array<View, 2> views_of_both_sides() {
    return {camera(), camera({.eye = {0, 0, -20}})};
}

TEST_P(EveryCpuMethod, TwoViewsInOneCallEachKeepTheirOwnCube) {
    const Id wall = add_wall({{0, 0, -10}, {40, 40, 1}}, Look::two_sided);
    const Id front = add_cube({0, 0, -5});
    const Id back = add_cube({0, 0, -15});
    stage().commit();
    CpuCuller culler = or_throw(CpuCuller::create(stage().scene(), GetParam().options.cpu));
    for (int frame = 0; frame < 10; ++frame) {
        or_throw(culler.cull(views_of_both_sides()));
        const auto visible = [&](std::uint32_t view) {
            return Ids(culler.visible(view).begin(), culler.visible(view).end());
        };
        EXPECT_THAT(visible(0), UnorderedElementsAre(wall, front));
        EXPECT_THAT(visible(1), UnorderedElementsAre(wall, back));
    }
}

TEST_P(EveryCpuMethod, TwoEyesInOneCallEachHaveTheirOwnFrustum) {
    const Id at_edge = add_cube({0.53, 0, -0.5}, 0.01);
    stage().commit();
    CpuCuller culler = or_throw(CpuCuller::create(stage().scene(), GetParam().options.cpu));
    or_throw(culler.cull(std::array{camera({.eye = {-0.032, 0, 0}, .target = {-0.032, 0, -1}}),
                                    camera({.eye = {0.032, 0, 0}, .target = {0.032, 0, -1}})}));
    EXPECT_TRUE(culler.visible(0).empty());
    ASSERT_EQ(culler.visible(1).size(), 1U);
    EXPECT_EQ(culler.visible(1)[0], at_edge);
}

TEST_P(EveryGpuMethod, TwoViewsInOneCallShareNoHistory) {
    add_cube({0, 0, -5});
    add_grid({0, 0, -15}, 3, 1, 2);
    RendererOptions options = GetParam().options;
    options.gpu.back_off = false;
    VulkanCuller culler = make_culler(device(), stage(), options);
    const std::array images{depth_of_wall(device()), depth_of_wall(device())};
    for (int frame = 0; frame < 10; ++frame) {
        run_and_wait(device(), [&](VkCommandBuffer commands) {
            or_throw(culler.record_early(commands, views_of_both_sides()));
            or_throw(culler.record_late(commands,
                                        std::array{images[0].as_depth(), images[1].as_depth()}));
        });
        if (frame < 2)
            continue;  // The report is of the frame before, and the first has no history.
        const std::span<const CullCounters> counters = culler.report().counters;
        ASSERT_EQ(counters.size(), 2U);
        EXPECT_EQ(counters[0].drawn_early, 1U);
        EXPECT_EQ(counters[1].drawn_early, 3U);
        EXPECT_EQ(counters[0].drawn_late + counters[1].drawn_late, 0U);
    }
}

TEST_P(EveryGpuMethod, OcclusionWithoutUsableDepthIsAnErrorThatNamesTheNeed) {
    add_cube({0, 0, -5});
    VulkanCuller culler = make_culler(device(), stage(), GetParam().options);
    const Image image = depth_of_wall(device());
    VulkanDepth unsampled = image.as_depth();
    unsampled.usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    run_and_wait(device(), [&](VkCommandBuffer commands) {
        const auto message = [&](const VulkanDepth& depth) -> std::string {
            const Result<void> result = culler.record_late(commands, depth);
            return result ? "" : result.error().message();
        };
        or_throw(culler.record_early(commands, camera()));
        EXPECT_THAT(message({}), HasSubstr("depth"));
        EXPECT_THAT(message(unsampled), HasSubstr("SAMPLED"));
        EXPECT_EQ(message(image.as_depth()), "") << "the phase can be tried again";
    });

    View frustum_alone = camera();
    frustum_alone.occlusion = false;
    run_and_wait(device(), [&](VkCommandBuffer commands) {
        or_throw(culler.record_early(commands, frustum_alone));
        EXPECT_TRUE(culler.record_late(commands, VulkanDepth{}));
    });
}

}  // namespace
}  // namespace sightline::tests
