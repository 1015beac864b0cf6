#include "renderer/opengl_targets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace sightline::tools {
namespace {

struct FormatNames {
    GLenum stored;
    GLenum components;
    GLenum type;
};

FormatNames names_of(Format format) {
    constexpr std::array<FormatNames, 7> all{
        {{GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT},
         {GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT},
         {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT},
         {GL_R32F, GL_RED, GL_FLOAT},
         {GL_RG32F, GL_RG, GL_FLOAT},
         {GL_RGBA32F, GL_RGBA, GL_FLOAT},
         {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE}}};
    return all[static_cast<std::size_t>(format)];
}

GLenum kind_of(const TargetDesc& desc) {
    return desc.samples > 1 ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D;
}

void require_support(const OpenGlDevice& device, const TargetDesc& desc) {
    const auto side = static_cast<std::uint32_t>(opengl_limit(GL_MAX_TEXTURE_SIZE));
    if (std::max(desc.size.width, desc.size.height) > side) {
        throw LibraryError(ErrorCode::limit,
                           fmt::format("{0} limits images to {1}x{1} pixels", device.name(), side));
    }
}

/// OpenGL rounds a number of samples up, or refuses it.
void require_samples(const OpenGlDevice& device, const TargetDesc& desc) {
    GLint samples = 0;
    glGetTexLevelParameteriv(GL_TEXTURE_2D_MULTISAMPLE, 0, GL_TEXTURE_SAMPLES, &samples);
    if (samples == static_cast<GLint>(desc.samples)) return;
    glGetError();
    throw LibraryError(ErrorCode::unsupported, fmt::format("{} has no images with {} samples",
                                                           device.name(), desc.samples));
}

/// For the bound 2D texture.
void make_storage(const FormatNames& names, GLsizei width, GLsizei height) {
    glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(names.stored), width, height, 0,
                 names.components, names.type, nullptr);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

template <typename Function, typename... Rest>
void call_with_area(Function function, const Viewport& area, Rest... rest) {
    function(static_cast<GLint>(area.x), static_cast<GLint>(area.y),
             static_cast<GLsizei>(area.width), static_cast<GLsizei>(area.height), rest...);
}

}  // namespace

void set_viewport_and_scissor(const Viewport& area) {
    call_with_area(glViewport, area);
    call_with_area(glScissor, area);
}

void OpenGlRecords::upload(const RecordUpload& upload) {
    const FormatNames names = binding_ == Binding::instances
                                  ? FormatNames{GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT}
                                  : names_of(Format::rgba32f);
    glActiveTexture(GL_TEXTURE0 + static_cast<GLenum>(binding_));
    glBindTexture(GL_TEXTURE_2D, texture_.get());
    if (upload.rows > rows_) {
        make_storage(names, records_per_row * texels_per_record, static_cast<GLsizei>(upload.rows));
        check_opengl("upload the scene");
        rows_ = upload.rows;
    }
    const std::byte* next = upload.records.data();
    for (const RecordRun& run : upload.runs) {
        glTexSubImage2D(GL_TEXTURE_2D, 0, run.x(), run.y(),
                        static_cast<GLsizei>(run.count * texels_per_record), 1, names.components,
                        names.type, next);
        next += std::size_t{run.count} * record_bytes;
    }
}

void OpenGlTargets::set(Target target, const TargetDesc& desc) {
    const auto found = images_.find(target);
    if (found != images_.end() && found->second.desc == desc) return;
    require_support(*device_, desc);
    framebuffers_.clear();
    images_.erase(target);

    Entry& entry = images_[target];
    const FormatNames names = names_of(desc.format);
    const auto width = static_cast<GLsizei>(desc.size.width);
    const auto height = static_cast<GLsizei>(desc.size.height);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(kind_of(desc), entry.texture.get());
    if (desc.samples > 1) {
        glTexImage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, static_cast<GLsizei>(desc.samples),
                                names.stored, width, height, GL_TRUE);
        require_samples(*device_, desc);
    } else {
        make_storage(names, width, height);
    }
    glBindTexture(kind_of(desc), 0);
    check_opengl("make a target");
    entry.desc = desc;
}

void OpenGlTargets::bind_framebuffer(std::optional<Target> colour, std::optional<Target> depth) {
    const auto [entry, is_new] = framebuffers_.try_emplace({colour, depth});
    glBindFramebuffer(GL_FRAMEBUFFER, entry->second.get());
    if (!is_new) return;
    if (colour) glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture(*colour), 0);
    if (depth) glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, texture(*depth), 0);
    glDrawBuffer(colour ? GL_COLOR_ATTACHMENT0 : GL_NONE);
    glReadBuffer(colour ? GL_COLOR_ATTACHMENT0 : GL_NONE);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        throw LibraryError(ErrorCode::unsupported,
                           device_->name() + " cannot draw into the renderer's targets");
    }
}

void OpenGlTargets::begin(const RenderPass& pass) {
    for (const auto& [binding, target] : pass.textures) {
        glActiveTexture(GL_TEXTURE0 + static_cast<GLenum>(binding));
        glBindTexture(kind_of(images_.at(target).desc), texture(target));
    }
    bind_framebuffer(pass.colour, pass.depth);
    set_viewport_and_scissor(pass.area);
    if (pass.colour && pass.clear != Clear::nothing) {
        glClearBufferfv(GL_COLOR, 0, std::array<float, 4>{pass.clear_colour}.data());
    }
    if (pass.depth && pass.clear == Clear::colour_and_depth) {
        glDepthMask(GL_TRUE);
        glClearBufferfv(GL_DEPTH, 0, &pass.clear_depth);
    }
}

void OpenGlTargets::read(Target target, const Viewport& area) {
    const FormatNames names = names_of(format(target));
    if (names.components == GL_DEPTH_COMPONENT) {
        bind_framebuffer({}, target);
    } else {
        bind_framebuffer(target, {});
    }
    call_with_area(glReadPixels, area, names.components, names.type, nullptr);
}

}  // namespace sightline::tools
