#include "opengl_driver.hpp"

#include <algorithm>
#include <map>
#include <string_view>

#include "sightline/limits.hpp"
#include "spy.hpp"

namespace sightline::tests {
namespace {

void GLAPIENTRY allocate(GLuint buffer, GLsizeiptr size, const void* data, GLbitfield flags) {
    if (spy.allocations++ < spy.first_allocation_to_fail)
        glNamedBufferStorage(buffer, size, data, flags);
}

void GLAPIENTRY create_buffers(GLsizei count, GLuint* buffers) {
    live_buffers += count;
    glCreateBuffers(count, buffers);
}

void GLAPIENTRY delete_buffers(GLsizei count, const GLuint* buffers) {
    live_buffers -= count;
    glDeleteBuffers(count, buffers);
}

void GLAPIENTRY copy(GLuint from, GLuint to, GLintptr source, GLintptr target, GLsizeiptr size) {
    spy.copied_bytes += size;
    glCopyNamedBufferSubData(from, to, source, target, size);
}

void GLAPIENTRY dispatch(GLuint x, GLuint y, GLuint z) {
    const CullerShortage::Respite respite;
    spy.workgroups += std::uint64_t{x} * y * z;
    glDispatchCompute(x, y, z);
}

void GLAPIENTRY barrier(GLbitfield bits) {
    ++spy.barriers;
    glMemoryBarrier(bits);
}

// A spied driver's cullers share their programs, or each would take seconds to compile.
std::map<std::string, GLuint> programs;

GLuint GLAPIENTRY compile(GLenum type, GLsizei count, const GLchar* const* source) {
    const CullerShortage::Respite respite;
    GLuint& known = programs[source[0]];
    if (known == 0) known = glCreateShaderProgramv(type, count, source);
    return known;
}

void GLAPIENTRY keep_program(GLuint /*program*/) {}

std::array<GLsync, 64> fences;  // The newest first.

GLsync GLAPIENTRY make_fence(GLenum condition, GLbitfield flags) {
    std::shift_right(fences.begin(), fences.end(), 1);
    return fences[0] = glFenceSync(condition, flags);
}

GLenum GLAPIENTRY wait_for(GLsync fence, GLbitfield flags, GLuint64 timeout) {
    fences_ahead_of_last_wait = std::ranges::find(fences, fence) - fences.begin();
    return glClientWaitSync(fence, flags, timeout);
}

OpenGlFunction spy_loader(const char* name) {
    const std::string_view wanted = name;
    const auto untyped = [](auto function) { return reinterpret_cast<OpenGlFunction>(function); };
    if (wanted == "glNamedBufferStorage") return untyped(allocate);
    if (wanted == "glCreateBuffers") return untyped(create_buffers);
    if (wanted == "glDeleteBuffers") return untyped(delete_buffers);
    if (wanted == "glCopyNamedBufferSubData") return untyped(copy);
    if (wanted == "glDispatchCompute") return untyped(dispatch);
    if (wanted == "glMemoryBarrier") return untyped(barrier);
    if (wanted == "glCreateShaderProgramv") return untyped(compile);
    if (wanted == "glDeleteProgram") return untyped(keep_program);
    if (wanted == "glFenceSync") return untyped(make_fence);
    if (wanted == "glClientWaitSync") return untyped(wait_for);
    return tools::OpenGlDevice::loader()(name);
}

}  // namespace

void OpenGlDriver::Mapped::reserve(std::uint64_t bytes, GLbitfield access) {
    if (bytes <= size) return;
    access |= GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    glDeleteBuffers(1, &name);
    glCreateBuffers(1, &name);
    glNamedBufferStorage(name, static_cast<GLsizeiptr>(bytes), nullptr,
                         access | GL_CLIENT_STORAGE_BIT);
    address = glMapNamedBufferRange(name, 0, static_cast<GLsizeiptr>(bytes), access);
    size = bytes;
}

OpenGlDriver::OpenGlDriver(const tools::OpenGlDevice& device, const HostDesc& desc)
    : DriverOf(device.host(desc.frames_in_flight), desc.features),
      device_(device),
      depths_(limits::views),
      frames_(desc.frames_in_flight) {
    device.make_current();
    if (desc.spied) host.get_proc_address = spy_loader;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture_);
    glTextureStorage2D(texture_, 1, GL_DEPTH_COMPONENT32F, host_lens.width, host_lens.height);
    depth = {.texture = texture_};
    transform_buffer_.reserve(TransformLayout::buffer_bytes, GL_MAP_WRITE_BIT);
    transforms_ = transform_buffer_.as<float>();
}

OpenGlDriver::~OpenGlDriver() {
    if (host.get_proc_address == spy_loader) {
        for (const auto& [key, program] : std::exchange(programs, {})) glDeleteProgram(program);
    }
    glDeleteTextures(1, &texture_);
    glDeleteBuffers(1, &transform_buffer_.name);
    for (const auto& frame : frames_) {
        for (const Mapped& buffer : frame) glDeleteBuffers(1, &buffer.name);
    }
}

void OpenGlDriver::set_depths(std::span<const float> depths) {
    glTextureSubImage2D(texture_, 0, 0, 0, host_lens.width, host_lens.height, GL_DEPTH_COMPONENT,
                        GL_FLOAT, depths.data());
}

Result<void> OpenGlDriver::early(std::span<const View> views, const TransformLayout* layout) {
    const bool from_zero = views.empty() || views[0].clip.depth_range == DepthRange::zero_to_one;
    glClipControl(GL_LOWER_LEFT, from_zero ? GL_ZERO_TO_ONE : GL_NEGATIVE_ONE_TO_ONE);
    return culler->record_early(
        views, TransformLayout::in<OpenGlTransforms>(transform_buffer_.name, layout));
}

Result<void> OpenGlDriver::late(std::size_t view_count) {
    std::ranges::fill(depths_, depth);
    return culler->record_late(std::span(depths_).first(view_count));
}

void OpenGlDriver::end(std::size_t slot) {
    const auto copy_to = [](Mapped& to, GLuint from, std::uint64_t bytes) {
        to.reserve(bytes, GL_MAP_READ_BIT);
        glCopyNamedBufferSubData(from, to.name, 0, 0, static_cast<GLsizeiptr>(bytes));
    };
    const OpenGlBuffers lists = culler->buffers();
    auto& [commands, counts, ids] = frames_[slot];
    copy_to(commands, lists.commands, lists.command_bytes);
    copy_to(counts, lists.counts, lists.count_bytes);
    copy_to(ids, lists.ids, lists.id_bytes);
}

RawLists OpenGlDriver::read(std::size_t slot) {
    glFinish();
    const auto& [commands, counts, ids] = frames_[slot];
    return {commands.as<DrawCommand>(), counts.as<std::uint32_t>(), ids.as<std::uint32_t>()};
}

std::unique_ptr<Driver> make_opengl_driver(const tools::Device& device, const HostDesc& desc) {
    return std::make_unique<OpenGlDriver>(dynamic_cast<const tools::OpenGlDevice&>(device), desc);
}

}  // namespace sightline::tests
