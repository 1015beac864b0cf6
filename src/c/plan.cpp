#include "c/plan.hpp"

#include "c/scene.hpp"
#include "c/view.hpp"

struct SlPlanCuller {
    std::unique_ptr<SlPlanAllocator> allocator;  // The culler points to it.
    sightline::PlanCuller culler;
    sightline::c::ViewBuffer views{};
    sightline::c::PlanBuffer plans{};
};

namespace sightline::c {

using steps::Barrier, steps::Clear, steps::Copy, steps::Dispatch;

SIGHTLINE_TWINS(Dispatch, program, workgroups, depth_view, buffers, constants);
SIGHTLINE_TWINS(Copy, source, target, target_offset, bytes);
SIGHTLINE_TWINS(Clear, buffer);
SIGHTLINE_TWINS(DeviceLimits, max_buffer_bytes, max_workgroups, max_width, software, max_draws);
SIGHTLINE_TWINS(PlanHost, limits, features, frames_in_flight, packed_commands, copies, clears,
                depth_from_zero, flipped_y, default_samples, allocator);
SIGHTLINE_TWINS(DepthSource, bits, width, height, image, samples, range, window);
SIGHTLINE_TWINS(PlanTransforms, offset, count, stride, rows, origin);
SIGHTLINE_TWINS(PlanBuffers, commands, counts, ids, command_bytes, count_bytes, id_bytes);
SIGHTLINE_TWINS(IndirectDraw, command_offset, commands, stride, count_offset, id_offset);
static_assert(SIGHTLINE_HAS_FIELDS(Plan, retired, created, uploads, steps, read_backs));
static_assert(SL_TRANSFORMS_BUFFER == transforms_buffer && SL_NO_DEPTH == steps::no_depth &&
              SL_PUSH_CONSTANT_BYTES == limits::push_constant_bytes);
static_assert(numbered_alike(
    {SL_MEMORY_DEVICE, SL_MEMORY_CONSTANTS, SL_MEMORY_UPLOAD, SL_MEMORY_READBACK},
    {BufferMemory::device, BufferMemory::constants, BufferMemory::upload, BufferMemory::readback}));
static_assert(numbered_alike({SL_ROLE_NONE, SL_ROLE_COMMANDS, SL_ROLE_COUNTS, SL_ROLE_IDS,
                              SL_ROLE_LIGHT_GRID},
                             {BufferRole::none, BufferRole::commands, BufferRole::counts,
                              BufferRole::ids, BufferRole::light_grid}));
static_assert(numbered_alike({SL_ACCESS_READ, SL_ACCESS_WRITE, SL_ACCESS_READ_WRITE},
                             {BufferAccess::read, BufferAccess::write, BufferAccess::read_write}));
static_assert(numbered_alike({SL_SAMPLED_NONE, SL_SAMPLED_SINGLE_SAMPLE, SL_SAMPLED_MULTISAMPLED},
                             {SampledDepth::none, SampledDepth::single_sample,
                              SampledDepth::multisampled}));
static_assert(numbered_alike({SL_BARRIER_AFTER_DRAWS, SL_BARRIER_AFTER_DEPTH, SL_BARRIER_TRANSFERS,
                              SL_BARRIER_DISPATCHES, SL_BARRIER_BEFORE_SHADERS,
                              SL_BARRIER_BEFORE_DRAWS, SL_BARRIER_BEFORE_READ_BACK},
                             {Barrier::after_draws, Barrier::after_depth, Barrier::transfers,
                              Barrier::dispatches, Barrier::before_shaders, Barrier::before_draws,
                              Barrier::before_read_back}));
static_assert(numbered_alike({SL_DEPTH_UNORM16, SL_DEPTH_UNORM24, SL_DEPTH_FLOAT32},
                             {DepthBits::unorm16, DepthBits::unorm24, DepthBits::float32}));

namespace {

struct StepToC {
    SlStep operator()(const Dispatch& step) const {
        return {SL_STEP_DISPATCH, {.dispatch = twin(step)}};
    }
    SlStep operator()(Barrier step) const {
        return {SL_STEP_BARRIER, {.barrier = static_cast<SlBarrier>(step)}};
    }
    SlStep operator()(const Copy& step) const { return {SL_STEP_COPY, {.copy = twin(step)}}; }
    SlStep operator()(const Clear& step) const { return {SL_STEP_CLEAR, {.clear = twin(step)}}; }
};

Result<std::byte*> create_buffer(void* user, const BufferDesc& buffer) {
    const auto& allocator = *static_cast<const SlPlanAllocator*>(user);
    void* mapped = nullptr;
    const Result<void> made = outcome_of(
        allocator.create(allocator.user, twin_pointer(&buffer), &mapped), "the allocator's create");
    if (!made) return made.error();
    return static_cast<std::byte*>(mapped);
}

void destroy_buffer(void* user, BufferId buffer) {
    const auto& allocator = *static_cast<const SlPlanAllocator*>(user);
    allocator.destroy(allocator.user, buffer);
}

template <typename Make>
SlStatus give_plan(SlPlanCuller* culler, SlPlan* plan, SlError* error, Make make) noexcept {
    return call(error, [&] {
        required(plan, "plan") = {};
        const Plan made = value_or_throw(make(culler_of(culler)));
        try {
            *plan = culler->plans.convert(made);
        } catch (...) {
            culler->culler.discard_plan();
            throw;
        }
    });
}

}  // namespace

Result<void> outcome_of(SlStatus status, const char* callback) noexcept {
    if (status == SL_OK) return {};
    const int number = static_cast<int>(status);
    const bool is_known = number > SL_OK && number <= SL_ERROR_DEVICE;
    return make_error(is_known ? static_cast<ErrorCode>(number - 1) : ErrorCode::device,
                      "%s returned the status %d", callback, number);
}

PlanHost from_c(const SlPlanHost& host, SlPlanAllocator& allocator) noexcept {
    PlanHost own = twin(host);
    allocator = host.allocator;
    own.allocator = {allocator.create != nullptr ? &create_buffer : nullptr,
                     allocator.destroy != nullptr ? &destroy_buffer : nullptr, &allocator};
    return own;
}

SlPlan PlanBuffer::convert(const Plan& plan) {
    uploads_.clear();
    steps_.clear();
    read_backs_.clear();
    for (const auto& [id, bytes] : plan.uploads)
        uploads_.push_back({id, bytes.data(), bytes.size()});
    for (const Step& step : plan.steps) steps_.push_back(std::visit(StepToC{}, step));
    for (const auto& [id, bytes] : plan.read_backs)
        read_backs_.push_back({id, bytes.data(), bytes.size()});
    return {plan.retired.data(), plan.retired.size(), twin_pointer(plan.created.data()),
            plan.created.size(), uploads_.data(),     uploads_.size(),
            steps_.data(),       steps_.size(),       read_backs_.data(),
            read_backs_.size()};
}

}  // namespace sightline::c

