// How the culler treats its host: misuse, failures, memory, traffic and barriers.

#include "core/allocations.hpp"
#include "fixture.hpp"
#include "sightline/limits.hpp"
#include "spy_loader.hpp"

namespace sightline::tests {
namespace {

using testing::Contains;
using testing::HasSubstr;

class Guest : public GpuTest {
protected:
    Guest() { spy = {}; }

    /// False if the frame makes too few allocations for that one to fail.
    bool fails_and_recovers(Host& host, std::uint64_t allocation) {
        SCOPED_TRACE(allocation);
        spy = {.allocation_to_fail = allocation};
        const Result<void> result = host.culler().record_early(host.begin(), view);
        if (spy.allocations <= allocation) return false;
        EXPECT_EQ(failure_of(result), ErrorCode::out_of_memory);
        EXPECT_EQ(spy.barriers + spy.workgroups + spy.copied_bytes, 0U);
        EXPECT_EQ(host.frame(view).drawn(), ids_below(next_id));
        return true;
    }

    void nudge(std::span<const InstanceHandle> cubes, double step) {
        for (const InstanceHandle one : cubes) {
            Transform transform = or_throw(scene.get(one)).transform;
            transform.position[0] += step;
            or_throw(scene.move(one, transform));
        }
        commit();
    }
};

TEST_F(Guest, CallsOutOfOrderAreRefusedAndTheFrameGoesOn) {
    add_cubes(100, 20);
    Host host = make_host();
    VulkanCuller& culler = host.culler();
    VkCommandBuffer commands = host.begin();
    EXPECT_EQ(failure_of(culler.record_late(commands, host.depth())), ErrorCode::out_of_order);
    or_throw(culler.record_early(commands, view));
    EXPECT_EQ(failure_of(culler.record_early(commands, view)), ErrorCode::out_of_order);
    EXPECT_EQ(failure_of(culler.record_late(commands, std::vector(2, host.depth()))),
              ErrorCode::invalid_argument);
    or_throw(culler.record_late(commands, host.depth()));
    EXPECT_EQ(failure_of(culler.record_late(commands, host.depth())), ErrorCode::out_of_order);
    ASSERT_THAT(device->take_validation_messages(), testing::IsEmpty());
    host.end();
    EXPECT_EQ(host.read()[0].drawn(), ids_below(100));
}

TEST_F(Guest, UncommittedEditsAndBadViewsAreRefusedWithNothingRecorded) {
    Host host = make_host({.loader = spy_loader});
    VkCommandBuffer commands = host.begin();
    const auto refusal = [&](const std::vector<View>& views) {
        return failure_of(host.culler().record_early(commands, views));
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
    EXPECT_EQ(spy.barriers + spy.workgroups + spy.copied_bytes, 0U);
    EXPECT_EQ(host.frame(view).drawn(), ids_below(5));
}

TEST_F(Guest, AnIncompleteHostOrOptionsThatConflictAreRefused) {
    const auto refusal = [&](const VulkanHost& host, const GpuOptions& options = {}) {
        return failure_of(VulkanCuller::create(host, scene, options));
    };
    EXPECT_EQ(refusal({}), ErrorCode::invalid_argument);
    EXPECT_EQ(refusal(device->host(0)), ErrorCode::invalid_argument);
    EXPECT_EQ(refusal(device->host(1), {.layout = DrawLayout::unordered, .combined_list = true}),
              ErrorCode::invalid_argument);
}

TEST_F(Guest, TheEditsOfADiscardedFrameReachTheNext) {
    add_cubes(1000, 40);
    Host host = make_host({.frames_in_flight = 2});
    for (const bool has_late_phase : {false, true}) {
        host.submit({&view, 1});
        add_cubes(has_late_phase ? 2000 : 3, 40);
        commit();
        VkCommandBuffer commands = host.begin();
        or_throw(host.culler().record_early(commands, view));
        if (has_late_phase) or_throw(host.culler().record_late(commands, host.depth()));
        host.culler().discard_frame();
        EXPECT_EQ(host.frame(view).drawn(), ids_below(next_id));
    }
}

TEST_F(Guest, EachDeviceAllocationOfTheFirstFrameCanFail) {
    add_cubes(100, 40);
    HostDesc desc{.loader = spy_loader};
    desc.options.tight_tests = view.occlusion = false;  // Each turn compiles its shaders anew.
    std::uint64_t allocation = 0;
    for (;; ++allocation) {
        Host host = make_host(desc);
        if (!fails_and_recovers(host, allocation)) break;
    }
    EXPECT_GE(allocation, 10U);
}

TEST_F(Guest, DeviceAllocationsCanFailInTurnAsTheSceneGrows) {
    Host host = make_host({.loader = spy_loader});
    host.frame(view);
    std::uint64_t allocation = 0;
    for (;; ++allocation) {
        add_cubes(next_id / 2 + 200, 40);
        commit();
        if (!fails_and_recovers(host, allocation)) break;
    }
    EXPECT_GE(allocation, 5U);
}

TEST_F(Guest, ASteadyFrameAllocatesNothingEvenAsInstancesMove) {
    const std::vector<InstanceHandle> cubes = add_cubes(5000, 40);
    commit();
    // The validation layers allocate in every call.
    Host host(plain_device(), scene, {.frames_in_flight = 2, .loader = spy_loader});
    for (int frame = 0; frame < 24; ++frame) {
        if (frame % 6 < 4) nudge(std::span(cubes).first(50), frame % 2 == 0 ? 0.01 : -0.01);
        VkCommandBuffer commands = host.begin();
        const std::uint64_t before = test::allocations_so_far() + spy.allocations;
        or_throw(host.culler().record_early(commands, view));
        or_throw(host.culler().record_late(commands, host.depth()));
        const std::uint64_t made = test::allocations_so_far() + spy.allocations - before;
        host.end();
        ASSERT_EQ(host.read()[0].drawn().size(), cubes.size());
        if (frame >= 6) {
            EXPECT_EQ(made, 0U) << frame;
        }
    }
}

TEST_F(Guest, ALargeSceneTakes100BytesAnInstanceAndOneEditUploadsLittle) {
    constexpr std::uint32_t count = 100'000;
    const std::vector<InstanceHandle> cubes = add_cubes(count, -400);
    Host host = make_host({.options = {}, .loader = spy_loader});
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

// These show that the layers' silence in the other tests means something.
TEST_F(Guest, TheLayersNoticeABarrierDroppedWithinASubmission) {
    add_cubes(100, 20);
    Host host = make_host({.loader = spy_loader});
    spy = {.barrier_to_drop = 1};
    // Never submitted, since the race could do anything.
    or_throw(host.culler().record_early(host.begin(), view));
    EXPECT_THAT(device->take_validation_messages(), Contains(HasSubstr("SYNC-HAZARD")));
}

TEST_F(Guest, TheLayersNoticeABarrierDroppedBetweenTwoSubmissions) {
    add_cubes(100, 20);
    Host host = make_host({.frames_in_flight = 2, .loader = spy_loader});
    host.submit({&view, 1});
    // The race is with the last frame's copy of its lists, which is not read.
    spy = {.barrier_to_drop = 0};
    host.submit({&view, 1});
    EXPECT_THAT(device->take_validation_messages(), Contains(HasSubstr("SYNC-HAZARD")));
}

}  // namespace
}  // namespace sightline::tests
