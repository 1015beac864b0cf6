#include <cmath>
#include <map>
#include <numeric>

#include "light_cases.hpp"
#include "sightline/limits.hpp"
#include "support/back_ends.hpp"
#include "support/full_run.hpp"

namespace sightline::tests {
namespace {

using testing::ElementsAre, testing::IsEmpty;
using tools::or_throw;

constexpr float no_range = std::numeric_limits<float>::infinity();
constexpr LightGridDesc coarse{.tile_pixels = 16, .slices = 32};

class Clusters : public testing::TestWithParam<BackEnd> {
protected:
    void SetUp() override {
        if (!device) device = open_validated(GetParam());
        or_throw(scene.commit());
        set({});
        if (!host) host = LightHost::create(*device, scene);
    }
    void TearDown() override { EXPECT_THAT(device->take_validation_messages(), IsEmpty()); }
    static void TearDownTestSuite() {
        hosts.clear();
        devices.clear();
    }

    void set(const std::vector<Light>& lights) { or_throw(scene.set_lights(lights)); }

    void frame(const LightGridDesc& grid = coarse) {
        host->early({&view, 1});
        if (view.occlusion) host->late(depths);
        or_throw(host->build(grid, 0));
    }

    /// Repeats the frame until its report has come back.
    LightReport settled_report(const LightGridDesc& grid = coarse) {
        for (std::uint32_t i = 0; i < LightHost::frames_in_flight + 3; ++i) frame(grid);
        return host->report();
    }

    std::vector<Found> look_up(const std::vector<Vec3>& points) {
        return host->look_up(points, static_cast<std::uint32_t>(scene.lights().size()));
    }

    Ids lights_at(const Vec3& point) { return look_up({point})[0].ids; }

    Verdict expect_none_lost(const std::vector<Vec3>& points) {
        Verdict verdict = judge(view, scene.lights(), points, look_up(points));
        EXPECT_EQ(verdict.fault, "");
        return verdict;
    }

    /// Fills the depth image with the distance that `wall` gives for each pixel of the viewport,
    /// and returns the points there.
    template <typename Wall>
    std::vector<Vec3> draw_wall(const Wall& wall) {
        view.occlusion = true;
        depths.assign(std::size_t{lens.width} * lens.height, 0.5F);
        std::vector<Vec3> points;
        const Viewport& port = view.viewport;
        for (std::uint32_t y = 0; y < port.height; ++y) {
            for (std::uint32_t x = 0; x < port.width; ++x) {
                points.push_back(point_at(view, x + 0.5, y + 0.5, wall(x, y)));
                depths[(port.y + y) * lens.width + port.x + x] = stored_depth(view, points.back());
            }
        }
        return points;
    }

