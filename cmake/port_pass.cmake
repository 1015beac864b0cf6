# Translates the pass <name>.spv for APIs without push constants or specialisation constants. It
# writes <name>.portable.h, <name>.hlsl.h and <name>.msl.h, with the bindings that SDL3 asks for.
cmake_minimum_required(VERSION 3.25)
include(${CMAKE_CURRENT_LIST_DIR}/shader_text.cmake)

translate(glsl ${name}.spv --vulkan-semantics --version 450)

# Set 0 has the depth and what is only read, and set 1 has what is written.
set(first_read 0)
if(glsl MATCHES "layout\\(set = 1, binding = 0\\) uniform sampler")
    string(REPLACE "${CMAKE_MATCH_0}" "layout(set = 0, binding = 0) uniform sampler" glsl "${glsl}")
    set(first_read 1)
endif()
find_buffers("${glsl}")
number_buffers("${read_buffers}" "set = 0, " ${first_read})
number_buffers("${written_buffers}" "set = 1, " 0)

# Set 2 has the constants, and the size of the dispatch, which HLSL has no other way to learn.
string(REGEX REPLACE "\nlayout\\(local_size[^\n]*"
       "\\0\nlayout(std140, set = 2, binding = 0) uniform pass_block { uvec4 pass_words[9]; };"
       glsl "${glsl}")
string(REPLACE "gl_NumWorkGroups" "pass_words[8].xyz" glsl "${glsl}")
if(glsl MATCHES "layout\\(push_constant[^)]*\\) uniform ([A-Za-z0-9_]+)(\n{[^}]*}) ([A-Za-z0-9_]+);")
    set(constants ${CMAKE_MATCH_3})
    string(REPLACE "${CMAKE_MATCH_0}"
           "struct ${CMAKE_MATCH_1}${CMAKE_MATCH_2};\n${CMAKE_MATCH_1} ${constants};" glsl "${glsl}")
    unpack_constants(${constants})
endif()
expect_none("${glsl}" "push_constant|binding = [0-9]+, std430")

file(WRITE ${name}.portable.comp "${glsl}")
execute_process(
    COMMAND ${glslang} --quiet --target-env vulkan1.0 -o ${name}.portable.spv ${name}.portable.comp
    COMMAND_ERROR_IS_FATAL ANY)
file(READ ${name}.portable.spv words HEX)
string(REGEX REPLACE "(..)(..)(..)(..)" "0x\\4\\3\\2\\1,\n" words "${words}")
file(WRITE ${name}.portable.h "constexpr std::uint32_t ${name}_portable[] = {\n${words}};\n")

translate(hlsl ${name}.portable.spv --hlsl --shader-model 60)
# Matrices are loaded as whole numbers, and glslang makes invalid SPIR-V of such a matrix.
if(hlsl MATCHES "asfloat\\(uint4x4\\(")
    string(REPLACE "${CMAKE_MATCH_0}" "(matrix_of_words(" hlsl "${hlsl}")
    string(PREPEND hlsl [[
float4x4 matrix_of_words(uint4 a, uint4 b, uint4 c, uint4 d) {
    return float4x4(asfloat(a), asfloat(b), asfloat(c), asfloat(d));
}
]])
endif()
embed(hlsl "${hlsl}")

# Metal numbers all buffers together, with the constants first.
translate(msl ${name}.portable.spv --msl --msl-version 20000)
set(index 0)
foreach(buffer pass_block ${read_buffers} ${written_buffers})
    string(REGEX REPLACE ".* " "" block "${buffer}")
    string(REGEX REPLACE "( ${block}& [A-Za-z0-9_ ]+)\\[\\[buffer\\([0-9]+\\)" "\\1[[BUFFER(${index})"
           msl "${msl}")
    math(EXPR index "${index} + 1")
endforeach()
expect_none("${msl}" "\\[\\[buffer\\(")
string(REPLACE "[[BUFFER(" "[[buffer(" msl "${msl}")
string(REGEX REPLACE "constant [a-z]+ [A-Za-z0-9_]+ \\[\\[function_constant\\(([0-9]+)\\)\\]\\];\n([^=]+)=[^;]+"
       "\\2= SPIRV_CROSS_CONSTANT_ID_\\1" msl "${msl}")
expect_none("${msl}" "function_constant")
embed(msl "${exact_metal}${msl}")
