#include "gpu/plan/program_list.hpp"

#include <algorithm>

#include "support/errors.hpp"

namespace sightline::gpu {

static_assert(max_bindings == limits::bindings);

PlanProgram describe(const Program& program) {
    PlanProgram described{.name = name_of(program.shader),
                          .workgroup_size = {width_of(program), 1, 1},
                          .depth = samples_multisampled(program.shader) ? SampledDepth::multisampled
                                   : samples_depth(program.shader) ? SampledDepth::single_sample
                                                                   : SampledDepth::none,
                          .shader = static_cast<std::uint32_t>(program.shader),
                          .specialisation = {program.variant, program.width, program.capacity}};
    for (const Slot& slot : slots_of(program.shader)) {
        described.access[described.binding_count()] = static_cast<BufferAccess>(slot.access);
        ++(slot.access == Access::read ? described.read_only_count : described.writable_count);
    }
    return described;
}

Program program_of(const PlanProgram& program) {
#define SIGHTLINE_LISTED(name) Shader::name,
    constexpr std::array shaders{SIGHTLINE_PASSES(SIGHTLINE_LISTED)};
    const auto [variant, width, capacity] = program.specialisation;
    if (program.shader >= shaders.size() || width == 0) {
        throw Error(ErrorCode::invalid_argument, "the program is not one that a culler listed");
    }
    return {shaders[program.shader], variant, width, capacity};
}

void ProgramList::add(std::span<const Program> programs, bool usual) {
    for (const Program& program : programs) {
        const auto index = std::ranges::find(programs_, program) - programs_.begin();
        if (index == std::ssize(programs_)) {
            programs_.push_back(program);
            described_.push_back(describe(program));
        }
        if (usual) described_[index].usual = true;
    }
}

std::uint32_t ProgramList::index_of(const Program& program) const {
    const auto found = std::ranges::find(programs_, program);
    if (found == programs_.end()) {
        throw make_error(ErrorCode::device,
                         "the shader %s was not listed with variant %u, width %u and capacity %u",
                         name_of(program.shader), program.variant, program.width, program.capacity);
    }
    return static_cast<std::uint32_t>(found - programs_.begin());
}

}  // namespace sightline::gpu

// Not beside `shader_code`, which would bring every translation into a Vulkan host.
sightline::Result<std::vector<std::uint32_t>> sightline::push_constant_spirv(
    const PlanProgram& program) noexcept {
    return guarded([&]() -> Result<std::vector<std::uint32_t>> {
        return gpu::spirv_of(gpu::program_of(program).shader);
    });
}
