#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "renderer/errors.hpp"
#include "renderer/method.hpp"
#include "sightline/gpu.hpp"

namespace sightline::tools {

struct DeviceOptions {
    /// A feature that is off here is not used, even if the device has it.
    GpuFeatures features{.draw_count = true, .multi_draw = true, .first_instance = true};
    /// Loads Vulkan's validation layers, with their synchronisation checks, or listens to OpenGL's
    /// debug output.
    bool validate = false;
    /// OpenGL: off to draw every view with depths of -1 to 1, even if the context has clip control.
    bool clip_control = true;
    /// OpenGL: the renderer uses nothing past version 3.3, whatever the context has.
    bool only_opengl_3_3 = false;
};

/// A Vulkan device or a headless OpenGL context, for any number of renderers. Use it and them from
/// one thread. Several devices can share that thread, but not with a window's OpenGL context.
class Device {
public:
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    virtual ~Device() = default;

    [[nodiscard]] virtual Api api() const = 0;
    [[nodiscard]] virtual std::string name() const = 0;
    [[nodiscard]] virtual bool is_software() const = 0;

    /// The warnings and errors of `DeviceOptions::validate` since the last call.
    [[nodiscard]] std::vector<std::string> take_validation_messages() {
        return std::exchange(validation_messages_, {});
    }

protected:
    Device() = default;

    std::vector<std::string> validation_messages_;
};

/// The machine's best device for the API, down to a software one. Throws NoDeviceError if there is
/// none, or if validation is wanted and missing.
std::unique_ptr<Device> open_device(Api api, const DeviceOptions& options = {});

/// Likewise, for the method's API. A method without one gets Vulkan, or else OpenGL.
std::unique_ptr<Device> open_device(Method method, const DeviceOptions& options = {});

}  // namespace sightline::tools
