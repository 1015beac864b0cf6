// Compilers order and fuse the arithmetic of GLSL's own functions as they like, and differently for
// each API. With these, and with every result `precise`, both APIs give the same bytes.

precise float dot3(vec3 a, vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

precise float squared_length(vec3 a) { return dot3(a, a); }

precise vec3 unit(vec3 a) { return a * inversesqrt(squared_length(a)); }

precise vec3 cross3(vec3 a, vec3 b) { return a.yzx * b.zxy - a.zxy * b.yzx; }

precise vec3 between(vec3 a, vec3 b, float share) { return a + (b - a) * share; }

precise float decay(float x) { return exp2(-1.442695 * x); }

precise float side_of(vec4 plane, vec3 point) { return dot3(plane.xyz, point) + plane.w; }

precise vec4 transformed(mat4 matrix, vec3 point) {
    return matrix[0] * point.x + matrix[1] * point.y + matrix[2] * point.z + matrix[3];
}
