#include "opengl/depth_texture.hpp"

#include <algorithm>

namespace sightline::opengl {

DepthTexture inspect(const Device& device, const OpenGlDepth& depth, std::size_t view,
                     back_end::DepthClaims claims) {
    if (device.IsTexture(depth.texture) == GL_FALSE) {
        throw back_end::depth_lacks(view,
                                    "a texture (blit a window's or a renderbuffer's depth to one)");
    }
    const auto of_texture = [&](GLenum name) {
        GLint value = 0;
        device.GetTextureParameteriv(depth.texture, name, &value);
        return static_cast<std::uint32_t>(value);
    };
    DepthTexture texture{.depth = depth, .claims = claims};
    const GLenum target = of_texture(GL_TEXTURE_TARGET);
    if (target == GL_TEXTURE_2D_MULTISAMPLE || target == GL_TEXTURE_2D_MULTISAMPLE_ARRAY) {
        texture.target = GL_TEXTURE_2D_MULTISAMPLE;
    } else if (target != GL_TEXTURE_2D && target != GL_TEXTURE_2D_ARRAY &&
               target != GL_TEXTURE_CUBE_MAP && target != GL_TEXTURE_CUBE_MAP_ARRAY) {
        throw back_end::depth_lacks(view, "a 2D texture, an array of them or a cube map");
    }
    texture.layered = target != texture.target;
    if (texture.layered && of_texture(GL_TEXTURE_IMMUTABLE_FORMAT) == GL_FALSE) {
        throw back_end::depth_lacks(view, "immutable storage (glTexStorage), as it has layers");
    }
    if (depth.layer >= (texture.layered ? of_texture(GL_TEXTURE_VIEW_NUM_LAYERS) : 1)) {
        throw back_end::depth_lacks(view, "a layer that its texture has");
    }

    texture.level = static_cast<GLint>(of_texture(GL_TEXTURE_BASE_LEVEL));
    const auto of_level = [&](GLenum name) {
        GLint value = 0;
        device.GetTextureLevelParameteriv(depth.texture, texture.level, name, &value);
        return static_cast<std::uint32_t>(value);
    };
    const std::uint32_t bits = of_level(GL_TEXTURE_DEPTH_SIZE);
    if (bits == 0) throw back_end::depth_lacks(view, "storage in a depth format");
    const bool multisampled = texture.target == GL_TEXTURE_2D_MULTISAMPLE;
    const std::uint32_t own_samples = std::max(of_level(GL_TEXTURE_SAMPLES), 1U);
    if ((claims.samples != 0 && own_samples != claims.samples) ||
        multisampled != (own_samples > 1)) {
        throw make_error(ErrorCode::invalid_argument,
                         "view %zu has %u samples, but its depth is a %s texture with %u", view,
                         claims.samples, multisampled ? "multisample" : "plain", own_samples);
    }
    texture.format = of_level(GL_TEXTURE_INTERNAL_FORMAT);
    texture.source = {.bits = of_level(GL_TEXTURE_DEPTH_TYPE) == GL_FLOAT ? DepthBits::float32
                              : bits < 24                                 ? DepthBits::unorm16
                                                                          : DepthBits::unorm24,
                      .width = of_level(GL_TEXTURE_WIDTH),
                      .height = of_level(GL_TEXTURE_HEIGHT),
                      .image = std::uint64_t{depth.layer} << 32 | depth.texture,
                      .samples = own_samples,
                      .range = device.integer(GL_CLIP_DEPTH_MODE) == GL_ZERO_TO_ONE
                                   ? DepthRange::zero_to_one
                                   : DepthRange::minus_one_to_one};
    std::array<float, 2>& window = texture.source.window;
    device.GetFloatv(GL_DEPTH_RANGE, window.data());
    if (window[0] == window[1]) throw Error(ErrorCode::invalid_argument, too_narrow_a_depth_range);
    return texture;
}

BoundDepth::BoundDepth(const Device& device, const DepthTexture& texture)
    : device_(device), source_(texture), texture_(texture.depth.texture) {
    if (texture.layered) {
        // Not kept: the host may delete the texture and use its name again, unseen.
        texture_ = layer_.emplace(device.GenTextures, device.DeleteTextures).get();
        device.TextureView(texture_, texture.target, texture.depth.texture, texture.format,
                           texture.level, 1, texture.depth.layer, 1);
    }
    for (auto& [name, needed, found] : parameters_) {
        device.GetTextureParameteriv(texture_, name, &found);
        if (found != needed) device.TextureParameteri(texture_, name, needed);
    }
    device.BindTexture(texture.target, texture_);
}

void BoundDepth::rewrite_a_texel() const {
    const GLenum target = source_.target;
    const bool multisampled = target == GL_TEXTURE_2D_MULTISAMPLE;
    // Not immutable storage, which would refuse a host's format that names no size.
    const Owned texel(device_.GenTextures, device_.DeleteTextures);
    device_.BindTexture(target, texel.get());
    GLint filter = GL_NEAREST;
    if (multisampled) {
        device_.TexImage2DMultisample(target, static_cast<GLsizei>(source_.source.samples),
                                      source_.format, 1, 1, GL_TRUE);
    } else {
        const GLuint pixels = device_.integer(GL_PIXEL_UNPACK_BUFFER_BINDING);
        device_.BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
        device_.TexImage2D(target, 0, static_cast<GLint>(source_.format), 1, 1, 0,
                           GL_DEPTH_COMPONENT, GL_FLOAT, nullptr);
        device_.BindBuffer(GL_PIXEL_UNPACK_BUFFER, pixels);
        // A copy needs both textures to be complete.
        device_.GetTextureParameteriv(texture_, GL_TEXTURE_MIN_FILTER, &filter);
        if (filter != GL_NEAREST)
            device_.TextureParameteri(texture_, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    }
    const GLint level = layer_ ? 0 : source_.level;
    device_.CopyImageSubData(texture_, target, level, 0, 0, 0, texel.get(), target, 0, 0, 0, 0, 1,
                             1, 1);
    device_.CopyImageSubData(texel.get(), target, 0, 0, 0, 0, texture_, target, level, 0, 0, 0, 1,
                             1, 1);
    if (filter != GL_NEAREST) device_.TextureParameteri(texture_, GL_TEXTURE_MIN_FILTER, filter);
    device_.BindTexture(target, texture_);
}

BoundDepth::~BoundDepth() {
    for (const auto& [name, needed, found] : parameters_) {
        if (found != needed) device_.TextureParameteri(texture_, name, found);
    }
}

}  // namespace sightline::opengl
