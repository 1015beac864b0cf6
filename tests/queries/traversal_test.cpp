#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <utility>

#include "core/allocations.hpp"
#include "software_device.hpp"

namespace sightline::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr QueryOptions thorough{.weigh_costs = false};
constexpr QueryOptions classic{.algorithm = QueryAlgorithm::classic};
/// Queries are worth their cost even on the few triangles of these worlds.
constexpr QueryOptions cheap_queries{.query_cost = 16, .wait_cost = 100};

Ids without(const Ids& ids, const Ids& removed) {
    Ids rest;
    std::ranges::set_difference(ids, removed, std::back_inserter(rest));
    return rest;
}

Ids ids_of(const InstanceList& list) {
    return {list.ids.begin(), list.ids.end()};
}

View small_view(const Camera& camera = {}) {
    View view = view_of(camera);
    view.viewport = {0, 0, 96, 54};
    return view;
}

/// A culler and its device.
struct Host {
    Host(World& drawn_world, const QueryOptions& options)
        : world(drawn_world),
          device(world),
          culler(require(QueryCuller::create(world.scene, device, options))) {}

    /// Returns the last frame's ids, sorted.
    Ids draw(const View& view, int frames = 1, std::uint32_t index = 0) {
        require(world.scene.commit());
        for (int frame = 0; frame < frames; ++frame) require(culler.draw(view, index));
        EXPECT_THAT(device.faults, IsEmpty());
        Ids ids = ids_of(culler.drawn(index));
        EXPECT_EQ(ids, device.drawn);
        std::ranges::sort(ids);
        EXPECT_EQ(std::ranges::adjacent_find(ids), ids.end()) << "an instance was drawn twice";
        return ids;
    }

    World& world;
    SoftwareDevice device;
    QueryCuller culler;
};

/// Moves, hides, removes and adds instances. Now and then so many that the hierarchy is rebuilt.
void disturb(World& world, Random& random, const DVec3& site) {
    for (std::uint32_t edits = random.below(4); edits > 0; --edits) {
        World::Entry& entry = world.entries[random.below(world.entries.size())];
        if (entry.handle == InstanceHandle{}) continue;
        entry.desc.transform.position =
            random.near(entry.desc.transform.position, random.one_in(4) ? 20 : 1);
        entry.desc.flags.hidden = random.one_in(4);
        entry.desc.flags.see_through = random.one_in(8);
        entry.desc.flags.never_occludes = random.one_in(8);
        entry.desc.flags.always_drawn = random.one_in(16);
        require(world.scene.set(entry.handle, entry.desc));
        if (entry.desc.flags.hidden && random.one_in(2)) {
            require(world.scene.remove(std::exchange(entry.handle, {})));
        }
    }
    for (int added = random.one_in(24) ? 200 : 1; added > 0; --added) {
        world.add_cube(random.near(site, 20), random.between(0.01F, 1));
    }
}

TEST(Queries, RandomWorldsLoseNothingAndCullMuchOfWhatIsHidden) {
    const char* asked = std::getenv("SIGHTLINE_SEEDS");
    const auto seeds = asked != nullptr ? std::strtoul(asked, nullptr, 10) : 40;
    constexpr std::array<QueryOptions, 4> kinds{thorough, classic, cheap_queries, {}};
    std::array<std::size_t, kinds.size()> hidden{};
    std::array<std::size_t, kinds.size()> culled{};
    for (std::uint32_t seed = 0; seed < seeds; ++seed) {
        Random random(seed);
        const DVec3 site = random.one_in(3) ? DVec3{5e6, -40, 1234.5} : DVec3{};
        World world = random_world(random, site, 200);
        const std::size_t kind = seed % kinds.size();
        QueryOptions options = kinds[kind];
        options.leaf_size = random.one_in(4) ? 1 + random.below(64) : 1;
        options.oriented_boxes = !random.one_in(4);
        Host host(world, options);
        host.device.precision = {16 + 8 * random.below(3), random.one_in(2) ? 4U : 8U};
        host.device.latency = random.below(3) * 20;

        Camera camera = random_camera(random, site, 20);
        const DVec3 normal = random.near({}, 1);
        const Plane section{normal,
                            3 - normal[0] * site[0] - normal[1] * site[1] - normal[2] * site[2]};
        View traits{.viewport = {0, 0, 30 + random.below(60), 20 + random.below(40)},
                    .clip_planes = std::span(&section, random.one_in(3) ? 1 : 0),
                    .layers = 1,
                    .culled_faces = static_cast<CulledFaces>(random.below(3)),
                    .samples = random.one_in(4) ? 4U : 1U};
        // Tilts the near and far planes.
        const float obliqueness = random.one_in(4) ? random.between(-0.05F, 0.05F) : 0;
        for (int frame = 0; frame < 6; ++frame) {
            SCOPED_TRACE(testing::Message() << "seed " << seed << ", frame " << frame);
            if (frame != 2) {
                camera.eye = random.near(camera.eye, frame == 4 ? 20 : 0.5F);
                disturb(world, random, site);
            }
            for (int axis = 0; axis < 3; ++axis) {
                camera.forward[axis] = static_cast<float>(site[axis] - camera.eye[axis]);
            }
            const View aimed = view_of(camera);
            traits.view = aimed.view;
            traits.projection = aimed.projection;
            traits.projection[2] = obliqueness * aimed.projection[0];
            traits.clip = aimed.clip;
            traits.origin = aimed.origin;

            const Ids drawn = host.draw(traits);
            const Ids in_frustum = cull(world.scene, traits);
            const Ids occluded = without(in_frustum, drawn);
            const Ids visible = host.device.truly_visible();
            ASSERT_EQ(without(occluded, visible), occluded);
            ASSERT_THAT(without(drawn, in_frustum), IsEmpty());
            hidden[kind] += without(in_frustum, visible).size();
            culled[kind] += occluded.size();
        }
    }
    for (std::size_t kind = 0; kind < 3; ++kind) {
        EXPECT_GT(culled[kind], hidden[kind] / 4) << "options " << kind;
    }
}

