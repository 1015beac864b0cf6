#pragma once

// OpenGL 3.3 has no reversed depth, so the fragment shaders test against the picture's depths.

namespace sightline::viewer::glsl {

inline constexpr const char* version = "#version 330 core\n";

/// Only the near plane clips, since a frustum or a cascade may reach past the scene.
inline constexpr const char* vertex_common = R"(
uniform mat4 to_clip;
layout(location = 0) in vec4 vertex_colour;
out vec4 colour;
out vec4 clip;

void emit(vec4 position) {
    clip = position;
    gl_Position = vec4(clip.xy, 0.0, clip.w);
    gl_ClipDistance[0] = clip.w - clip.z;
})";

inline constexpr const char* fragment_common = R"(
uniform sampler2D picture;
uniform sampler2D depths;
in vec4 colour;
in vec4 clip;
out vec4 result;

vec2 place() { return 0.5 + vec2(0.5, -0.5) * clip.xy / clip.w; }
float depth() { return max(clip.z / clip.w, 1e-9); })";

inline constexpr const char* picture_vertex = R"(
void main() {
    colour = vec4(1.0);
    emit(vec4(4.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1) - 1.0, 0.0, 1.0));
})";

/// Against a dark sky, a grey model and the white frustum stand out.
inline constexpr const char* picture_fragment = R"(
uniform bool dims_sky;

void main() {
    bool is_dim = dims_sky && texture(depths, place()).r == 0.0;
    result = vec4(texture(picture, place()).rgb * (is_dim ? vec3(0.2, 0.22, 0.26) : vec3(1.0)), 1.0);
})";

inline constexpr const char* line_vertex = R"(
layout(location = 1) in vec3 position;

void main() {
    colour = vertex_colour;
    emit(to_clip * vec4(position, 1.0));
})";

/// The farthest of the neighbours keeps a line that lies on a sloping surface in front of it.
inline constexpr const char* line_fragment = R"(
uniform float shown_opacity;
uniform float hidden_opacity;

void main() {
    vec2 at = place();
    float surface = min(min(textureOffset(depths, at, ivec2(-1, -1)).r,
                            textureOffset(depths, at, ivec2(1, -1)).r),
                        min(textureOffset(depths, at, ivec2(-1, 1)).r,
                            textureOffset(depths, at, ivec2(1, 1)).r));
    float opacity = 1.001 * depth() >= surface ? shown_opacity : hidden_opacity;
    result = vec4(colour.rgb, colour.a * opacity);
})";

/// Six vertices for each face, wound to face outward in a mirrored box too.
inline constexpr const char* box_vertex = R"(
layout(location = 1) in vec3 corner;
layout(location = 2) in mat3 edge_ends;
out vec2 on_face;

void main() {
    const vec2 quad[6] = vec2[](vec2(0, 0), vec2(1, 0), vec2(1, 1), vec2(0, 0), vec2(1, 1),
                                vec2(0, 1));
    mat3 edges = edge_ends - mat3(corner, corner, corner);
    int axis = gl_VertexID / 12;
    bool far_side = gl_VertexID % 12 >= 6;
    bool flipped = far_side == (dot(cross(edges[0], edges[1]), edges[2]) < 0.0);
    vec3 across = edges[(axis + (flipped ? 2 : 1)) % 3];
    vec3 along = edges[(axis + (flipped ? 1 : 2)) % 3];
    on_face = quad[gl_VertexID % 6];

    vec3 normal = cross(normalize(across), normalize(along));
    float light = 0.76 + 0.24 * dot(normal, vec3(0.42, 0.88, 0.2));
    colour = vec4(mix(vertex_colour.rgb, vec3(1.0), 0.15) * light, 1.0);
    vec3 point = corner + float(far_side) * edges[axis] + on_face.x * across + on_face.y * along;
    emit(to_clip * vec4(point, 1.0));
})";

/// Only the nearest box tints the picture, so thousands of them stay legible. Edges fade on faces
/// too small to show them.
inline constexpr const char* box_fragment = R"(
in vec2 on_face;

void main() {
    vec2 face_pixels = 1.0 / max(fwidth(on_face), 1e-9);
    vec2 to_edges = min(on_face, 1.0 - on_face) * face_pixels;
    vec2 edges = (1.0 - smoothstep(0.4, 1.4, to_edges)) * smoothstep(0.0, 14.0, face_pixels);
    float edge = max(edges.x, edges.y);

    float surface = texture(depths, place()).r;
    if (0.999 * depth() < surface) discard;
    float opacity = mix(surface > 0.0 ? 0.7 : 0.95, 0.95, edge);
    result = vec4(mix(texture(picture, place()).rgb, colour.rgb * (1.0 - 0.4 * edge), opacity), 1.0);
    gl_FragDepth = -log2(depth()) / 32.0;
})";

}  // namespace sightline::viewer::glsl
