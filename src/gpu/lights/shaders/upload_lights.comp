// Writes the lights that changed into their table.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "light_pass.glsl"

TABLE(bind_light_uploads, readonly, LightUpload, uploads);
TABLE(bind_light_rows, writeonly, LightRow, lights);

void main() {
    uint index = workgroup_index() * light_workgroup + THREAD;
    if (index < pass.light_count) lights[uploads[index].id.x] = uploads[index].row;
}
