#include "opengl/device.hpp"

#include <algorithm>

namespace sightline::opengl {

Device::Device(const OpenGlHost& host)
    : DeviceTraits(host), context(host.get_proc_address), restores_state(host.restore_state) {
    constexpr std::array<Requirement, 3> requirements{
        {{43, "compute shaders"},
         {44, "immutable buffer storage"},
         {version_for_compute, "direct state access"}}};
    context.require(requirements);
    SIGHTLINE_COMPUTE_FUNCTIONS(SIGHTLINE_GL_LOAD)

    constexpr std::size_t blocks = limits::bindings;
    require(GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS, "GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS", blocks);
    require(GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS, "GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS", blocks);

    GLint64 block_bytes = 0;
    GetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &block_bytes);
    const std::string_view renderer = reinterpret_cast<const char*>(GetString(GL_RENDERER));
    limits.max_buffer_bytes = static_cast<std::uint64_t>(block_bytes);
    limits.max_workgroups = static_cast<std::uint32_t>(std::min<GLint64>(
        indexed_integer(GL_MAX_COMPUTE_WORK_GROUP_COUNT, 0), limits.max_workgroups));
    limits.max_width =
        std::min(integer(GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS),
                 static_cast<GLuint>(indexed_integer(GL_MAX_COMPUTE_WORK_GROUP_SIZE, 0)));
    is_nvidia =
        std::string_view(reinterpret_cast<const char*>(GetString(GL_VENDOR))).starts_with("NVIDIA");
    limits.software = renderer.starts_with("llvmpipe");
    binding_alignment = integer(GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT);

    const bool in_core = context.version() >= 46;
    has_parameter_buffer = in_core || context.has_extension("GL_ARB_indirect_parameters");
    features.draw_count = features.draw_count && has_parameter_buffer;
    if (!features.draw_count || !features.multi_draw || !features.first_instance) return;
    context.load(MultiDrawArraysIndirectCount,
                 in_core ? "glMultiDrawArraysIndirectCount" : "glMultiDrawArraysIndirectCountARB");
    context.load(MultiDrawElementsIndirectCount, in_core ? "glMultiDrawElementsIndirectCount"
                                                         : "glMultiDrawElementsIndirectCountARB");
}

GLuint Device::integer(GLenum name) const {
    GLint value = 0;
    GetIntegerv(name, &value);
    return static_cast<GLuint>(value);
}

GLint64 Device::indexed_integer(GLenum name, GLuint index) const {
    GLint64 value = 0;
    GetInteger64i_v(name, index, &value);
    return value;
}

std::uint64_t Device::size_of(GLuint buffer) const {
    GLint64 bytes = 0;
    GetNamedBufferParameteri64v(buffer, GL_BUFFER_SIZE, &bytes);
    return static_cast<std::uint64_t>(bytes);
}

void Device::require(GLenum limit, const char* name, std::size_t needed) const {
    if (const GLuint own = integer(limit); own < needed) {
        throw make_error(ErrorCode::unsupported,
                         "the context's %s is %u, and culling needs %zu; %s", name, own, needed,
                         context.alternative(version_for_compute));
    }
}

}  // namespace sightline::opengl
