// Apart from the other code, so that a host that never asks for it does not link it.

#include <array>
#include <map>

#include "gpu/plan/programs.hpp"
#include "gpu/plan/spirv.hpp"
#include "support/errors.hpp"

#ifdef SIGHTLINE_TRANSLATIONS
#include <passes.portable.h>

namespace sightline::gpu {
namespace {

using Words = std::span<const std::uint32_t>;
using Pieces = std::span<const char* const>;

struct Translations {
    Words spirv;
    Pieces hlsl;
    Pieces msl;
};

#define SIGHTLINE_CODE(name) Translations{name##_portable, name##_hlsl, name##_msl},
constexpr std::array all_translations{SIGHTLINE_PASSES(SIGHTLINE_CODE)};

std::array<std::uint32_t, 3> constants_of(const Program& program) {
    return {program.variant, program.width, program.capacity};
}

/// Turns the specialisation constants into plain ones.
std::string specialised(Words code, const Program& program) {
    using namespace spirv;
    std::vector<std::uint32_t> out(code.begin(), code.begin() + header_words);
    std::map<std::uint32_t, std::uint32_t> values;  // By id.
    for (std::size_t at = header_words; at < code.size(); at += length_of(code[at])) {
        const Words words = code.subspan(at, length_of(code[at]));
        const std::uint32_t op = op_of(words[0]);
        if (op == op_decorate && words[2] == decoration_spec_id) {
            values[words[1]] = constants_of(program).at(words[3]);
            continue;
        }
        const auto copy = out.insert(out.end(), words.begin(), words.end());
        if (op == op_execution_mode && words[2] == mode_local_size) copy[3] = width_of(program);
        if (op == op_spec_constant) {
            copy[0] = words[0] - op + op_constant;
            copy[3] = values.at(words[2]);
        }
    }
    return {reinterpret_cast<const char*>(out.data()), out.size() * sizeof(std::uint32_t)};
}

}  // namespace

std::string portable_code(const Program& program, ShaderLanguage language) {
    const Translations& code = all_translations.at(static_cast<std::size_t>(program.shader));
    switch (language) {
        case ShaderLanguage::spirv:
            return specialised(code.spirv, program);
        case ShaderLanguage::glsl:
            return specialised("#version 450\n#define PASS_WORDS_IN_A_BLOCK\n",
                               glsl_of(program.shader), program);
        case ShaderLanguage::hlsl:
            return specialised({}, code.hlsl, program);
        case ShaderLanguage::msl:
            return specialised({}, code.msl, program);
    }
    throw make_error(ErrorCode::invalid_argument, "%d is not a ShaderLanguage",
                     static_cast<int>(language));
}

}  // namespace sightline::gpu
#else
std::string sightline::gpu::portable_code(const Program& /*program*/, ShaderLanguage /*language*/) {
    throw make_error(ErrorCode::unsupported,
                     "Sightline was built without spirv-cross, which translates its shaders");
}

sightline::Result<std::string> sightline::plain_uniform_glsl(const PlanProgram& program) noexcept {
    return shader_code(program, ShaderLanguage::glsl);  // The same refusal.
}
#endif
