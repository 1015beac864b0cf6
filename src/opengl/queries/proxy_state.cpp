#include "opengl/queries/proxy_state.hpp"

#include <algorithm>
#include <span>

namespace sightline::opengl {
namespace {

// Of the compatibility profile, whose names glcorearb.h lacks.
constexpr GLenum alpha_test = 0x0BC0;
constexpr GLenum polygon_stipple = 0x0B42;

}  // namespace

ProxyState::ProxyState(const QueryFunctions& gl)
    : gl_(gl), draw_buffers_(std::min<GLuint>(gl.integer(GL_MAX_DRAW_BUFFERS), most_draw_buffers)) {
    const auto add = [&](GLenum name, bool wanted) { switches_[switch_count_++] = {name, wanted}; };
    for (const GLenum name : {GL_DEPTH_TEST, GL_DEPTH_CLAMP}) add(name, true);
    for (const GLenum name : {GL_CULL_FACE, GL_STENCIL_TEST, GL_POLYGON_OFFSET_FILL,
                              GL_POLYGON_SMOOTH, GL_PRIMITIVE_RESTART, GL_RASTERIZER_DISCARD,
                              GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_COVERAGE, GL_SAMPLE_MASK}) {
        add(name, false);
    }
    if ((gl.integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT) != 0) {
        for (const GLenum name : {alpha_test, polygon_stipple}) add(name, false);
    }
    const auto clip_distances = static_cast<GLuint>(gl.integer(GL_MAX_CLIP_DISTANCES));
    for (GLuint plane = 0; plane < clip_distances && switch_count_ < most_switches; ++plane) {
        add(GL_CLIP_DISTANCE0 + plane, false);
    }
}

void ProxyState::set(GLuint program, GLuint vertex_array, GLuint vertex_buffer, GLenum depth_test) {
    if (is_set_) return;
    is_set_ = true;
    program_ = gl_.integer(GL_CURRENT_PROGRAM);
    vertex_array_ = gl_.integer(GL_VERTEX_ARRAY_BINDING);
    vertex_buffer_ = gl_.integer(GL_ARRAY_BUFFER_BINDING);
    depth_test_ = gl_.integer(GL_DEPTH_FUNC);
    depth_mask_ = gl_.integer(GL_DEPTH_WRITEMASK);
    // A core profile may give one mode for both sides.
    polygon_modes_ = {};
    gl_.GetIntegerv(GL_POLYGON_MODE, polygon_modes_.data());
    if (polygon_modes_[1] == 0) polygon_modes_[1] = polygon_modes_[0];
    for (GLuint buffer = 0; buffer < draw_buffers_; ++buffer) {
        gl_.GetBooleani_v(GL_COLOR_WRITEMASK, buffer, colour_masks_[buffer].data());
    }
    const std::span switches = std::span(switches_).first(switch_count_);
    for (Switch& each : switches) each.changed = (gl_.IsEnabled(each.name) != 0) != each.wanted;

    for (const Switch& each : switches) {
        if (each.changed) turn(each.name, each.wanted);
    }
    if (polygon_modes_ != std::array{GL_FILL, GL_FILL}) gl_.PolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    gl_.ColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    gl_.DepthMask(GL_FALSE);
    gl_.DepthFunc(depth_test);
    gl_.UseProgram(program);
    gl_.BindVertexArray(vertex_array);
    gl_.BindBuffer(GL_ARRAY_BUFFER, vertex_buffer);
}

void ProxyState::restore() {
    if (!is_set_) return;
    is_set_ = false;
    for (const Switch& each : std::span(switches_).first(switch_count_)) {
        if (each.changed) turn(each.name, !each.wanted);
    }
    if (polygon_modes_[0] != polygon_modes_[1]) {
        gl_.PolygonMode(GL_FRONT, polygon_modes_[0]);
        gl_.PolygonMode(GL_BACK, polygon_modes_[1]);
    } else if (polygon_modes_[0] != GL_FILL) {
        gl_.PolygonMode(GL_FRONT_AND_BACK, polygon_modes_[0]);
    }
    const std::array<GLboolean, 4>& first = colour_masks_[0];
    gl_.ColorMask(first[0], first[1], first[2], first[3]);
    for (GLuint buffer = 1; buffer < draw_buffers_; ++buffer) {
        const std::array<GLboolean, 4>& mask = colour_masks_[buffer];
        if (mask != first) gl_.ColorMaski(buffer, mask[0], mask[1], mask[2], mask[3]);
    }
    gl_.DepthMask(static_cast<GLboolean>(depth_mask_));
    gl_.DepthFunc(depth_test_);
    gl_.UseProgram(program_);
    gl_.BindVertexArray(vertex_array_);
    gl_.BindBuffer(GL_ARRAY_BUFFER, vertex_buffer_);
}

void ProxyState::turn(GLenum name, bool on) const {
    (on ? gl_.Enable : gl_.Disable)(name);
}

}  // namespace sightline::opengl
