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
};

// About what a large GPU runs at once.
constexpr Widths hardware_widths{396, 396, 2640};

// Mesa's software drivers pay for every workgroup, even an idle one. But with fewer than these, a
// shader could reach the 65,535 loop iterations after which they stop it.
constexpr Widths software_widths{8, 64, 128};

}  // namespace

WorkShapes::WorkShapes(const DeviceLimits& limits, std::uint32_t variant, bool has_patches)
    : software_(limits.software), variant_(variant), patches_(has_patches ? with_patches : 0) {}

// A software driver runs both sides of every branch, and has no cache of code to warm.
std::uint32_t WorkShapes::shared_variant() const {
    return software_ ? variant_ : (variant_ & ~with_late_phase) | with_either_phase;
}

bool WorkShapes::tests_groups(std::uint32_t groups, std::uint64_t views) const {
    return groups * views > (software_ ? groups_at_once : most_groups_without_tests);
}

std::array<CullShape, 2> WorkShapes::cull(std::uint32_t groups, std::uint32_t views) const {
    const Widths& widths = software_ ? software_widths : hardware_widths;
    const auto shape = [&](std::uint32_t bits, std::uint32_t groups_per_workgroup) {
        // Even an empty scene has counts to clear.
        return CullShape{{Shader::cull, shared_variant() | patches_ | bits},
                         std::max(divide_up(groups, groups_per_workgroup), 1U),
                         groups_per_workgroup};
    };
    if (!tests_groups(groups, views)) return {shape(0, groups_at_once)};
    const std::uint64_t tests = std::uint64_t{groups} * views;
    if (tests < fewest_groups_for_a_queue) {
        return {shape(with_group_tests,
                      std::clamp(divide_up(tests, widths.cull), groups_at_once, wide_workgroup))};
    }
    const std::uint32_t width =
        software_ ? widths.queue : divide_up(std::uint64_t{widths.queue} * 2, views + 1);
    CullShape members = shape(with_group_queue, groups_at_once);
    members.workgroups = std::min(members.workgroups, width);
    return {shape(with_group_tests | with_group_queue, wide_workgroup), members};
}

Program WorkShapes::write_lists() const {
    return {Shader::write_lists, shared_variant()};
}

Program WorkShapes::test_faces(std::uint32_t samples) const {
    return {samples > 1 ? Shader::test_faces_multisampled : Shader::test_faces,
            variant_ | patches_};
}

std::uint32_t WorkShapes::face_workgroups(std::uint32_t members) const {
    return std::min(members, (software_ ? software_widths : hardware_widths).faces);
}

}  // namespace sightline::gpu
