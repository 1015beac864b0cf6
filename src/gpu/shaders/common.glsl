// What every shader starts with.
#include "layout.h"

layout(constant_id = 0) const uint variant = 0u;

bool has(uint bits, uint flag) {
    return (bits & flag) != 0u;
}

// Dispatches fold into y past the device's limit, and z is a view.
uint workgroup_index() {
    return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
}

#define TABLE(binding_index, access, Type, name) \
    layout(std430, binding = binding_index) restrict access buffer name##_buffer { Type name[]; }
#define READ_WRITE
