// look_up.comp, as a host on Direct3D would write it.
#define SIGHTLINE_LIGHTS_BINDING register(t0, space0)
#include "sightline/lights.hlsl"

RWByteAddressBuffer questions : register(u0, space1);

[numthreads(64, 1, 1)]
void main(uint3 thread : SV_DispatchThreadID) {
    if (thread.x >= questions.Load(0)) return;
    uint stride = questions.Load(4);
    uint at = 8 + thread.x * stride * 4;
    float3 position = asfloat(questions.Load3(at));
    uint count = 0;
    SightlineLights lights = sightline_lights_at(position);
    for (uint id; sightline_next_light(lights, id); ++count) {
        if (count + 2 < stride) questions.Store(at + 8 + count * 4, id);
    }
    questions.Store2(at, uint2(sightline_cluster_at(position), count));
}
