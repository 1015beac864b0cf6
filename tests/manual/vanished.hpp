#pragma once

#include <epoxy/gl.h>

#include "sightline/cpu.hpp"
#include "sightline/debug_lines.hpp"

extern CpuCuller culler;
extern Explainer explainer;
extern InstanceHandle crate;
extern View observer;
extern std::uint32_t width, height;

void draw_lines(std::span<const LineVertex> vertices);
