#pragma once

#include <map>
#include <optional>
#include <utility>

#include "renderer/backend.hpp"
#include "renderer/opengl_device.hpp"

namespace sightline::tools {

void set_viewport_and_scissor(const Viewport& area);

/// A texture of records: whole numbers for the instances, and floats for the lights.
class OpenGlRecords {
public:
    explicit OpenGlRecords(Binding binding) : binding_(binding) {}

    /// Leaves the texture bound for the shaders.
    void upload(const RecordUpload& upload);

private:
    Binding binding_;
    OpenGlTexture texture_;
    std::uint32_t rows_ = 0;
};

/// The textures that frames are drawn into, and their framebuffers.
class OpenGlTargets {
public:
    explicit OpenGlTargets(const OpenGlDevice& device) : device_(&device) {}

    /// As those of `Backend`.
    void set(Target target, const TargetDesc& desc);
    void begin(const RenderPass& pass);

    GLuint texture(Target target) { return images_.at(target).texture.get(); }
    [[nodiscard]] Format format(Target target) const { return images_.at(target).desc.format; }

    /// Into the bound pixel pack buffer.
    void read(Target target, const Viewport& area);

private:
    struct Entry {
        TargetDesc desc;
        OpenGlTexture texture;
    };

    void bind_framebuffer(std::optional<Target> colour, std::optional<Target> depth);

    const OpenGlDevice* device_;
    std::map<Target, Entry> images_;
    std::map<std::pair<std::optional<Target>, std::optional<Target>>, OpenGlFramebuffer>
        framebuffers_;
};

}  // namespace sightline::tools
