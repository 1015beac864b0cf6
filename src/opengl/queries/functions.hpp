#pragma once

#include "opengl/context.hpp"

#define SIGHTLINE_GL_QUERY_FUNCTIONS(X)                                                  \
    X(PFNGLATTACHSHADERPROC, AttachShader)                                               \
    X(PFNGLBEGINQUERYPROC, BeginQuery)                                                   \
    X(PFNGLBINDBUFFERPROC, BindBuffer)                                                   \
    X(PFNGLBINDVERTEXARRAYPROC, BindVertexArray)                                         \
    X(PFNGLBUFFERDATAPROC, BufferData)                                                   \
    X(PFNGLCHECKFRAMEBUFFERSTATUSPROC, CheckFramebufferStatus)                           \
    X(PFNGLCOLORMASKPROC, ColorMask)                                                     \
    X(PFNGLCOLORMASKIPROC, ColorMaski)                                                   \
    X(PFNGLCOMPILESHADERPROC, CompileShader)                                             \
    X(PFNGLCREATEPROGRAMPROC, CreateProgram)                                             \
    X(PFNGLCREATESHADERPROC, CreateShader)                                               \
    X(PFNGLDELETEBUFFERSPROC, DeleteBuffers)                                             \
    X(PFNGLDELETEPROGRAMPROC, DeleteProgram)                                             \
    X(PFNGLDELETEQUERIESPROC, DeleteQueries)                                             \
    X(PFNGLDELETESHADERPROC, DeleteShader)                                               \
    X(PFNGLDELETEVERTEXARRAYSPROC, DeleteVertexArrays)                                   \
    X(PFNGLDEPTHFUNCPROC, DepthFunc)                                                     \
    X(PFNGLDEPTHMASKPROC, DepthMask)                                                     \
    X(PFNGLDISABLEPROC, Disable)                                                         \
    X(PFNGLDRAWELEMENTSBASEVERTEXPROC, DrawElementsBaseVertex)                           \
    X(PFNGLENABLEPROC, Enable)                                                           \
    X(PFNGLENABLEVERTEXATTRIBARRAYPROC, EnableVertexAttribArray)                         \
    X(PFNGLENDQUERYPROC, EndQuery)                                                       \
    X(PFNGLFLUSHPROC, Flush)                                                             \
    X(PFNGLGENBUFFERSPROC, GenBuffers)                                                   \
    X(PFNGLGENQUERIESPROC, GenQueries)                                                   \
    X(PFNGLGENVERTEXARRAYSPROC, GenVertexArrays)                                         \
    X(PFNGLGETBOOLEANI_VPROC, GetBooleani_v)                                             \
    X(PFNGLGETFRAMEBUFFERATTACHMENTPARAMETERIVPROC, GetFramebufferAttachmentParameteriv) \
    X(PFNGLGETFLOATVPROC, GetFloatv)                                                     \
    X(PFNGLGETINTEGERVPROC, GetIntegerv)                                                 \
    X(PFNGLGETPROGRAMINFOLOGPROC, GetProgramInfoLog)                                     \
    X(PFNGLGETPROGRAMIVPROC, GetProgramiv)                                               \
    X(PFNGLGETQUERYIVPROC, GetQueryiv)                                                   \
    X(PFNGLGETQUERYOBJECTUIVPROC, GetQueryObjectuiv)                                     \
    X(PFNGLISENABLEDPROC, IsEnabled)                                                     \
    X(PFNGLLINKPROGRAMPROC, LinkProgram)                                                 \
    X(PFNGLMAPBUFFERRANGEPROC, MapBufferRange)                                           \
    X(PFNGLPOLYGONMODEPROC, PolygonMode)                                                 \
    X(PFNGLSHADERSOURCEPROC, ShaderSource)                                               \
    X(PFNGLUNMAPBUFFERPROC, UnmapBuffer)                                                 \
    X(PFNGLUSEPROGRAMPROC, UseProgram)                                                   \
    X(PFNGLVERTEXATTRIBPOINTERPROC, VertexAttribPointer)

namespace sightline::opengl {

/// All are in OpenGL 3.3.
struct QueryFunctions {
    explicit QueryFunctions(const Context& context) {
        SIGHTLINE_GL_QUERY_FUNCTIONS(SIGHTLINE_GL_LOAD)
    }

    [[nodiscard]] GLint integer(GLenum name) const {
        GLint value = 0;
        GetIntegerv(name, &value);
        return value;
    }

    SIGHTLINE_GL_QUERY_FUNCTIONS(SIGHTLINE_GL_DECLARE)
};

}  // namespace sightline::opengl
