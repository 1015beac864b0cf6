// shader_code.hpp, for C. The functions are in sightline::gpu.
#pragma once

#include "sightline/c/plan.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct SlShaderCode SlShaderCode;

typedef uint8_t SlShaderLanguage;
enum { SL_SHADER_SPIRV, SL_SHADER_GLSL, SL_SHADER_HLSL, SL_SHADER_MSL };

SlStatus sl_shader_code(const SlPlanProgram* program, SlShaderLanguage language,
                        SlShaderCode** code, SlError* error);
SlStatus sl_push_constant_spirv(const SlPlanProgram* program, SlShaderCode** code, SlError* error);
SlStatus sl_plain_uniform_glsl(const SlPlanProgram* program, SlShaderCode** code, SlError* error);
void sl_shader_code_destroy(SlShaderCode* code);

/// It is aligned for words, and a zero byte follows it, which its size leaves out.
const void* sl_shader_code_data(const SlShaderCode* code);
size_t sl_shader_code_size(const SlShaderCode* code);

#ifdef __cplusplus
}
#endif
