// The finished targets. The last argument of texelFetch is a sample or a level, and 0 suits both.

#ifdef MULTISAMPLED
#define Target sampler2DMS
#else
#define Target sampler2D
#endif

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 3) uniform Target ids;
layout(binding = 4) uniform Target see_through;
layout(binding = 5) uniform Target depths;

bool in_viewport(ivec2 pixel) {
    ivec2 within = pixel - frame.viewport.xy;
    return all(greaterThanEqual(within, ivec2(0))) && all(lessThan(within, frame.viewport.zw));
}
