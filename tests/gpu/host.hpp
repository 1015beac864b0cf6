#pragma once

#include <cstdint>
#include <iosfwd>
#include <span>
#include <vector>

#include "renderer/camera.hpp"
#include "renderer/vulkan_memory.hpp"

namespace sightline::tests {

using Ids = std::vector<std::uint32_t>;

/// The size of the host's depth image.
inline constexpr tools::Lens host_lens{.width = 128, .height = 96, .far_distance = 1000};

/// Reversed depths of `host_lens`, row by row.
using Depths = std::vector<float>;

/// The depth of a surface this far before the eye.
float depth_at(const View& view, double distance);

/// A command that has instances, with what its range and the id buffer say about it.
struct Draw {
    std::uint32_t bucket = 0;
    bool mirrored = false;
    bool indexed = true;
    std::uint32_t mesh = 0;
    std::uint32_t part = 0;
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    std::int32_t vertex_offset = 0;
    Ids ids{};

    bool operator==(const Draw&) const = default;
};
using Draws = std::vector<Draw>;

std::ostream& operator<<(std::ostream& out, const Draw& draw);

/// In the order that they are drawn.
Ids ids_of(const Draws& draws);

/// One view's frame.
struct Lists {
    Draws early;
    Draws late;
    Draws see_through;
    Draws combined;

    /// What the first three lists draw, ascending, with any repeats.
    [[nodiscard]] Ids drawn() const;
    /// What the combined list holds, ascending: unlike `drawn`, nothing that only history kept.
    [[nodiscard]] Ids visible() const;
};

/// Most tests share these, since each other set of options has its own shaders to compile.
inline constexpr GpuOptions usual_options{
    .back_off = false, .visible_bits = true, .combined_list = true};

struct HostDesc {
    GpuOptions options = usual_options;
    /// The culler is told of those that the device has too.
    GpuFeatures features{.draw_count = true, .multi_draw = true, .first_instance = true};
    std::uint32_t frames_in_flight = 1;
    PFN_vkGetInstanceProcAddr loader = vkGetInstanceProcAddr;
};

/// Culls against a depth image that the test fills, and reads the lists back in place of drawing.
/// It adds no barrier for the culler's sake. Errors and malformed commands are thrown.
class Host {
public:
    Host(const tools::VulkanDevice& device, const Scene& scene, const HostDesc& desc = {});

    /// It starts with nothing in it.
    void set_depths(const Depths& depths);
    void set_wall(const View& view, double distance);

    /// Starts to record the next frame, once the one whose place it takes has finished.
    VkCommandBuffer begin();
    /// Submits the frame whose phases have been recorded since `begin`.
    void end(std::size_t view_count = 1);
    /// Begins, records and ends a frame, in which all views share the depth image.
    void submit(std::span<const View> views, const VulkanTransforms& transforms = {});
    /// Waits for the frame that was submitted `age` before the last, and gives each view's lists.
    std::vector<Lists> read(std::uint32_t age = 0);
    /// Submits and reads.
    Lists frame(const View& view, const VulkanTransforms& transforms = {});

    [[nodiscard]] VulkanCuller& culler() { return culler_; }
    [[nodiscard]] VulkanDepth depth() const { return depth_.as_depth(); }

private:
    struct Frame {
        tools::Buffer commands, counts, ids;
        std::vector<std::array<std::vector<BucketRange>, 4>> ranges;
        tools::CommandBuffer recording;  // Last, so that it waits before the buffers go.
    };

    [[nodiscard]] Draws decode(const Frame& frame, std::span<const BucketRange> ranges) const;

    const tools::VulkanDevice& device_;
    VulkanHost vulkan_;
    tools::Image depth_;
    VulkanCuller culler_;
    std::vector<Frame> frames_;
    std::size_t submitted_ = 0;
    VkCommandBuffer commands_ = VK_NULL_HANDLE;
};

}  // namespace sightline::tests
