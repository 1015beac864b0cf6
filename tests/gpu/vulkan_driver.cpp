#include <algorithm>
#include <map>
#include <string_view>
#include <vector>

#include "driver.hpp"
#include "renderer/vulkan_memory.hpp"
#include "sightline/limits.hpp"
#include "spy.hpp"

namespace sightline::tests {
namespace {

// A memory type's twin comes this many after it.
constexpr std::uint32_t twins = VK_MAX_MEMORY_TYPES / 2;

VKAPI_ATTR void VKAPI_CALL get_memory(VkPhysicalDevice device,
                                      VkPhysicalDeviceMemoryProperties* memory) {
    *memory = {};
    vkGetPhysicalDeviceMemoryProperties(device, memory);
    if (!spy.first_heaps_full) return;
    for (std::uint32_t type = 0; type < twins; ++type) {
        memory->memoryTypes[twins + type] = memory->memoryTypes[type];
        memory->memoryTypes[twins + type].heapIndex += memory->memoryHeapCount;
    }
    memory->memoryTypeCount += twins;
    memory->memoryHeapCount *= 2;
}

VKAPI_ATTR void VKAPI_CALL get_needs(VkDevice device, VkBuffer buffer,
                                     VkMemoryRequirements* needs) {
    vkGetBufferMemoryRequirements(device, buffer, needs);
    if (spy.first_heaps_full) needs->memoryTypeBits |= needs->memoryTypeBits << twins;
}

VKAPI_ATTR VkResult VKAPI_CALL allocate(VkDevice device, const VkMemoryAllocateInfo* info,
                                        const VkAllocationCallbacks* callbacks,
                                        VkDeviceMemory* memory) {
    if (spy.allocations++ >= spy.first_allocation_to_fail ||
        (spy.first_heaps_full && info->memoryTypeIndex < twins)) {
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    }
    VkMemoryAllocateInfo real = *info;
    real.memoryTypeIndex %= twins;
    ++live_buffers;
    return vkAllocateMemory(device, &real, callbacks, memory);
}

template <auto& function, int change, typename Returned, typename... Arguments>
VKAPI_ATTR Returned VKAPI_CALL counted(Arguments... arguments) {
    live_buffers += change;
    return function(arguments...);
}

// A spied driver's cullers share their pipelines, or each would take seconds to compile.
struct Compiled {
    using Constants = std::array<std::uint32_t, 3>;
    std::size_t last_code = 0;  // Its hash.
    std::map<std::pair<std::size_t, Constants>, VkPipeline> pipelines;
} compiled;

VKAPI_ATTR VkResult VKAPI_CALL create_module(VkDevice device, const VkShaderModuleCreateInfo* info,
                                             const VkAllocationCallbacks* callbacks,
                                             VkShaderModule* shader) {
    VkShaderModuleCreateInfo flipped = *info;
    std::vector<std::uint32_t> code;
    if (spy.flips_nan_comparisons) {
        code.assign(info->pCode, info->pCode + info->codeSize / sizeof(std::uint32_t));
        // From OpFOrdEqual on, each ordered comparison is followed by its unordered twin.
        for (std::size_t at = 5; at < code.size(); at += code[at] >> 16) {
            const std::uint32_t op = code[at] & 0xFFFF;
            if (op >= 180 && op <= 191) code[at] ^= 1;
        }
        flipped.pCode = code.data();
        info = &flipped;
    }
    compiled.last_code =
        std::hash<std::string_view>()({reinterpret_cast<const char*>(info->pCode), info->codeSize});
    return vkCreateShaderModule(device, info, callbacks, shader);
}

VKAPI_ATTR VkResult VKAPI_CALL compile(VkDevice device, VkPipelineCache cache, std::uint32_t count,
                                       const VkComputePipelineCreateInfo* info,
                                       const VkAllocationCallbacks* callbacks,
                                       VkPipeline* pipeline) {
    const CullerShortage::Respite respite;
    const auto* variant =
        static_cast<const Compiled::Constants*>(info->stage.pSpecializationInfo->pData);
    VkPipeline& known = compiled.pipelines[{compiled.last_code, *variant}];
    if (known == VK_NULL_HANDLE) {
        tools::check(vkCreateComputePipelines(device, cache, count, info, callbacks, &known),
                     "compile");
    }
    *pipeline = known;
    return VK_SUCCESS;
}

VKAPI_ATTR void VKAPI_CALL keep_pipeline(VkDevice /*device*/, VkPipeline /*pipeline*/,
                                         const VkAllocationCallbacks* /*callbacks*/) {}

VKAPI_ATTR void VKAPI_CALL copy(VkCommandBuffer commands, VkBuffer from, VkBuffer to,
                                std::uint32_t count, const VkBufferCopy* regions) {
    for (const VkBufferCopy& region : std::span(regions, count)) spy.copied_bytes += region.size;
    vkCmdCopyBuffer(commands, from, to, count, regions);
}

VKAPI_ATTR void VKAPI_CALL dispatch(VkCommandBuffer commands, std::uint32_t x, std::uint32_t y,
                                    std::uint32_t z) {
    if (spy.workgroups == 0) spy.first_workgroups = std::uint64_t{x} * y * z;
    spy.workgroups += std::uint64_t{x} * y * z;
    vkCmdDispatch(commands, x, y, z);
}

// What each descriptor of a buffer names, or null once that is destroyed.
std::map<VkDescriptorSet, std::map<std::uint32_t, VkBuffer>> described;

template <typename... Copies>
VKAPI_ATTR void VKAPI_CALL describe(VkDevice device, std::uint32_t count,
                                    const VkWriteDescriptorSet* writes, Copies... copies) {
    for (const VkWriteDescriptorSet& write :
         std::span(writes, spy.watches_descriptors ? count : 0)) {
        if (write.pBufferInfo == nullptr) continue;
        described[write.dstSet][write.dstBinding] = write.pBufferInfo->buffer;
    }
    vkUpdateDescriptorSets(device, count, writes, copies...);
}

VKAPI_ATTR void VKAPI_CALL destroy_buffer(VkDevice device, VkBuffer buffer,
                                          const VkAllocationCallbacks* callbacks) {
    --live_buffers;
    for (auto& [set, buffers] : described) {
        for (auto& [binding, named] : buffers) {
            if (named == buffer) named = VK_NULL_HANDLE;
        }
    }
    vkDestroyBuffer(device, buffer, callbacks);
}

template <typename... Offsets>
VKAPI_ATTR void VKAPI_CALL bind_sets(VkCommandBuffer commands, VkPipelineBindPoint point,
                                     VkPipelineLayout layout, std::uint32_t first,
                                     std::uint32_t count, const VkDescriptorSet* sets,
                                     Offsets... offsets) {
    if (spy.watches_descriptors) {
        for (const auto& [binding, named] : described[*sets]) {
            ++(named == VK_NULL_HANDLE ? spy.dead_descriptors : spy.live_descriptors);
        }
    }
    vkCmdBindDescriptorSets(commands, point, layout, first, count, sets, offsets...);
}

template <typename... Arguments>
VKAPI_ATTR void VKAPI_CALL barrier(Arguments... arguments) {
    if (spy.barriers++ != spy.barrier_to_drop) vkCmdPipelineBarrier(arguments...);
}

template <typename Function>
PFN_vkVoidFunction untyped(Function function) {
    return reinterpret_cast<PFN_vkVoidFunction>(function);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL device_loader(VkDevice device, const char* name) {
    const std::string_view wanted = name;
    if (wanted == "vkAllocateMemory") return untyped(allocate);
    if (wanted == "vkFreeMemory") return untyped<PFN_vkFreeMemory>(counted<vkFreeMemory, -1>);
    if (wanted == "vkCreateBuffer") return untyped<PFN_vkCreateBuffer>(counted<vkCreateBuffer, 1>);
    if (wanted == "vkDestroyBuffer") return untyped(destroy_buffer);
    if (wanted == "vkUpdateDescriptorSets") return untyped<PFN_vkUpdateDescriptorSets>(describe);
    if (wanted == "vkCmdBindDescriptorSets") return untyped<PFN_vkCmdBindDescriptorSets>(bind_sets);
    if (wanted == "vkCreateComputePipelines") return untyped<PFN_vkCreateComputePipelines>(compile);
    if (wanted == "vkCreateShaderModule") return untyped(create_module);
    if (wanted == "vkDestroyPipeline") return untyped(keep_pipeline);
    if (wanted == "vkGetBufferMemoryRequirements") return untyped(get_needs);
    if (wanted == "vkCmdCopyBuffer") return untyped(copy);
    if (wanted == "vkCmdDispatch") return untyped(dispatch);
    if (wanted == "vkCmdPipelineBarrier") return untyped<PFN_vkCmdPipelineBarrier>(barrier);
    return vkGetDeviceProcAddr(device, name);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL spy_loader(VkInstance instance, const char* name) {
    const std::string_view wanted = name;
    if (wanted == "vkGetDeviceProcAddr") return untyped(device_loader);
    if (wanted == "vkGetPhysicalDeviceMemoryProperties") return untyped(get_memory);
    return vkGetInstanceProcAddr(instance, name);
}

class VulkanDriver final : public DriverOf<VulkanCuller, VulkanHost> {
public:
    VulkanDriver(const tools::VulkanDevice& device, const HostDesc& desc)
        : DriverOf(device.host(desc.frames_in_flight), desc.features),
          device_(device),
          depth_(device, {.format = VK_FORMAT_D32_SFLOAT,
                          .extent = {host_lens.width, host_lens.height},
                          .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                                   VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT}),
          depths_(limits::views, depth_.as_depth()),
          transforms_(device, TransformLayout::buffer_bytes, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
                      tools::Memory::host) {
        described.clear();
        if (desc.spied) host.get_instance_proc_addr = spy_loader;
        while (frames_.size() < desc.frames_in_flight) {
            frames_.push_back({.recording = tools::CommandBuffer(device)});
        }
    }

    ~VulkanDriver() override {
        frames_.clear();
        if (host.get_instance_proc_addr != spy_loader) return;
        for (const auto& [key, pipeline] : std::exchange(compiled.pipelines, {})) {
            vkDestroyPipeline(device_.handle(), pipeline, nullptr);
        }
    }

    void set_depths(std::span<const float> depths) override {
        const tools::Buffer pixels(device_, depths.size_bytes(), 0, tools::Memory::host);
        std::ranges::copy(depths, pixels.mapped<float>().begin());
        tools::run_and_wait(device_, [&](VkCommandBuffer commands) {
            constexpr VkImageLayout receiving = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
            depth_.transition(commands, VK_IMAGE_LAYOUT_UNDEFINED, receiving);
            const VkBufferImageCopy region{.imageSubresource = {VK_IMAGE_ASPECT_DEPTH_BIT, 0, 0, 1},
                                           .imageExtent = {host_lens.width, host_lens.height, 1}};
            vkCmdCopyBufferToImage(commands, pixels.handle(), depth_.handle(), receiving, 1,
                                   &region);
            depth_.transition(commands, receiving, depths_[0].layout);
        });
    }

    std::span<float> transforms() override { return transforms_.mapped<float>(); }

    void begin(std::size_t slot) override { commands_ = frames_[slot].recording.begin(); }

    Result<void> early(std::span<const View> views, const TransformLayout* layout) override {
        return culler->record_early(
            commands_, views, TransformLayout::in<VulkanTransforms>(transforms_.handle(), layout));
    }

    Result<void> late(std::size_t view_count) override {
        return culler->record_late(commands_, std::span(depths_).first(view_count));
    }

    Result<void> lights() override {
        return outcome_of(culler->record_lights(commands_, 0, small_grid));
    }

    void end(std::size_t slot) override {
        Frame& frame = frames_[slot];
        const auto copy = [&](VkBuffer from, tools::Buffer& to, VkDeviceSize bytes) {
            to.reserve(device_, bytes, 0, tools::Memory::host);
            tools::copy_buffer(commands_, from, to, bytes);
            tools::buffer_barrier(commands_, to, tools::transfer_write, tools::host_read);
        };
        const VulkanBuffers lists = culler->buffers();
        copy(lists.commands, frame.commands, lists.command_bytes);
        copy(lists.counts, frame.counts, lists.count_bytes);
        copy(lists.ids, frame.ids, lists.id_bytes);
        frame.recording.submit();
    }

    RawLists read(std::size_t slot) override {
        Frame& frame = frames_[slot];
        frame.recording.wait();
        return {frame.commands.mapped<DrawCommand>(), frame.counts.mapped<std::uint32_t>(),
                frame.ids.mapped<std::uint32_t>()};
    }

    [[nodiscard]] GpuFeatures features() const override { return host.features; }

private:
    struct Frame {
        tools::Buffer commands, counts, ids;
        tools::CommandBuffer recording;  // Last, so that it waits before the buffers go.
    };

    const tools::VulkanDevice& device_;
    tools::Image depth_;
    std::vector<VulkanDepth> depths_;
    tools::Buffer transforms_;
    std::vector<Frame> frames_;
    VkCommandBuffer commands_ = VK_NULL_HANDLE;
};

}  // namespace

std::unique_ptr<Driver> make_vulkan_driver(const tools::Device& device, const HostDesc& desc) {
    return std::make_unique<VulkanDriver>(dynamic_cast<const tools::VulkanDevice&>(device), desc);
}

}  // namespace sightline::tests
