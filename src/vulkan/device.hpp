#pragma once

#include "back_end/device_traits.hpp"
#include "sightline/vulkan.hpp"

namespace sightline::vulkan {

// clang-format off
#define SIGHTLINE_DEVICE_FUNCTIONS(X) \
    X(AllocateDescriptorSets) X(AllocateMemory) X(BindBufferMemory) X(CmdBindDescriptorSets) \
    X(CmdBindPipeline) X(CmdBindVertexBuffers) X(CmdCopyBuffer) X(CmdDispatch) \
    X(CmdDrawIndexedIndirect) X(CmdDrawIndirect) X(CmdFillBuffer) X(CmdPipelineBarrier) \
    X(CmdPushConstants) X(CreateBuffer) X(CreateComputePipelines) X(CreateDescriptorPool) \
    X(CreateDescriptorSetLayout) X(CreatePipelineLayout) X(CreateSampler) X(CreateShaderModule) \
    X(DestroyBuffer) X(DestroyDescriptorPool) X(DestroyDescriptorSetLayout) X(DestroyPipeline) \
    X(DestroyPipelineLayout) X(DestroySampler) X(DestroyShaderModule) X(FreeMemory) \
    X(GetBufferMemoryRequirements) X(MapMemory) X(UpdateDescriptorSets)
// clang-format on

/// The host's device: its functions, and what it can do.
struct Device : back_end::DeviceTraits {
    /// Throws `Error`, naming what the host or the device lacks.
    explicit Device(const VulkanHost& host);

    VkDevice handle;
    const VkAllocationCallbacks* callbacks;
    VkPipelineCache pipeline_cache;
    VulkanAllocator hosts_allocator;
    bool conditional_rendering;
    VkPhysicalDeviceMemoryProperties memory{};

#define SIGHTLINE_DECLARE(name) PFN_vk##name name = nullptr;
    SIGHTLINE_DEVICE_FUNCTIONS(SIGHTLINE_DECLARE)
    SIGHTLINE_DECLARE(CmdDrawIndexedIndirectCount)
    SIGHTLINE_DECLARE(CmdDrawIndirectCount)
#undef SIGHTLINE_DECLARE
};

/// Throws an `Error` that names the call, unless it succeeded.
void check(VkResult result, const char* call);

/// Destroys an object of a device when it goes out of scope.
template <typename Handle>
class Owned {
public:
    using Destroy = void(VKAPI_PTR*)(VkDevice, Handle, const VkAllocationCallbacks*);

    Owned(const Device& device, Destroy destroy) : device_(&device), destroy_(destroy) {}
    Owned(Owned&& other) noexcept
        : device_(other.device_),
          destroy_(other.destroy_),
          handle_(std::exchange(other.handle_, Handle{})) {}
    Owned& operator=(Owned&&) = delete;
    ~Owned() {
        if (handle_ != Handle{}) destroy_(device_->handle, handle_, device_->callbacks);
    }

    /// Makes the object with a function of the form of vkCreateBuffer.
    template <typename Create, typename Info>
    void create(Create function, const Info& info, const char* call) {
        Handle made{};
        check(function(device_->handle, &info, device_->callbacks, &made), call);
        handle_ = made;
    }

    [[nodiscard]] Handle get() const { return handle_; }

private:
    const Device* device_;
    Destroy destroy_;
    Handle handle_{};
};

}  // namespace sightline::vulkan
