// What every light pass starts with.
#include "../../shaders/common.glsl"

#define SIGHTLINE_GRID_ONLY
#include "../../../../include/sightline/lights.glsl"
#include "../../../scene/light_shape.h"
#include "light_layout.h"

#ifdef ANY_WIDTH
layout(local_size_x_id = 1) in;
layout(constant_id = 1) const uint width = light_workgroup;
#else
layout(local_size_x = light_workgroup) in;
const uint width = light_workgroup;
#endif

layout(push_constant) uniform pass_constants {
    LightConstants pass;
};

#define THREAD gl_LocalInvocationIndex
