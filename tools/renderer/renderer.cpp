#include "renderer/renderer.hpp"

#include <algorithm>
#include <deque>
#include <functional>
#include <stdexcept>

#include "renderer/host_culler.hpp"
#include "renderer/shader_inputs.hpp"
#include "renderer/stopwatch.hpp"
#include "renderer/vulkan_commands.hpp"
#include "renderer/vulkan_lists.hpp"
#include "renderer/vulkan_picture.hpp"
#include "renderer/vulkan_stage.hpp"

namespace sightline::tools {
namespace {

enum Moment : std::uint8_t { frame_start, early_end, late_start, late_end, frame_end, moments };

/// What one frame in flight owns.
struct Slot {
    Slot(const VulkanDevice& device, const BindingLayout& layout)
        : timestamps(device, moments),
          uniforms(device, sizeof(FrameUniforms), VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, Memory::host),
          bindings(device, layout),
          host_draws(device),
          list_reader(device),
          picture_reader(device),
          command_buffer(device) {
        bindings.set(Binding::frame, uniforms);
    }

    Timestamps timestamps;
    Buffer uniforms;
    Buffer record_staging;
    Bindings bindings;
    HostDraws host_draws;
    ListReader list_reader;
    PictureReader picture_reader;

    Frame frame;
    ReadBack read_back = ReadBack::everything;
    bool culled_on_gpu = false;
    std::optional<std::uint32_t> lost_id;

    CommandBuffer command_buffer;  ///< Last, so that it waits before the rest is destroyed.
};

struct Draws {
    Pass pass;
    std::span<const BucketRange> ranges;
};

/// The frame that is being recorded.
struct Recording {
    Slot& slot;
    VkCommandBuffer commands;
    const View& view;
    Picture picture;
};

bool is_empty(const Viewport& viewport) {
    return viewport.width == 0 || viewport.height == 0;
}

Pass see_through_pass(Picture picture) {
    return picture == Picture::shaded ? Pass::glass : Pass::hashes;
}

CpuOptions matched_to_device(const RendererOptions& options, const VulkanDevice& device) {
    CpuOptions cpu = options.cpu;
    cpu.depth_bits = options.depth_format == DepthFormat::unorm16   ? 16
                     : options.depth_format == DepthFormat::float32 ? 32
                                                                    : 24;
    cpu.subpixel_bits = std::min(device.limits().subPixelPrecisionBits, cpu.subpixel_bits);
    // The slope bias of the pipelines moves occluders back as coarser snapping would.
    if (device.is_software()) cpu.subpixel_bits = std::max(cpu.subpixel_bits - 1, 4U);
    return cpu;
}

}  // namespace

class Renderer::State {
public:
    State(const VulkanDevice& device, Stage& stage, const RendererOptions& options)
        : device_(device),
          stage_(stage),
          options_(options),
          pipelines_(device),
          buffers_(device, stage) {
        stage.commit();
        if (options.method == Method::vulkan) {
            VulkanHost host = device.host(options.frames_in_flight);
            host.max_workgroups = options.max_workgroups;
            vulkan_culler_ = or_throw(VulkanCuller::create(host, stage.scene(), options.gpu));
        } else {
            host_culler_.emplace(stage, options.method, matched_to_device(options, device));
        }
        for (std::uint32_t index = 0; index < options.frames_in_flight; ++index) {
            slots_.emplace_back(device, pipelines_.layout());
        }
    }

    void submit_culled(const View& view, Picture picture, ReadBack read_back) {
        stage_.commit();
        if (host_culler_) {
            Frame frame = host_culler_->cull(view);
            if (picture == Picture::plain_ids) sort_for_merging(stage_, frame.lists);
            submit_listed(view, std::move(frame), picture, read_back, options_.lose_id);
        } else if (vulkan_culler_) {
            const Recording recording = begin(view, picture, read_back, options_.lose_id);
            record_culled(recording, *vulkan_culler_);
            finish(recording);
        }
    }

    void submit_listed(const View& view, Frame frame, Picture picture, ReadBack read_back,
                       std::optional<std::uint32_t> lost_id) {
        // The last draw wins a tie, so this order gives it to the lowest id in a single pass.
        if (picture != Picture::plain_ids) std::ranges::sort(frame.lists.early, std::greater());
        const DrawBatches batches(stage_, frame.lists);
        const Recording recording = begin(view, picture, read_back, lost_id);
        recording.slot.frame = std::move(frame);
        recording.slot.host_draws.upload(recording.commands, batches);
        start_clock(recording);
        if (picture == Picture::plain_ids) {
            draw(recording, Clear::colour_and_depth,
                 {{Pass::ids, batches.opaque}, {Pass::ids_over, batches.see_through}});
        } else if (picture != Picture::none) {
            draw(recording, Clear::colour_and_depth, {{Pass::ids, batches.opaque}});
            draw(recording, Clear::colour, {{see_through_pass(picture), batches.see_through}});
        }
        finish(recording);
    }

