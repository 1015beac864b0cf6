#include "gpu/culling/cull_programs.hpp"

#include <algorithm>
#include <utility>

namespace sightline::gpu {
namespace {

constexpr std::uint32_t bit_if(bool condition, std::uint32_t bit) {
    return condition ? bit : 0;
}

// So many that their workgroups are narrow.
constexpr std::uint64_t many_blocks = 1U << 30;

}  // namespace

std::uint32_t CullPrograms::frame_bits(Phase phase, const SceneTables& scene,
                                       std::span<const ViewState> views) {
    std::uint32_t bits = bit_if(phase == Phase::late, with_late_phase) |
                         bit_if(scene.clustered().patch_count() != 0, with_patches) |
                         bit_if(scene.has_distance_ranges(), with_rare_work);
    bool follows_a_view = false;
    for (const ViewState& view : views) {
        if (!view.culls_in(phase)) continue;
        bits |= bit_if(std::exchange(follows_a_view, true), with_rare_work);
        const ViewConstants& constants = view.packed().constants;
        bits |=
            bit_if(constants.plane_count != 0 || (constants.flags & view_has_reach) != 0,
                   with_rare_work) |
            bit_if(phase == Phase::late && view.tests_readers(), with_rare_work | with_receivers);
    }
    return bits;
}

Program CullPrograms::pyramid(std::uint32_t samples) const {
    return {samples > 1 ? Shader::build_pyramid_multisampled : Shader::build_pyramid, 0,
            shapes_.width()};
}

Program CullPrograms::receivers() const {
    return {Shader::map_receivers, 0, shapes_.width()};
}

Program CullPrograms::groups(std::uint32_t frame_bits) const {
    return {Shader::open_groups, frame_bits | bit_if(settings_.reprojection, with_reprojection),
            plain_width};
}

Program CullPrograms::members(std::uint32_t frame_bits, bool faces, std::uint32_t samples) const {
    const Shader shader = !faces        ? Shader::cull
                          : samples > 1 ? Shader::cull_faces_multisampled
                                        : Shader::cull_faces;
    return {shader,
            frame_bits | bit_if(settings_.visible_bits, with_visible_bits) |
                bit_if(settings_.reprojection, with_reprojection) |
                bit_if(settings_.sorts(), with_sorting),
            shapes_.width()};
}

Program CullPrograms::lists(std::uint64_t blocks) const {
    return {Shader::write_lists,
            bit_if(settings_.static_commands, with_static_commands) |
                bit_if(settings_.static_ids, with_static_ids) |
                bit_if(settings_.packed_commands, with_packed_commands) |
                bit_if(settings_.has_separate_draws() || settings_.see_through_back_to_front,
                       with_separate_draws) |
                bit_if(settings_.sorts(), with_sorting),
            // One workgroup empties all the commands that a range does not use.
            settings_.static_commands ? shapes_.width() : shapes_.list_width(blocks)};
}

Program CullPrograms::sort() const {
    return {Shader::sort_draws,
            bit_if(settings_.static_ids, with_static_ids) |
                bit_if(settings_.packed_commands, with_packed_commands),
            plain_width};
}

std::vector<Program> CullPrograms::usual(const SceneData& scene) const {
    const bool has_patches = std::ranges::any_of(
        scene.meshes, [](const MeshRecord& mesh) { return !mesh.clusters.empty(); });
    const std::uint32_t early = bit_if(has_patches, with_patches);
    const std::uint32_t late = early | with_late_phase;
    std::vector<Program> programs{pyramid(1), groups(early), members(early, false, 1), lists(0),
                                  lists(many_blocks)};
    if (settings_.reprojection) return programs;
    programs.push_back(groups(late));
    programs.push_back(members(late, settings_.tight_tests, 1));
    if (settings_.tight_tests && settings_.back_off) programs.push_back(members(late, false, 1));
    return programs;
}

std::vector<Program> CullPrograms::all() const {
    std::vector<Program> programs{pyramid(1),         pyramid(2),
                                  receivers(),        lists(0),
                                  lists(many_blocks), {Shader::retract, 0, plain_width}};
    std::ranges::copy(DeviceTables::all_programs(), std::back_inserter(programs));
    if (settings_.instance_words) programs.push_back({Shader::write_words, 0, plain_width});
    if (settings_.sorts()) programs.push_back(sort());
    constexpr std::uint32_t late_and_rare = with_late_phase | with_rare_work;
    for (const std::uint32_t patches : {0U, with_patches}) {
        for (const std::uint32_t others :
             {0U, with_rare_work, with_late_phase, late_and_rare, late_and_rare | with_receivers}) {
            const std::uint32_t bits = patches | others;
            programs.insert(programs.end(), {groups(bits), members(bits, false, 1)});
            if (!settings_.tight_tests || (bits & with_late_phase) == 0) continue;
            programs.insert(programs.end(), {members(bits, true, 1), members(bits, true, 2)});
        }
    }
    return programs;
}

}  // namespace sightline::gpu
