#include "back_end/back_end.hpp"
#include "sightline/vulkan.hpp"
#include "vulkan/plan_runner.hpp"

namespace sightline {

class VulkanCuller::Backend : public back_end::BackEnd<vulkan::PlanRunner> {
public:
    using BackEnd::BackEnd;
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
    return back_end::with_back_end(
        backend_, [&](Backend& own) { own.record_early(commands, views, transforms); });
}

Result<void> VulkanCuller::record_late(VkCommandBuffer commands,
                                       std::span<const VulkanDepth> depths) noexcept {
    return back_end::with_back_end(backend_,
                                   [&](Backend& own) { own.record_late(commands, depths); });
}

Result<VkDescriptorBufferInfo> VulkanCuller::record_lights(VkCommandBuffer commands,
                                                           std::uint32_t view,
                                                           const LightGridDesc& grid) noexcept {
    return back_end::with_back_end(backend_, [&](Backend& own) {
        return VkDescriptorBufferInfo{own.record_lights(commands, view, grid), 0, VK_WHOLE_SIZE};
    });
}

void VulkanCuller::discard_frame() noexcept {
    if (backend_) backend_->discard_frame();
}

std::span<const BucketRange> VulkanCuller::ranges(DrawList list,
                                                  std::uint32_t view) const noexcept {
    return backend_ ? backend_->culler().ranges(list, view) : std::span<const BucketRange>{};
}

void VulkanCuller::draw(VkCommandBuffer commands, const BucketRange& range,
                        std::uint32_t id_binding) const noexcept {
    if (!backend_) return;
    const vulkan::Device& device = backend_->device();
    const VulkanBuffers lists = buffers();
    backend_->draw(
        range,
        [&](VkDeviceSize offset) {
            device.CmdBindVertexBuffers(commands, id_binding, 1, &lists.ids, &offset);
        },
        [&](const IndirectDraw& draw) {
            if (device.features.draw_count) {
                const auto call = range.indexed ? device.CmdDrawIndexedIndirectCount
                                                : device.CmdDrawIndirectCount;
                call(commands, lists.commands, draw.command_offset, lists.counts, draw.count_offset,
                     draw.commands, draw.stride);
            } else {
                const auto call =
                    range.indexed ? device.CmdDrawIndexedIndirect : device.CmdDrawIndirect;
                call(commands, lists.commands, draw.command_offset, draw.commands, draw.stride);
            }
        });
}

VulkanBuffers VulkanCuller::buffers() const noexcept {
    return backend_ ? backend_->lists<VulkanBuffers>() : VulkanBuffers{};
}

GpuReport VulkanCuller::report() const noexcept {
    return backend_ ? backend_->culler().report() : GpuReport{};
}

LightReport VulkanCuller::light_report(std::uint32_t view) const noexcept {
    return backend_ ? backend_->culler().light_report(view) : LightReport{};
}

std::uint64_t VulkanCuller::device_bytes() const noexcept {
    return backend_ ? backend_->device_bytes() : 0;
}

}  // namespace sightline
