#include "opengl/saved_state.hpp"

namespace sightline::opengl {

SavedCompute::SavedCompute(const Device& device, std::size_t slots)
    : SavedState(device), slots_(static_cast<GLuint>(slots)) {
    if (!restores_) return;
    program_ = device.integer(GL_CURRENT_PROGRAM);
    for (GLuint slot = 0; slot < slots_; ++slot) {
        const auto get = [&](GLenum name) { return device.indexed_integer(name, slot); };
        const auto buffer = static_cast<GLuint>(get(GL_SHADER_STORAGE_BUFFER_BINDING));
        if (buffer == 0) continue;
        bindings_[slot] = {buffer, static_cast<GLintptr>(get(GL_SHADER_STORAGE_BUFFER_START)),
                           static_cast<GLsizeiptr>(get(GL_SHADER_STORAGE_BUFFER_SIZE))};
    }
}

SavedCompute::~SavedCompute() {
    if (!restores_) return;
    // A program that the host deleted lived only while it was current.
    device_.UseProgram(device_.IsProgram(program_) == GL_FALSE ? 0 : program_);
    // Unlike glBindBufferRange, these leave the general binding point alone.
    for (GLuint slot = 0; slot < slots_; ++slot) {
        const auto& [buffer, offset, bytes] = bindings_[slot];
        if (bytes == 0) {
            device_.BindBuffersBase(GL_SHADER_STORAGE_BUFFER, slot, 1, &buffer);
        } else {
            device_.BindBuffersRange(GL_SHADER_STORAGE_BUFFER, slot, 1, &buffer, &offset, &bytes);
        }
    }
}

SavedTextureUnit::SavedTextureUnit(const Device& device) : SavedState(device) {
    if (restores_) active_ = device.integer(GL_ACTIVE_TEXTURE);
    device.ActiveTexture(GL_TEXTURE0);
    if (!restores_) return;
    texture_ = device.integer(GL_TEXTURE_BINDING_2D);
    multisampled_ = device.integer(GL_TEXTURE_BINDING_2D_MULTISAMPLE);
    sampler_ = device.integer(GL_SAMPLER_BINDING);
}

SavedTextureUnit::~SavedTextureUnit() {
    // Our sampler goes in any case, since a host that uses none would never unbind it.
    device_.BindSampler(0, sampler_);
    if (!restores_) return;
    device_.BindTexture(GL_TEXTURE_2D, texture_);
    device_.BindTexture(GL_TEXTURE_2D_MULTISAMPLE, multisampled_);
    device_.ActiveTexture(active_);
}

SavedDrawBuffers::SavedDrawBuffers(const Device& device) : SavedState(device) {
    if (!restores_) return;
    commands_ = device.integer(GL_DRAW_INDIRECT_BUFFER_BINDING);
    if (device.has_parameter_buffer) counts_ = device.integer(GL_PARAMETER_BUFFER_BINDING);
}

SavedDrawBuffers::~SavedDrawBuffers() {
    if (restores_) device_.BindBuffer(GL_DRAW_INDIRECT_BUFFER, commands_);
    // Ours goes in any case: Mesa 22 takes a count from it even in draws that have none.
    if (device_.has_parameter_buffer) device_.BindBuffer(GL_PARAMETER_BUFFER, counts_);
}

}  // namespace sightline::opengl
