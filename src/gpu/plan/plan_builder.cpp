#include "gpu/plan/plan_builder.hpp"

#include <algorithm>
#include <utility>

#include "support/errors.hpp"

namespace sightline::gpu {
namespace {

bool overlap(const BufferRange& a, const BufferRange& b) {
    return a.buffer == b.buffer && a.offset < b.offset + b.bytes && b.offset < a.offset + a.bytes;
}

}  // namespace

void PlanBuilder::begin_frame(std::uint64_t frame) noexcept {
    buffers_.begin_frame(frame);
    frame_has_work_ = false;
}

void PlanBuilder::begin(std::optional<Barrier> opening) noexcept {
    buffers_.forget_transfers();
    steps_.clear();
    uses_.clear();
    opening_ = opening || frame_has_work_ ? opening : Barrier::after_draws;
    plan_has_work_ = false;
}

void PlanBuilder::add_work(const Step& step) {
    if (!std::exchange(plan_has_work_, true) && opening_) add_barrier(*opening_);
    steps_.push_back(step);
}

void PlanBuilder::add_barrier(Barrier barrier) {
    steps_.emplace_back(barrier);
    uses_.clear();
}

void PlanBuilder::add_transfers() {
    steps_.insert(steps_.end(), buffers_.uploads_.begin(), buffers_.uploads_.end());
    bool in_stage = false;
    const auto add = [&](const Step& step) {
        if (!uses_.empty()) add_barrier(Barrier::after_draws);
        add_work(step);
        in_stage = true;
    };
    const auto end_stage = [&] {
        if (std::exchange(in_stage, false)) add_barrier(Barrier::transfers);
    };
    for (const Buffer* buffer : buffers_.cleared_or_moved_) {
        if (buffer->to_clear_) add(Clear{buffer->id()});
    }
    end_stage();
    for (const Buffer* buffer : buffers_.cleared_or_moved_) {
        const Copy& move = buffer->move_;
        if (move.source != 0) add(Copy{move.source, buffer->id(), 0, move.bytes});
    }
    end_stage();
    for (const auto& [table, copy] : buffers_.staged_) {
        add(Copy{copy.source, table->id(), copy.target_offset, copy.bytes});
    }
    end_stage();
    buffers_.forget_transfers();
}

bool PlanBuilder::must_wait(const Dispatch& dispatch) const {
    for (std::size_t slot = 0; slot < dispatch.slots.size(); ++slot) {
        const bool writes = dispatch.slots[slot].access != Access::read;
        const auto conflicts = [&](const Use& use) {
            return (writes || use.writes) && overlap(use.range, dispatch.bindings[slot]);
        };
        if (std::ranges::any_of(uses_, conflicts)) return true;
    }
    return false;
}

void PlanBuilder::add_dispatch(const Work& work, std::span<const std::byte> constants,
                               const Bindings& bindings) {
    if (work.workgroups == 0) return;
    add_transfers();
    const std::uint32_t rows = divide_up(work.workgroups, limits_.max_workgroups);
    Dispatch dispatch{.program = work.program,
                      .workgroups = {divide_up(work.workgroups, rows), rows, work.layers},
                      .depth_image = work.depth_image,
                      .slots = slots_of(work.program.shader)};
    std::ranges::copy(constants, dispatch.constants.begin());
    for (std::size_t slot = 0; slot < dispatch.slots.size(); ++slot) {
        const std::uint32_t number = dispatch.slots[slot].number;
        dispatch.bindings[slot] = bindings[number];
        if (bindings[number].buffer == 0) {
            throw make_error(ErrorCode::device, "the shader %s has no buffer for its binding %u",
                             name_of(work.program.shader), number);
        }
    }
    if (!work.independent && must_wait(dispatch)) add_barrier(Barrier::dispatches);
    add_work(dispatch);
    for (std::size_t slot = 0; slot < dispatch.slots.size(); ++slot) {
        uses_.push_back({dispatch.bindings[slot], dispatch.slots[slot].access != Access::read});
    }
}

void PlanBuilder::read_back(const Buffer& buffer) {
    steps_.emplace_back(ReadBack{buffer.id(), buffer.bytes()});
}

Plan PlanBuilder::finish(Barrier closing) {
    add_transfers();
    if (plan_has_work_) add_barrier(closing);
    frame_has_work_ = frame_has_work_ || plan_has_work_;
    return steps_;
}

}  // namespace sightline::gpu
