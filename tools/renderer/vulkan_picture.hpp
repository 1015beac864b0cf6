#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "renderer/frame.hpp"
#include "renderer/picture.hpp"
#include "renderer/vulkan_pipelines.hpp"

namespace sightline::tools {

/// Turns one frame's targets into its picture, and brings that back to the host.
class PictureReader {
public:
    explicit PictureReader(const VulkanDevice& device) : device_(&device) {}

    /// Before the frame's draws: sets the bindings that the picture needs, and records clears.
    void prepare(VkCommandBuffer commands, Picture picture, const View& view,
                 std::size_t instance_count, Targets& targets, Bindings& bindings);
    /// After the draws.
    void record(VkCommandBuffer commands, Targets& targets, Pipelines& pipelines,
                const Bindings& bindings);
    /// Once the frame has finished.
    void read(Frame& frame) const;

private:
    [[nodiscard]] std::optional<Kernel> kernel() const;
    [[nodiscard]] Attachment see_through_attachment() const;
    [[nodiscard]] std::size_t sample_count() const;
    void copy_target(VkCommandBuffer commands, const Image& image, VkDeviceSize offset) const;
    void copy_through_kernel(VkCommandBuffer commands, VkPipeline pipeline, Targets& targets,
                             const Bindings& bindings) const;

    const VulkanDevice* device_;
    Picture picture_ = Picture::none;
    Viewport viewport_;
    std::uint32_t samples_ = 1;
    Buffer seen_bits_;
    Image kernel_output_;
    Buffer host_seen_bits_;
    Buffer host_pixels_;
};

}  // namespace sightline::tools
