// A triangle with no area can still cover a sample once its vertices are snapped. Mesa gives
// that sample a depth of NaN, which passes the depth test through any wall.

layout(constant_id = 0) const bool depth_can_break = false;

bool depth_is_broken() {
    return depth_can_break && (isnan(gl_FragCoord.z) || isinf(gl_FragCoord.z));
}
