#include <algorithm>
#include <deque>
#include <map>

#include "renderer/backend.hpp"
#include "renderer/vulkan_pipelines.hpp"
#include "renderer/vulkan_records.hpp"

namespace sightline::tools {
namespace {

constexpr VkImageLayout sampled = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
constexpr Access fragment_update{VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT,
                                 VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};

/// What one frame in flight owns.
struct Slot {
    Slot(const VulkanDevice& device, const BindingLayout& layout)
        : timestamps(device, moment_count), bindings(device, layout), command_buffer(device) {}

    Timestamps timestamps;
    Bindings bindings;
    Buffer views;
    Buffer frame;
    Buffer light_staging;
    Buffer record_staging;
    Buffer draw_staging;
    Buffer commands_then_ids;
    Buffer seen_bits;
    std::map<Target, Buffer> fetched_targets;
    std::map<Store, Buffer> fetched_stores;
    CommandBuffer command_buffer;  ///< Last, so that it waits before the rest is destroyed.
};

VkDescriptorBufferInfo whole(const Buffer& buffer) {
    return {buffer.handle(), 0, VK_WHOLE_SIZE};
}

class VulkanBackend final : public Backend {
public:
    VulkanBackend(const VulkanDevice& device, const Scene& scene, const RendererOptions& options)
        : device_(device),
          pipelines_(device),
          targets_(device),
          instances_(device, VK_FORMAT_R32G32B32A32_UINT),
          lights_(device, VK_FORMAT_R32G32B32A32_SFLOAT),
          no_texture_(device, {VK_FORMAT_R32_SFLOAT, {1, 1}, VK_IMAGE_USAGE_SAMPLED_BIT}),
          no_light_grid_(device, std::vector<std::byte>(256), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT) {
        run_and_wait(device, [&](VkCommandBuffer commands) {
            no_texture_.transition(commands, VK_IMAGE_LAYOUT_UNDEFINED, sampled);
        });
        if (options.method == Method::vulkan) {
            const VulkanHost host = device.host(options.frames_in_flight, options.max_workgroups);
            culler_ = or_throw(VulkanCuller::create(host, scene, options.gpu));
        }
        for (std::uint32_t index = 0; index < options.frames_in_flight; ++index) {
            slots_.emplace_back(device, pipelines_.layout());
        }
    }

    [[nodiscard]] DeviceTraits traits() const override {
        return {.is_software = device_.is_software(),
                .subpixel_bits = device_.limits().subPixelPrecisionBits,
                .max_texture_side = device_.limits().maxImageDimension2D};
    }

    void set_table(Table table, std::span<const std::byte> contents) override {
        wait_for_all();
        tables_[table] = Buffer(device_, contents,
                                table == Table::positions ? VK_BUFFER_USAGE_VERTEX_BUFFER_BIT
                                                          : VK_BUFFER_USAGE_INDEX_BUFFER_BIT);
    }

    void set_target(Target target, const TargetDesc& desc) override {
        if (targets_.has(target, desc)) return;
        wait_for_all();
        targets_.replace(target, desc);
    }

