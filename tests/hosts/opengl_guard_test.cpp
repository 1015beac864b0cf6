// The guard against the fault in NVIDIA's driver, on any driver: it must leave no trace.

#include <gmock/gmock.h>

#include <string_view>
#include <vector>

#include "renderer/opengl_device.hpp"

namespace sightline::tests {
namespace {

using tools::or_throw;

int copies = 0;

const GLubyte* GLAPIENTRY claim_vendor(GLenum name) {
    return name == GL_VENDOR ? reinterpret_cast<const GLubyte*>("NVIDIA Corporation")
                             : glGetString(name);
}

template <typename... Arguments>
void GLAPIENTRY count_copy(Arguments... arguments) {
    ++copies;
    glCopyImageSubData(arguments...);
}

OpenGlFunction claiming_loader(const char* name) {
    const PFNGLCOPYIMAGESUBDATAPROC copy = count_copy;
    if (std::string_view(name) == "glGetString")
        return reinterpret_cast<OpenGlFunction>(claim_vendor);
    if (std::string_view(name) == "glCopyImageSubData")
        return reinterpret_cast<OpenGlFunction>(copy);
    return tools::OpenGlDevice::loader()(name);
}

TEST(OpenGlGuard, ItChangesNoDepthOrStateAndStopsOnceATargetIsOld) {
    tools::OpenGlDevice device({.validate = true});
    Scene scene = or_throw(Scene::create());
    const MeshHandle box =
        or_throw(scene.add_mesh({.bounds = Box{{0, 0, 0}, {1, 1, 1}}, .range = {0, 36}}));
    or_throw(scene.add({.mesh = box}));
    or_throw(scene.commit());
    OpenGlCuller culler = or_throw(
        OpenGlCuller::create({.get_proc_address = claiming_loader}, scene, {.back_off = false}));
    const auto copies_of_frame = [&](const OpenGlDepth& depth) {
        copies = 0;
        or_throw(culler.record_early({.viewport = {0, 0, 8, 8}}));
        or_throw(culler.record_late(depth));
        return copies;
    };

    tools::OpenGlBuffer pixels;
    GLsizei side = 8;
    for (const GLint format : {GL_DEPTH_COMPONENT, GL_DEPTH_COMPONENT32F, GL_DEPTH24_STENCIL8}) {
        SCOPED_TRACE(format);
        ++side;
        // Its filter asks for mip levels that it lacks.
        tools::OpenGlTexture texture;
        glBindTexture(GL_TEXTURE_2D, texture.get());
        std::vector<float> before(std::size_t{16} * 16, 0.25F);
        before[0] = 0.75F;
        glTexImage2D(GL_TEXTURE_2D, 0, format, side, side, 0, GL_DEPTH_COMPONENT, GL_FLOAT,
                     before.data());
        glGetTexImage(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT, GL_FLOAT, before.data());
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, pixels.get());

        EXPECT_EQ(copies_of_frame({texture.get()}), 2);
        for (int frame = 1; frame < 32; ++frame) copies_of_frame({texture.get()});
        EXPECT_EQ(copies_of_frame({texture.get()}), 0);

        EXPECT_EQ(tools::opengl_limit(GL_PIXEL_UNPACK_BUFFER_BINDING), pixels.get());
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
        std::vector<float> after(before.size(), 0.25F);
        glGetTexImage(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT, GL_FLOAT, after.data());
        EXPECT_EQ(after, before);
        GLint filter = 0;
        glGetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, &filter);
        EXPECT_EQ(filter, GL_NEAREST_MIPMAP_LINEAR);
    }

    tools::OpenGlTexture layers;
    glBindTexture(GL_TEXTURE_2D_MULTISAMPLE_ARRAY, layers.get());
    glTextureStorage3DMultisample(layers.get(), 4, GL_DEPTH_COMPONENT24, 8, 8, 2, GL_FALSE);
    EXPECT_EQ(copies_of_frame({layers.get(), 1}), 2);
    EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
    EXPECT_THAT(device.take_validation_messages(), testing::IsEmpty());
}

}  // namespace
}  // namespace sightline::tests
