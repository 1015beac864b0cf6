#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <memory>
#include <span>

#include "sightline/gpu.hpp"
#include "sightline/light_grid.hpp"
#include "sightline/result.hpp"
#include "sightline/scene.hpp"
#include "sightline/view.hpp"

namespace sightline {

/// Lets the host supply the memory of the culler's buffers, as from VMA. Give both functions or
/// neither. They are called only inside the culler's own calls, and must not throw.
struct VulkanAllocator {
    /// Binds memory to the buffer, with all the `required` properties and as many of the
    /// `preferred` as it can. If that must be host-visible, it sets `mapped` to the buffer's first
    /// byte, which stays mapped. `allocation` is the host's own, for `release`.
    VkResult (*allocate)(void* user, VkBuffer buffer, VkMemoryPropertyFlags required,
                         VkMemoryPropertyFlags preferred, void** allocation,
                         void** mapped) = nullptr;
    /// Called for each that succeeded, once its buffer has been destroyed.
    void (*release)(void* user, void* allocation) = nullptr;
    void* user = nullptr;
};

/// The host's Vulkan 1.1 objects, which must outlive the culler.
struct VulkanHost {
    VkInstance instance = VK_NULL_HANDLE;
    VkPhysicalDevice physical_device = VK_NULL_HANDLE;
    VkDevice device = VK_NULL_HANDLE;
    PFN_vkGetInstanceProcAddr get_instance_proc_addr = nullptr;
    GpuFeatures features{};
    /// When the host starts to record frame n, frame `n - frames_in_flight` must have finished.
    std::uint32_t frames_in_flight = 2;
    const VkAllocationCallbacks* allocation_callbacks = nullptr;  ///< Optional.
    VkPipelineCache pipeline_cache = VK_NULL_HANDLE;              ///< Optional.
    /// Optional: lowers the device's limit on workgroups along one side of a dispatch.
    std::uint32_t max_workgroups = ~0U;
    /// Optional. Without it, each buffer gets a `vkAllocateMemory` of its own.
    VulkanAllocator allocator{};
    /// The host enabled VK_EXT_conditional_rendering, and may take its predicates from `counts`.
    bool conditional_rendering = false;
};

/// The depth that the early list was drawn into. It has the view's number of samples.
struct VulkanDepth {
    VkImage image = VK_NULL_HANDLE;
    VkImageView view = VK_NULL_HANDLE;  ///< 2D, of the depth aspect only.
    VkFormat format = VK_FORMAT_D32_SFLOAT;
    VkExtent2D extent{};
    /// As the image was created. It needs VK_IMAGE_USAGE_SAMPLED_BIT.
    VkImageUsageFlags usage = 0;
    /// The layout that the image is in, and is left in. Unless it is one for depth alone, any
    /// stencil is in it too.
    VkImageLayout layout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
    std::uint32_t mip_level = 0;    ///< Of the image, that `view` shows.
    std::uint32_t array_layer = 0;  ///< Likewise.
};

/// Transforms that live on the GPU, for instances flagged `transform_on_gpu`. The host makes its
/// writes visible to compute shaders before the early phase.
struct VulkanTransforms {
    VkBuffer buffer = VK_NULL_HANDLE;  ///< With VK_BUFFER_USAGE_STORAGE_BUFFER_BIT.
    VkDeviceSize offset = 0;
    std::uint32_t count = 0;    ///< An instance whose id is not below this is always drawn.
    std::uint32_t stride = 64;  ///< Bytes, a multiple of 4.
    /// Each is three rows of four floats. If not, four columns of four, as a GLSL `mat4`.
    bool rows = false;
    DVec3 origin{};  ///< What the translations are relative to.
};

/// The buffers that the lists live in. They can change in each early phase.
struct VulkanBuffers {
    VkBuffer commands = VK_NULL_HANDLE;  ///< `DrawCommand`s.
    VkBuffer counts = VK_NULL_HANDLE;    ///< 32-bit words.
    VkBuffer ids = VK_NULL_HANDLE;       ///< 32-bit ids, as a vertex or a storage buffer.
    VkDeviceSize command_bytes = 0;
    VkDeviceSize count_bytes = 0;
    VkDeviceSize id_bytes = 0;
};

/// Culls a scene in the host's command buffers. It never submits or waits. A frame is:
///
///     culler.record_early(commands, view);
///     // In a render pass that clears depth, and draws only depth:
///     for (const BucketRange& range : culler.ranges(DrawList::early)) {
///         bind_pipeline(range.bucket, range.mirrored);
///         culler.draw(commands, range, id_binding);
///     }
///     culler.record_late(commands, depth);
///     // In the colour pass: DrawList::combined, then DrawList::see_through. With LESS, it clears
///     // the depth first.
///
/// Both phases are recorded outside render passes, bring their own barriers, and change the bound
/// compute pipeline, descriptor sets and push constants. Submit each recorded frame once, in
/// order, to one queue. Use a culler from one thread at a time; `ranges` and `draw` from any.
class VulkanCuller {
public:
    /// The culler keeps the scene's contents alive. Destroy it once its frames have finished.
    static Result<VulkanCuller> create(const VulkanHost& host, const Scene& scene,
                                       const GpuOptions& options = {}) noexcept;

