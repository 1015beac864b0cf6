// How the culler treats its host: misuse, failures, memory, traffic and barriers.

#include <functional>

#include "core/allocations.hpp"
#include "fixture.hpp"
#include "sightline/limits.hpp"
#include "sightline/opengl.hpp"
#include "sightline/vulkan.hpp"

namespace sightline::tests {
namespace {

using testing::Contains;
using testing::HasSubstr;

enum class Scarce : std::uint8_t { host, device };

class Guest : public GpuTest {
protected:
    /// Runs a frame with lights, of whose allocations on the host or the device only `allowed`
    /// succeed. The step that fails is tried again. False if none did.
    bool fails_and_recovers(Host& host, Scarce scarce, std::size_t allowed) {
        SCOPED_TRACE(allowed);
        const std::array<std::function<Result<void>()>, 3> steps{
            [&] { return host.early(view); }, [&] { return host.late(); },
            [&] { return host.culler().lights(); }};
        std::optional<ErrorCode> failure;
        std::size_t step = 0;
        host.begin();
        {
            std::optional<CullerShortage> shortage;
            if (scarce == Scarce::host) shortage.emplace(allowed);
            spy = {.first_allocation_to_fail = scarce == Scarce::device ? allowed : Spy::never};
            for (; step < steps.size(); ++step) {
                spy.barriers = spy.copied_bytes = spy.workgroups = 0;
                failure = failure_of(steps[step]());
                if (failure) break;
            }
        }
        if (failure) {
            EXPECT_EQ(failure, ErrorCode::out_of_memory);
            EXPECT_FALSE(spy.saw_work());
        }
        spy = {};
        for (; step < steps.size(); ++step) or_throw(steps[step]());
        host.end();
        EXPECT_EQ(host.read()[0].drawn(), ids_below(next_id));

        // The grid's report takes three more frames.
        for (int frame = 0; frame < 3; ++frame) {
            host.begin();
            for (const auto& each : steps) or_throw(each());
            host.end();
            EXPECT_EQ(host.read()[0].drawn(), ids_below(next_id));
        }
        EXPECT_EQ(host.culler().light_report().kept_lights, light_count_);
        return failure.has_value();
    }

    /// Fails each allocation in turn, of a new culler's first frame and of one in which all grows.
    /// Returns how many turns that took.
    std::size_t fail_each_allocation(const tools::Device& own_device, Scarce scarce) {
        const std::vector<InstanceHandle> cubes = add_cubes(100, 40);
        Host host(own_device, scene, {.spied = true});
        std::size_t allowed = 0;
        for (bool failed = true; failed; ++allowed) {
            set_lights(3);
            commit();
            or_throw(host.culler().create(scene, usual_options));
            failed = fails_and_recovers(host, scarce, allowed);

            const std::vector<InstanceHandle> more = add_cubes(600, 40);
            set_lights(300);
            nudge(cubes, allowed % 2 == 0 ? 0.01 : -0.01);
            failed = fails_and_recovers(host, scarce, allowed) || failed;
            or_throw(scene.remove(more));
            next_id = 100;
        }
        return allowed;
    }

    void set_lights(std::uint32_t count) {
        light_count_ = count;
        or_throw(scene.set_lights(std::vector(count, Light{.position = {0, 0, -30}, .range = 1})));
    }

    void TearDown() override {
        EXPECT_EQ(live_buffers, 0);
        GpuTest::TearDown();
    }

