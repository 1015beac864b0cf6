#include "opengl/queries/query_device.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <utility>

#include "support/errors.hpp"

namespace sightline::opengl {
namespace {

constexpr const char* vertex_shader = R"(#version 330 core
layout(location = 0) in vec4 corner;
void main() { gl_Position = corner; }
)";

constexpr const char* fragment_shader = R"(#version 330 core
void main() {}
)";

constexpr std::uint32_t corners_per_proxy = std::tuple_size_v<decltype(ProxyBox::corners)>;
constexpr std::uint32_t proxies_per_draw = 1024;
constexpr std::size_t least_capacity = 16384;

}  // namespace

OpenGlQueryDevice::OpenGlQueryDevice(const Context& context)
    : gl_(context), state_(gl_), subpixel_bits_(std::clamp(gl_.integer(GL_SUBPIXEL_BITS), 4, 8)) {
    GLint counter_bits = 0;
    gl_.GetQueryiv(GL_ANY_SAMPLES_PASSED, GL_QUERY_COUNTER_BITS, &counter_bits);
    if (counter_bits == 0) {
        throw make_error(ErrorCode::unsupported, "the driver's occlusion queries count nothing; %s",
                         context.alternative(version_for_queries));
    }
    program_ = link_program();
    create_buffers();
}

OpenGlQueryDevice::~OpenGlQueryDevice() {
    for (const Query& each : queries_) gl_.DeleteQueries(1, &each.name);
    gl_.DeleteVertexArrays(1, &vertex_array_);
    gl_.DeleteBuffers(1, &vertex_buffer_);
    gl_.DeleteBuffers(1, &index_buffer_);
    gl_.DeleteProgram(program_);
}

GLuint OpenGlQueryDevice::link_program() const {
    const GLuint program = gl_.CreateProgram();
    for (const auto& [stage, source] : {std::pair{GL_VERTEX_SHADER, vertex_shader},
                                        std::pair{GL_FRAGMENT_SHADER, fragment_shader}}) {
        const GLuint shader = gl_.CreateShader(stage);
        gl_.ShaderSource(shader, 1, &source, nullptr);
        gl_.CompileShader(shader);
        gl_.AttachShader(program, shader);
        gl_.DeleteShader(shader);
    }
    gl_.LinkProgram(program);
    GLint linked = GL_FALSE;
    gl_.GetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked == GL_FALSE) {
        std::array<char, 192> log{};
        gl_.GetProgramInfoLog(program, static_cast<GLsizei>(log.size()), nullptr, log.data());
        gl_.DeleteProgram(program);
        throw make_error(ErrorCode::device, "the driver refused the proxies' program: %s",
                         log.data());
    }
    return program;
}

void OpenGlQueryDevice::create_buffers() {
    std::array<GLushort, ProxyBox::indices.size() * proxies_per_draw> indices{};
    for (std::size_t at = 0; at < indices.size(); ++at) {
        const std::size_t proxy = at / ProxyBox::indices.size();
        indices[at] = static_cast<GLushort>(proxy * corners_per_proxy +
                                            ProxyBox::indices[at % ProxyBox::indices.size()]);
    }
    gl_.GenVertexArrays(1, &vertex_array_);
    gl_.GenBuffers(1, &vertex_buffer_);
    gl_.GenBuffers(1, &index_buffer_);
    state_.set(program_, vertex_array_, vertex_buffer_, depth_test_);
    gl_.BindBuffer(GL_ELEMENT_ARRAY_BUFFER, index_buffer_);
    gl_.BufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof(indices), indices.data(), GL_STATIC_DRAW);
    gl_.EnableVertexAttribArray(0);
    gl_.VertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, nullptr);
    state_.restore();
}

std::uint32_t OpenGlQueryDevice::depth_bits() const {
    if (gl_.CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) return 0;
    const GLenum attachment =
        gl_.integer(GL_DRAW_FRAMEBUFFER_BINDING) == 0 ? GL_DEPTH : GL_DEPTH_ATTACHMENT;
    const auto parameter = [&](GLenum name) {
        GLint value = 0;
        gl_.GetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, attachment, name, &value);
        return value;
    };
    if (parameter(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) == GL_NONE) return 0;
    const GLint bits = parameter(GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE);
    if (bits < 24) return bits < 16 ? 0 : 16;
    // Integers of 32 bits are coarser than floats where a reversed depth is small.
    return parameter(GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == GL_FLOAT ? 32 : 24;
}

