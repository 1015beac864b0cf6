#pragma once

#include <cstdint>
#include <optional>

namespace sightline::tools {

enum class Api : std::uint8_t { vulkan, opengl };

enum class Method : std::uint8_t {
    vulkan,   ///< VulkanCuller.
    opengl,   ///< OpenGlCuller.
    queries,  ///< Occlusion queries, on OpenGL.
    cpu,      ///< CpuCuller.
    frustum,  ///< CpuCuller, with the view's occlusion off.
    none,     ///< All that is not hidden and is in the view's layers.
};

/// The API that the method culls with. The others cull with no device, and are drawn with either.
constexpr std::optional<Api> api_of(Method method) {
    if (method == Method::vulkan) return Api::vulkan;
    if (method == Method::opengl || method == Method::queries) return Api::opengl;
    return std::nullopt;
}

/// Whether its lists are made by compute shaders, and stay on the device.
constexpr bool culls_in_shaders(Method method) {
    return method == Method::vulkan || method == Method::opengl;
}

}  // namespace sightline::tools
