// The finished targets, for passes over the screen. The last argument of texelFetch is a sample or
// a level, and 0 suits both.

#ifdef MULTISAMPLED
#define Target sampler2DMS
#else
#define Target sampler2D
#endif

layout(binding = 7) uniform Target ids;
layout(binding = 8) uniform Target see_through;
layout(binding = 9) uniform Target depths;

const uint background = 1u << 24;

// In the targets. The pass's own output starts at the viewport's corner.
ivec2 own_pixel() { return frame.viewport.xy + ivec2(gl_FragCoord.xy); }

uint id_at(ivec2 pixel) {
    bool inside = all(lessThan(uvec2(pixel - frame.viewport.xy), uvec2(frame.viewport.zw)));
    return inside ? uint(texelFetch(ids, pixel, 0).r) : background;
}

float depth_at(ivec2 pixel) { return texelFetch(depths, pixel, 0).r; }
