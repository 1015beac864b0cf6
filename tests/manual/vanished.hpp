#pragma once

#include "sightline/cpu.hpp"
#include "sightline/debug_lines.hpp"

extern CpuCuller culler;
extern Explainer explainer;
extern InstanceHandle crate;
extern View observer;

void draw_lines(std::span<const LineVertex> vertices);
