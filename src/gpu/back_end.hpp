#pragma once

#include <algorithm>

#include "gpu/culling/planner.hpp"
#include "gpu/lights/light_planner.hpp"

namespace sightline::gpu {

static_assert(sizeof(DrawCommand) == sizeof(Command));

/// All that the GPU cullers do alike: it checks arguments, and takes each frame from a planner to
/// an API's plan runner. Its functions throw `Error` and `std::bad_alloc`.
template <typename Runner>
class BackEnd {
public:
    using Device = typename Runner::Device;
    using Target = typename Runner::Target;  ///< What plans are recorded into.
    using Range = typename Runner::Range;
    using Handle = decltype(Range::buffer);

    template <typename Host>
    BackEnd(const Host& host, const Scene& scene, const GpuOptions& options)
        : device_(host),
          runner_(device_),
          builder_(runner_.buffers(), tuned(device_.limits, options.tuning),
                   device_.frames_in_flight),
          planner_(share_data(scene), options, device_.features, builder_),
          lights_(share_data(scene), builder_) {
        for (const Program& program : planner_.usual_programs()) runner_.prepare(program);
    }

    template <typename Transforms>
    void record_early(Target target, std::span<const View> views, const Transforms& transforms) {
        Runner::check_target(target);
        Range range;
        const std::optional<TransformSource> source = locate(transforms, range);
        runner_.check_range(range);
        if (views.size() <= limits::views) {
            claims_.reserve(views.size());
            views_.assign(views.begin(), views.end());
            for (View& view : views_) Runner::complete(view);
            views = views_;
        }
        const std::uint64_t frame = planner_.next_frame();
        runner_.await_turn(frame);
        const Plan plan = planner_.plan_early(views, source);
        runner_.begin_frame(frame, range);
        try {
            runner_.run(target, plan);
        } catch (...) {
            discard_frame();
            throw;
        }
        claims_.clear();
        for (const View& view : views) claims_.push_back({view.samples, view.clip});
    }

    template <typename Depth>
    void record_late(Target target, std::span<const Depth> depths) {
        Runner::check_target(target);
        const std::vector<bool>& needed = planner_.views_needing_depth();
        if (depths.size() != needed.size()) {
            throw make_error(ErrorCode::invalid_argument, "%zu depths were given for %zu views",
                             depths.size(), needed.size());
        }
        depths_.assign(depths.size(), {});
        for (std::size_t view = 0; view < depths.size(); ++view) {
            if (needed[view]) depths_[view] = runner_.set_depth(view, depths[view], claims_[view]);
        }
        runner_.run(target, planner_.plan_late(depths_));
        planner_.end_frame();
    }

    /// Returns the buffer that it filled.
    Handle record_lights(Target target, std::uint32_t view, const LightGridDesc& grid) {
        Runner::check_target(target);
        const Plan plan = lights_.plan(planner_.frame_view(view), grid);
        try {
            runner_.run(target, plan);
        } catch (...) {
            lights_.forget_uploads();
            throw;
        }
        return runner_.buffers().handle(lights_.buffer(view));
    }

    void discard_frame() noexcept {
        planner_.discard_frame();
        lights_.discard_frame(planner_.next_frame());
    }

    /// Draws a range in as few calls as the device allows. Offsets are in bytes:
    /// `point_at_ids(offset)`, `draw_counted(commands_offset, count_offset)` and
    /// `draw_some(commands_offset, count)`.
    template <typename PointAtIds, typename DrawCounted, typename DrawSome>
    void draw(const BucketRange& range, PointAtIds point_at_ids, DrawCounted draw_counted,
              DrawSome draw_some) const {
        constexpr std::uint64_t word = sizeof(std::uint32_t);
        const auto offset_of = [&](std::uint64_t command) {
            return (range.first_command + command) * sizeof(DrawCommand);
        };
        const GpuFeatures& features = device_.features;
        if (features.first_instance) point_at_ids(std::uint64_t{0});
        if (features.draw_count) return draw_counted(offset_of(0), range.count_index * word);
        const std::uint64_t step =
            features.multi_draw && features.first_instance ? device_.max_draws : 1;
        for (std::uint64_t first = 0; first < range.max_commands; first += step) {
            if (!features.first_instance) point_at_ids((range.first_id + first) * word);
            draw_some(offset_of(first),
                      static_cast<std::uint32_t>(std::min(step, range.max_commands - first)));
        }
    }

    /// As a `VulkanBuffers` or an `OpenGlBuffers`.
    template <typename Lists>
    [[nodiscard]] Lists lists() const noexcept {
        const ListLayout& own = planner_.lists();
        const auto handle = [&](const Buffer& buffer) {
            return runner_.buffers().handle(buffer.id());
        };
        return {handle(own.commands()), handle(own.counts()), handle(own.ids()),
                own.commands().bytes(), own.counts().bytes(), own.ids().bytes()};
    }

    [[nodiscard]] const Device& device() const { return device_; }
    [[nodiscard]] const Planner& planner() const { return planner_; }
    [[nodiscard]] const LightPlanner& lights() const { return lights_; }
    [[nodiscard]] std::uint64_t device_bytes() const { return runner_.buffers().bytes(); }

private:
    /// Finds the part of the host's buffer to bind, and where in it the transforms lie.
    template <typename Transforms>
    std::optional<TransformSource> locate(const Transforms& transforms, Range& range) const {
        if (!transforms.buffer) return std::nullopt;
        const std::uint32_t size = transforms.rows ? 48 : 64;
        if (transforms.count == 0 || transforms.stride < size ||
            (transforms.stride | transforms.offset) % 4 != 0) {
            throw make_error(ErrorCode::invalid_argument,
                             "transforms need a count, a stride of at least %u, and a stride and "
                             "an offset that are multiples of 4",
                             size);
        }
        const std::uint64_t lead = transforms.offset % device_.binding_alignment;
        range = {transforms.buffer, transforms.offset - lead,
                 lead + std::uint64_t{transforms.count - 1} * transforms.stride + size};
        if (range.bytes > device_.limits.max_buffer_bytes) {
            throw make_error(
                ErrorCode::limit, "the transforms are past this device's limit of %llu MiB",
                static_cast<unsigned long long>(device_.limits.max_buffer_bytes >> 20));
        }
        return TransformSource{.first_word = static_cast<std::uint32_t>(lead / 4),
                               .count = transforms.count,
                               .stride_words = transforms.stride / 4,
                               .rows = transforms.rows,
                               .origin = transforms.origin};
    }

    Device device_;
    Runner runner_;
    PlanBuilder builder_;
    Planner planner_;
    LightPlanner lights_;
    std::vector<View> views_;
    std::vector<DepthClaims> claims_;  // By view.
    std::vector<DepthSource> depths_;
};

/// Runs the body of a culler's function on its back end, so that no exception leaves it.
template <typename Backend, typename Body>
auto with_back_end(const std::unique_ptr<Backend>& backend, Body body) noexcept
    -> Result<decltype(body(*backend))> {
    using Value = decltype(body(*backend));
    if (!backend) return Error(ErrorCode::invalid_argument, "the culler was moved from");
    return guarded([&]() -> Result<Value> {
        if constexpr (std::is_void_v<Value>) {
            body(*backend);
            return {};
        } else {
            return body(*backend);
        }
    });
}

}  // namespace sightline::gpu
