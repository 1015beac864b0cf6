// What every layout that C++ and GLSL share starts with. This file is both languages.
#ifndef SIGHTLINE_GPU_LAYOUT_H
#define SIGHTLINE_GPU_LAYOUT_H

#ifdef __cplusplus
#include <hwy/base.h>
#include <glm/common.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>
#define SHARED_FUNCTION HWY_INLINE
namespace sightline::gpu {
using glm::floatBitsToUint, glm::uintBitsToFloat;
using glm::mat4, glm::uint, glm::uvec2, glm::uvec4, glm::vec2, glm::vec3, glm::vec4;
#else
#define SHARED_FUNCTION
#endif

// A pyramid of depths is made of whole tiles. See pyramid.glsl.
const uint tile_pixels = 64u;
const uint tile_cells = 341u;  // Of 4, 8, 16, 32 and 64 pixels.

#ifdef __cplusplus
}  // namespace sightline::gpu
#endif

#endif
