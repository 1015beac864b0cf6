#include "conformance/session.hpp"

#include <algorithm>
#include <chrono>
#include <cstring>

#include "gpu/plan/program_list.hpp"
#include "gpu/plan/shaders/transfer_layout.h"
#include "support/errors.hpp"

namespace sightline::conformance {
namespace {

using steps::Barrier;

steps::Dispatch transfer(std::size_t program, std::array<BufferId, limits::bindings> buffers,
                         std::uint64_t bytes, std::uint32_t value) {
    const gpu::TransferConstants constants{static_cast<std::uint32_t>(bytes / 4), 0, value};
    steps::Dispatch dispatch{
        .program = static_cast<std::uint32_t>(program),
        .workgroups = {gpu::divide_up(constants.words, gpu::transfer_workgroup_words), 1, 1},
        .buffers = buffers};
    gpu::set_constants(dispatch, std::as_bytes(std::span(&constants, 1)));
    return dispatch;
}

}  // namespace

Words words_of(std::span<const std::byte> bytes) {
    Words words(bytes.size() / 4);
    std::ranges::copy(bytes.first(words.size() * 4), reinterpret_cast<std::byte*>(words.data()));
    return words;
}

OwnPlan::OwnPlan(const Plan& plan)
    : retired(plan.retired.begin(), plan.retired.end()),
      created(plan.created.begin(), plan.created.end()),
      uploads(plan.uploads.begin(), plan.uploads.end()),
      steps(plan.steps.begin(), plan.steps.end()),
      read_backs(plan.read_backs.begin(), plan.read_backs.end()) {}

const Words& OwnPlan::upload(BufferId buffer, Words words) {
    const Words& own = bytes.emplace_back(std::move(words));
    uploads.push_back({buffer, std::as_bytes(std::span(own))});
    if (uploads.size() == 1) steps.emplace(steps.begin(), Barrier::transfers);
    return own;
}

const Words& OwnPlan::read_back(BufferId buffer, std::size_t words) {
    Words& own = bytes.emplace_back(words);
    read_backs.push_back({buffer, std::as_writable_bytes(std::span(own))});
    return own;
}

Session::Session(const PlanHost& host, ConformanceRunner& runner, std::vector<PlanProgram> programs)
    : allocator_(host.allocator),
      runner_(runner),
      programs_(std::move(programs)),
      stamp_(
          static_cast<std::uint32_t>(std::chrono::steady_clock::now().time_since_epoch().count())) {
    programs_.push_back(gpu::describe({gpu::Shader::fill_words}));
    programs_.push_back(gpu::describe({gpu::Shader::copy_words}));
    value_or_throw(runner.start(programs_));
}

Session::~Session() {
    // The first fault or error is the one to report.
    static_cast<void>(guarded([&]() -> Result<void> {
        OwnPlan last;
        spent_.clear();
        for (const auto& [id, live] : buffers_) last.retired.push_back(id);
        run(last);
        return {};
    }));
}

std::uint32_t Session::next_stamp() {
    stamp_ = stamp_ * 747796405U + 2891336453U;
    return stamp_ | 1U << 30;
}

BufferId Session::add_buffer(OwnPlan& plan, std::size_t words, BufferMemory memory, bool kept) {
    const std::uint64_t bytes =
        gpu::divide_up(words * 4, gpu::buffer_alignment) * gpu::buffer_alignment;
    plan.created.push_back({.id = ++last_own_, .bytes = bytes, .memory = memory, .name = "checks"});
    if (!kept) lent_.push_back(last_own_);
    return last_own_;
}

void Session::note_buffers(const OwnPlan& plan) {
    for (const BufferId id : plan.retired) {
        if (allocator_.destroy != nullptr) allocator_.destroy(allocator_.user, id);
        buffers_.erase(id);
    }
    for (const BufferDesc& desc : plan.created) {
        Live live{desc};
        if (allocator_.create != nullptr) {
            live.mapped = value_or_throw(allocator_.create(allocator_.user, desc));
        }
        buffers_[desc.id] = live;
    }
}

void Session::run(OwnPlan& plan, std::span<const ConformanceDepth> depths) {
    plan.retired.insert(plan.retired.end(), spent_.begin(), spent_.end());
    spent_ = std::exchange(lent_, {});
    note_buffers(plan);

    std::vector<Upload> uploads;
    for (const Upload& upload : plan.uploads) {
        std::byte* mapped = buffers_.at(upload.buffer).mapped;
        if (mapped == nullptr) uploads.push_back(upload);
        if (mapped != nullptr) std::ranges::copy(upload.bytes, mapped);
    }
    std::vector<ReadBack> read_backs = plan.read_backs;
    std::erase_if(read_backs,
                  [&](const ReadBack& own) { return buffers_.at(own.buffer).mapped != nullptr; });

    Plan given{.uploads = uploads, .steps = plan.steps, .read_backs = read_backs};
    if (allocator_.create == nullptr) {
        given.retired = plan.retired;
        given.created = plan.created;
    }
    value_or_throw(runner_.run(given, depths));
    for (const auto& [id, bytes] : plan.read_backs) {
        const std::byte* mapped = buffers_.at(id).mapped;
        if (mapped != nullptr) std::memcpy(bytes.data(), mapped, bytes.size());
    }
}

void Session::fill_first(OwnPlan& plan, const std::map<BufferId, std::uint32_t>& values) {
    OwnPlan first;
    first.retired = std::exchange(plan.retired, {});
    first.created = std::exchange(plan.created, {});
    first.steps = {Barrier::after_draws};
    for (const auto& [id, value] : values) {
        const auto made = std::ranges::find(first.created, id, &BufferDesc::id);
        const std::uint64_t bytes = made != first.created.end() ? made->bytes : buffer(id).bytes;
        first.steps.emplace_back(transfer(programs_.size() - 2, {id}, bytes, value));
    }
    first.steps.emplace_back(Barrier::before_draws);
    std::vector<BufferId> lent = std::exchange(lent_, {});
    run(first);
    lent_ = std::move(lent);
}

std::vector<Words> Session::read(std::span<const BufferId> buffers) {
    if (buffers.empty()) return {};
    OwnPlan plan;
    plan.steps = {Barrier::after_draws};
    for (const BufferId id : buffers) {
        const std::uint64_t bytes = buffer(id).bytes;
        const auto words = static_cast<std::size_t>(bytes / 4);
        const BufferId copy = add_buffer(plan, words, BufferMemory::readback);
        plan.steps.emplace_back(transfer(programs_.size() - 1, {id, copy}, bytes, 0));
        plan.read_back(copy, words);
    }
    plan.steps.emplace_back(Barrier::before_read_back);
    run(plan);
    return {plan.bytes.begin(), plan.bytes.end()};
}

}  // namespace sightline::conformance
