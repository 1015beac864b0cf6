// Apart from the SPIR-V, since only a build with OpenGL has the translator.

#include <array>

#include "gpu/plan/program_list.hpp"
#include "support/errors.hpp"

#include <passes.glsl.h>

namespace sightline::gpu {

std::span<const char* const> glsl_of(Shader shader) noexcept {
#define SIGHTLINE_CODE(name) std::span<const char* const>(name##_glsl),
    static constexpr std::array code{SIGHTLINE_PASSES(SIGHTLINE_CODE)};
    return code[static_cast<std::size_t>(shader)];
}

std::string specialised(std::string text, std::span<const char* const> pieces,
                        const Program& program) {
    int id = 0;
    for (const std::uint32_t value : {program.variant, program.width, program.capacity}) {
        text.append("#define SPIRV_CROSS_CONSTANT_ID_").append(std::to_string(id++));
        text.append(" ").append(std::to_string(value)).append("u\n");
    }
    for (const char* piece : pieces) text += piece;
    return text;
}

}  // namespace sightline::gpu

sightline::Result<std::string> sightline::plain_uniform_glsl(const PlanProgram& program) noexcept {
    return guarded([&]() -> Result<std::string> {
        const gpu::Program own = gpu::program_of(program);
        return gpu::specialised("#version 450\n", gpu::glsl_of(own.shader), own);
    });
}