    VulkanCuller(VulkanCuller&&) noexcept;
    VulkanCuller& operator=(VulkanCuller&&) noexcept;
    ~VulkanCuller();

    /// Starts a frame: uploads what changed in the scene, and fills the early lists. A view's
    /// history follows its index. After an error nothing was recorded.
    Result<void> record_early(VkCommandBuffer commands, std::span<const View> views,
                              const VulkanTransforms& transforms = {}) noexcept;
    Result<void> record_early(VkCommandBuffer commands, const View& view,
                              const VulkanTransforms& transforms = {}) noexcept {
        return record_early(commands, {&view, 1}, transforms);
    }

    /// Ends the frame, and fills the other lists. It takes one depth for each view; that of a view
    /// without occlusion is ignored. After an error nothing was recorded, and it can be retried.
    Result<void> record_late(VkCommandBuffer commands,
                             std::span<const VulkanDepth> depths) noexcept;
    Result<void> record_late(VkCommandBuffer commands, const VulkanDepth& depth) noexcept {
        return record_late(commands, {&depth, 1});
    }

    /// Sorts the scene's lights into the clusters of a view of this frame, after either phase, and
    /// returns the storage buffer that lights.glsl reads; it can change with each call. After the
    /// late phase, hidden lights are dropped.
    Result<VkDescriptorBufferInfo> record_lights(VkCommandBuffer commands, std::uint32_t view = 0,
                                                 const LightGridDesc& grid = {}) noexcept;

    /// Tells the culler that the last frame that it started will not be submitted. The next frame
    /// uploads the scene again. It does nothing if the frame's early phase failed.
    void discard_frame() noexcept;

    /// By ascending bucket, with the mirrored range second. Valid until the next early phase.
    [[nodiscard]] std::span<const BucketRange> ranges(DrawList list,
                                                      std::uint32_t view = 0) const noexcept;

    /// Records the range's draws with the best command that the device has. The vertex shader gets
    /// the instance's id as a VK_FORMAT_R32_UINT attribute of `id_binding`, which the host's
    /// pipeline declares with a stride of 4 and VK_VERTEX_INPUT_RATE_INSTANCE.
    void draw(VkCommandBuffer commands, const BucketRange& range,
              std::uint32_t id_binding) const noexcept;

    /// For hosts that record their own draws, or read the lists in shaders or transfers.
    [[nodiscard]] VulkanBuffers buffers() const noexcept;

    /// Of the frame `frames_in_flight` before the last early phase. Valid until the next.
    [[nodiscard]] GpuReport report() const noexcept;

    /// The last that has come back of the view's light grids.
    [[nodiscard]] LightReport light_report(std::uint32_t view = 0) const noexcept;

    /// Device memory in use.
    [[nodiscard]] std::uint64_t device_bytes() const noexcept;

private:
    class Backend;
    explicit VulkanCuller(std::unique_ptr<Backend> backend) noexcept;

    std::unique_ptr<Backend> backend_;
};

}  // namespace sightline
