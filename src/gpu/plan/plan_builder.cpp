#include "gpu/plan/plan_builder.hpp"

#include <algorithm>
#include <utility>

#include "gpu/plan/shaders/transfer_layout.h"
#include "support/errors.hpp"

namespace sightline::gpu {
namespace {

constexpr std::array fill_program{Program{Shader::fill_words}};
constexpr std::array copy_program{Program{Shader::copy_words}};

uint words_in(std::uint64_t bytes) {
    return static_cast<uint>(bytes / sizeof(uint));
}

}  // namespace

PlanBuilder::PlanBuilder(const PlanHost& host)
    : host_(host), store_(host), buffers_(store_, host.limits, host.frames_in_flight) {
    if (!host.clears) programs_.add(fill_program, true);
    if (!host.copies) programs_.add(copy_program, true);
}

void PlanBuilder::begin_frame(std::uint64_t frame) noexcept {
    buffers_.begin_frame(frame);
    frame_has_work_ = false;
}

void PlanBuilder::begin(std::optional<Barrier> opening) noexcept {
    buffers_.forget_transfers();
    buffers_.uploads_.clear();
    steps_.clear();
    read_backs_.clear();
    uses_.clear();
    opening_ = opening || frame_has_work_ ? opening : Barrier::after_draws;
    has_transfers_ = false;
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

void PlanBuilder::add_transfer(const Step& step) {
    if (!uses_.empty()) add_barrier(Barrier::after_draws);
    add_work(step);
    has_transfers_ = true;
}

void PlanBuilder::end_transfers() {
    if (std::exchange(has_transfers_, false)) add_barrier(Barrier::transfers);
}

void PlanBuilder::add_clear(const Buffer& buffer) {
    if (host_.clears) return add_transfer(steps::Clear{buffer.id()});
    const TransferConstants constants{.words = words_in(buffer.bytes())};
    Bindings bindings{};
    bindings[bind_transfer_target] = buffer.whole();
    add_dispatch({fill_program[0], divide_up(constants.words, transfer_workgroup_words)},
                 std::as_bytes(std::span(&constants, 1)), bindings);
}

void PlanBuilder::add_copy(const steps::Copy& copy) {
    if (host_.copies) return add_transfer(copy);
    const TransferConstants constants{words_in(copy.bytes), words_in(copy.target_offset)};
    Bindings bindings{};
    bindings[bind_transfer_source] = {copy.source};
    bindings[bind_transfer_target] = {copy.target};
    add_dispatch({copy_program[0], divide_up(constants.words, transfer_workgroup_words)},
                 std::as_bytes(std::span(&constants, 1)), bindings);
}

void PlanBuilder::add_transfers() {
    for (const Buffer* buffer : buffers_.cleared_or_moved_) {
        if (buffer->to_clear_) add_clear(*buffer);
    }
    end_transfers();
    for (const Buffer* buffer : buffers_.cleared_or_moved_) {
        const steps::Copy& move = buffer->move_;
        if (move.source != 0) add_copy({move.source, buffer->id(), 0, move.bytes});
    }
    end_transfers();
    for (const auto& [table, copy] : buffers_.staged_) {
        add_copy({copy.source, table->id(), copy.target_offset, copy.bytes});
    }
    end_transfers();
    buffers_.forget_transfers();
}

bool PlanBuilder::must_wait(std::span<const Use> uses) const {
    return std::ranges::any_of(uses, [&](const Use& own) {
        return std::ranges::any_of(uses_, [&](const Use& earlier) {
            return own.buffer == earlier.buffer && (own.writes || earlier.writes);
        });
    });
}

void PlanBuilder::add_dispatch(const Work& work, std::span<const std::byte> constants,
                               const Bindings& bindings) {
    const std::uint32_t rows = divide_up(work.workgroups, limits().max_workgroups);
    steps::Dispatch dispatch{.program = programs_.index_of(work.program),
                             .workgroups = {divide_up(work.workgroups, rows), rows, work.layers}};
    if (samples_depth(work.program.shader)) dispatch.depth_view = work.depth_image;
    set_constants(dispatch, constants);

    std::array<Use, max_bindings> uses{};
    std::size_t count = 0;
    for (const auto& [number, access] : slots_of(work.program.shader)) {
        const Use use{bindings[number].buffer, access != Access::read};
        // Direct3D has a buffer in one state at a time, and version 11 in one writable slot.
        const bool is_bound = use.writes && std::ranges::count(dispatch.buffers, use.buffer) != 0;
        if (use.buffer == 0 || is_bound) {
            throw make_error(ErrorCode::device,
                             "the shader %s has no buffer of its own for its binding %u",
                             name_of(work.program.shader), number);
        }
        dispatch.buffers[count] = use.buffer;
        uses[count++] = use;
    }
    const std::span<const Use> own(uses.data(), count);
    if (must_wait(own)) add_barrier(Barrier::dispatches);
    add_work(dispatch);
    uses_.insert(uses_.end(), own.begin(), own.end());
}

void PlanBuilder::read_back(const Buffer& buffer) {
    if (store_.is_mapped(buffer.id())) return;
    const auto bytes = static_cast<std::size_t>(buffer.current_.used_bytes);
    read_backs_.push_back({buffer.id(), {store_.host_bytes(buffer.id()), bytes}});
}

Plan PlanBuilder::finish(Barrier closing) {
    add_transfers();
    if (plan_has_work_) add_barrier(read_backs_.empty() ? closing : Barrier::before_read_back);
    if (!buffers_.uploads_.empty()) steps_.emplace(steps_.begin(), Barrier::transfers);
    frame_has_work_ = frame_has_work_ || plan_has_work_;
    return {.uploads = buffers_.uploads_, .steps = steps_, .read_backs = read_backs_};
}

}  // namespace sightline::gpu
