// What docs/queries.md takes for granted.
#pragma once

#include <epoxy/gl.h>

#include "sightline/queries.hpp"

extern QueryDevice& my_device;

OpenGlFunction glfwGetProcAddress(const char* name);
void draw_instance(std::uint32_t id, std::uint32_t level);
void use_blending(bool on);
