# Cuts the look-up of lights.glsl out of the translations of <name>.spv, and writes lights.hlsl and
# lights.metal into `folder`, for hosts to include.
cmake_minimum_required(VERSION 3.25)
include(${CMAKE_CURRENT_LIST_DIR}/shader_text.cmake)

# Keeps `text` from its first structure up to the entry point, without what only that uses.
function(cut_out text entry_point)
    string(FIND "${text}" "struct SightlineLightGrid" start)
    string(FIND "${text}" "${entry_point}" end)
    if(start LESS 0 OR end LESS start)
        message(FATAL_ERROR "The translation of lights.glsl has an unknown form")
    endif()
    math(EXPR length "${end} - ${start}")
    string(SUBSTRING "${text}" ${start} ${length} text)
    string(REGEX REPLACE "[^\n]*gl_WorkGroupSize[^\n]*\n" "" text "${text}")
    set(look_up "${text}" PARENT_SCOPE)
endfunction()

translate(hlsl ${name}.spv --hlsl --shader-model 50)
cut_out("${hlsl}" "void comp_main")
string(REGEX MATCH "ByteAddressBuffer ([A-Za-z0-9_]+) : register\\([^)]*\\)" buffer "${look_up}")
set(buffer_name ${CMAKE_MATCH_1})
string(REPLACE "${buffer}" "ByteAddressBuffer sightline_light_buffer : SIGHTLINE_LIGHTS_BINDING"
       look_up "${look_up}")
string(REPLACE "${buffer_name}.Load" "sightline_light_buffer.Load" look_up "${look_up}")
file(CONFIGURE OUTPUT ${folder}/lights.hlsl @ONLY CONTENT [[
// Finds the lights of a point, in any stage. It is translated from lights.glsl, which explains it.
//
//     #define SIGHTLINE_LIGHTS_BINDING register(t0, space2)
//     #include "sightline/lights.hlsl"
//
//     SightlineLights lights = sightline_lights_at(position);  // World minus View::origin.
//     for (uint id; sightline_next_light(lights, id);) colour += shade(my_lights[id]);
#ifndef SIGHTLINE_LIGHTS_HLSL
#define SIGHTLINE_LIGHTS_HLSL
#ifndef SIGHTLINE_LIGHTS_BINDING
#error Define SIGHTLINE_LIGHTS_BINDING first, for example as: register(t0, space2)
#endif

@look_up@#endif
]])

translate(msl ${name}.spv --msl --msl-version 20000)
string(REGEX MATCH "template<typename T>\ninline T spvFindLSB[^}]*}\n" helper "${msl}")
cut_out("${msl}" "kernel void")
# The host's shader may have come through SPIRV-Cross too, with helpers of the same names.
string(REPLACE "spvFindLSB" "sightline_lowest_bit" look_up "${helper}\n${look_up}")
expect_none("${look_up}" "spv[A-Z][A-Za-z]*")
file(CONFIGURE OUTPUT ${folder}/lights.metal @ONLY CONTENT [[
// Finds the lights of a point, in any stage. It is translated from lights.glsl, which explains it.
// The shader takes the culler's buffer as an argument, `const device SightlineLightBuffer& grid`.
//
//     SightlineLights lights = sightline_lights_at(position, grid);  // World minus View::origin.
//     for (uint id; sightline_next_light(lights, id, grid);) colour += shade(my_lights[id]);
#ifndef SIGHTLINE_LIGHTS_METAL
#define SIGHTLINE_LIGHTS_METAL

#include <metal_stdlib>
using namespace metal;

@look_up@#endif
]])
file(TOUCH ${folder}/lights.hlsl ${folder}/lights.metal)
