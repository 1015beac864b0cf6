// Sightline's interface for C99. It is in the same libraries as the one for C++.
//
//     SlScene* scene;
//     SlError error;
//     SlSceneDesc desc = sl_default_scene_desc();
//     if (sl_scene_create(&desc, &scene, &error) != SL_OK) puts(error.message);
//
// Each name follows one in the C++ headers, whose comments give the meaning, the cost, the threads
// and how long returned memory lasts. Beyond those:
//
// - Start each descriptor from its sl_default_ function.
// - A function that can fail returns a status, and explains it in `error`, which may be NULL.
// - Any other NULL is refused, unless it is an array of no elements or said to be optional. A
//   function with no status does nothing with one, and returns zeros.
//
// The Vulkan and SDL3 cullers are each declared if that library's header was included first.
#pragma once

#include "sightline/c/check.h"
#include "sightline/c/conformance.h"
#include "sightline/c/cpu.h"
#include "sightline/c/debug_lines.h"
#include "sightline/c/explain.h"
#include "sightline/c/opengl.h"
#include "sightline/c/plan.h"
#include "sightline/c/queries.h"
#include "sightline/c/scene.h"
#include "sightline/c/shader_code.h"
#include "sightline/c/shadows.h"
#include "sightline/c/view.h"

#ifdef SDL_gpu_h_
#include "sightline/c/sdl.h"
#endif
#ifdef VULKAN_CORE_H_
#include "sightline/c/vulkan.h"
#endif
