// What docs/opengl.md takes for granted.
#pragma once

#include <epoxy/gl.h>

extern GLuint depth_texture;

OpenGlFunction glfwGetProcAddress(const char* name);
void* SDL_GL_GetProcAddress(const char* name);
void use_material(std::uint32_t bucket, bool mirrored);
