#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>

namespace sightline::tests {

/// What has passed through `spy_loader`, and what it is to get wrong. Calls count from 0.
struct Spy {
    static constexpr std::uint64_t never = ~std::uint64_t{0};

    std::uint64_t allocations = 0;
    std::uint64_t barriers = 0;
    std::uint64_t copied_bytes = 0;
    std::uint64_t workgroups = 0;

    std::uint64_t allocation_to_fail = never;
    std::uint64_t barrier_to_drop = never;
};

/// Global, since Vulkan's function pointers carry no context.
inline Spy spy;

/// Stands in for vkGetInstanceProcAddr.
VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL spy_loader(VkInstance instance, const char* name);

}  // namespace sightline::tests