    // Shared, since a software driver takes long to compile a culler's shaders.
    static inline std::map<std::string, std::unique_ptr<tools::Device>> devices;
    static inline Scene scene = or_throw(Scene::create());
    static inline std::map<std::string, std::unique_ptr<LightHost>> hosts;
    std::unique_ptr<tools::Device>& device = devices[GetParam().name()];
    std::unique_ptr<LightHost>& host = hosts[GetParam().name()];
    View view = camera();
    std::vector<float> depths;
};

INSTANTIATE_TEST_SUITE_P(, Clusters, testing::ValuesIn(every_back_end()),
                         testing::PrintToStringParamName());

TEST_P(Clusters, NoLightIsLostInRandomViewsAndTheListsAreTheHostGrids) {
    std::size_t reaching = 0;
    double on_host = 0;
    double on_device = 0;
    for (std::uint32_t seed = 0; seed < (full_run() ? 200U : 40U) && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        World world = random_world(seed);
        view = world.view;
        set(world.lights);
        // With a depth image the lists are built from the masks, however few the lights.
        view.occlusion = seed % 2 != 0;
        depths.assign(std::size_t{lens.width} * lens.height, view.clip.reversed_depth ? 0 : 1);
        const std::vector<Vec3> points = lit_points(view, world.lights, 8, seed);
        frame(world.grid);
        const Verdict lists = expect_none_lost(points);
        const LightGrid grid = or_throw(LightGrid::create(world.lights, view, world.grid));
        const std::vector<std::uint32_t> counts = or_throw(grid.count(world.lights));
        const auto globals = std::ranges::count_if(world.lights, [](const Light& light) {
            return light.range == no_range && (light.layers & 1) != 0;
        });
        for (const Found& found : look_up(points)) {
            on_host += static_cast<double>(counts.at(found.cluster) + globals);
        }
        // Room for all, so that no tile falls back to the masks.
        world.grid.list_capacity = std::reduce(counts.begin(), counts.end(), 1000U) * 2;
        frame(world.grid);
        on_device += static_cast<double>(expect_none_lost(points).listed);

        world.grid.output = LightOutput::masks;
        frame(world.grid);
        EXPECT_GE(expect_none_lost(points).listed, lists.listed);
        reaching += lists.reaching;
    }
    EXPECT_GT(reaching, 50'000U);
    EXPECT_NEAR(on_device, on_host, on_host / 200) << "they only round differently";
}

TEST_P(Clusters, SpotsOfEveryAngleAreTestedAsCones) {
    for (const float degrees : {0.01F, 1.0F, 45.0F, 89.0F, 90.0F, 120.0F, 179.0F}) {
        SCOPED_TRACE(degrees);
        set({{.position = {0, 0, -30},
              .range = 10,
              .direction = {1, 0, 0},
              .half_angle = degrees * degree}});
        frame({.tile_pixels = 4});
        EXPECT_GT(expect_none_lost(lit_points(view, scene.lights(), 500)).reaching, 300U);
        EXPECT_THAT(lights_at({12, 0, -30}), IsEmpty()) << "past its range";
        EXPECT_EQ(lights_at({5, 8, -30}).empty(), degrees < 50) << "58 degrees off its axis";
        EXPECT_EQ(lights_at({-8, 0, -30}).empty(), degrees < 150) << "behind it";
    }
}

TEST_P(Clusters, LightsBehindTheEyeReachThroughTheNearPlane) {
    set({{.position = {0, 0, 1}, .range = 5},
         {.position = {0, 0, 1}, .range = 5, .half_angle = 10 * degree},
         {.position = {0, 0, 1}, .range = 5, .direction = {0, 0, 1}, .half_angle = 80 * degree},
         {.position = {8, 0, 6}, .range = 8}});
    for (const LightOutput output : {LightOutput::lists, LightOutput::masks}) {
        frame({.tile_pixels = 16, .output = output});
        EXPECT_THAT(lights_at({0, 0, -0.15F}), ElementsAre(0, 1));
        EXPECT_THAT(lights_at({0, 0, -0.1F}), ElementsAre(0, 1));
        expect_none_lost(lit_points(view, scene.lights(), 500));
    }
    frame();
    EXPECT_THAT(lights_at({2.5F, 0, -3}), ElementsAre(0)) << "beside the cone";
}

TEST_P(Clusters, OneClusterHoldsAnyNumberOfLightsAndItsNeighboursOnlyTheGlobalOne) {
    // More than a tile has threads, more than it keeps at once in a narrow workgroup and in a wide
    // one, and more than a software device makes lists of.
    for (const auto& [count, tile] :
         {std::pair{300U, 16U}, {1000U, 2U}, {1000U, 5U}, {3000U, 16U}, {5000U, 16U}}) {
        std::vector<Light> lights(count, {.position = {0, 0, -20}, .range = 1});
        lights[150].range = no_range;
        set(lights);
        frame({.tile_pixels = tile, .slices = 32, .list_capacity = 1U << 21});
        Ids all(count);
        std::iota(all.begin(), all.end(), 0);
        EXPECT_EQ(lights_at({0, 0, -20}), all);
        EXPECT_THAT(lights_at({8, 0, -20}), ElementsAre(150));
    }
}

TEST_P(Clusters, ATileWithMoreLightsThanItKeepsAtOnceListsEachInItsOwnSlices) {
    for (const auto& [count, tile] : {std::pair{600U, 3U}, {1000U, 5U}, {2500U, 16U}}) {
        SCOPED_TRACE(count);
        std::vector<Light> lights;
        std::array<Ids, 5> by_depth;
        for (std::uint32_t id = 0; id < count; ++id) {
            const std::uint32_t step = (id * id + id / 7) % by_depth.size();
            lights.push_back({.position = {0, 0, -20.0 - 10 * step}, .range = 0.5F});
            by_depth.at(step).push_back(id);
        }
        set(lights);
        const LightGridDesc grid{.tile_pixels = tile, .slices = 128, .list_capacity = 1U << 20};
        EXPECT_EQ(settled_report(grid).overflowed_tiles, 0U);
        for (std::size_t step = 0; step < by_depth.size(); ++step) {
            EXPECT_EQ(lights_at({0, 0, -20 - 10 * static_cast<float>(step)}), by_depth.at(step));
        }
    }
}

TEST_P(Clusters, APointAtTheEyeOrNowhereGetsAClusterOfTheGrid) {
    set({{.range = 1000}});
    frame();
    constexpr std::uint32_t clusters = 13 * 8 * coarse.slices;
    for (const Found& found :
         look_up({{0, 0, 0}, {1, 1, 0}, {1, -1, 5}, {no_range, 0, -1}, {std::nanf(""), 0, 0}})) {
        EXPECT_LT(found.cluster, clusters);
    }
}

TEST_P(Clusters, AnOddViewportOffTheCornerAgreesAtEachPixelWithYUpAndDown) {
    view = camera({.width = 951, .height = 533});
    view.viewport.x = 960;
    std::vector<Light> lights;
    for (const auto& [x, y] : {std::pair{0, 0}, {950, 0}, {0, 532}, {950, 532}, {448, 256}}) {
        const Vec3 point = point_at(view, x + 0.5, y + 0.5, 10);
        lights.push_back({.position = {point[0], point[1], point[2]}, .range = 0.3F});
    }
    set(lights);
    for (const bool flipped : {false, true}) {
        view.clip.flipped_y = flipped;
        frame({.tile_pixels = 64, .slices = 1});
        const std::uint32_t step = full_run() ? 1 : 7;
        const std::vector<Vec3> points = wall_points(view, 10, step);
        const std::vector<Found> found = look_up(points);
        const Verdict verdict = judge(view, lights, points, found);
        EXPECT_EQ(verdict.fault, "");
        EXPECT_GE(verdict.reaching, 20U);
        EXPECT_LT(verdict.listed, points.size() / 10);
        const std::uint32_t across = 950 / step + 1;
        for (std::uint32_t i = 0; i < found.size(); ++i) {
            ASSERT_EQ(found[i].cluster, i / across * step / 64 * 15 + i % across * step / 64) << i;
        }
    }
}

TEST_P(Clusters, AParallelViewListsLightsOnBothSidesOfTheEye) {
    view = camera(
        {.width = 100, .height = 60, .ortho_height = 20, .near_distance = -50, .far_distance = 50});
    std::vector<Light> lights;
    for (int depth = -60; depth <= 60; depth += 10) {
        lights.push_back({.position = {0, 0, -1.0 * depth}, .range = 2});
    }
    set(lights);
    for (const SliceSpacing spacing : {SliceSpacing::automatic, SliceSpacing::logarithmic}) {
        frame({.tile_pixels = 8, .spacing = spacing});
        for (std::uint32_t id = 1; id < 12; ++id) {
            const auto z = static_cast<float>(lights[id].position[2]);
            EXPECT_THAT(lights_at({1, 1, z}), ElementsAre(id));
        }
    }
    EXPECT_EQ(settled_report().kept_lights, 11U) << "two are beyond the planes";
}

TEST_P(Clusters, ListsAreAFewTimesTheLightsThatReachAFloor) {
    const tools::Lens small{.width = 640, .height = 360};
    tools::Lens parallel = small;
    parallel.ortho_height = 200;
    const std::vector<View> views{camera(small, {{0, 1.8, 0}, {10, 1, -30}}),
                                  camera(small, {{0, 120, 200}, {0, 0, 0}}),
                                  camera(parallel, {{300, 300, 300}, {0, 0, 0}})};
    set(scattered_lights(1500, 500, 14));
    for (const View& chosen : views) {
        view = chosen;
        const std::vector<Vec3> points = floor_points(view, 0, 9);
        // The default's tiles are coarser than 64 along the side, since they build faster.
        for (const auto& [tile_pixels, most] : {std::pair{10U, 3.0}, {0U, 3.5}}) {
            frame({.tile_pixels = tile_pixels});
            const Verdict verdict = judge(view, scene.lights(), points, host->look_up(points, 200));
            EXPECT_EQ(verdict.fault, "");
            EXPECT_LT(verdict.listed, most * static_cast<double>(verdict.reaching));
            EXPECT_GT(verdict.reaching, points.size() / 2);
        }
    }
}

TEST_P(Clusters, ListsThatDoNotFitFallBackToTheMasksAndAreReported) {
    view = camera(lens, {{0, 20, 40}, {0, 0, 0}});
    set(scattered_lights(400, 80, 8));
    const std::vector<Vec3> points = lit_points(view, scene.lights(), 4);
    const LightReport roomy = settled_report();
    const Verdict whole = expect_none_lost(points);
    EXPECT_EQ(roomy.overflowed_tiles, 0U);

    LightGridDesc grid = coarse;
    grid.list_capacity = roomy.listed_ids;
    EXPECT_EQ(settled_report(grid).overflowed_tiles, 0U) << "an exact fit";
    for (const std::uint32_t capacity : {roomy.listed_ids - 1, roomy.listed_ids / 2, 1U}) {
        grid.list_capacity = capacity;
        const LightReport report = settled_report(grid);
        EXPECT_GT(report.overflowed_tiles, 0U);
        EXPECT_EQ(report.listed_ids, roomy.listed_ids);
        EXPECT_EQ(report.list_capacity, capacity);
        EXPECT_GE(expect_none_lost(points).listed, whole.listed);
    }
}

TEST_P(Clusters, ListsGrowUntilTheyFit) {
    host = LightHost::create(*device, scene);
    expect_error(host->build({}, 0), ErrorCode::out_of_order, "early");
    set(std::vector<Light>(100, {.range = 500}));
    EXPECT_EQ(host->report().frame, 0U);
    const LightReport first = settled_report();
    EXPECT_EQ(first.frame, 1U);
    EXPECT_GT(first.overflowed_tiles, 0U);
    const LightReport grown = settled_report();
    EXPECT_EQ(grown.overflowed_tiles, 0U);
    EXPECT_GT(grown.listed_ids, first.list_capacity);
    EXPECT_EQ(lights_at({0, 0, -5}).size(), 100U);
}

TEST_P(Clusters, OnlyLightsThatAreWhollyHiddenAreDropped) {
    const Light behind{.position = {-12, 0, -30}, .range = 3};
    const Light at_the_pinhole{.position = {0.1, 0, -30}, .range = 3};
    const Light through_the_wall{.position = {8, 0, -22}, .range = 3};
    const Light facing_away{.position = {8, 0, -22}, .range = 3, .half_angle = 60 * degree};
    const Light on_glass{.position = {0, 2, -8}, .range = 1};
    set({behind, at_the_pinhole, through_the_wall, facing_away, on_glass, {}});
    draw_wall([](std::uint32_t x, std::uint32_t y) { return x == 100 && y == 60 ? 31 : 20; });

    LightGridDesc grid{.tile_pixels = 8};
    const LightReport report = settled_report(grid);
    EXPECT_EQ(report.hidden_lights, 2U);
    EXPECT_EQ(report.kept_lights, 3U);
    EXPECT_EQ(report.global_lights, 1U);
    EXPECT_THAT(lights_at({-12, 0, -30}), ElementsAre(5));
    EXPECT_THAT(lights_at(point_at(view, 100.5, 60.5, 31)), ElementsAre(1, 5));
    EXPECT_THAT(lights_at({8, 0, -20}), ElementsAre(2, 5));
    EXPECT_THAT(lights_at({0, 2, -8}), ElementsAre(4, 5));

    host->early({&view, 1});
    or_throw(host->build(grid, 0));
    EXPECT_THAT(lights_at({-12, 0, -30}), ElementsAre(0, 5)) << "before the late phase";
    host->late(depths);
    or_throw(host->build(grid, 0));
    EXPECT_THAT(lights_at({-12, 0, -30}), ElementsAre(5)) << "again in the same frame";

    view.depth_tolerance = 3;
    EXPECT_EQ(settled_report(grid).hidden_lights, 1U) << "the wall may really be farther";
    grid.drop_hidden = false;
    EXPECT_EQ(settled_report(grid).hidden_lights, 0U);
}

TEST_P(Clusters, DroppingHiddenLightsDarkensNoPixelOfARandomDepthImage) {
    std::uint32_t hidden = 0;
    for (std::uint32_t seed = 0; seed < (full_run() ? 40U : 8U) && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        const World world = random_world(seed);
        view = world.view;
        set(world.lights);
        // Terraces at the depths of lit points, so that many lights only just show.
        const std::vector<Vec3> lit = lit_points(view, world.lights, 2, seed);
        if (lit.empty()) continue;
        const std::vector<Vec3> wall = draw_wall([&](std::uint32_t x, std::uint32_t y) {
            const Vec3& point = lit[std::size_t{x / 61 * 7 + y / 47} * 13 % lit.size()];
            return -(1.0 * view.view[2] * point[0] + 1.0 * view.view[6] * point[1] +
                     1.0 * view.view[10] * point[2] + view.view[14]);
        });
        hidden += settled_report(world.grid).hidden_lights;
        std::vector<Vec3> points;
        for (std::size_t i = 0; i < wall.size(); i += full_run() ? 1 : 5) {
            const float depth = stored_depth(view, wall[i]);
            if (depth > 0 && depth < 1) points.push_back(wall[i]);
        }
        expect_none_lost(points);
    }
    EXPECT_GT(hidden, 20U);
}

TEST_P(Clusters, EachViewHasItsOwnGridAndLayers) {
    std::vector<View> views{view, camera(lens, {{0, 0, -20}, {0, 0, 0}}), view};
    views[1].layers = 2;
    views[2].viewport = {};
    set({{.position = {0, 0, -10}, .range = 1, .layers = 1},
         {.position = {0, 0, -10}, .range = 1, .layers = 2},
         {.layers = 1},
         {.layers = 2}});
    host->early(views);
    for (const std::uint32_t index : {2U, 0U, 1U}) or_throw(host->build(coarse, index));
    EXPECT_THAT(host->look_up({{{0, 0, -10}}}, 4, 0)[0].ids, ElementsAre(0, 1, 2, 3));
    EXPECT_THAT(host->look_up({{{0, 0, 10}}}, 4, 1)[0].ids, ElementsAre(1, 3));
    EXPECT_THAT(host->look_up({{{0, 0, -10}}}, 4, 2)[0].ids, IsEmpty());
}

TEST_P(Clusters, EditsArriveAlsoAfterADiscardedFrameOrALongPause) {
    frame();
    EXPECT_THAT(lights_at({0, 0, -10}), IsEmpty()) << "no lights at all";
    const Light here{.position = {0, 0, -10}, .range = 1};
    const Light away{.position = {0, 0, 10}, .range = 1};
    const auto update = [&](std::uint32_t id, const Light& light) {
        or_throw(scene.update_lights(id, {&light, 1}));
    };
    set(std::vector<Light>(1000, away));
    frame();
    update(700, here);
    update(3, {});
    update(999, {.range = std::numeric_limits<float>::max()});
    frame();
    EXPECT_THAT(lights_at({0, 0, -10}), ElementsAre(3, 700, 999));

    update(3, away);
    update(5, here);
    frame();
    host->discard();
    expect_error(host->build(coarse, 0), ErrorCode::out_of_order, "early");
    frame();
    EXPECT_THAT(lights_at({0, 0, -10}), ElementsAre(5, 700, 999));

    update(700, away);
    for (int i = 0; i < 900; ++i) update(8, here);
    frame();
    EXPECT_THAT(lights_at({0, 0, -10}), ElementsAre(5, 8, 999));
    or_throw(scene.set_lights(scene.lights().subspan(4, 2)));
    frame();
    EXPECT_THAT(lights_at({0, 0, -10}), ElementsAre(1));
}

TEST_P(Clusters, TheMostLightsWorkInDispatchesThatFold) {
    host = LightHost::create(*device, scene, {.max_workgroups = 100, .counters = false});
    std::vector<Light> lights(full_run() ? limits::lights : 40'000,
                              {.position = {0, 0, 10}, .range = 1});
    const auto last = static_cast<std::uint32_t>(lights.size() - 1);
    for (const std::uint32_t id : {0U, 33'333U, last}) lights[id].position = {4, -2, -10};
    set(lights);
    for (const LightOutput output : {LightOutput::lists, LightOutput::masks}) {
        frame({.tile_pixels = 16, .slices = 8, .output = output});
        EXPECT_THAT(host->look_up({{{4, -2, -10}}}, 9)[0].ids, ElementsAre(0, 33'333, last));
    }
}

TEST_P(Clusters, ABadGridIsRefusedAndTheLastOneStays) {
    set({{.position = {0, 0, -10}, .range = 1}});
    view.viewport.width = 600;
    frame();
    expect_error(host->build({}, 1), ErrorCode::invalid_argument, "view");
    expect_error(host->build({.tile_pixels = 2}, 0), ErrorCode::limit, "at least 3");
    expect_error(host->build({.slices = 129}, 0), ErrorCode::limit, "limit of 128");
    expect_error(host->build({.slices = 0}, 0), ErrorCode::invalid_argument, "slice");
    for (const float end : {1.0F, no_range, std::nanf("")}) {
        expect_error(host->build({.depths = {{1, end}}}, 0), ErrorCode::invalid_argument, "depths");
    }
    EXPECT_THAT(lights_at({0, 0, -10}), ElementsAre(0));
    expect_error(host->build({.list_capacity = ~0U}, 0), ErrorCode::limit, "MiB");
    or_throw(host->build(coarse, 0));
    EXPECT_THAT(lights_at({0, 0, -10}), ElementsAre(0));
}

}  // namespace
}  // namespace sightline::tests
