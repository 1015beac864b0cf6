// What docs/queries.md takes for granted.
#pragma once

#include <epoxy/gl.h>

#include "sightline/queries.hpp"

extern QueryDevice& my_device;

OpenGlFunction glfwGetProcAddress(const char* name);
void draw_list(const InstanceList& list);
void use_blending(bool on);