    Frame collect() {
        if (in_flight() == 0) throw std::logic_error("no frame is in flight");
        Slot& slot = slots_[collected_++ % slots_.size()];
        slot.command_buffer.wait();
        Frame frame = std::move(slot.frame);
        frame.times.frame_gpu_ms = slot.timestamps.milliseconds(frame_start, frame_end);
        if (slot.culled_on_gpu) {
            frame.times.cull_gpu_ms = slot.timestamps.milliseconds(frame_start, early_end) +
                                      slot.timestamps.milliseconds(late_start, late_end);
            if (slot.read_back != ReadBack::times) frame.lists = slot.list_reader.read();
        }
        if (slot.read_back >= ReadBack::everything) slot.picture_reader.read(frame);
        if (slot.lost_id) frame.lists.erase(*slot.lost_id);
        return frame;
    }

    void require_idle() const {
        if (in_flight() != 0) throw std::logic_error("collect the frames in flight first");
    }

    [[nodiscard]] std::uint32_t in_flight() const {
        return static_cast<std::uint32_t>(submitted_ - collected_);
    }
    [[nodiscard]] const Stage& stage() const { return stage_; }
    [[nodiscard]] const VulkanCuller* vulkan_culler() const {
        return vulkan_culler_ ? &*vulkan_culler_ : nullptr;
    }
    [[nodiscard]] const CpuCuller* cpu_culler() const {
        return host_culler_ ? host_culler_->cpu_culler() : nullptr;
    }

private:
    void wait_for_all() {
        for (Slot& slot : slots_) slot.command_buffer.wait();
    }

    void fit_targets(const View& view) {
        const auto [x, y, width, height] = view.viewport;
        const TargetDesc desc{
            .width = std::max(x + width, options_.least_target_size.width),
            .height = std::max(y + height, options_.least_target_size.height),
            .samples = view.samples,
            .depth_format =
                std::array{VK_FORMAT_D16_UNORM, VK_FORMAT_X8_D24_UNORM_PACK32,
                           VK_FORMAT_D32_SFLOAT}[static_cast<std::size_t>(options_.depth_format)]};
        if (targets_ && targets_->desc() == desc) return;
        wait_for_all();
        targets_.reset();
        targets_ = std::make_unique<Targets>(device_, desc);
    }

    Recording begin(const View& view, Picture picture, ReadBack read_back,
                    std::optional<std::uint32_t> lost_id) {
        if (in_flight() == slots_.size()) throw std::logic_error("too many frames are in flight");
        fit_targets(view);
        if (!buffers_.can_follow(stage_)) {
            wait_for_all();
            buffers_ = StageBuffers(device_, stage_);
        }
        if (is_empty(view.viewport)) picture = Picture::none;

        Slot& slot = slots_[submitted_ % slots_.size()];
        slot.frame = {};
        slot.read_back = read_back;
        slot.culled_on_gpu = false;
        slot.lost_id = lost_id;
        slot.uniforms.mapped<FrameUniforms>().front() =
            make_uniforms(view, options_.haze_distance, lost_id);
        slot.bindings.set(Binding::instances, buffers_.records());

        VkCommandBuffer commands = slot.command_buffer.begin();
        slot.timestamps.reset(commands);
        buffers_.follow(stage_, commands, slot.record_staging);
        slot.picture_reader.prepare(commands, picture, view, stage_.placements().size(), *targets_,
                                    slot.bindings);
        return {slot, commands, view, picture};
    }

    static void start_clock(const Recording& recording) {
        // Without it the frame would overlap the one before, and seem shorter than it is.
        if (recording.slot.read_back == ReadBack::times) full_barrier(recording.commands);
        recording.slot.timestamps.write(recording.commands, frame_start);
    }

    void record_culled(const Recording& recording, VulkanCuller& culler) {
        const auto& [slot, commands, view, picture] = recording;
        const bool plain = picture == Picture::plain_ids;
        const bool combined = options_.gpu.combined_list;
        slot.culled_on_gpu = true;
        start_clock(recording);

        const Stopwatch early_time;
        or_throw(culler.record_early(commands, view));
        slot.frame.times.cull_host_ms = early_time.milliseconds();
        slot.timestamps.write(commands, early_end);
        const std::span<const BucketRange> early = culler.ranges(DrawList::early);
        draw(recording, Clear::colour_and_depth,
             {{plain && !combined ? Pass::ids : Pass::depth, early}});

        slot.timestamps.write(commands, late_start);
        const Stopwatch late_time;
        or_throw(culler.record_late(commands, targets_->depth().as_depth()));
        slot.frame.times.cull_host_ms += late_time.milliseconds();
        slot.timestamps.write(commands, late_end);
        if (picture == Picture::none) return;

        const std::span<const BucketRange> late = culler.ranges(DrawList::late);
        const std::span<const BucketRange> glass = culler.ranges(DrawList::see_through);
        const std::span<const BucketRange> last =
            combined ? culler.ranges(DrawList::combined) : late;
        if (plain) {
            draw(recording, combined ? Clear::colour_and_depth : Clear::nothing,
                 {{Pass::ids, last}, {Pass::ids_over, glass}});
            return;
        }
        draw(recording, Clear::nothing, {{Pass::depth, late}});
        draw(recording, Clear::colour,
             {{Pass::lowest_tied_ids, early.first(combined ? 0 : early.size())},
              {Pass::lowest_tied_ids, last}});
        draw(recording, Clear::colour, {{see_through_pass(picture), glass}});
    }

