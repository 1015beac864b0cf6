#include "cache_flusher.hpp"

#include <flush_cache.spv.h>

#include "renderer/vulkan_commands.hpp"

namespace sightline::bench {
namespace {

constexpr VkDeviceSize bytes_per_workgroup = 4096;

}  // namespace

CacheFlusher::CacheFlusher(const tools::VulkanDevice& device)
    : ballast_(device, device.is_software() ? bytes_per_workgroup : 200 << 20,
               VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, tools::Memory::device),
      pass_(device, flush_cache_spv, 1) {
    pass_.bind(0, ballast_.handle());
}

void CacheFlusher::record(VkCommandBuffer commands) const {
    tools::full_barrier(commands);
    pass_.record(commands, static_cast<std::uint32_t>(ballast_.size() / bytes_per_workgroup));
    tools::full_barrier(commands);
}

}  // namespace sightline::bench