Result<TargetPrecision> OpenGlQueryDevice::begin(const View& view) {
    frame_callback_ = callback;
    if (!view.occlusion || view.viewport.width == 0 || view.viewport.height == 0) {
        return TargetPrecision{};
    }
    std::array<GLfloat, 2> range{};
    gl_.GetFloatv(GL_DEPTH_RANGE, range.data());
    depth_test_ = view.clip.reversed_depth != (range[0] > range[1]) ? GL_GEQUAL : GL_LEQUAL;
    std::uint32_t bits = depth_bits();
    if (bits == 0) {
        return Error(ErrorCode::invalid_argument,
                     "occlusion needs a complete framebuffer with a depth buffer to be bound; "
                     "without one, turn View::occlusion off");
    }
    if (range != std::array{0.0F, 1.0F}) {
        const float lost = std::ceil(-std::log2(std::abs(range[1] - range[0])));
        if (!(lost <= 8)) return Error(ErrorCode::invalid_argument, too_narrow_a_depth_range);
        bits = std::min(bits, 24U) - static_cast<std::uint32_t>(lost);
    }
    GLint active = 0;
    for (const GLenum target : {GL_SAMPLES_PASSED, GL_ANY_SAMPLES_PASSED}) {
        if (active == 0) gl_.GetQueryiv(target, GL_CURRENT_QUERY, &active);
    }
    if (active != 0) {
        return Error(ErrorCode::out_of_order, "an occlusion query of the host's is still active");
    }
    return TargetPrecision{bits, subpixel_bits_};
}

void OpenGlQueryDevice::draw(DrawStage stage, const InstanceList& list) {
    state_.restore();
    frame_callback_.draw(frame_callback_.user, stage, list);
}

OpenGlQueryDevice::Query& OpenGlQueryDevice::query_of(std::uint32_t number) {
    while (queries_.size() <= number) gl_.GenQueries(1, &queries_.emplace_back().name);
    return queries_[number];
}

void OpenGlQueryDevice::draw_in_query(std::uint32_t query, const InstanceList& list) {
    Query& own = query_of(query);
    own.issued = true;
    gl_.BeginQuery(GL_ANY_SAMPLES_PASSED, own.name);
    draw(DrawStage::occluders, list);
    gl_.EndQuery(GL_ANY_SAMPLES_PASSED);
}

std::optional<std::size_t> OpenGlQueryDevice::upload(std::span<const ProxyBox> proxies) {
    // New storage whenever the old is full, so that no write waits for a draw.
    if (used_ + proxies.size() > capacity_) {
        capacity_ = std::max({capacity_, least_capacity, 4 * proxies.size()});
        used_ = 0;
        gl_.BufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(capacity_ * sizeof(ProxyBox)),
                       nullptr, GL_STREAM_DRAW);
    }
    const std::size_t first = std::exchange(used_, used_ + proxies.size());
    void* const mapped = gl_.MapBufferRange(
        GL_ARRAY_BUFFER, static_cast<GLintptr>(first * sizeof(ProxyBox)),
        static_cast<GLsizeiptr>(proxies.size_bytes()),
        GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_UNSYNCHRONIZED_BIT);
    if (mapped == nullptr) {
        capacity_ = 0;
        return std::nullopt;
    }
    std::memcpy(mapped, proxies.data(), proxies.size_bytes());
    if (gl_.UnmapBuffer(GL_ARRAY_BUFFER) == GL_FALSE) return std::nullopt;
    return first;
}

void OpenGlQueryDevice::query(std::span<const ProxyQuery> queries,
                              std::span<const ProxyBox> proxies) {
    state_.set(program_, vertex_array_, vertex_buffer_, depth_test_);
    const std::optional<std::size_t> start = upload(proxies);
    for (const ProxyQuery& each : queries) {
        Query& own = query_of(each.query);
        own.issued = start.has_value();
        if (!start) continue;
        gl_.BeginQuery(GL_ANY_SAMPLES_PASSED, own.name);
        for (std::uint32_t done = 0; done < each.proxy_count; done += proxies_per_draw) {
            const std::uint32_t count = std::min(each.proxy_count - done, proxies_per_draw);
            gl_.DrawElementsBaseVertex(
                GL_TRIANGLES, static_cast<GLsizei>(count * ProxyBox::indices.size()),
                GL_UNSIGNED_SHORT, nullptr,
                static_cast<GLint>((*start + each.first_proxy + done) * corners_per_proxy));
        }
        gl_.EndQuery(GL_ANY_SAMPLES_PASSED);
    }
}

bool OpenGlQueryDevice::is_ready(std::uint32_t query) {
    GLuint ready = GL_TRUE;
    if (const Query& own = query_of(query); own.issued) {
        gl_.GetQueryObjectuiv(own.name, GL_QUERY_RESULT_AVAILABLE, &ready);
    }
    return ready != GL_FALSE;
}

bool OpenGlQueryDevice::passed(std::uint32_t query) {
    // A call that fails, as in a lost context, leaves the value alone.
    GLuint any = GL_TRUE;
    if (Query& own = query_of(query); std::exchange(own.issued, false)) {
        gl_.GetQueryObjectuiv(own.name, GL_QUERY_RESULT, &any);
    }
    return any != GL_FALSE;
}

void OpenGlQueryDevice::flush() {
    gl_.Flush();
}

void OpenGlQueryDevice::end() {
    state_.restore();
}

}  // namespace sightline::opengl