/// Rows of cubes, of which the first hides most of the rest.
World block_of_cubes(int side) {
    World world;
    for (int z = 0; z < side; ++z) {
        for (int y = 0; y < side; ++y) {
            for (int x = 0; x < side; ++x) {
                world.add_cube({x - side / 2.0, y - side / 2.0, z - side / 2.0}, 0.95F);
            }
        }
    }
    return world;
}

View orbiting(int frame, double radius) {
    const auto x = static_cast<float>(std::sin(0.5 + 0.02 * frame));
    const auto z = static_cast<float>(std::cos(0.5 + 0.02 * frame));
    return small_view({.eye = {radius * x, 0, radius * z}, .forward = {-x, 0, -z}});
}

TEST(Queries, TheImprovedListsDoNotDependOnLatency) {
    World world = block_of_cubes(6);
    Host prompt(world, cheap_queries);
    Host late(world, cheap_queries);
    late.device.latency = 1'000'000;
    for (int frame = 0; frame < 10; ++frame) {
        prompt.draw(orbiting(frame, 10));
        late.draw(orbiting(frame, 10));
        ASSERT_EQ(late.device.drawn, prompt.device.drawn);
    }
}

TEST(Queries, TheImprovedAlgorithmAsksAFifthAsOftenAsTheClassic) {
    World world = block_of_cubes(10);
    const auto queries_of = [&](const QueryOptions& options) {
        Host host(world, options);
        std::uint32_t queries = 0;
        for (int frame = 0; frame < 40; ++frame) {
            EXPECT_LT(host.draw(orbiting(frame, 16)).size(), frame < 10 ? 1000 : 500);
            if (frame >= 20) queries += host.culler.counters().queries;
        }
        return queries;
    };
    // A cube costs about three queries, as a teapot does.
    EXPECT_LE(5 * queries_of({.instance_cost = 3600}), queries_of(classic));
}

TEST(Queries, AThoroughViewSettlesOnItsSecondFrame) {
    World world = block_of_cubes(6);
    const std::uint32_t wall = world.add_wall({0, 0, 5});
    Host host(world, thorough);
    host.draw(orbiting(100, 10), 3);
    EXPECT_THAT(host.draw(small_view({.eye = {0, 0, 12}}), 2), ElementsAre(wall));
}

TEST(Queries, WorkFollowsWhatIsVisibleFromTheFirstFrameOn) {
    World world;
    world.add_wall({0, 0, -10});
    // All of these share an id, and so the shape and place that the device draws for them.
    InstanceDesc hidden = world.entries[world.add_cube({0, 0, -200})].desc;
    Random random(1);
    for (int cubes = 0; cubes < 100'000; ++cubes) {
        hidden.transform.position = random.near({0, 0, -200}, 50);
        require(world.scene.add(hidden));
    }
    require(world.scene.commit());
    for (const QueryOptions& options : {thorough, classic, {}}) {
        Host host(world, options);
        for (int frame = 0; frame < 3; ++frame) {
            require(host.culler.draw(small_view()));
            EXPECT_LT(host.culler.counters().nodes, 1000U);
            EXPECT_LT(host.culler.drawn().ids.size(), 64U);
        }
    }
}

