#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cstdlib>

#include "allocations.hpp"
#include "ray_oracle.hpp"

namespace sightline::test {
namespace {

using ::testing::IsEmpty;

/// A camera that drifts through a random world in which some things move.
class Flight {
public:
    explicit Flight(std::uint32_t seed, std::uint32_t instances = 150)
        : random_(seed),
          site_(seed % 3 == 0 ? DVec3{5e6, -40, 1234.5} : DVec3{}),
          world(random_world(random_, site_, instances)),
          camera_(random_camera(random_, site_, 20)),
          samples_(seed % 4 == 1 ? 4 : 1),
          viewport_{0, 0, 40 + random_.below(120), 30 + random_.below(70)},
          culled_faces_(static_cast<CulledFaces>(random_.below(3))) {
        for (int axis = 0; axis < 3; ++axis) {
            camera_.forward[axis] = static_cast<float>(site_[axis] - camera_.eye[axis]);
        }
        if (!random_.one_in(3)) return;
        const DVec3 normal = random_.near({}, 1);
        planes_.push_back(
            {normal, 3 - normal[0] * site_[0] - normal[1] * site_[1] - normal[2] * site_[2]});
    }

    /// The camera rests in frames 1 and 2 of every 5.
    View next_view() {
        if (frame_ % 5 != 1 && frame_ % 5 != 2) camera_.eye = random_.near(camera_.eye, 0.5F);
        ++frame_;
        const std::uint32_t id = random_.below(world.entries.size());
        Transform transform = world.entries[id].desc.transform;
        transform.position = random_.near(transform.position, 2);
        world.move(id, transform);

        View view = view_of(camera_);
        view.viewport = viewport_;
        view.samples = samples_;
        view.culled_faces = culled_faces_;
        view.clip_planes = planes_;
        view.layers = 1;
        return view;
    }

private:
    Random random_;
    DVec3 site_;

public:
    World world;

private:
    Camera camera_;
    std::uint32_t samples_;
    Viewport viewport_;
    CulledFaces culled_faces_;
    std::vector<Plane> planes_;
    int frame_ = 0;
};

Ids missing_from(const Ids& kept, const Ids& needed) {
    Ids missing;
    std::set_difference(needed.begin(), needed.end(), kept.begin(), kept.end(),
                        std::back_inserter(missing));
    return missing;
}

std::size_t count_too_near(const std::vector<float>& depths, const View& view,
                           const TruePicture& truth) {
    std::size_t count = 0;
    for (std::size_t pixel = 0; pixel < depths.size(); ++pixel) {
        const double nearness = view.clip.reversed_depth ? depths[pixel] : 1.0 - depths[pixel];
        count += nearness > truth.nearness[pixel] ? 1 : 0;
    }
    return count;
}

unsigned long seed_count(unsigned long usual) {
    const char* asked = std::getenv("SIGHTLINE_SEEDS");
    return asked != nullptr ? std::strtoul(asked, nullptr, 10) : usual;
}

TEST(RandomWorlds, NothingThatShowsIsLostAndMuchOfWhatIsHiddenIsCulled) {
    const auto seeds = seed_count(40);
    std::size_t hidden = 0;
    std::size_t culled = 0;
    for (std::uint32_t seed = 0; seed < seeds; ++seed) {
        Flight flight(seed);
        const std::uint32_t subpixel_bits = seed % 2 == 0 ? 4 : 8;
        CpuCuller culler = flight.world.culler({.back_off = false, .subpixel_bits = subpixel_bits});
        for (int frame = 0; frame < 4; ++frame) {
            SCOPED_TRACE(testing::Message() << "seed " << seed << ", frame " << frame);
            const View view = flight.next_view();
            const Ids kept = flight.world.drawn(culler, view);
            // Moving a sample stands for snapping the vertices around it.
            const double spread = (view.samples > 1 ? 0.5 : 0) + 1.0 / (1 << subpixel_bits);
            const TruePicture truth = trace(flight.world, view, spread);

            // Samples of border pixels may lie outside the frustum, where no GPU has any.
            const Ids in_frustum = cull(flight.world.scene, view);
            const Ids occluded = missing_from(kept, in_frustum);
            ASSERT_EQ(missing_from(truth.visible, occluded), occluded);
            ASSERT_THAT(missing_from(in_frustum, kept), IsEmpty());
            ASSERT_EQ(count_too_near(depths_of(culler, view), view, truth), 0U);
            hidden += missing_from(truth.visible, in_frustum).size();
            culled += occluded.size();
        }
    }
    EXPECT_GT(culled, hidden / 4)
        << "the rest face away, cover no sample, or have a box that shows";
}

/// A sheet, and a fan of slivers that meets it at T-junctions. Some fans have gaps.
Shape splintered(Random& random) {
    Shape shape = grid(1 + random.below(9), random.one_in(2) ? 0 : random.between(0, 0.6F));
    const auto hub = static_cast<std::uint32_t>(shape.positions.size() / 3);
    shape.positions.insert(shape.positions.end(), {1.5F, random.between(-1, 1), 0});
    const bool has_gaps = random.one_in(3);
    std::uint32_t rim = hub + 1;
    float y = -0.5F;
    while (y < 0.5F) {
        shape.positions.insert(shape.positions.end(), {0.5F, y, 0});
        if (rim != hub + 1 && !(has_gaps && rim % 4 == 0)) {
            shape.indices.insert(shape.indices.end(), {hub, rim, rim - 1});
        }
        ++rim;
        y += random.one_in(2) ? 1e-3F : random.between(0, 0.3F);
    }
    return shape;
}

TEST(RandomWorlds, SeamsCreasesAndCornersCoverOnlyWhatTheTrianglesDo) {
    const auto seeds = seed_count(150);
    std::size_t covered = 0;
    std::size_t known = 0;
    for (std::uint32_t seed = 0; seed < seeds; ++seed) {
        Random random(seed);
        World world;
        for (int count = 0; count < 3; ++count) {
            Transform transform = random.transform({}, 3);
            for (float& element : transform.basis) element *= 12;
            world.add(splintered(random), transform, {.flags = {.two_sided = random.one_in(2)}});
        }
        Camera camera = random_camera(random, {}, 12);
        for (int axis = 0; axis < 3; ++axis)
            camera.forward[axis] = static_cast<float>(-camera.eye[axis]);
        View view = view_of(camera);
        view.viewport = {0, 0, 40 + random.below(120), 30 + random.below(70)};
        view.samples = seed % 2 == 0 ? 1 : 4;
        view.culled_faces = CulledFaces::back;
        CpuCuller culler =
            world.culler({.back_off = false, .occluder_share = 0, .subpixel_bits = 4});
        world.drawn(culler, view);

        const TruePicture truth = trace(world, view, (view.samples > 1 ? 0.5 : 0) + 1.0 / 16);
        const std::vector<float> depths = depths_of(culler, view);
        ASSERT_EQ(count_too_near(depths, view, truth), 0U) << "seed " << seed;
        covered += std::ranges::count_if(truth.nearness, [](double value) { return value > 0; });
        known += std::ranges::count_if(
            depths, [&](float depth) { return depth != (view.clip.reversed_depth ? 0.0F : 1.0F); });
    }
    EXPECT_GT(known, covered * 9 / 10);
}

/// The ids, in their order, and the depths of some frames.
std::pair<Ids, std::vector<float>> record(const CpuOptions& options) {
    std::pair<Ids, std::vector<float>> all;
    for (const std::uint32_t seed : {1U, 2U, 3U, 4U}) {
        Flight flight(seed, 1200);
        CpuCuller culler = flight.world.culler(options);
        for (int frame = 0; frame < 5; ++frame) {
            View view = flight.next_view();
            view.viewport = {0, 0, 333, 601};
            flight.world.drawn(culler, view);
            all.first.insert(all.first.end(), culler.visible().begin(), culler.visible().end());
            const std::vector<float> depths = depths_of(culler, view);
            all.second.insert(all.second.end(), depths.begin(), depths.end());
        }
    }
    return all;
}

TEST(RandomWorlds, EverySimdTargetGivesTheSameIdsAndDepths) {
    const auto best = record({});
    for (std::int64_t targets = hwy::SupportedTargets() & HWY_TARGETS; targets != 0;
         targets &= targets - 1) {
        const std::int64_t target = targets & -targets;
        // With the fallback, for a target that the library was built without.
        hwy::SetSupportedTargetsForTest(target | HWY_STATIC_TARGET);
        EXPECT_TRUE(record({}) == best) << hwy::TargetName(target);
    }
    hwy::SetSupportedTargetsForTest(0);
}

TEST(RandomWorlds, TheHostsJobsMayRunInAnyOrder) {
    int loops = 0;
    const auto backwards = [](void* counter, std::uint32_t count, JobSystem::Job job, void* data) {
        ++*static_cast<int*>(counter);
        while (count-- > 0) job(data, count);
    };
    EXPECT_TRUE(record({.jobs = {backwards, &loops, 5}}) == record({}));
    EXPECT_GT(loops, 0);
}

#ifndef __EMSCRIPTEN__
TEST(RandomWorlds, AnyNumberOfThreadsGivesTheSameIdsAndDepths) {
    const auto alone = record({});
    for (const std::uint32_t threads : {2U, 3U, 8U}) {
        EXPECT_TRUE(record({.threads = threads}) == alone) << threads;
    }
}
#endif

TEST(RandomWorlds, OnlyTheFirstFrameAllocates) {
    for (const ResultOrder order : {ResultOrder::stable, ResultOrder::front_to_back}) {
        Flight flight(2, 1200);
        CpuCuller culler = flight.world.culler({.order = order});
        flight.world.drawn(culler, flight.next_view());
        for (int frame = 0; frame < 60; ++frame) {
            View view = flight.next_view();
            view.occlusion = frame % 20 != 19;
            require(flight.world.scene.commit());
            const std::size_t before = allocations_so_far();
            const bool culled = static_cast<bool>(culler.cull(view));
            ASSERT_EQ(allocations_so_far(), before) << "frame " << frame;
            ASSERT_TRUE(culled);
        }
    }
}

TEST(RandomWorlds, ACullerThatRanOutOfMemoryWorksAgainAfterwards) {
    Flight flight(2, 30);
    const View view = flight.next_view();
    const Ids expected = flight.world.settled(view);
    bool succeeded = false;
    for (std::size_t allowed = 0; !succeeded; ++allowed) {
        CpuCuller culler = flight.world.culler();
        {
            const MemoryShortage shortage(allowed);
            succeeded = static_cast<bool>(culler.cull(view));
        }
        ASSERT_EQ(culler.visible().empty(), !succeeded);
        for (int frame = 0; frame < 3; ++frame) flight.world.drawn(culler, view);
        ASSERT_EQ(flight.world.drawn(culler, view), expected) << allowed;
    }
}

}  // namespace
}  // namespace sightline::test
