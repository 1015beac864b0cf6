// Reads the host's depth image as nearness.

#ifdef MULTISAMPLED
layout(set = 1, binding = 0) uniform sampler2DMS depth_image;
#else
layout(set = 1, binding = 0) uniform sampler2D depth_image;
#endif

float to_nearness(float depth) {
    return max(depth * pass.depth.scale + pass.depth.bias, 0.0);
}

// Of the texel's farthest sample.
float texel_nearness(ivec2 texel) {
    float least = to_nearness(texelFetch(depth_image, texel, 0).x);
#ifdef MULTISAMPLED
    for (int i = 1; i < int(pass.depth.samples); ++i) {
        least = min(least, to_nearness(texelFetch(depth_image, texel, i).x));
    }
#endif
    return least;
}