    /// One render pass. All of `lists` must have the same attachment.
    void draw(const Recording& recording, Clear clear, std::initializer_list<Draws> lists) {
        const auto& [slot, commands, view, picture] = recording;
        if (is_empty(view.viewport)) return;
        targets_->begin(commands, view, attachment_of(lists.begin()->pass), clear);
        slot.bindings.bind(commands, VK_PIPELINE_BIND_POINT_GRAPHICS);
        buffers_.bind_geometry(commands);
        for (const Draws& list : lists) {
            const DrawState state(list.pass, view);
            for (const BucketRange& range : list.ranges) {
                vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                                  pipelines_.graphics(state.for_range(range), *targets_));
                if (slot.culled_on_gpu) {
                    vulkan_culler()->draw(commands, range, id_binding);
                } else {
                    slot.host_draws.draw(commands, range);
                }
            }
        }
        vkCmdEndRenderPass(commands);
    }

    void finish(const Recording& recording) {
        Slot& slot = recording.slot;
        slot.timestamps.write(recording.commands, frame_end);
        if (slot.culled_on_gpu && slot.read_back != ReadBack::times) {
            slot.list_reader.record(recording.commands, *vulkan_culler());
        }
        if (slot.read_back >= ReadBack::everything) {
            slot.picture_reader.record(recording.commands, *targets_, pipelines_, slot.bindings);
        }
        slot.command_buffer.submit();
        ++submitted_;
    }

    const VulkanDevice& device_;
    Stage& stage_;
    RendererOptions options_;
    Pipelines pipelines_;
    StageBuffers buffers_;
    std::unique_ptr<Targets> targets_;
    std::optional<VulkanCuller> vulkan_culler_;
    std::optional<HostCuller> host_culler_;
    std::size_t submitted_ = 0;
    std::size_t collected_ = 0;
    std::deque<Slot> slots_;  ///< Last, so that their frames finish before the rest is destroyed.
};

Renderer::Renderer(const Device& device, Stage& stage, const RendererOptions& options)
    : state_(std::make_unique<State>(dynamic_cast<const VulkanDevice&>(device), stage, options)) {}

Renderer::Renderer(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

Frame Renderer::draw(const View& view, Picture picture, ReadBack read_back) {
    state_->require_idle();
    submit(view, picture, read_back);
    return collect();
}

Frame Renderer::draw_unculled(const View& view, Picture picture, const LevelChoices& levels) {
    state_->require_idle();
    submit_lists(view, list_unculled(state_->stage(), view, levels), picture);
    return collect();
}

void Renderer::submit(const View& view, Picture picture, ReadBack read_back) {
    state_->submit_culled(view, picture, read_back);
}

void Renderer::submit_lists(const View& view, DrawnLists lists, Picture picture,
                            ReadBack read_back) {
    state_->submit_listed(view, {.lists = std::move(lists)}, picture, read_back, std::nullopt);
}

Frame Renderer::collect() {
    return state_->collect();
}

std::uint32_t Renderer::frames_in_flight() const {
    return state_->in_flight();
}

std::optional<std::uint32_t> Renderer::pick(const View& view, DrawnLists lists, std::uint32_t x,
                                            std::uint32_t y) {
    submit_lists(view, std::move(lists), Picture::plain_ids);
    const std::uint32_t id = collect().picture.ids.at((y * view.viewport.width + x) * view.samples);
    return id == IdPicture::background ? std::nullopt : std::optional(id);
}

std::uint64_t Renderer::culler_bytes() const {
    return vulkan_culler() ? vulkan_culler()->device_bytes() : 0;
}

const OpenGlCuller* Renderer::opengl_culler() const {
    return nullptr;
}

const CpuCuller* Renderer::cpu_culler() const {
    return state_->cpu_culler();
}

const VulkanCuller* Renderer::vulkan_culler() const {
    return state_->vulkan_culler();
}

}  // namespace sightline::tools
