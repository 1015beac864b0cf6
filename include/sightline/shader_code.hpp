#pragma once

#include <string>
#include <vector>

#include "sightline/plan.hpp"

// The code of a plan's programs. Each function is linked only into a host that calls it.
namespace sightline {

/// Where each language has a program's resources. R is its `read_only_count`.
enum class ShaderLanguage : std::uint8_t {
    /// Set 0 has the depth image with its sampler, if there is one, and then the read-only buffers.
    /// Set 1 has the writable buffers, and set 2 the uniform block. Each is numbered from 0.
    spirv,
    /// Version 450. Buffer i is storage binding i. The uniform block and the depth are each at 0.
    glsl,
    /// Shader model 6.0, with byte address buffers. The sets of `spirv` are the registers t and s0
    /// of space0, u of space1, and b0 of space2.
    hlsl,
    /// The uniform block is buffer 0, and buffer i is buffer i + 1. The depth and its sampler are
    /// each at 0. The entry point is `main0`, where the other languages have `main`.
    msl,
};

/// Text, or the bytes of SPIR-V, that needs neither push constants nor specialisation constants.
Result<std::string> shader_code(const PlanProgram& program, ShaderLanguage language) noexcept;

/// SPIR-V for a host that has both. `PlanProgram::specialisation` gives constants 0, 1 and 2.
/// Buffer i is binding i of set 0, and the depth image with its sampler is binding 0 of set 1.
Result<std::vector<std::uint32_t>> push_constant_spirv(const PlanProgram& program) noexcept;

/// As `ShaderLanguage::glsl`, but with `uniform uvec4 pass_words[8]` in place of the block.
Result<std::string> plain_uniform_glsl(const PlanProgram& program) noexcept;

}  // namespace sightline
