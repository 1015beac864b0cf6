#include "sightline/c/shader_code.h"

#include "c/plan.hpp"
#include "sightline/shader_code.hpp"

struct SlShaderCode {
    std::vector<std::uint32_t> words;
    std::size_t size = 0;
};

using namespace sightline;
using namespace sightline::c;

namespace {

static_assert(numbered_alike({SL_SHADER_SPIRV, SL_SHADER_GLSL, SL_SHADER_HLSL, SL_SHADER_MSL},
                             {ShaderLanguage::spirv, ShaderLanguage::glsl, ShaderLanguage::hlsl,
                              ShaderLanguage::msl}));

template <typename Make>
SlStatus give_code(const SlPlanProgram* program, SlShaderCode** code, SlError* error,
                   Make make) noexcept {
    return create(code, error, [&]() -> Result<SlShaderCode> {
        const auto made = value_or_throw(make(twin_at(program, "program")));
        const std::span<const std::byte> bytes = std::as_bytes(std::span(made));
        SlShaderCode own{std::vector<std::uint32_t>(bytes.size() / 4 + 1), bytes.size()};
        std::ranges::copy(bytes, reinterpret_cast<std::byte*>(own.words.data()));
        return own;
    });
}

}  // namespace

SlStatus sl_shader_code(const SlPlanProgram* program, SlShaderLanguage language,
                        SlShaderCode** code, SlError* error) {
    return give_code(program, code, error, [&](const PlanProgram& own) {
        return shader_code(own, ShaderLanguage{language});
    });
}

SlStatus sl_push_constant_spirv(const SlPlanProgram* program, SlShaderCode** code, SlError* error) {
    return give_code(program, code, error, push_constant_spirv);
}

SlStatus sl_plain_uniform_glsl(const SlPlanProgram* program, SlShaderCode** code, SlError* error) {
    return give_code(program, code, error, plain_uniform_glsl);
}

void sl_shader_code_destroy(SlShaderCode* code) {
    delete code;
}

const void* sl_shader_code_data(const SlShaderCode* code) {
    return code != nullptr ? code->words.data() : nullptr;
}

size_t sl_shader_code_size(const SlShaderCode* code) {
    return code != nullptr ? code->size : 0;
}
