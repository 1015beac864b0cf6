#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>

#include "renderer/device.hpp"
#include "sightline/vulkan.hpp"

namespace sightline::tools {

/// Throws DeviceError, which names `action`, unless `result` is a success.
void check(VkResult result, const char* action);

/// A Vulkan object that is destroyed with its last owner, which its device must outlive.
template <typename Handle>
using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

/// The best Vulkan 1.2 device of this machine, down to lavapipe, with one graphics queue.
class VulkanDevice final : public Device {
public:
    /// Throws NoDeviceError if there is none, or if the validation layers are wanted and missing.
    explicit VulkanDevice(const DeviceOptions& options = {});

    [[nodiscard]] Api api() const override { return Api::vulkan; }
    [[nodiscard]] std::string name() const override { return properties_.deviceName; }
    [[nodiscard]] bool is_software() const override {
        return properties_.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    }
    [[nodiscard]] const VkPhysicalDeviceLimits& limits() const { return properties_.limits; }
    /// Those that are enabled.
    [[nodiscard]] const GpuFeatures& features() const { return features_; }

    [[nodiscard]] VulkanHost host(std::uint32_t frames_in_flight,
                                  std::uint32_t max_workgroups = ~0U) const;
    [[nodiscard]] VkDevice handle() const { return device_.get(); }
    [[nodiscard]] VkPhysicalDevice physical_device() const { return physical_device_; }
    [[nodiscard]] VkQueue queue() const { return queue_; }
    [[nodiscard]] std::uint32_t queue_family() const { return queue_family_; }

    /// Calls a function such as `vkCreateFence`, and pairs its object with `vkDestroyFence`.
    template <typename Info, typename Handle, typename Destroy>
    [[nodiscard]] Owned<Handle> create(VkResult (*create_object)(VkDevice, const Info*,
                                                                 const VkAllocationCallbacks*,
                                                                 Handle*),
                                       Destroy destroy, const Info& info) const {
        Handle object = VK_NULL_HANDLE;
        check(create_object(handle(), &info, nullptr, &object), "create a Vulkan object");
        return own(object, destroy);
    }

    template <typename Handle, typename Destroy>
    [[nodiscard]] Owned<Handle> own(Handle object, Destroy destroy) const {
        return {object,
                [device = handle(), destroy](Handle old) { destroy(device, old, nullptr); }};
    }

private:
    void create_instance(bool validate);
    void choose_physical_device();
    void create_device(const GpuFeatures& wanted);

    Owned<VkInstance> instance_;
    Owned<VkDebugUtilsMessengerEXT> messenger_;
    VkPhysicalDevice physical_device_ = VK_NULL_HANDLE;
    VkPhysicalDeviceProperties properties_{};
    GpuFeatures features_{};
    std::uint32_t queue_family_ = 0;
    Owned<VkDevice> device_;
    VkQueue queue_ = VK_NULL_HANDLE;
    Owned<VkPipelineCache> pipeline_cache_;
};

}  // namespace sightline::tools
