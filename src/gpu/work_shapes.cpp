#include "gpu/work_shapes.hpp"

#include <algorithm>

namespace sightline::gpu {
namespace {

// Up to here a large GPU has a thread for every member, and a test of its group only delays it.
constexpr std::uint32_t most_groups_without_tests = 1024;

// From here, a queue between two dispatches evens out more work than the second one costs.
constexpr std::uint32_t fewest_groups_for_a_queue = 32768;

struct Widths {
    std::uint32_t cull;
    std::uint32_t queue;
    std::uint32_t faces;
    std::uint32_t listed;  // Groups in a workgroup.
};

// About what a large GPU runs at once.
constexpr Widths hardware_widths{396, 396, 2640, 8};

// Mesa's software drivers pay for every workgroup, even an idle one. But with fewer than these, a
// shader could reach the 65,535 loop iterations after which they stop it.
constexpr Widths software_widths{8, 64, 128, wide_workgroup};

}  // namespace

WorkShapes::WorkShapes(const DeviceLimits& limits, std::uint32_t variant, bool has_patches)
    : software_(limits.software), variant_(variant), patches_(has_patches ? with_patches : 0) {}

// A software driver runs both sides of every branch, and has no cache of code to warm.
std::uint32_t WorkShapes::shared_variant() const {
    return software_ ? variant_ : (variant_ & ~with_late_phase) | with_either_phase;
}

std::uint32_t CullShape::workgroups(std::uint32_t groups, bool listed) const {
    // Even a view that sees nothing has counts to clear.
    return std::clamp(divide_up(groups, listed ? listed_per_workgroup : groups_per_workgroup), 1U,
                      most_workgroups);
}

bool WorkShapes::tests_groups(GroupCounts groups) const {
    return groups.total > (software_ ? groups_at_once : most_groups_without_tests);
}

std::array<CullShape, 2> WorkShapes::cull(GroupCounts groups) const {
    const Widths& widths = software_ ? software_widths : hardware_widths;
    const auto program = [&](std::uint32_t bits) {
        return Program{Shader::cull, shared_variant() | patches_ | bits};
    };
    if (!tests_groups(groups)) return {CullShape{program(0), groups_at_once, groups_at_once}};
    if (groups.most < fewest_groups_for_a_queue) {
        // One view may see most of the scene, so each is spread as if it were alone.
        const std::uint32_t share =
            std::clamp(divide_up(groups.most, widths.cull), groups_at_once, wide_workgroup);
        return {CullShape{program(with_group_tests), share, std::min(share, widths.listed)}};
    }
    return {CullShape{program(with_group_tests | with_group_queue), wide_workgroup, wide_workgroup},
            CullShape{program(with_group_queue), groups_at_once, groups_at_once, widths.queue}};
}

Program WorkShapes::write_lists() const {
    return {Shader::write_lists, shared_variant()};
}

Program WorkShapes::test_faces(std::uint32_t samples) const {
    return {samples > 1 ? Shader::test_faces_multisampled : Shader::test_faces,
            variant_ | patches_};
}

std::uint32_t WorkShapes::face_workgroups(std::uint32_t members, std::uint32_t views) const {
    const std::uint32_t shared = software_ ? 0 : hardware_widths.faces * 2 / (views + 1);
    return std::min(members, std::max(shared, software_widths.faces));
}

}  // namespace sightline::gpu