using namespace sightline;
using namespace sightline::c;

SlPlanHost sl_default_plan_host() {
    return twin(PlanHost{});
}

SlDepthSource sl_default_depth_source() {
    return twin(DepthSource{});
}

SlPlanTransforms sl_default_plan_transforms() {
    return twin(PlanTransforms{});
}

SlStatus sl_plan_create(const SlPlanHost* host, const SlScene* scene, const SlGpuOptions* options,
                        SlPlanCuller** culler, SlError* error) {
    return create(culler, error, [&]() -> Result<SlPlanCuller> {
        auto allocator = std::make_unique<SlPlanAllocator>();
        const PlanHost own = from_c(required(host, "host"), *allocator);
        return SlPlanCuller{
            std::move(allocator),
            value_or_throw(PlanCuller::create(own, of(scene), twin_at(options, "options")))};
    });
}

void sl_plan_destroy(SlPlanCuller* culler) {
    delete culler;
}

SlPlanPrograms sl_plan_programs(const SlPlanCuller* culler) {
    if (culler == nullptr) return {};
    const std::span<const PlanProgram> programs = culler->culler.programs();
    return {twin_pointer(programs.data()), programs.size()};
}

SlGpuFeatures sl_plan_features(const SlPlanCuller* culler) {
    return culler != nullptr ? twin(culler->culler.features()) : SlGpuFeatures{};
}

uint64_t sl_plan_next_frame(const SlPlanCuller* culler) {
    return culler != nullptr ? culler->culler.next_frame() : 0;
}

SlStatus sl_plan_early(SlPlanCuller* culler, const SlView* views, size_t count,
                       const SlPlanTransforms* transforms, SlPlan* plan, SlError* error) {
    return give_plan(culler, plan, error, [&](PlanCuller& own) {
        return own.plan_early(
            culler->views.convert(views, count),
            transforms != nullptr ? std::optional(twin(*transforms)) : std::nullopt);
    });
}

bool sl_plan_needs_depth(const SlPlanCuller* culler, uint32_t view) {
    return culler != nullptr && culler->culler.needs_depth(view);
}

SlStatus sl_plan_late(SlPlanCuller* culler, const SlDepthSource* depths, size_t count, SlPlan* plan,
                      SlError* error) {
    return give_plan(culler, plan, error, [&](PlanCuller& own) {
        return own.plan_late(twin_array(depths, count, "depths"));
    });
}

SlStatus sl_plan_lights(SlPlanCuller* culler, uint32_t view, const SlLightGridDesc* grid,
                        SlPlan* plan, SlError* error) {
    return give_plan(culler, plan, error, [&](PlanCuller& own) {
        return own.plan_lights(view, from_c(required(grid, "grid")));
    });
}

SlBufferId sl_plan_light_buffer(const SlPlanCuller* culler, uint32_t view) {
    return culler != nullptr ? culler->culler.light_buffer(view) : 0;
}

void sl_plan_discard_plan(SlPlanCuller* culler) {
    if (culler != nullptr) culler->culler.discard_plan();
}

void sl_plan_discard_frame(SlPlanCuller* culler) {
    if (culler != nullptr) culler->culler.discard_frame();
}

SlBucketRanges sl_plan_ranges(const SlPlanCuller* culler, SlDrawList list, uint32_t view) {
    return culler != nullptr ? to_c(culler->culler.ranges(DrawList{list}, view)) : SlBucketRanges{};
}

SlPlanBuffers sl_plan_buffers(const SlPlanCuller* culler) {
    return culler != nullptr ? twin(culler->culler.buffers()) : SlPlanBuffers{};
}

uint32_t sl_plan_draw_count(const SlPlanCuller* culler, const SlBucketRange* range) {
    if (culler == nullptr || range == nullptr) return 0;
    return culler->culler.draw_count(*twin_pointer(range));
}

SlIndirectDraw sl_plan_draw(const SlPlanCuller* culler, const SlBucketRange* range,
                            uint32_t index) {
    if (culler == nullptr || range == nullptr) return {};
    return twin(culler->culler.draw(*twin_pointer(range), index));
}

SlGpuReport sl_plan_report(const SlPlanCuller* culler) {
    return culler != nullptr ? to_c(culler->culler.report()) : SlGpuReport{};
}

SlLightReport sl_plan_light_report(const SlPlanCuller* culler, uint32_t view) {
    return culler != nullptr ? twin(culler->culler.light_report(view)) : SlLightReport{};
}

uint64_t sl_plan_device_bytes(const SlPlanCuller* culler) {
    return culler != nullptr ? culler->culler.device_bytes() : 0;
}
