#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <vector>

#include "renderer/errors.hpp"
#include "renderer/vulkan_device.hpp"

namespace sightline::tests {

using tools::or_throw;

/// A host with a device of its own, whose validation must stay silent. Its scene has one box at a
/// depth of 0.25, and one at 0.75.
class VulkanGuest : public testing::Test {
protected:
    /// With `newer_features`, the device has separate layouts for depth and stencil,
    /// synchronization2 and conditional rendering.
    void open(bool newer_features);
    void TearDown() override;

    /// In no layout yet. It lives as long as the test.
    VulkanDepth make_depth(VkFormat format, VkImageUsageFlags usage, VkImageLayout layout);

    /// Records, submits and waits.
    void run(const std::function<void(VkCommandBuffer)>& record) const;

    /// Fills the depth with `wall`, and puts it in its layout.
    static void draw_wall(VkCommandBuffer commands, const VulkanDepth& depth, float wall);

    /// How many boxes the culler draws once it has settled.
    std::uint32_t drawn_with(VulkanCuller& culler, const VulkanDepth& depth, float wall) const;

    static constexpr std::uint32_t side = 32;
    static constexpr GpuOptions options{.back_off = false};
    static constexpr View view{.viewport = {0, 0, side, side}, .clip = conventions::vulkan};
    Scene scene = or_throw(Scene::create());
    VulkanHost host;

private:
    tools::VulkanDevice opened_{{.validate = true}};
    VkQueue queue_ = VK_NULL_HANDLE;
    VkCommandBuffer commands_ = VK_NULL_HANDLE;
    std::vector<std::function<void()>> undo_;
};

}  // namespace sightline::tests
