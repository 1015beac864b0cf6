#include "renderer/device.hpp"

#include "renderer/opengl_device.hpp"
#include "renderer/vulkan_device.hpp"

namespace sightline::tools {

std::unique_ptr<Device> open_device(Api api, const DeviceOptions& options) {
    if (api == Api::vulkan) return std::make_unique<VulkanDevice>(options);
    return std::make_unique<OpenGlDevice>(options);
}

std::unique_ptr<Device> open_device(Method method, const DeviceOptions& options) {
    try {
        return open_device(api_of(method).value_or(Api::vulkan), options);
    } catch (const NoDeviceError& no_vulkan) {
        if (api_of(method)) throw;
        try {
            return open_device(Api::opengl, options);
        } catch (const NoDeviceError&) {
            throw no_vulkan;
        }
    }
}

}  // namespace sightline::tools
