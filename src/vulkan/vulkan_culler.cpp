#include <algorithm>

#include "gpu/planner.hpp"
#include "sightline/vulkan.hpp"
#include "support/errors.hpp"
#include "vulkan/plan_runner.hpp"

namespace sightline {
namespace {

static_assert(sizeof(DrawCommand) == sizeof(gpu::Command));

gpu::DepthSource depth_source(const VulkanDepth& depth, std::size_t view) {
    const auto lacks = [&](const char* need) {
        return make_error(ErrorCode::invalid_argument,
                          "the depth of view %zu needs %s; or turn the view's occlusion off", view,
                          need);
    };
    if (depth.image == VK_NULL_HANDLE || depth.view == VK_NULL_HANDLE)
        throw lacks("an image and a view");
    if ((depth.usage & VK_IMAGE_USAGE_SAMPLED_BIT) == 0) throw lacks("VK_IMAGE_USAGE_SAMPLED_BIT");
    if (depth.layout == VK_IMAGE_LAYOUT_UNDEFINED) throw lacks("a layout that keeps its contents");
    const auto with = [&](gpu::DepthBits bits) {
        return gpu::DepthSource{bits, depth.extent.width, depth.extent.height};
    };
    switch (depth.format) {
        case VK_FORMAT_D16_UNORM:
        case VK_FORMAT_D16_UNORM_S8_UINT:
            return with(gpu::DepthBits::unorm16);
        case VK_FORMAT_X8_D24_UNORM_PACK32:
        case VK_FORMAT_D24_UNORM_S8_UINT:
            return with(gpu::DepthBits::unorm24);
        case VK_FORMAT_D32_SFLOAT:
        case VK_FORMAT_D32_SFLOAT_S8_UINT:
            return with(gpu::DepthBits::float32);
        default:
            throw lacks("a depth format");
    }
}

struct BoundTransforms {
    VkDescriptorBufferInfo range{};
    std::optional<gpu::TransformSource> source;
};

BoundTransforms bind(const VulkanTransforms& transforms, const VkPhysicalDeviceLimits& limits) {
    if (transforms.buffer == VK_NULL_HANDLE) return {};
    const std::uint32_t size = transforms.rows ? 48 : 64;
    if (transforms.count == 0 || transforms.stride < size ||
        (transforms.stride | transforms.offset) % 4 != 0) {
        throw make_error(ErrorCode::invalid_argument,
                         "transforms need a count, a stride of at least %u, and a stride and an "
                         "offset that are multiples of 4",
                         size);
    }
    const VkDeviceSize lead = transforms.offset % limits.minStorageBufferOffsetAlignment;
    const VkDeviceSize bytes = lead + VkDeviceSize{transforms.count - 1} * transforms.stride + size;
    if (bytes > limits.maxStorageBufferRange) {
        throw make_error(ErrorCode::limit, "the transforms are past this device's limit of %u MiB",
                         limits.maxStorageBufferRange >> 20);
    }
    return {{transforms.buffer, transforms.offset - lead, bytes},
            gpu::TransformSource{.first_word = static_cast<std::uint32_t>(lead / 4),
                                 .count = transforms.count,
                                 .stride_words = transforms.stride / 4,
                                 .rows = transforms.rows,
                                 .origin = transforms.origin}};
}

}  // namespace

class VulkanCuller::Backend {
public:
    Backend(const VulkanHost& host, const Scene& scene, const GpuOptions& options)
        : device(host),
          buffers(device),
          planner(share_data(scene), options, device.features, device.limits,
                  device.frames_in_flight, buffers),
          runner(device, buffers) {
        for (const gpu::Program& program : planner.usual_programs()) runner.pipeline(program);
    }

    static Backend& ready(const std::unique_ptr<Backend>& backend, VkCommandBuffer commands) {
        if (!backend) throw Error(ErrorCode::invalid_argument, "the culler was moved from");
        if (commands == nullptr)
            throw Error(ErrorCode::invalid_argument, "the command buffer is null");
        return *backend;
    }

