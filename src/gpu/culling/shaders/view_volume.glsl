// The tests that need no depth: the frustum, the view's other planes, and a light's reach.

bool is_outside_frustum(ScreenBox box, uvec2 size, float far_slack, uint flags) {
    float low = box.reach - 0.5;
    vec2 high = vec2(size) + low;
    bool outside = is_behind(box, vec4(1, 0, 0, low));
    outside = is_behind(box, vec4(-1, 0, 0, high.x)) || outside;
    outside = is_behind(box, vec4(0, 1, 0, low)) || outside;
    outside = is_behind(box, vec4(0, -1, 0, high.y)) || outside;
    outside = is_behind(box, vec4(0, 0, 1, far_slack)) || outside;
    return is_behind(box, vec4(0, 0, has(flags, view_has_near_plane) ? -1 : 0, 1)) || outside;
}

// The rule of LightReach::may_touch(), but a wide cone takes the sphere around the box.
bool is_out_of_reach(WorldBox world, float slack) {
    vec3 centre = world.centre - casters.apex;
    slack += casters.slack + 4.0 * rounding * sum_of(abs(centre));
    vec3 nearest = centre;
    [[unroll]] for (int i = 0; i < 3; ++i) {
        vec3 axis = world.axes[i];
        nearest -= axis * clamp(dot(nearest, axis) * one_over(max(dot(axis, axis), 1e-30)), -1.0, 1.0);
    }
    nearest *= one_over(max(length(nearest), 1e-15));
    bool outside = dot(nearest, centre) - sum_of(abs(nearest * world.axes)) > casters.range + slack;

    float along = dot(centre, casters.axis);
    vec3 across = centre - casters.axis * along;
    float off_axis = length(across);
    vec3 outward = across * (casters.cosine * one_over(max(off_axis, 1e-15))) - casters.axis * casters.sine;
    float size = casters.cosine >= 0.0 && off_axis > 4096.0 * rounding * abs(along)
                     ? sum_of(abs(outward * world.axes))
                     : length(extent_of(world.axes));
    return off_axis * casters.cosine - along * casters.sine - size > slack || outside;
}

bool is_outside_view(WorldBox world, ScreenBox box) {
    bool outside = is_outside_frustum(box, view.size, view.far_slack, view.flags);
    if (!has(variant, with_rare_work) || outside) return outside;
    float slack = world_slack(world);
    float margin_w = world.margin * max(box.centre.w + radius(box, vec4(0, 0, 0, 1)), 0.0);
    for (uint i = 0u; i < view.plane_count; ++i) {
        vec4 plane = view_planes[i].plane;
        float reach = sum_of(abs(plane.xyz * world.axes)) + slack + margin_w * view_planes[i].w_per_pixel;
        outside = dot(plane, vec4(world.centre, 1.0)) + reach < 0.0 || outside;
    }
    if (outside || !has(view.flags, view_has_reach)) return outside;
    return is_out_of_reach(world, slack + margin_w * casters.pixel_span);
}
