#pragma once

#include <algorithm>
#include <vector>

#include "back_end/device_traits.hpp"

namespace sightline::back_end {

/// All that the Vulkan and OpenGL cullers do alike: it takes each plan from a `PlanCuller` to an
/// API's plan runner. Its functions throw `Error` and `std::bad_alloc`.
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
          culler_(value_or_throw(PlanCuller::create(plan_host(), scene, options))) {
        device_.features = culler_.features();
        runner_.start(culler_.programs());
    }

    template <typename Transforms>
    void record_early(Target target, std::span<const View> views,
                      const Transforms& transforms) try {
        Runner::check_target(target);
        Range range;
        const std::optional<PlanTransforms> source = locate(transforms, range);
        runner_.check_range(range);
        claims_.reserve(std::min<std::size_t>(views.size(), limits::views));
        const std::uint64_t frame = culler_.next_frame();
        runner_.await_turn(frame);
        const Plan plan = value_or_throw(culler_.plan_early(views, source));
        runner_.begin_frame(frame, range);
        run(target, plan);
        claims_.clear();
        for (const View& view : views) claims_.push_back({view.samples, view.clip});
    } catch (...) {
        note_failed_start(culler_);
        throw;
    }

    template <typename Depth>
    void record_late(Target target, std::span<const Depth> depths) {
        Runner::check_target(target);
        depths_.assign(depths.size(), {});
        // Otherwise the culler names the mistake, which is not in any depth.
        if (depths.size() == claims_.size()) {
            for (std::uint32_t view = 0; view < depths.size(); ++view) {
                if (!culler_.needs_depth(view)) continue;
                depths_[view] = runner_.set_depth(view, depths[view], claims_[view]);
            }
        }
        run(target, value_or_throw(culler_.plan_late(depths_)));
    }

    /// Returns the buffer that it filled.
    Handle record_lights(Target target, std::uint32_t view, const LightGridDesc& grid) {
        Runner::check_target(target);
        run(target, value_or_throw(culler_.plan_lights(view, grid)));
        return runner_.buffers().handle(culler_.light_buffer(view));
    }

    void discard_frame() noexcept { culler_.discard_frame(); }

    /// Calls `point_at_ids(offset)` wherever that changes, and `record(IndirectDraw)` for each
    /// draw.
    template <typename PointAtIds, typename Record>
    void draw(const BucketRange& range, PointAtIds point_at_ids, Record record) const {
        const std::uint32_t count = culler_.draw_count(range);
        for (std::uint32_t i = 0; i < count; ++i) {
            const IndirectDraw draw = culler_.draw(range, i);
            if (i == 0 || !device_.features.first_instance) point_at_ids(draw.id_offset);
            record(draw);
        }
    }

    /// As a `VulkanBuffers` or an `OpenGlBuffers`.
    template <typename Lists>
    [[nodiscard]] Lists lists() const noexcept {
        const PlanBuffers own = culler_.buffers();
        const auto& buffers = runner_.buffers();
        return {buffers.handle(own.commands),
                buffers.handle(own.counts),
                buffers.handle(own.ids),
                own.command_bytes,
                own.count_bytes,
                own.id_bytes};
    }

    [[nodiscard]] const Device& device() const { return device_; }
    [[nodiscard]] const PlanCuller& culler() const { return culler_; }
    [[nodiscard]] std::uint64_t device_bytes() const { return runner_.buffers().bytes(); }

private:
    PlanHost plan_host() {
        PlanHost host = static_cast<const PlanHost&>(device_);
        host.allocator = runner_.buffers().allocator();
        return host;
    }

    void run(Target target, const Plan& plan) {
        try {
            runner_.run(target, plan);
        } catch (...) {
            culler_.discard_plan();
            throw;
        }
    }

    /// Finds the part of the host's buffer to bind, and where in it the transforms lie.
    template <typename Transforms>
    std::optional<PlanTransforms> locate(const Transforms& transforms, Range& range) const {
        if (!transforms.buffer) return std::nullopt;
        const std::uint64_t lead =
            transforms.offset % std::max<std::uint64_t>(device_.binding_alignment, 4);
        if (transforms.count != 0) {
            range = {transforms.buffer, transforms.offset - lead,
                     lead + std::uint64_t{transforms.count - 1} * transforms.stride +
                         (transforms.rows ? 48 : 64)};
        }
        return PlanTransforms{lead, transforms.count, transforms.stride, transforms.rows,
                              transforms.origin};
    }

    Device device_;
    Runner runner_;
    PlanCuller culler_;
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

}  // namespace sightline::back_end
