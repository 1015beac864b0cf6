// What the commands and ids of a list are, and in what order.

#include <algorithm>
#include <map>
#include <random>
#include <tuple>

#include "fixture.hpp"

namespace sightline::tests {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// Instances of every kind in a random order, and a plain model of the draws that they make.
class MixedScene : public GpuTest {
protected:
    static constexpr double wall_distance = 700;

    void fill(std::uint32_t mesh_count, std::uint32_t instance_count) {
        for (const auto& [bucket, desc] : buckets_) or_throw(scene.set_bucket(bucket, desc));
        std::vector<MeshHandle> meshes;
        while (meshes.size() < mesh_count) {
            const auto slot = static_cast<std::uint32_t>(meshes.size() + 1);
            const Level coarse{.range = range_of(slot, 1), .error = 0.5F};
            meshes.push_back(or_throw(scene.add_mesh(
                {.bounds = unit_box, .range = range_of(slot, 0), .coarser_levels = {&coarse, 1}})));
        }
        std::mt19937 random(1);
        Ids ids = ids_below(instance_count);
        std::ranges::shuffle(ids, random);
        // Fine, coarse, behind the wall and behind the eye.
        constexpr std::array distances{12.0, 500.0, 900.0, -20.0};
        for (const std::uint32_t id : ids) {
            const double distance = distances[random() % distances.size()];
            const double x = (id % 64 / 64.0 - 0.5) * distance;
            const bool mirrored = random() % 3 == 0;
            const InstanceDesc desc{
                .mesh = meshes[random() % meshes.size()],
                .transform = at({.centre = {x, 0, -distance}, .size = {mirrored ? -1.0 : 1, 1, 1}}),
                .id = id,
                .bucket = std::next(buckets_.begin(), static_cast<int>(random() % 4))->first,
                .flags = {.see_through = random() % 4 == 0},
                .margin_pixels = 1};  // So that it covers a pixel at any distance.
            or_throw(scene.add(desc));
            if (distance > 0 && distance < wall_distance) shown_.push_back(desc);
        }
    }

    [[nodiscard]] Draws expected(bool see_through, bool merged) const {
        using Key = std::tuple<std::uint32_t, bool, std::uint32_t, std::uint32_t, std::uint32_t,
                               std::size_t>;
        std::map<Key, Draw> draws;
        for (std::size_t i = 0; i < shown_.size(); ++i) {
            const InstanceDesc& desc = shown_[i];
            if (desc.flags.see_through != see_through) continue;
            const BucketDesc& bucket = buckets_.at(desc.bucket);
            const bool mirrored = bucket.separate_mirrored && desc.transform.basis[0] < 0;
            const std::uint32_t mesh = desc.mesh.slot;
            const std::uint32_t level = desc.transform.position[2] < -400 ? 1 : 0;
            const DrawRange range = range_of(mesh, level);
            const Key key{desc.bucket, mirrored, bucket.order == BucketOrder::by_id ? desc.id : 0,
                          mesh,        level,    merged ? 0 : i};
            const Draw draw{
                desc.bucket, mirrored,    bucket.indexed, mesh,
                level,       range.first, range.count,    bucket.indexed ? range.vertex_offset : 0};
            draws.try_emplace(key, draw).first->second.ids.push_back(desc.id);
        }
        Draws ordered;
        for (const auto& [key, draw] : draws) ordered.push_back(draw);
        return ordered;
    }

    /// The third frame checks that the first two left nothing behind in either set of counts.
    void expect_ordered_draws(const HostDesc& desc, bool merged) {
        Host host = make_host(desc);
        host.set_wall(view, wall_distance);
        const Draws opaque = expected(false, merged);
        const Draws see_through = expected(true, merged);
        for (int frame = 0; frame < 3; ++frame) {
            SCOPED_TRACE(frame);
            const Lists lists = host.frame(view);
            EXPECT_EQ(lists.combined, opaque);
            EXPECT_EQ(lists.see_through, see_through);
            EXPECT_EQ(lists.drawn().size(), shown_.size());
            if (frame != 0) {
                EXPECT_EQ(lists.early, opaque);
            }
        }
    }

    static HostDesc without_tight_tests(HostDesc desc) {
        desc.options.tight_tests = false;
        return desc;
    }

private:
    static DrawRange range_of(std::uint32_t mesh, std::uint32_t level) {
        return {mesh * 1000 + level * 600, 600 - level * 300, -static_cast<std::int32_t>(mesh)};
    }

