#pragma once

#include <map>
#include <optional>
#include <tuple>

#include "renderer/draw_state.hpp"
#include "renderer/opengl_device.hpp"

namespace sightline::tools {

/// Sets what a Vulkan pipeline would hold, and links each program when it is first wanted.
class OpenGlPipelines {
public:
    explicit OpenGlPipelines(const OpenGlDevice& device) : device_(&device) {}
    OpenGlPipelines(const OpenGlPipelines&) = delete;
    OpenGlPipelines& operator=(const OpenGlPipelines&) = delete;
    ~OpenGlPipelines();

    /// Sets only what differs from the last state.
    void bind(const DrawState& state);
    /// Leaves no program in use, and forgets the state, which anything else may then change.
    void unbind();

private:
    GLuint program(const DrawState& state);

    const OpenGlDevice* device_;
    std::map<std::tuple<Shader, Shader, std::uint32_t>, GLuint> programs_;
    std::optional<DrawState> bound_;
};

}  // namespace sightline::tools
