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

#define GRID_BUFFER(binding_index, access, Type, name)                         \
    layout(std430, binding = binding_index) access buffer name##_buffer { \
        SightlineLightGrid name##_header;                                      \
        Type name[];                                                           \
    }

layout(std430, binding = bind_light_view) restrict readonly buffer light_view_buffer {
    LightView light_view;
    uint global_ids[];
};
