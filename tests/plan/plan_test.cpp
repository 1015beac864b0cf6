#include "sightline/plan.hpp"

#include <gmock/gmock.h>

#include <map>
#include <set>

#include "core/allocations.hpp"
#include "sightline/shader_code.hpp"

// What a plan promises its host. No device runs these.
namespace sightline::tests {
namespace {

using steps::Barrier, steps::Dispatch;
using testing::HasSubstr, testing::IsEmpty, testing::Not;

constexpr std::uint32_t side = 64;
constexpr View camera{.projection = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -1, 0, 0, -1, 0},
                      .viewport = {0, 0, side, side}};
constexpr DepthSource depth{.width = side, .height = side};

template <typename Value>
void expect_error(const Result<Value>& result, ErrorCode code, const char* cause) {
    ASSERT_FALSE(result) << cause;
    EXPECT_EQ(result.error().code(), code) << cause;
    EXPECT_THAT(result.error().message(), HasSubstr(cause));
}

/// Keeps the books of a strict graphics layer, and fails the test at anything that one would
/// refuse.
class Books {
public:
    Books(const PlanHost& host, const PlanCuller& culler) : host_(host), culler_(culler) {}

    void run(const Plan& plan) {
        const std::uint64_t frame = culler_.next_frame() - 1;
        const auto is_idle = [&](BufferId id) {
            return buffers.at(id).used_in == 0 ||
                   buffers.at(id).used_in + host_.frames_in_flight <= frame;
        };
        for (const BufferId id : plan.retired) {
            EXPECT_TRUE(is_idle(id));
            buffers.erase(id);
        }
        for (const BufferDesc& desc : plan.created) {
            EXPECT_TRUE(names_.insert(desc.id).second);
            EXPECT_TRUE(desc.bytes != 0 && desc.bytes % 256 == 0);
            buffers[desc.id] = {desc};
        }
        for (const auto& [id, bytes] : plan.uploads) {
            EXPECT_TRUE(is_idle(id) && is_uploaded(id));
            EXPECT_TRUE(!bytes.empty() && bytes.size() % 4 == 0 &&
                        bytes.size() <= buffers.at(id).desc.bytes);
        }
        if (!plan.uploads.empty()) {
            EXPECT_EQ(std::get<Barrier>(plan.steps.front()), Barrier::transfers);
        }
        std::map<BufferId, bool> written;  // Since the last barrier.
        for (const Step& step : plan.steps) {
            if (std::holds_alternative<Barrier>(step)) {
                written.clear();
            } else {
                check(std::get<Dispatch>(step), frame, written);
            }
        }
        EXPECT_THAT(written, IsEmpty());
        for (const auto& [id, bytes] : plan.read_backs) {
            EXPECT_EQ(buffers.at(id).desc.memory, BufferMemory::readback);
            EXPECT_EQ(std::get<Barrier>(plan.steps.back()), Barrier::before_read_back);
            EXPECT_LE(bytes.size(), buffers.at(id).desc.bytes);
        }
    }

    struct Entry {
        BufferDesc desc;
        std::uint64_t used_in = 0;
    };
    std::map<BufferId, Entry> buffers;

private:
    [[nodiscard]] bool is_uploaded(BufferId id) const {
        const BufferMemory memory = buffers.at(id).desc.memory;
        return memory == BufferMemory::constants || memory == BufferMemory::upload;
    }

    void check(const Dispatch& dispatch, std::uint64_t frame, std::map<BufferId, bool>& written) {
        ASSERT_LT(dispatch.program, culler_.programs().size());
        const PlanProgram& program = culler_.programs()[dispatch.program];
        SCOPED_TRACE(program.name);
        EXPECT_LE(program.workgroup_size[0], host_.limits.max_width);
        EXPECT_LE(dispatch.workgroups[0], host_.limits.max_workgroups);
        EXPECT_EQ(dispatch.depth_view != steps::no_depth, program.depth != SampledDepth::none);
        for (std::uint32_t i = 0; i < program.binding_count(); ++i) {
            const BufferId id = dispatch.buffers[i];
            const bool writes = i >= program.read_only_count;
            EXPECT_EQ(writes, program.access[i] != BufferAccess::read);
            if (id == transforms_buffer && !writes) continue;
            buffers.at(id).used_in = frame;
            EXPECT_TRUE(!writes ||
                        (!is_uploaded(id) && std::ranges::count(dispatch.buffers, id) == 1));
            EXPECT_TRUE(writes || buffers.at(id).desc.memory != BufferMemory::readback);
            written[id] |= writes;
        }
    }