    std::map<std::uint32_t, BucketDesc> buckets_{{0, {}},
                                                 {3, {.indexed = false}},
                                                 {7, {.separate_mirrored = false}},
                                                 {65535, {.order = BucketOrder::by_id}}};
    std::vector<InstanceDesc> shown_;
};

TEST_P(MixedScene, ThousandsOfInstancesOfAMeshAndLevelMergeIntoOneDraw) {
    fill(2, 30000);
    expect_ordered_draws({}, true);
}

TEST_P(MixedScene, ThousandsOfMeshesKeepTheirOrder) {
    fill(2000, 12000);
    expect_ordered_draws({}, true);
}

TEST_P(MixedScene, TheSeparateLayoutHasOneDrawForEachInstanceInTheSameOrder) {
    fill(9, 3000);
    HostDesc desc;
    desc.options.layout = DrawLayout::separate;
    expect_ordered_draws(without_tight_tests(desc), false);
}

TEST_P(MixedScene, TheDrawsAreTheSameWithoutCountDrawsOrMultiDraw) {
    fill(9, 3000);
    for (const bool multi_draw : {true, false}) {
        const GpuFeatures features{!multi_draw, multi_draw, true};
        expect_ordered_draws(without_tight_tests({.features = features}), true);
    }
}

TEST_P(MixedScene, WithoutFirstInstanceEachInstanceHasACommandThatFindsItsId) {
    fill(9, 3000);
    expect_ordered_draws(without_tight_tests({.features = {true, true, false}}), false);
}

TEST_P(MixedScene, TheUnorderedLayoutHasTheSameDrawsInSomeOrder) {
    fill(9, 12000);
    Host host = make_host({.options = {.layout = DrawLayout::unordered, .back_off = false}});
    host.set_wall(view, wall_distance);
    const auto by_id = [](Draws draws) {
        std::ranges::sort(draws, {}, &Draw::ids);
        return draws;
    };
    for (int frame = 0; frame < 3; ++frame) {
        Lists lists = host.frame(view);
        lists.early.insert(lists.early.end(), lists.late.begin(), lists.late.end());
        EXPECT_EQ(by_id(lists.early), by_id(expected(false, false))) << frame;
        EXPECT_EQ(by_id(lists.see_through), by_id(expected(true, false))) << frame;
    }
}

using ChangingDraws = GpuTest;

TEST_P(ChangingDraws, SurvivorsKeepTheirOrderAcrossAddsAndRemoves) {
    std::map<std::uint32_t, InstanceHandle> live;
    std::mt19937 random(2);
    Host host = make_host();
    Ids before;
    for (int frame = 0; frame < 20; ++frame) {
        std::erase_if(live, [&](const auto& entry) {
            return random() % 8 == 0 && scene.remove(entry.second);
        });
        const std::uint32_t first_new = next_id;
        std::uint32_t id = first_new;
        for (const InstanceHandle handle : add_cubes(frame % 5 == 0 ? 600 : 20, 40))
            live[id++] = handle;
        commit();

        Ids now = ids_of(host.frame(view).combined);
        ASSERT_EQ(now.size(), live.size()) << frame;
        Ids survivors = now;
        std::erase_if(survivors, [&](std::uint32_t other) { return other >= first_new; });
        std::erase_if(before, [&](std::uint32_t other) { return !live.contains(other); });
        ASSERT_EQ(survivors, before) << frame;
        before = std::move(now);
    }
}

TEST_P(ChangingDraws, ANewDrawRangeOrBucketReachesOnlyTheFramesAfterIt) {
    add_cubes(2, 20);
    Host host = make_host({.frames_in_flight = 3});
    host.submit({&view, 1});
    or_throw(scene.set_mesh(cube, {.bounds = unit_box, .range = {90, 12, 5}}));
    commit();
    host.submit({&view, 1});
    or_throw(scene.set_bucket(0, {.indexed = false, .order = BucketOrder::by_id}));
    commit();
    host.submit({&view, 1});

    EXPECT_THAT(host.read(2)[0].combined, ElementsAre(Draw{.count = 36, .ids = {0, 1}}));
    EXPECT_THAT(host.read(1)[0].combined,
                ElementsAre(Draw{.first = 90, .count = 12, .vertex_offset = 5, .ids = {0, 1}}));
    EXPECT_THAT(host.read(0)[0].combined,
                ElementsAre(Draw{.indexed = false, .first = 90, .count = 12, .ids = {0}},
                            Draw{.indexed = false, .first = 90, .count = 12, .ids = {1}}));
}

TEST_P(ChangingDraws, EachOfThreeFramesInFlightHasItsOwnInstancesAsTheSceneGrows) {
    Host host = make_host({.frames_in_flight = 3});
    Ids totals;
    for (std::uint32_t frame = 0; frame < 24; ++frame) {
        // Few enough to go as edits, and then enough to replace every buffer.
        add_cubes(frame % 3 == 0 ? next_id + 10 : next_id / 30 + 1, 40);
        commit();
        totals.push_back(next_id);
        host.submit({&view, 1});
        if (frame >= 2) {
            ASSERT_EQ(host.read(2)[0].drawn(), ids_below(totals[frame - 2])) << frame;
        }
    }
}

TEST_P(ChangingDraws, AnEmptyOrEmptiedSceneDrawsNothing) {
    Host host = make_host();
    EXPECT_THAT(host.frame(view).drawn(), IsEmpty());
    const std::vector<InstanceHandle> cubes = add_cubes(3, 20);
    commit();
    EXPECT_EQ(host.frame(view).drawn(), ids_below(3));
    or_throw(scene.remove(cubes));
    commit();
    EXPECT_THAT(host.frame(view).drawn(), IsEmpty());
    EXPECT_THAT(host.frame(view).drawn(), IsEmpty());
}

TEST_P(ChangingDraws, AClusteredMeshIsDrawnByClustersWhenNearAndWholeWhenCoarse) {
    // A unit square of triangles that face the eye, with more clusters than one group holds.
    constexpr std::uint32_t side = 80;
    std::vector<float> positions;
    Ids indices;
    for (std::uint32_t y = 0; y <= side; ++y) {
        for (std::uint32_t x = 0; x <= side; ++x) {
            positions.insert(positions.end(), {static_cast<float>(x) / side - 0.5F,
                                               static_cast<float>(y) / side - 0.5F, 0});
            const std::uint32_t a = y * (side + 1) + x;
            const std::uint32_t b = a + side + 1;
            if (x < side && y < side) indices.insert(indices.end(), {a, a + 1, b + 1, a, b + 1, b});
        }
    }
    const std::array levels{Level{.range = {90000, 60}, .error = 0.1F},
                            Level{.range = {91000, 6}, .error = 0.9F}};
    const MeshHandle mesh = or_throw(scene.add_mesh({.triangles = {positions, indices},
                                                     .range = {300, side * side * 6, 7},
                                                     .coarser_levels = levels}));
    or_throw(scene.build_clusters(mesh));
    const InstanceHandle square = or_throw(scene.add({.mesh = mesh, .id = 5}));
    const auto draw = [&](std::uint32_t part, const DrawRange& range) {
        return Draw{0,  false, true, mesh.slot, part, range.first, range.count, range.vertex_offset,
                    {5}};
    };
    Draws clusters;
    for (const Cluster& cluster : or_throw(scene.clusters(mesh))) {
        clusters.push_back(
            draw(DrawCommand::cluster_part + static_cast<std::uint32_t>(clusters.size()),
                 {300 + cluster.first_index, cluster.index_count, 7}));
    }
    ASSERT_GT(clusters.size(), 64U);

    Host host = make_host();
    const auto expect_at = [&](double distance, const Draws& draws) {
        or_throw(scene.move(square, at({.centre = {0, 0, -distance}})));
        commit();
        const Lists lists = host.frame(view);
        EXPECT_EQ(lists.combined, draws) << distance;
        EXPECT_EQ(lists.drawn().size(), draws.size()) << distance;
    };
    // Centred on a pixel, so that it covers one at any distance.
    view.projection[8] = 1.0F / host_lens.width;
    view.projection[9] = 1.0F / host_lens.height;
    expect_at(1, clusters);
    expect_at(20, {draw(1, levels[0].range)});
    expect_at(100, {draw(2, levels[1].range)});
    expect_at(1, clusters);
}

RUN_ON_EVERY_BACK_END(MixedScene);
RUN_ON_EVERY_BACK_END(ChangingDraws);

}  // namespace
}  // namespace sightline::tests