TEST(Queries, AnOpenViewCostsLittleWorkAndNoWaits) {
    World world;
    for (int x = -20; x < 20; ++x) {
        for (int y = -12; y < 12; ++y) world.add_cube({1.0 * x, 1.0 * y, -30}, 0.8F);
    }
    Host host(world, {});
    std::uint32_t queries = 0;
    std::uint32_t nodes = 0;
    for (int frame = 0; frame < 40; ++frame) {
        ASSERT_EQ(host.draw(small_view({.eye = {0.01 * frame, 0, 0}})).size(), 960U);
        if (frame < 20) continue;
        queries += host.culler.counters().queries;
        nodes += host.culler.counters().nodes;
        EXPECT_EQ(host.culler.counters().waits, 0U);
    }
    EXPECT_LT(nodes, 20 * 960 / 8);
    const std::uint32_t drawing = 20 * 960 * (12 + QueryOptions{}.instance_cost);
    EXPECT_LT(queries * QueryOptions{}.query_cost, drawing / 20);
}

TEST(Queries, WhatIsCheaperDrawnThanAskedAboutIsDrawn) {
    World world;
    const std::uint32_t wall = world.add_wall({0, 0, -10});
    const std::uint32_t cube = world.add_cube({0, 0, -15});
    Host weighing(world, {});
    EXPECT_THAT(weighing.draw(small_view(), 2), ElementsAre(wall, cube));
    EXPECT_EQ(weighing.culler.counters().waits, 0U);
    EXPECT_THAT(Host(world, {.instance_cost = 100'000}).draw(small_view(), 8), ElementsAre(wall));
}

TEST(Queries, ListsTheOpaqueInstancesThatItDrewByAscendingId) {
    World world;
    const auto far_cube = world.add_cube({3, 0, -9});
    world.add_wall({0, 0, -4}, 1, 1, {.flags = {.see_through = true}});
    const auto decal = world.add_wall({-2, 0, -6}, 1, 1, {.flags = {.never_occludes = true}});
    world.add_cube({0, 0, -15});
    const auto wall = world.add_wall({0, 0, -10});
    const auto near_cube = world.add_cube({0, 1, -3});
    Host host(world, thorough);
    EXPECT_THAT(ids_of(host.culler.opaque_by_id()), IsEmpty());
    host.draw(small_view(), 3);
    EXPECT_THAT(host.culler.opaque_by_id().ids, ElementsAre(far_cube, decal, wall, near_cube));
    EXPECT_THAT(host.culler.opaque_by_id().levels, ElementsAre(0, 0, 0, 0));
}

TEST(Queries, ADecalThatTiesAfterRoundingIsKept) {
    for (const std::uint32_t bits : {16U, 24U}) {
        World world;
        const std::uint32_t wall = world.add_wall({0, 0, -50.1}, 200, 200);
        // One step of the depth buffer is about 0.4 m here with 16 bits, and 1.5 mm with 24.
        const double step = 50 * 50 / 0.1 / std::ldexp(1.0, static_cast<int>(bits));
        for (int decal = 0; decal < 10; ++decal)
            world.add_wall({0, 0, -50.1 - decal * step / 10}, 9, 9);
        const std::uint32_t behind = world.add_wall({0, 0, -50.1 - 20 * step}, 9, 9);
        Host host(world, thorough);
        host.device.precision.depth_bits = bits;
        const Ids drawn = host.draw(small_view(), 3);
        const Ids visible = host.device.truly_visible();
        EXPECT_GT(visible.size(), 2U) << "the wall, the coplanar decal, and some that tie";
        EXPECT_THAT(without(visible, drawn), IsEmpty());
        EXPECT_EQ(without({wall, behind}, drawn), Ids{behind});
    }
}

TEST(Queries, ASliverThatCoversASampleOnlyAfterSnappingIsKept) {
    // One unit is one pixel. Each quad is about as large as a step of snapping, and as near to a
    // pixel's centre.
    const View view = small_view({.parallel_height = 54});
    World world;
    Random random(5);
    for (int index = 0; index < 400; ++index) {
        Transform transform =
            random.transform({index % 20 - 9.5, std::floor(index / 20.0) - 9.5, -20}, 0.06F);
        for (float& element : transform.basis) element *= 0.02F;
        world.add(grid(1), transform, {.flags = {.two_sided = true}});
    }
    Host host(world, thorough);
    host.device.precision.subpixel_bits = 4;
    const Ids drawn = host.draw(view, 2);
    EXPECT_GT(host.device.truly_visible().size(), 20U);
    EXPECT_THAT(without(host.device.truly_visible(), drawn), IsEmpty());
}

TEST(Queries, MarginsAndDepthToleranceWidenAProxy) {
    World world;
    const std::uint32_t wall = world.add_wall({-20, 0, -10});
    // Two pixels from the wall's edge, and 1 cm behind the wall.
    const Transform near_edge = scaled({0.1F, 0.1F, 0.1F}, {-0.9, 0, -20});
    world.add(cube(), near_edge);
    const std::uint32_t sprite = world.add(cube(), near_edge, {.margin_pixels = 3});
    const std::uint32_t decal = world.add_wall({-5, 0, -10.01}, 1, 1);
    View view = small_view();
    EXPECT_THAT(Host(world, thorough).draw(view, 2), ElementsAre(wall, sprite));
    view.depth_tolerance = 0.02F;
    EXPECT_THAT(Host(world, thorough).draw(view, 2), ElementsAre(wall, sprite, decal));
}

TEST(Queries, AnOrientedBoxCullsWhatAnAlignedOneCannot) {
    World world;
    const float turn = std::sqrt(0.5F);
    const auto diagonal = [&](float length, float width, double z) {
        return Transform{
            {length * turn, length * turn, 0, -width * turn, width * turn, 0, 0, 0, 0.1F},
            {0, 0, z}};
    };
    const std::uint32_t front = world.add(cube(), diagonal(10, 2, -10));
    const std::uint32_t behind = world.add(cube(), diagonal(8, 1, -11));
    EXPECT_THAT(Host(world, thorough).draw(small_view(), 2), ElementsAre(front));
    EXPECT_THAT(Host(world, {.oriented_boxes = false, .weigh_costs = false}).draw(small_view(), 2),
                ElementsAre(front, behind));
}

TEST(Queries, StagesComeInOrderAndOnlyOccludersHide) {
    for (QueryOptions options : {thorough, classic}) {
        World world;
        const std::uint32_t near_glass =
            world.add_wall({0, 0, -3}, 40, 40, {.flags = {.see_through = true}});
        const std::uint32_t far_glass =
            world.add_wall({0, 0, -4}, 40, 40, {.flags = {.see_through = true}});
        const std::uint32_t screen =
            world.add_wall({0, 0, -5}, 40, 40, {.flags = {.never_occludes = true}});
        const std::uint32_t wall = world.add_wall({0, 0, -10});
        world.add_wall({0, 0, -12}, 4, 4, {.flags = {.see_through = true}});
        const std::uint32_t unbounded =
            world.add_wall({0, 0, -12}, 4, 4, {.flags = {.always_drawn = true}});
        for (const bool back_to_front : {false, true}) {
            options.back_to_front = back_to_front;
            Host host(world, options);
            host.draw(small_view(), 3);
            EXPECT_THAT(ids_of(host.culler.drawn(DrawStage::occluders)),
                        ElementsAre(unbounded, wall));
            EXPECT_THAT(ids_of(host.culler.drawn(DrawStage::after_queries)), ElementsAre(screen));
            EXPECT_EQ(ids_of(host.culler.drawn(DrawStage::see_through)),
                      (back_to_front ? Ids{far_glass, near_glass} : Ids{near_glass, far_glass}));
        }
    }
}

TEST(Queries, EachViewHasItsOwnHistoryAndMayTakeAnothersLevels) {
    World world;
    const std::uint32_t wall =
        world.add_wall({0, 0, -10}, 400, 400, {.flags = {.two_sided = true}});
    const std::uint32_t near_cube = world.add_cube({0, 0, -5}, 2);
    const std::uint32_t far_cube = world.add_cube({0, 0, -15}, 8);
    const std::array coarse{Level{.error = 0.5F}};
    require(world.scene.set_mesh(world.entries[far_cube].desc.mesh,
                                 {.bounds = unit_cube, .coarser_levels = coarse}));
    Host host(world, thorough);
    View from_behind = small_view({.eye = {0, 0, -300}, .forward = {0, 0, 1}});
    const auto level_of_far_cube = [&] {
        const InstanceList list = host.culler.drawn(1);
        return list.levels[std::ranges::find(list.ids, far_cube) - list.ids.begin()];
    };
    for (int frame = 0; frame < 2; ++frame) {
        host.draw(small_view(), 1, 0);
        host.draw(from_behind, 1, 1);
    }
    EXPECT_THAT(host.draw(small_view(), 1, 0), ElementsAre(wall, near_cube));
    ASSERT_THAT(host.draw(from_behind, 1, 1), ElementsAre(wall, far_cube));
    EXPECT_EQ(level_of_far_cube(), 1);
    from_behind.levels_from = 0;
    ASSERT_THAT(host.draw(from_behind, 1, 1), ElementsAre(wall, far_cube));
    EXPECT_EQ(level_of_far_cube(), 0);
}

TEST(Queries, AViewWithoutOcclusionOrPixelsAsksNothing) {
    World world = block_of_cubes(5);
    Host host(world, thorough);
    View view = orbiting(0, 4);
    view.occlusion = false;
    const Ids drawn = host.draw(view);
    EXPECT_EQ(drawn, cull(world.scene, view));
    EXPECT_EQ(host.culler.counters().queries, 0U);
    view.occlusion = true;
    view.viewport = {};
    EXPECT_THAT(host.draw(view), IsEmpty());
    EXPECT_EQ(host.culler.counters().queries, 0U);
}

TEST(Queries, ASteadyFrameAllocatesNothing) {
    for (const QueryOptions& options : {thorough, classic, cheap_queries}) {
        World world = block_of_cubes(8);
        Host host(world, options);
        const auto allocations_in = [&](int frames) {
            const std::size_t before = allocations_so_far() - host.device.own_allocations;
            for (int frame = 0; frame < frames; ++frame) {
                require(world.scene.commit());
                require(host.culler.draw(orbiting(std::abs(frame % 10 - 5), 16)));
            }
            return allocations_so_far() - host.device.own_allocations - before;
        };
        EXPECT_GT(allocations_in(40), 0U);
        EXPECT_EQ(allocations_in(20), 0U);
    }
}

TEST(Queries, ACullerThatRanOutOfMemoryWorksAgainAfterwards) {
    World world = block_of_cubes(3);
    const View view = orbiting(0, 6);
    const Ids expected = Host(world, thorough).draw(view, 2);
    bool succeeded = false;
    for (std::size_t allowed = 0; !succeeded; ++allowed) {
        Host host(world, thorough);
        host.device.blind = true;
        {
            const MemoryShortage shortage(allowed);
            succeeded = static_cast<bool>(host.culler.draw(view));
        }
        ASSERT_EQ(host.culler.drawn().ids.empty(), !succeeded);
        host.device.blind = false;
        ASSERT_EQ(host.draw(view, 3), expected) << allowed;
    }
}

TEST(Queries, MisuseIsNamed) {
    World world = block_of_cubes(2);
    Host host(world, {});
    const auto creating = [&](const QueryOptions& options) {
        return describe(QueryCuller::create(world.scene, host.device, options));
    };
    EXPECT_THAT(creating({.leaf_size = 0}), HasSubstr("leaf_size must be from 1 to 64"));
    EXPECT_THAT(creating({.leaf_size = 65}), HasSubstr("leaf_size must be from 1 to 64"));
    EXPECT_THAT(creating({.wait_cost = ~0U}), HasSubstr("must be at most"));

    const View view = orbiting(0, 6);
    EXPECT_THAT(describe(host.culler.draw(view)), HasSubstr("call Scene::commit"));
    ASSERT_EQ(host.draw(view).size(), 8U);
    EXPECT_THAT(describe(host.culler.draw(view, 256)), HasSubstr("limit: view 256"));
    View bad = view;
    bad.levels_from = 3;
    EXPECT_THAT(describe(host.culler.draw(bad)), HasSubstr("levels_from is view 3"));
    EXPECT_THAT(ids_of(host.culler.drawn()), IsEmpty());
    bad = view;
    bad.view[0] = std::numeric_limits<float>::quiet_NaN();
    EXPECT_THAT(describe(host.culler.draw(bad)), HasSubstr("not finite"));
    host.device.precision.depth_bits = 7;
    EXPECT_THAT(describe(host.culler.draw(view)), HasSubstr("7 depth bits"));
    host.device.precision = {};
    EXPECT_EQ(host.draw(view).size(), 8U);

    const QueryCuller taken = std::move(host.culler);
    // NOLINTNEXTLINE(bugprone-use-after-move)
    EXPECT_THAT(describe(host.culler.draw(view)), HasSubstr("moved from"));
    EXPECT_EQ(taken.drawn().ids.size(), 8U);
    EXPECT_THAT(ids_of(taken.drawn(1)), IsEmpty());
}

}  // namespace
}  // namespace sightline::test