    vulkan::Device device;
    vulkan::Buffers buffers;
    gpu::Planner planner;
    vulkan::PlanRunner runner;
    std::vector<gpu::DepthSource> depths;
};

VulkanCuller::VulkanCuller(std::unique_ptr<Backend> backend) noexcept
    : backend_(std::move(backend)) {}
VulkanCuller::VulkanCuller(VulkanCuller&&) noexcept = default;
VulkanCuller& VulkanCuller::operator=(VulkanCuller&&) noexcept = default;
VulkanCuller::~VulkanCuller() = default;

Result<VulkanCuller> VulkanCuller::create(const VulkanHost& host, const Scene& scene,
                                          const GpuOptions& options) noexcept {
    return guarded([&]() -> Result<VulkanCuller> {
        return VulkanCuller(std::make_unique<Backend>(host, scene, options));
    });
}

Result<void> VulkanCuller::record_early(VkCommandBuffer commands, std::span<const View> views,
                                        const VulkanTransforms& transforms) noexcept {
    return guarded([&]() -> Result<void> {
        Backend& backend = Backend::ready(backend_, commands);
        const BoundTransforms bound = bind(transforms, backend.device.properties.limits);
        const std::uint64_t frame = backend.planner.next_frame();
        const gpu::PassPlan& plan = backend.planner.plan_early(views, bound.source);
        try {
            backend.runner.begin_frame(frame, plan.bindings, bound.range);
            backend.runner.run(commands, plan, {});
        } catch (...) {
            backend.planner.discard_frame();
            throw;
        }
        return {};
    });
}

Result<void> VulkanCuller::record_late(VkCommandBuffer commands,
                                       std::span<const VulkanDepth> depths) noexcept {
    return guarded([&]() -> Result<void> {
        Backend& backend = Backend::ready(backend_, commands);
        const std::vector<bool>& needed = backend.planner.views_needing_depth();
        if (depths.size() != needed.size()) {
            return make_error(ErrorCode::invalid_argument, "%zu depths were given for %zu views",
                              depths.size(), needed.size());
        }
        backend.depths.clear();
        for (std::size_t view = 0; view < depths.size(); ++view) {
            backend.depths.push_back(needed[view] ? depth_source(depths[view], view)
                                                  : gpu::DepthSource{});
        }
        backend.runner.run(commands, backend.planner.plan_late(backend.depths), depths);
        backend.planner.end_frame();
        return {};
    });
}

void VulkanCuller::discard_frame() noexcept {
    if (backend_) backend_->planner.discard_frame();
}

std::span<const BucketRange> VulkanCuller::ranges(DrawList list,
                                                  std::uint32_t view) const noexcept {
    return backend_ ? backend_->planner.ranges(list, view) : std::span<const BucketRange>{};
}

void VulkanCuller::draw(VkCommandBuffer commands, const BucketRange& range,
                        std::uint32_t id_binding) const noexcept {
    if (!backend_) return;
    const vulkan::Device& device = backend_->device;
    const VulkanBuffers lists = buffers();
    constexpr std::uint32_t stride = sizeof(DrawCommand);
    const auto bind_ids = [&](VkDeviceSize first) {
        const VkDeviceSize offset = first * sizeof(std::uint32_t);
        device.CmdBindVertexBuffers(commands, id_binding, 1, &lists.ids, &offset);
    };
    const auto offset_of = [&](VkDeviceSize command) {
        return (range.first_command + command) * stride;
    };

    if (device.features.first_instance) bind_ids(0);
    if (device.features.draw_count) {
        const auto draw_all =
            range.indexed ? device.CmdDrawIndexedIndirectCount : device.CmdDrawIndirectCount;
        draw_all(commands, lists.commands, offset_of(0), lists.counts,
                 range.count_index * sizeof(std::uint32_t), range.max_commands, stride);
        return;
    }
    const auto draw_some = range.indexed ? device.CmdDrawIndexedIndirect : device.CmdDrawIndirect;
    const bool many = device.features.multi_draw && device.features.first_instance;
    const VkDeviceSize step = many ? device.properties.limits.maxDrawIndirectCount : 1;
    for (VkDeviceSize first = 0; first < range.max_commands; first += step) {
        if (!device.features.first_instance) bind_ids(range.first_id + first);
        draw_some(commands, lists.commands, offset_of(first),
                  static_cast<std::uint32_t>(std::min(step, range.max_commands - first)), stride);
    }
}

VulkanBuffers VulkanCuller::buffers() const noexcept {
    if (!backend_) return {};
    const gpu::BufferSet& set = backend_->planner.buffers();
    const auto handle = [&](std::uint32_t binding) {
        return backend_->buffers.handle(set.id(binding));
    };
    return {handle(gpu::bind_commands),    handle(gpu::bind_counts),    handle(gpu::bind_ids),
            set.bytes(gpu::bind_commands), set.bytes(gpu::bind_counts), set.bytes(gpu::bind_ids)};
}

GpuReport VulkanCuller::report() const noexcept {
    return backend_ ? backend_->planner.report() : GpuReport{};
}

std::uint64_t VulkanCuller::device_bytes() const noexcept {
    return backend_ ? backend_->buffers.bytes() : 0;
}

}  // namespace sightline
