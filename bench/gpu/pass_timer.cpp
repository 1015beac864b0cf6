#include "pass_timer.hpp"

#include <string_view>

namespace sightline::bench {
namespace {

const tools::Timestamps* active_timestamps = nullptr;
std::uint32_t next_timestamp = 0;

template <typename... Arguments>
VKAPI_ATTR void VKAPI_CALL timed_barrier(VkCommandBuffer commands, Arguments... arguments) {
    vkCmdPipelineBarrier(commands, arguments...);
    if (active_timestamps != nullptr) active_timestamps->write(commands, next_timestamp++);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL device_function(VkDevice device, const char* name) {
    const PFN_vkCmdPipelineBarrier barrier = timed_barrier;
    return std::string_view(name) == "vkCmdPipelineBarrier"
               ? reinterpret_cast<PFN_vkVoidFunction>(barrier)
               : vkGetDeviceProcAddr(device, name);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL instance_function(VkInstance instance, const char* name) {
    return std::string_view(name) == "vkGetDeviceProcAddr"
               ? reinterpret_cast<PFN_vkVoidFunction>(device_function)
               : vkGetInstanceProcAddr(instance, name);
}

}  // namespace

VulkanHost with_pass_timer(VulkanHost host) {
    host.get_instance_proc_addr = instance_function;
    return host;
}

void start_timing_passes(const tools::Timestamps& timestamps, std::uint32_t first) {
    active_timestamps = &timestamps;
    next_timestamp = first;
}

std::uint32_t stop_timing_passes() {
    active_timestamps = nullptr;
    return next_timestamp;
}

}  // namespace sightline::bench
