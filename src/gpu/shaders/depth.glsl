// Reads the host's depth image, within the viewport, as nearness.

#ifdef MULTISAMPLED
layout(set = 1, binding = 0) uniform sampler2DMS depth_image;
#else
layout(set = 1, binding = 0) uniform sampler2D depth_image;
#endif

float to_nearness(float depth) {
    return max(depth * pass.depth.scale + pass.depth.bias, 0.0);
}

// Of the pixel's farthest sample.
float pixel_nearness(ivec2 pixel) {
    ivec2 texel = pixel + ivec2(pass.depth.offset);
    float least = to_nearness(texelFetch(depth_image, texel, 0).x);
#ifdef MULTISAMPLED
    for (int i = 1; i < int(pass.depth.samples); ++i) {
        least = min(least, to_nearness(texelFetch(depth_image, texel, i).x));
    }
#endif
    return least;
}
