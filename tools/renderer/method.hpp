#pragma once

#include <cstdint>

namespace sightline::tools {

enum class Method : std::uint8_t {
    vulkan,   ///< VulkanCuller.
    cpu,      ///< CpuCuller.
    frustum,  ///< CpuCuller, with the view's occlusion off.
    none,     ///< All that is not hidden and is in the view's layers.
};

}  // namespace sightline::tools