    void nudge(std::span<const InstanceHandle> cubes, double step) {
        for (const InstanceHandle one : cubes) {
            Transform transform = or_throw(scene.get(one)).transform;
            transform.position[0] += step;
            or_throw(scene.move(one, transform));
        }
        commit();
    }

private:
    std::uint32_t light_count_ = 0;
};

TEST_P(Guest, CallsOutOfOrderAreRefusedAndTheFrameGoesOn) {
    add_cubes(100, 20);
    Host host = make_host();
    host.begin();
    EXPECT_EQ(failure_of(host.late()), ErrorCode::out_of_order);
    or_throw(host.early(view));
    EXPECT_EQ(failure_of(host.early(view)), ErrorCode::out_of_order);
    EXPECT_EQ(failure_of(host.late(2)), ErrorCode::invalid_argument);
    or_throw(host.late());
    EXPECT_EQ(failure_of(host.late()), ErrorCode::out_of_order);
    ASSERT_THAT(device->take_validation_messages(), testing::IsEmpty());
    host.end();
    EXPECT_EQ(host.read()[0].drawn(), ids_below(100));
}

TEST_P(Guest, UncommittedEditsAndBadViewsAreRefusedWithNothingRecorded) {
    Host host = make_host({.spied = true});
    host.begin();
    const auto refusal = [&](const std::vector<View>& views) {
        return failure_of(host.early(views));
    };
    add_cubes(5, 20);
    EXPECT_EQ(refusal({view}), ErrorCode::out_of_order);
    commit();
    EXPECT_EQ(refusal({}), ErrorCode::invalid_argument);
    EXPECT_EQ(refusal(std::vector(limits::views + 1, view)), ErrorCode::limit);
    View wide = view;
    wide.viewport.width = limits::pixels + 1;
    EXPECT_EQ(refusal({view, wide}), ErrorCode::limit);
    // Their pyramids would take 21 GiB, more than one buffer can address.
    wide.viewport = {0, 0, limits::pixels, limits::pixels};
    EXPECT_EQ(refusal(std::vector(limits::views, wide)), ErrorCode::limit);
    EXPECT_FALSE(spy.saw_work());
    EXPECT_EQ(host.frame(view).drawn(), ids_below(5));
}

TEST_P(Guest, AnIncompleteHostOrOptionsThatConflictAreRefused) {
    EXPECT_EQ(GetParam() == tools::Api::vulkan ? failure_of(VulkanCuller::create({}, scene))
                                               : failure_of(OpenGlCuller::create({}, scene)),
              ErrorCode::invalid_argument);
    EXPECT_THAT([&] { make_host({.frames_in_flight = 0}); },
                testing::ThrowsMessage<tools::LibraryError>(HasSubstr("frames_in_flight")));
}

TEST_P(Guest, AnInstanceOfAMeshWithNoDrawRangeIsRefusedUntilItHasOne) {
    add_cubes(3, 20);
    Host host = make_host();
    host.frame(view);
    cube = or_throw(scene.add_mesh({.bounds = unit_box}));
    add_cube(at({.centre = {0, 0, -9}}));
    commit();
    EXPECT_THAT([&] { host.frame(view); },
                testing::ThrowsMessage<tools::LibraryError>(HasSubstr("no draw range")));
    or_throw(scene.set_mesh(cube, {.bounds = unit_box, .range = {0, 36}}));
    commit();
    EXPECT_EQ(host.frame(view).drawn(), ids_below(4));
}

TEST_P(Guest, AMoverSendsOnlyItsTransform) {
    const std::vector<InstanceHandle> cubes = add_cubes(3200, 40);
    HostDesc desc{.spied = true};
    desc.options.tuning = least_gpu;  // A large one would also spread the movers' leaves wider.
    Host host = make_host(desc);
    host.frame(view);
    spy = {};
    host.frame(view);
    const std::uint64_t still_workgroups = spy.workgroups;
    for (int frame = 0; frame < 5; ++frame) {
        nudge(std::span(cubes).first(640), 0.01);
        spy = {};
        ASSERT_EQ(host.frame(view).drawn().size(), cubes.size());
    }
    EXPECT_EQ(spy.workgroups, still_workgroups + 10) << "one for each 64 of them";
    EXPECT_LE(spy.copied_bytes, 640U * 64 + 4096);
}

TEST_P(Guest, TheEditsOfADiscardedFrameReachTheNext) {
    add_cubes(1000, 40);
    Host host = make_host({.frames_in_flight = 2});
    for (const bool has_late_phase : {false, true}) {
        host.submit({&view, 1});
        add_cubes(has_late_phase ? 2000 : 3, 40);
        commit();
        host.begin();
        or_throw(host.early(view));
        if (has_late_phase) or_throw(host.late());
        host.culler().discard_frame();
        EXPECT_EQ(host.frame(view).drawn(), ids_below(next_id));
    }
}

TEST_P(Guest, EachDeviceAllocationOfAFirstOrAGrowingFrameCanFail) {
    EXPECT_GE(fail_each_allocation(*device, Scarce::device), 20U);
}

// These use no validation, which allocates in every call.
TEST_P(Guest, EachHostAllocationOfANewCullerCanFail) {
    add_cubes(100, 40);
    commit();
    Host host(plain_device(GetParam()), scene, {.spied = true});
    std::size_t allowed = 0;
    const auto create = [&] {
        const CullerShortage shortage(allowed);
        return failure_of(host.culler().create(scene, usual_options));
    };
    while (create() == ErrorCode::out_of_memory) ++allowed;
    EXPECT_GE(allowed, 5U);
    EXPECT_EQ(host.frame(view).drawn(), ids_below(100));
}

TEST_P(Guest, EachHostAllocationOfAFirstOrAGrowingFrameCanFail) {
    EXPECT_GE(fail_each_allocation(plain_device(GetParam()), Scarce::host), 20U);
}

TEST_P(Guest, ASteadyFrameAllocatesNothingEvenAsInstancesMove) {
    const std::vector<InstanceHandle> cubes = add_cubes(5000, 40);
    commit();
    // The validation layers allocate in every call.
    Host host(plain_device(GetParam()), scene, {.frames_in_flight = 2, .spied = true});
    for (int frame = 0; frame < 24; ++frame) {
        if (frame % 6 < 4) nudge(std::span(cubes).first(50), frame % 2 == 0 ? 0.01 : -0.01);
        host.begin();
        const std::uint64_t before = test::allocations_so_far() + spy.allocations;
        or_throw(host.early(view));
        or_throw(host.late());
        const std::uint64_t made = test::allocations_so_far() + spy.allocations - before;
        host.end();
        ASSERT_EQ(host.read()[0].drawn().size(), cubes.size());
        if (frame >= 6) {
            EXPECT_EQ(made, 0U) << frame;
        }
    }
}

TEST_P(Guest, StagingIsKeptWhileEverythingMovesAndFreedAfterwards) {
    const std::vector<InstanceHandle> cubes = add_cubes(5000, 40);
    commit();
    Host host(plain_device(GetParam()), scene, {.frames_in_flight = 2, .spied = true});
    std::uint64_t settled_allocations = 0;
    for (int frame = 0; frame < 10; ++frame) {
        if (frame == 6) settled_allocations = spy.allocations;
        nudge(cubes, frame % 2 == 0 ? 0.01 : -0.01);
        ASSERT_EQ(host.frame(view).drawn().size(), cubes.size());
    }
    EXPECT_EQ(spy.allocations, settled_allocations);
    const std::uint64_t while_moving = host.culler().device_bytes();
    view.occlusion = false;
    for (int frame = 0; frame < 70; ++frame) host.frame(view);
    EXPECT_LT(host.culler().device_bytes(), while_moving - 64 * cubes.size());
}

TEST_P(Guest, ALargeSceneTakes100BytesAnInstanceAndOneEditUploadsLittle) {
    constexpr std::uint32_t count = 100'000;
    const std::vector<InstanceHandle> cubes = add_cubes(count, -400);
    Host host = make_host({.options = {}, .spied = true});
    host.frame(view);
    EXPECT_GT(spy.copied_bytes, count) << "the spy sees uploads";
    // The first move out of a leaf can add one, and so make the tables grow.
    or_throw(scene.move(cubes[5], at({.centre = {0, 0, -10}})));
    commit();
    host.frame(view);
    host.frame(view);
    EXPECT_LE(host.culler().device_bytes(), 100U * count);

    spy = {};
    host.frame(view);
    const std::uint64_t steady_workgroups = spy.workgroups;
    or_throw(scene.move(cubes[777], at({.centre = {0, 0, -10}})));
    commit();
    spy = {};
    EXPECT_EQ(host.frame(view).drawn(), (Ids{5, 777}));
    EXPECT_LE(spy.copied_bytes, 4096U);
    EXPECT_LE(spy.workgroups, steady_workgroups + 4);
}

using VulkanGuest = GpuTest;

TEST_P(VulkanGuest, AFullHeapFallsBackToAnother) {
    add_cubes(100, 20);
    spy.first_heaps_full = true;
    Host host = make_host({.spied = true});
    EXPECT_EQ(host.frame(view).drawn(), ids_below(100));
}

// These show that the layers' silence in the other tests means something.
// Vulkan allows it where no shader uses the descriptor, but lavapipe then touches freed memory.
TEST_P(VulkanGuest, NoBoundSetNamesABufferThatWasDestroyed) {
    add_cubes(10, 20);
    commit();
    Host host(plain_device(GetParam()), scene, {.frames_in_flight = 2, .spied = true});
    spy = {.watches_descriptors = true};
    // The lights' staging buffers are freed once they have been idle for 64 frames.
    for (int frame = 0; frame < 80; ++frame) {
        if (frame < 4) or_throw(scene.set_lights(std::vector(1 + frame, Light{})));
        host.begin();
        or_throw(host.early(view));
        or_throw(host.late());
        or_throw(host.culler().lights());
        host.end();
        ASSERT_EQ(host.read()[0].drawn().size(), 10U);
    }
    EXPECT_GT(spy.live_descriptors, 0U);
    EXPECT_EQ(spy.dead_descriptors, 0U);
    spy = {};
}

TEST_P(VulkanGuest, TheLayersNoticeABarrierDroppedWithinASubmission) {
    add_cubes(100, 20);
    Host host = make_host({.spied = true});
    spy = {.barrier_to_drop = 1};
    // Never submitted, since the race could do anything.
    host.begin();
    or_throw(host.early(view));
    EXPECT_THAT(device->take_validation_messages(), Contains(HasSubstr("SYNC-HAZARD")));
}

TEST_P(VulkanGuest, TheLayersNoticeABarrierDroppedBetweenTwoSubmissions) {
    add_cubes(100, 20);
    view.occlusion = false;
    Host host = make_host({.frames_in_flight = 2, .spied = true});
    host.submit({&view, 1});
    // The race is with the last frame's copy of its lists, which is not read.
    spy = {.barrier_to_drop = 0};
    host.submit({&view, 1});
    EXPECT_THAT(device->take_validation_messages(), Contains(HasSubstr("SYNC-HAZARD")));
}

RUN_ON_BOTH_APIS(Guest);
RUN_ON(VulkanGuest, tools::Api::vulkan);

}  // namespace
}  // namespace sightline::tests
