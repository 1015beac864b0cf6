// Looks points up in the shadow maps, which have reversed depth. The filter's reach and the offsets
// are those that shadow_maps.cpp declares to the cullers.

layout(binding = 6) uniform sampler2D shadow_atlas;

// The share of the light that arrives, filtered over 4 by 4 texels.
precise float filter_map(int index, vec3 point, vec3 normal, vec3 to_light) {
    ShadowMap map = frame.maps[index];
    float texel = map.texel_width * transformed(map.to_clip, point).w;
    vec4 clip = transformed(map.to_clip, point + texel * (2.25 * normal + 0.75 * to_light));
    vec2 at = (0.5 * clip.xy / clip.w + 0.5) * map.texels;
    float depth = max(clip.z / clip.w, 0.0);

    vec2 first = floor(at - 1.5);
    vec2 lit_and_all = vec2(0.0);
    for (int tap = 0; tap < 16; ++tap) {
        vec2 place = first + vec2(tap & 3, tap >> 2);
        vec2 weights = max(2.0 - abs(place + 0.5 - at), 0.0);
        ivec2 in_atlas = ivec2(map.corner + clamp(place, 0.0, map.texels - 1.0));
        float lit = depth >= texelFetch(shadow_atlas, in_atlas, 0).r ? 1.0 : 0.0;
        lit_and_all += weights.x * weights.y * vec2(lit, 1.0);
    }
    return lit_and_all.x / lit_and_all.y;
}

// In widths of the blend with the next cascade.
precise float before_end(int cascade, vec3 point) {
    return side_of(frame.maps[cascade].end_plane, point);
}

precise float sun_share(vec3 point, vec3 normal) {
    if (frame.maps[0].texels == 0.0) return 1.0;
    int cascade = 0;
    while (cascade < cascade_count && before_end(cascade, point) <= 0.0) ++cascade;
    float lit = 0.0;
    float left = 1.0;
    for (; cascade < cascade_count && left > 0.0; ++cascade) {
        float share = min(before_end(cascade, point), 1.0);
        lit += left * share * filter_map(cascade, point, normal, frame.to_sun);
        left *= 1.0 - share;
    }
    return lit + left;
}

// Of a spot's one map or a cube's six, it reads that which has the point nearest to its middle.
precise float light_share(int first_map, int map_count, vec3 point, vec3 normal, vec3 to_light) {
    int best = first_map;
    float farthest = 0.0;
    for (int index = first_map; index < first_map + map_count; ++index) {
        float ahead = transformed(frame.maps[index].to_clip, point).w;
        if (ahead > farthest) best = index;
        farthest = max(farthest, ahead);
    }
    return filter_map(best, point, normal, to_light);
}
