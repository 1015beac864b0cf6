// What every light pass starts with.
#include "../../shaders/common.glsl"

#define SIGHTLINE_GRID_ONLY
#include "../../../../include/sightline/lights.glsl"
#include "../../../scene/light_shape.h"
#include "light_layout.h"

layout(local_size_x = light_workgroup) in;
layout(push_constant) uniform pass_constants {
    LightConstants pass;
};

#define THREAD gl_LocalInvocationIndex