    PlanHost host_;
    const PlanCuller& culler_;
    std::set<BufferId> names_;
};

class PublicPlan : public testing::Test {
protected:
    PublicPlan() { add(100); }

    void add(std::uint32_t count, InstanceDesc desc = {}) {
        desc.mesh = *scene.add_mesh({.bounds = Box{{-1, -1, -1}, {1, 1, 1}}, .range = {0, 36}});
        for (std::uint32_t i = 0; i < count; ++i) {
            desc.transform.position = {i % 16 - 8.0, i % 7 - 3.0, -20.0 - i % 50};
            last = *scene.add(desc);
        }
        *scene.commit();
    }

    Scene scene = *Scene::create();
    InstanceHandle last;
};

TEST_F(PublicPlan, AGrowingSceneKeepsEveryPromiseWithEveryOption) {
    for (std::uint32_t bits = 0; bits < 16; ++bits) {
        const auto has = [&](std::uint32_t bit) { return (bits >> bit & 1) != 0; };
        scene = *Scene::create();
        const PlanHost host{
            .limits = {.max_workgroups = has(0) ? 5U : 65535U, .max_width = has(1) ? 1024U : 128U},
            .features = {has(2), has(3), has(3)},
            .frames_in_flight = 1 + bits % 3,
            .packed_commands = has(0)};
        const GpuOptions options{.tight_tests = bits % 5 != 0,
                                 .back_off = false,
                                 .visible_bits = has(0),
                                 .reprojection = bits == 7,
                                 .early_near_to_far = has(2),
                                 .instance_words = has(3)};
        PlanCuller culler = *PlanCuller::create(host, scene, options);
        const PlanProgram* listed = culler.programs().data();
        Books books(host, culler);
        for (std::uint32_t frame = 0; frame < 12; ++frame) {
            add(frame % 4 == 0 ? 500 : 1,
                {.flags = {.see_through = frame == 3, .transform_on_gpu = frame == 9},
                 .distances = {.from = frame == 6 ? 1.0F : 0.0F}});
            *scene.move(last, {.position = {0, 0, -5}});
            *scene.commit();
            *scene.set_lights(
                std::vector<Light>(std::size_t{frame} * 300, {.position = {0, 0, -9}, .range = 1}));
            const std::vector views(1 + frame % 3, camera);
            DepthSource own = depth;
            own.samples = frame % 2 == 0 ? 1 : 4;
            books.run(*culler.plan_early(views, PlanTransforms{.count = 1}));
            books.run(*culler.plan_lights());
            books.run(*culler.plan_late(std::vector(views.size(), own)));
            books.run(*culler.plan_lights());
            EXPECT_EQ(books.buffers.at(culler.buffers().commands).desc.role, BufferRole::commands);
            EXPECT_EQ(books.buffers.at(culler.buffers().counts).desc.role, BufferRole::counts);
            EXPECT_EQ(books.buffers.at(culler.buffers().ids).desc.role, BufferRole::ids);
            EXPECT_EQ(books.buffers.at(culler.light_buffer()).desc.role, BufferRole::light_grid);
        }
        std::uint64_t bytes = 0;
        for (const auto& [id, entry] : books.buffers) bytes += entry.desc.bytes;
        EXPECT_EQ(culler.device_bytes(), bytes);
        EXPECT_EQ(culler.programs().data(), listed);
    }
}

TEST_F(PublicPlan, ASteadyFrameAllocatesNothingAndMakesNoBuffer) {
    PlanCuller culler = *PlanCuller::create({}, scene, {.back_off = false});
    *scene.set_lights(std::vector<Light>(10, {.range = 1}));
    std::size_t buffers = 0;
    const auto frames = [&] {
        for (int i = 0; i < 20; ++i) {
            buffers += culler.plan_early({&camera, 1})->created.size();
            buffers += culler.plan_late({&depth, 1})->created.size();
            buffers += culler.plan_lights()->created.size();
        }
    };
    frames();
    const std::pair before(test::allocations_so_far(), buffers);
    frames();
    EXPECT_EQ(std::pair(test::allocations_so_far(), buffers), before);
}

TEST_F(PublicPlan, TheBuffersOfADiscardedPlanOrFrameAreListedAgain) {
    for (int discarded = 0; discarded < 4; ++discarded) {
        SCOPED_TRACE(discarded);
        PlanCuller culler = *PlanCuller::create({}, scene);
        Books books({}, culler);
        if (discarded == 0) {
            EXPECT_THAT(culler.plan_early({&camera, 1})->created, Not(IsEmpty()));
            culler.discard_plan();
        } else if (discarded == 1) {
            *culler.plan_early({&camera, 1});
            *culler.plan_late({&depth, 1});
            *culler.plan_lights();
            culler.discard_frame();
        }
        Plan early = *culler.plan_early({&camera, 1});
        early.retired = {};  // The books never had them.
        books.run(early);
        if (discarded == 2) {
            *culler.plan_late({&depth, 1});
            EXPECT_FALSE(culler.needs_depth(0));
            culler.discard_plan();
        }
        EXPECT_TRUE(culler.needs_depth(0));
        books.run(*culler.plan_late({&depth, 1}));
        if (discarded == 3) {
            *culler.plan_lights();
            culler.discard_plan();
        }
        books.run(*culler.plan_lights());
        EXPECT_EQ(culler.next_frame(), 2U);
    }
}

TEST_F(PublicPlan, DiscardingAFrameThatFailedToStartLeavesTheOneInFlight) {
    PlanCuller culler = *PlanCuller::create({}, scene);
    Books books({}, culler);
    for (std::uint64_t frame = 1; frame <= 4; ++frame) {
        books.run(*culler.plan_early({&camera, 1}));
        books.run(*culler.plan_late({&depth, 1}));
        if (frame % 2 == 0) {
            expect_error(culler.plan_early({}), ErrorCode::invalid_argument, "view");
        } else {
            expect_error(culler.plan_early({&camera, 1}, PlanTransforms{}),
                         ErrorCode::invalid_argument, "count");
        }
        culler.discard_frame();
        EXPECT_EQ(culler.next_frame(), frame + 1);
    }

    // A frame that lacks its late phase cannot be in flight.
    *culler.plan_early({&camera, 1});
    expect_error(culler.plan_early({&camera, 1}), ErrorCode::out_of_order, "discard");
    culler.discard_frame();
    EXPECT_EQ(culler.next_frame(), 5U);
    EXPECT_TRUE(culler.plan_early({&camera, 1}));
}

TEST_F(PublicPlan, AfterHostMemoryRunsOutAnywhereTheNextPlanIsWhole) {
    for (std::size_t allowed = 0;; allowed += 3) {
        PlanCuller culler = *PlanCuller::create({}, scene);
        const bool planned = [&] {
            const test::MemoryShortage shortage(allowed);
            return static_cast<bool>(culler.plan_early({&camera, 1}));
        }();
        if (planned) break;
        Books books({}, culler);
        books.run(*culler.plan_early({&camera, 1}));
        books.run(*culler.plan_late({&depth, 1}));
    }
}

TEST_F(PublicPlan, AnAllocatorsErrorIsReturnedAndItGetsEveryBufferBack) {
    struct Heap {
        std::size_t room = 3;
        std::set<BufferId> buffers;
    } heap;
    const PlanAllocator allocator{
        [](void* user, const BufferDesc& desc) -> Result<std::byte*> {
            Heap& own = *static_cast<Heap*>(user);
            if (own.buffers.size() == own.room)
                return Error(ErrorCode::out_of_memory, "the heap is full");
            own.buffers.insert(desc.id);
            return nullptr;
        },
        [](void* user, BufferId id) { EXPECT_EQ(static_cast<Heap*>(user)->buffers.erase(id), 1U); },
        &heap};
    {
        PlanCuller culler = *PlanCuller::create({.allocator = allocator}, scene);
        expect_error(culler.plan_early({&camera, 1}), ErrorCode::out_of_memory, "the heap is full");
        heap.room = 100;
        const Plan plan = *culler.plan_early({&camera, 1});
        EXPECT_THAT(plan.created, IsEmpty());
        EXPECT_THAT(plan.uploads, Not(IsEmpty())) << "nothing is mapped";
    }
    EXPECT_THAT(heap.buffers, IsEmpty());
}

TEST_F(PublicPlan, ARangeTakesTheFewestCallsThatTheHostAllows) {
    const BucketRange range{
        .first_command = 10, .max_commands = 7, .count_index = 3, .first_id = 100};
    const auto calls = [&](const PlanHost& host, bool indexed = true) {
        const PlanCuller culler = *PlanCuller::create(host, scene);
        BucketRange own = range;
        own.indexed = indexed;
        const IndirectDraw draw = culler.draw(own, culler.draw_count(own) - 1);
        EXPECT_EQ(culler.draw(own, culler.draw_count(own)).commands, 0U);
        return std::vector<std::uint64_t>{culler.draw_count(own), draw.command_offset,
                                          draw.commands, draw.stride, draw.id_offset};
    };
    using testing::ElementsAre;
    EXPECT_THAT(calls({}), ElementsAre(7, 320 + 6 * 32, 1, 32, 106 * 4));
    EXPECT_THAT(calls({.features = {.first_instance = true}}),
                ElementsAre(7, 320 + 6 * 32, 1, 32, 0));
    EXPECT_THAT(calls({.features = {true, true, true}}), ElementsAre(1, 320, 7, 32, 0));
    const PlanHost packed{
        .limits = {.max_draws = 4}, .features = {true, true, true}, .packed_commands = true};
    EXPECT_THAT(calls(packed), ElementsAre(2, 320 + 4 * 20, 3, 20, 0));
    EXPECT_THAT(calls(packed, false), ElementsAre(2, 320 + 4 * 16, 3, 16, 0));
    EXPECT_FALSE(PlanCuller::create(packed, scene)->features().draw_count)
        << "a count draw cannot be split";
}

TEST_F(PublicPlan, MistakesAreNamedAndCanBePutRight) {
    constexpr ErrorCode invalid = ErrorCode::invalid_argument;
    expect_error(PlanCuller::create({.frames_in_flight = 0}, scene), invalid, "frames_in_flight");
    expect_error(PlanCuller::create({.limits = {.max_width = 1}}, scene), ErrorCode::unsupported,
                 "max_width");
    expect_error(PlanCuller::create({.allocator = {.destroy = [](void*, BufferId) {}}}, scene),
                 invalid, "both");
    expect_error(shader_code({.shader = 1000}, ShaderLanguage::hlsl), invalid,
                 "not one that a culler listed");
    expect_error(push_constant_spirv({}), invalid, "not one that a culler listed");

    PlanCuller culler = *PlanCuller::create({.default_samples = 2}, scene);
    expect_error(culler.plan_late({&depth, 1}), ErrorCode::out_of_order, "early phase");
    expect_error(culler.plan_lights(), ErrorCode::out_of_order, "early phase");
    expect_error(culler.plan_early({&camera, 1}, PlanTransforms{.offset = 2, .count = 1}), invalid,
                 "multiples of 4");
    expect_error(culler.plan_early({&camera, 1}, PlanTransforms{.offset = ~3ULL, .count = 1}),
                 ErrorCode::limit, "128 MiB");
    *culler.plan_early({&camera, 1});
    const auto late = [&](const DepthSource& own) { return culler.plan_late({&own, 1}); };
    expect_error(culler.plan_late({}), invalid, "0 depths");
    expect_error(late(depth), invalid, "has 1 samples");
    expect_error(late({.samples = 2}), invalid, "outside its 0x0 depth");
    expect_error(late({.bits = DepthBits{9}, .samples = 2}), invalid, "unknown bits");
    expect_error(late({.width = side, .height = side, .samples = 2, .window = {1, 1}}), invalid,
                 "window");
    EXPECT_TRUE(late({.width = side, .height = side, .samples = 2}));

    const PlanCuller taken = std::move(culler);
    expect_error(culler.plan_lights(), invalid, "moved from");  // NOLINT(bugprone-use-after-move)
}

}  // namespace
}  // namespace sightline::tests