    void begin_frame(std::uint32_t slot, const FrameInputs& inputs) override {
        if (instances_.must_grow_for(inputs.instances) || lights_.must_grow_for(inputs.lights)) {
            wait_for_all();
        }
        slot_ = &slots_[slot];
        commands_ = slot_->command_buffer.begin();
        slot_->timestamps.reset(commands_);
        slot_->bindings.reset();
        light_grid_ = whole(no_light_grid_);
        fill(slot_->views, std::as_bytes(inputs.views), VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
        fill(slot_->frame, std::as_bytes(std::span(&inputs.frame, 1)),
             VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
        instances_.upload(commands_, inputs.instances, slot_->record_staging);
        lights_.upload(commands_, inputs.lights, slot_->light_staging);

        slot_->seen_bits.reserve(device_, inputs.seen_words * sizeof(std::uint32_t),
                                 VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, Memory::device);
        if (inputs.seen_words == 0) return;
        vkCmdFillBuffer(commands_, slot_->seen_bits.handle(), 0, VK_WHOLE_SIZE, 0);
        buffer_barrier(commands_, slot_->seen_bits, transfer_write, fragment_update);
    }

    /// They are drawn as the culler's are, by indirect commands in device memory, so that timings
    /// compare.
    void set_draws(const DrawBatches& batches) override {
        host_commands_ = batches.commands;
        one_draw_each_ = batches.one_draw_each;
        if (batches.ids.empty()) return;
        const auto command_bytes = std::as_bytes(host_commands_);
        const auto id_bytes = std::as_bytes(std::span(batches.ids));
        const VkDeviceSize size = command_bytes.size() + id_bytes.size();
        slot_->draw_staging.reserve(device_, size, 0, Memory::host);
        const auto staged = slot_->draw_staging.mapped<std::byte>().begin();
        std::ranges::copy(id_bytes, std::ranges::copy(command_bytes, staged).out);

        Buffer& buffer = slot_->commands_then_ids;
        buffer.reserve(device_, size,
                       VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT,
                       Memory::device);
        copy_buffer(commands_, slot_->draw_staging.handle(), buffer, size);
        buffer_barrier(commands_, buffer, transfer_write,
                       {VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT | VK_PIPELINE_STAGE_VERTEX_INPUT_BIT,
                        VK_ACCESS_INDIRECT_COMMAND_READ_BIT | VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT});
    }

    void drain() override { full_barrier(commands_); }

    void note_time(Moment moment) override {
        slot_->timestamps.write(commands_, static_cast<std::uint32_t>(moment));
    }

    void begin_pass(const RenderPass& pass) override {
        Bindings& bindings = slot_->bindings;
        bindings.start_set();
        bindings.set(Binding::view, {slot_->views.handle(), 0, sizeof(ViewUniforms)});
        bindings.set(Binding::frame, whole(slot_->frame));
        bindings.set(Binding::seen_bits, whole(slot_->seen_bits));
        bindings.set(Binding::light_grid, light_grid_);
        bindings.set(Binding::instances, instances_.image());
        bindings.set(Binding::lights, lights_.image());
        // Lavapipe reads even the descriptors that no shader uses.
        for (const Binding binding :
             {Binding::shadow_atlas, Binding::ids, Binding::see_through, Binding::depths}) {
            bindings.set(binding, no_texture_);
        }
        for (const auto& [binding, target] : pass.textures) {
            bindings.set(binding, targets_.use(commands_, target, sampled));
        }
        format_ = targets_.begin(commands_, pass);
        area_ = pass.area;
        has_host_ids_ = false;
        tables_[Table::positions].bind_as_vertices(commands_, position_binding);
        vkCmdBindIndexBuffer(commands_, tables_[Table::indices].handle(), 0, VK_INDEX_TYPE_UINT32);
    }

    void set_view(std::uint32_t index, const View& view) override { select(index, view.viewport); }

    void draw(const DrawState& state, const BucketRange& range, Source source) override {
        bind(state);
        const bool has_host_ids = std::exchange(has_host_ids_, source == Source::host);
        if (source == Source::culler) return culler().draw(commands_, range, id_binding);

        const Buffer& buffer = slot_->commands_then_ids;
        if (!has_host_ids) {
            buffer.bind_as_vertices(commands_, id_binding, host_commands_.size_bytes());
        }
        if (!one_draw_each_ && device_.features().multi_draw && device_.features().first_instance &&
            range.max_commands > most_direct_draws &&
            range.max_commands <= device_.limits().maxDrawIndirectCount) {
            vkCmdDrawIndexedIndirect(commands_, buffer.handle(),
                                     range.first_command * sizeof(DrawCommand), range.max_commands,
                                     sizeof(DrawCommand));
            return;
        }
        for (const DrawCommand& draw :
             host_commands_.subspan(range.first_command, range.max_commands)) {
            vkCmdDrawIndexed(commands_, draw.count, draw.instance_count, draw.first,
                             static_cast<std::int32_t>(draw.offsets[0]), draw.first_id);
        }
    }

    void draw_screen(Shader shader) override {
        select(0, area_);
        bind(DrawState(shader));
        vkCmdDraw(commands_, 3, 1, 0, 0);
    }

    void end_pass() override { vkCmdEndRenderPass(commands_); }

    void fetch(Target target, const Viewport& area) override {
        constexpr VkImageLayout layout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
        const Image& image = targets_.use(commands_, target, layout);
        Buffer& to = slot_->fetched_targets[target];
        to.reserve(device_, texel_bytes(targets_.desc(target).format) * area.width * area.height, 0,
                   Memory::host);
        const VkBufferImageCopy copy{
            .imageSubresource = {.aspectMask = image.aspect(), .layerCount = 1},
            .imageOffset = {static_cast<std::int32_t>(area.x), static_cast<std::int32_t>(area.y)},
            .imageExtent = {area.width, area.height, 1}};
        vkCmdCopyImageToBuffer(commands_, image.handle(), layout, to.handle(), 1, &copy);
        buffer_barrier(commands_, to, transfer_write, host_read);
    }

    void fetch(Store store) override {
        std::pair from{slot_->seen_bits.handle(), slot_->seen_bits.size()};
        if (store == Store::seen_bits) {
            buffer_barrier(commands_, slot_->seen_bits, fragment_update, transfer_read);
        } else {
            const VulkanBuffers lists = culler().buffers();
            from = store == Store::culled_commands ? std::pair(lists.commands, lists.command_bytes)
                   : store == Store::culled_counts ? std::pair(lists.counts, lists.count_bytes)
                                                   : std::pair(lists.ids, lists.id_bytes);
            memory_barrier(commands_,
                           {VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_WRITE_BIT},
                           transfer_read);
        }
        Buffer& to = slot_->fetched_stores[store];
        to.reserve(device_, from.second, 0, Memory::host);
        if (from.second > 0) copy_buffer(commands_, from.first, to, from.second);
        buffer_barrier(commands_, to, transfer_write, host_read);
    }

    void submit() override { slot_->command_buffer.submit(); }

    void wait(std::uint32_t slot) override { slots_[slot].command_buffer.wait(); }

    double milliseconds(std::uint32_t slot, Moment from, Moment to) override {
        return slots_[slot].timestamps.milliseconds(static_cast<std::uint32_t>(from),
                                                    static_cast<std::uint32_t>(to));
    }

    std::span<const std::byte> fetched(std::uint32_t slot, Target target) override {
        return slots_[slot].fetched_targets.at(target).mapped<const std::byte>();
    }

    std::span<const std::byte> fetched(std::uint32_t slot, Store store) override {
        return slots_[slot].fetched_stores.at(store).mapped<const std::byte>();
    }

    void cull_early(std::span<const View> views) override {
        or_throw(culler().record_early(commands_, views));
    }

    void cull_late(std::size_t view_count) override {
        depths_.resize(view_count);
        constexpr VkImageLayout layout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
        depths_.front() = targets_.use(commands_, Target::depth, layout).as_depth(layout);
        or_throw(culler().record_late(commands_, depths_));
    }

    void cull_lights(const LightGridDesc& grid) override {
        light_grid_ = or_throw(culler().record_lights(commands_, 0, grid));
    }

    [[nodiscard]] std::span<const BucketRange> ranges(DrawList list,
                                                      std::uint32_t view) const override {
        return vulkan_culler()->ranges(list, view);
    }
    [[nodiscard]] GpuReport report() const override { return vulkan_culler()->report(); }
    [[nodiscard]] std::uint64_t culler_bytes() const override {
        return culler_ ? culler_->device_bytes() : 0;
    }
    [[nodiscard]] const VulkanCuller* vulkan_culler() const override {
        return culler_ ? &*culler_ : nullptr;
    }

private:
    VulkanCuller& culler() {
        if (!culler_) throw std::logic_error("the method does not cull with Vulkan");
        return *culler_;
    }

    void wait_for_all() {
        for (Slot& slot : slots_) slot.command_buffer.wait();
    }

    void fill(Buffer& buffer, std::span<const std::byte> contents, VkBufferUsageFlags usage) const {
        buffer.reserve(device_, contents.size(), usage, Memory::host);
        std::ranges::copy(contents, buffer.mapped<std::byte>().begin());
    }

    void select(std::uint32_t view, const Viewport& area) {
        slot_->bindings.bind(commands_, view * static_cast<std::uint32_t>(sizeof(ViewUniforms)));
        const VkViewport viewport{.x = static_cast<float>(area.x),
                                  .y = static_cast<float>(area.y),
                                  .width = static_cast<float>(area.width),
                                  .height = static_cast<float>(area.height),
                                  .maxDepth = 1};
        const VkRect2D scissor = as_rectangle(area);
        vkCmdSetViewport(commands_, 0, 1, &viewport);
        vkCmdSetScissor(commands_, 0, 1, &scissor);
    }

    void bind(const DrawState& state) {
        vkCmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_GRAPHICS,
                          pipelines_.get(state, format_, targets_));
    }

    const VulkanDevice& device_;
    Pipelines pipelines_;
    VulkanTargets targets_;
    std::map<Table, Buffer> tables_;
    VulkanRecords instances_;
    VulkanRecords lights_;
    Image no_texture_;
    Buffer no_light_grid_;
    std::optional<VulkanCuller> culler_;
    std::vector<VulkanDepth> depths_;

    // Of the frame and the pass that are being recorded.
    Slot* slot_ = nullptr;
    VkCommandBuffer commands_ = VK_NULL_HANDLE;
    std::span<const DrawCommand> host_commands_;
    bool one_draw_each_ = false;
    VkDescriptorBufferInfo light_grid_{};
    PassFormat format_;
    Viewport area_;
    bool has_host_ids_ = false;  ///< They are bound.

    std::deque<Slot> slots_;  ///< Last, so that their frames finish before the rest is destroyed.
};

}  // namespace

std::unique_ptr<Backend> make_vulkan_backend(const Device& device, const Scene& scene,
                                             const RendererOptions& options) {
    return std::make_unique<VulkanBackend>(dynamic_cast<const VulkanDevice&>(device), scene,
                                           options);
}

}  // namespace sightline::tools
