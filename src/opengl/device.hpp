#pragma once

#include <utility>

#include "back_end/device_traits.hpp"
#include "opengl/context.hpp"

namespace sightline::opengl {

// clang-format off
#define SIGHTLINE_COMPUTE_FUNCTIONS(X) \
    X(PFNGLACTIVETEXTUREPROC, ActiveTexture) X(PFNGLBINDBUFFERPROC, BindBuffer) \
    X(PFNGLBINDBUFFERSBASEPROC, BindBuffersBase) X(PFNGLBINDBUFFERSRANGEPROC, BindBuffersRange) \
    X(PFNGLBINDSAMPLERPROC, BindSampler) X(PFNGLBINDTEXTUREPROC, BindTexture) \
    X(PFNGLBINDVERTEXBUFFERPROC, BindVertexBuffer) \
    X(PFNGLCLEARNAMEDBUFFERDATAPROC, ClearNamedBufferData) \
    X(PFNGLCLIENTWAITSYNCPROC, ClientWaitSync) \
    X(PFNGLCOPYNAMEDBUFFERSUBDATAPROC, CopyNamedBufferSubData) \
    X(PFNGLCREATEBUFFERSPROC, CreateBuffers) X(PFNGLCREATESAMPLERSPROC, CreateSamplers) \
    X(PFNGLCREATESHADERPROGRAMVPROC, CreateShaderProgramv) \
    X(PFNGLDELETEBUFFERSPROC, DeleteBuffers) X(PFNGLDELETEPROGRAMPROC, DeleteProgram) \
    X(PFNGLDELETESAMPLERSPROC, DeleteSamplers) X(PFNGLDELETESYNCPROC, DeleteSync) \
    X(PFNGLDELETETEXTURESPROC, DeleteTextures) X(PFNGLDISPATCHCOMPUTEPROC, DispatchCompute) \
    X(PFNGLFENCESYNCPROC, FenceSync) X(PFNGLFINISHPROC, Finish) \
    X(PFNGLGENTEXTURESPROC, GenTextures) X(PFNGLGETINTEGER64I_VPROC, GetInteger64i_v) \
    X(PFNGLGETFLOATVPROC, GetFloatv) X(PFNGLCOPYIMAGESUBDATAPROC, CopyImageSubData) \
    X(PFNGLTEXIMAGE2DPROC, TexImage2D) X(PFNGLTEXIMAGE2DMULTISAMPLEPROC, TexImage2DMultisample) \
    X(PFNGLGETINTEGER64VPROC, GetInteger64v) X(PFNGLGETINTEGERVPROC, GetIntegerv) \
    X(PFNGLGETNAMEDBUFFERPARAMETERI64VPROC, GetNamedBufferParameteri64v) \
    X(PFNGLGETPROGRAMINFOLOGPROC, GetProgramInfoLog) X(PFNGLGETPROGRAMIVPROC, GetProgramiv) \
    X(PFNGLGETSTRINGPROC, GetString) \
    X(PFNGLGETTEXTURELEVELPARAMETERIVPROC, GetTextureLevelParameteriv) \
    X(PFNGLGETTEXTUREPARAMETERIVPROC, GetTextureParameteriv) \
    X(PFNGLGETUNIFORMLOCATIONPROC, GetUniformLocation) X(PFNGLISBUFFERPROC, IsBuffer) \
    X(PFNGLISPROGRAMPROC, IsProgram) X(PFNGLISTEXTUREPROC, IsTexture) \
    X(PFNGLMAPNAMEDBUFFERRANGEPROC, MapNamedBufferRange) X(PFNGLMEMORYBARRIERPROC, MemoryBarrier) \
    X(PFNGLMULTIDRAWARRAYSINDIRECTPROC, MultiDrawArraysIndirect) \
    X(PFNGLMULTIDRAWELEMENTSINDIRECTPROC, MultiDrawElementsIndirect) \
    X(PFNGLNAMEDBUFFERSTORAGEPROC, NamedBufferStorage) \
    X(PFNGLNAMEDBUFFERSUBDATAPROC, NamedBufferSubData) \
    X(PFNGLSAMPLERPARAMETERIPROC, SamplerParameteri) X(PFNGLTEXTUREBARRIERPROC, TextureBarrier) \
    X(PFNGLTEXTUREPARAMETERIPROC, TextureParameteri) X(PFNGLTEXTUREVIEWPROC, TextureView) \
    X(PFNGLUNIFORM4UIVPROC, Uniform4uiv) X(PFNGLUSEPROGRAMPROC, UseProgram)
// clang-format on

/// The host's context: its functions, and what it can do.
struct Device : back_end::DeviceTraits {
    /// Throws `Error`, naming what the host or the context lacks.
    explicit Device(const OpenGlHost& host);

    [[nodiscard]] GLuint integer(GLenum name) const;
    [[nodiscard]] GLint64 indexed_integer(GLenum name, GLuint index) const;
    [[nodiscard]] std::uint64_t size_of(GLuint buffer) const;

    /// Refuses a context whose limit is too low, and names the method that would work.
    void require(GLenum limit, const char* name, std::size_t needed) const;

    Context context;
    bool restores_state;
    bool is_nvidia = false;
    bool has_parameter_buffer = false;  ///< Even if count draws are turned off.

    SIGHTLINE_COMPUTE_FUNCTIONS(SIGHTLINE_GL_DECLARE)
    SIGHTLINE_GL_DECLARE(PFNGLMULTIDRAWARRAYSINDIRECTCOUNTPROC, MultiDrawArraysIndirectCount)
    SIGHTLINE_GL_DECLARE(PFNGLMULTIDRAWELEMENTSINDIRECTCOUNTPROC, MultiDrawElementsIndirectCount)
};

/// Deletes a named object when it goes out of scope, with a function such as glDeleteBuffers.
class Owned {
public:
    /// `create` is a function such as glCreateBuffers.
    Owned(PFNGLCREATEBUFFERSPROC create, PFNGLDELETEBUFFERSPROC destroy) : destroy_(destroy) {
        create(1, &name_);
    }
    Owned(Owned&& other) noexcept
        : destroy_(other.destroy_), name_(std::exchange(other.name_, 0)) {}
    Owned& operator=(Owned&&) = delete;
    ~Owned() {
        if (name_ != 0) destroy_(1, &name_);
    }

    [[nodiscard]] GLuint get() const { return name_; }

private:
    PFNGLDELETEBUFFERSPROC destroy_;
    GLuint name_ = 0;
};

}  // namespace sightline::opengl
