#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "sightline/costs.hpp"
#include "sightline/version.hpp"

namespace sightline {

/// What the host enabled on its device. The picture is the same without any of them.
struct GpuFeatures {
    bool draw_count = false;      ///< Vulkan: `drawIndirectCount`, or VK_KHR_draw_indirect_count.
    bool multi_draw = false;      ///< Vulkan: `multiDrawIndirect`.
    bool first_instance = false;  ///< Vulkan: `drawIndirectFirstInstance`.
};

enum class DrawLayout : std::uint8_t {
    /// Ordered, with the instances of one mesh and level merged into one draw.
    instanced,
    /// In the same order, with one draw for each instance.
    separate,
    /// One draw for each instance, with no promise of order and no combined list. It suits passes
    /// where order cannot show, such as depth-only ones.
    unordered,
};

/// How work is spread over the device. It never changes the picture. 0 leaves each to the culler.
struct GpuTuning {
    /// How many of its widest workgroups the GPU runs at once: its multiprocessors or compute
    /// units. Setting it also gives a software driver the work that a real GPU gets.
    std::uint32_t processors = 0;
    std::uint32_t max_width = 0;  ///< Lowers the threads of a workgroup, to 128 at least.
};

struct GpuOptions {
    DrawLayout layout = DrawLayout::instanced;
    /// After the test of its screen rectangle, tests a box's own faces against single pixels.
    bool tight_tests = true;
    /// Suspends occlusion in a view while it saves less than it costs.
    bool back_off = true;
    /// Fills `GpuReport::counters`.
    bool counters = true;
    /// Fills `GpuReport::visible_bits`.
    bool visible_bits = false;
    /// Fills `DrawList::combined`, unless the layout is `unordered`.
    bool combined_list = true;
    /// Lossy: puts everything in the early list, tested only against the last frame's depth,
    /// reprojected to the new camera. What that depth wrongly hides appears a frame late.
    bool reprojection = false;
    /// Says that the host draws a camera's early list as a depth pass. That list is then empty in a
    /// frame that tests no occlusion, and `back_off` counts the cost of drawing it.
    bool early_depth_only = false;
    /// Sorts the draws of each early range from near to far, by distance from the eye. That can
    /// change a tie in depth, so it is meant for a depth pass.
    bool early_near_to_far = false;
    /// Gives each see-through instance a draw, and sorts each range from far to near by the depth
    /// of the bounds' centres. A range with a `BucketOrder::by_id` bucket keeps that order.
    bool see_through_back_to_front = false;
    /// Fills the words at `BucketRange::first_instance_word`.
    bool instance_words = false;
    /// An instance that covers fewer pixels than this hides little, so it is left to the late list.
    /// That shortens a depth pass.
    float early_min_pixels = 0;
    /// What `back_off` weighs the tests against, in time on the GPU.
    DrawCosts costs{.draw_ns = 4, .triangle_ns = 1};
    GpuTuning tuning{};
};

enum class DrawList : std::uint8_t {
    early,        ///< Opaque and visible last frame. Ready after the early phase.
    late,         ///< The rest of what is opaque and visible. All but `early` wait for that phase.
    see_through,  ///< Draw it last.
    combined,     ///< All that is opaque and visible, whichever phase drew it.
};

/// One element of the command buffer. It starts with the graphics API's own indirect command.
struct DrawCommand {
    std::uint32_t count;  ///< Of indices or vertices.
    std::uint32_t instance_count;
    std::uint32_t first;                   ///< Index or vertex.
    std::array<std::uint32_t, 2> offsets;  ///< The vertex offset if indexed; the first instance.
    std::uint32_t first_id;                ///< Where its ids start in the id buffer.
    std::uint32_t mesh;                    ///< `MeshHandle::slot`.
    /// The level of detail, or `cluster_part` plus an index into the mesh's clusters.
    std::uint32_t part;

    static constexpr std::uint32_t cluster_part = 1U << 31;
};

/// The draws of one list that need one pipeline and one winding. They are ordered by mesh, level
/// or cluster, and then instance; two instances keep their order for as long as both stay.
struct BucketRange {
    std::uint32_t bucket = 0;
    bool mirrored = false;  ///< Flip the front face.
    bool indexed = true;
    std::uint32_t first_command = 0;  ///< In `DrawCommand`s, into the command buffer.
    std::uint32_t max_commands = 0;
    /// Which 32-bit word of the count buffer holds the number of commands to run. Without count
    /// draws that is `max_commands`, and culled commands have no instances.
    std::uint32_t count_index = 0;
    /// Without `GpuFeatures::first_instance`, command i draws the one id at `first_id + i`.
    std::uint32_t first_id = 0;
    /// Which word of the count buffer is 0 if the range draws nothing, for conditional rendering.
    std::uint32_t condition_index = 0;
    /// With `GpuOptions::instance_words`: the count buffer's word at this plus an instance's slot
    /// is 0 if the list does not draw it, or else 1 plus its level of detail.
    std::uint32_t first_instance_word = 0;
};

/// One view's frame. Each cluster of a clustered instance counts as an instance.
struct CullCounters {
    std::uint32_t groups_tested = 0;      ///< 0 in a scene so small that skipping them is faster.
    std::uint32_t instances_tested = 0;   ///< Those in groups that passed.
    std::uint32_t culled_by_frustum = 0;  ///< Also by a clip plane, a layer, hiding or a level.
    std::uint32_t culled_by_size = 0;
    std::uint32_t culled_by_cone = 0;
    std::uint32_t culled_with_group = 0;  ///< In a group that was tested and occluded as a whole.
    std::uint32_t culled_by_rectangle = 0;
    std::uint32_t culled_by_faces = 0;
    std::uint32_t drawn_early = 0;
    std::uint32_t drawn_late = 0;  ///< With the see-through ones.
    bool backed_off = false;       ///< Occlusion was suspended.
};

/// What a finished frame found, read without waiting for the GPU.
struct GpuReport {
    /// Counts from 1, by early phases recorded. 0 until the first frame has come back.
    std::uint64_t frame = 0;
    /// One for each view of that frame.
    std::span<const CullCounters> counters{};
    /// Bit `slot % 32` of word `slot / 32` says that a view saw the instance with that slot.
    std::span<const std::uint32_t> visible_bits{};
};

}  // namespace sightline
