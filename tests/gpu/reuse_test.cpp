// When a frame reuses the list that the last one wrote, and that such a list is never wrong.

#include <functional>
#include <random>

#include "fixture.hpp"

namespace sightline::tests {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class ReusedList : public GpuTest {
protected:
    ReusedList() {
        const std::array<Level, 2> levels{{{{36, 12}, 0.2F}, {{48, 6}, 0.4F}}};
        levelled = or_throw(
            scene.add_mesh({.bounds = unit_box, .range = {0, 36}, .coarser_levels = levels}));
    }

    InstanceHandle add_levelled(const DVec3& centre) {
        return or_throw(
            scene.add({.mesh = levelled, .transform = at({.centre = centre}), .id = next_id++}));
    }

    /// Notes whether the early phase recorded anything.
    Lists frame(Host& host) {
        commit();
        host.begin();
        spy = {};
        or_throw(host.early(views));
        recorded_early = spy.saw_work();
        or_throw(host.late(views.size()));
        host.end(views.size());
        return host.read()[0];
    }

    /// With nothing hidden, the two phases draw just what is visible, each part once.
    static void expect_right(const Lists& lists) {
        const auto parts = [](std::initializer_list<const Draws*> all) {
            std::vector<
                std::tuple<std::uint32_t, std::uint32_t, bool, std::uint32_t, std::uint32_t>>
                found;
            for (const Draws* draws : all) {
                for (const Draw& draw : *draws) {
                    for (const std::uint32_t id : draw.ids) {
                        found.emplace_back(id, draw.bucket, draw.mirrored, draw.first, draw.count);
                    }
                }
            }
            std::ranges::sort(found);
            return found;
        };
        EXPECT_EQ(parts({&lists.early, &lists.late}), parts({&lists.combined}));
    }

    void settle(Host& host) {
        for (int i = 0; i < 3; ++i) expect_right(frame(host));
        ASSERT_FALSE(recorded_early);
    }

    void edit(InstanceHandle instance, const std::function<void(InstanceDesc&)>& change) {
        InstanceDesc desc = or_throw(scene.get(instance));
        change(desc);
        or_throw(scene.set(instance, desc));
    }

    MeshHandle levelled;
    std::vector<View> views{view};
    bool recorded_early = false;
};

TEST_P(ReusedList, EachEditOfAnInstanceOrItsMeshDiscardsIt) {
    const std::vector<InstanceHandle> cubes = add_cubes(12, 20);
    Host host = make_host({.spied = true});
    const std::vector<std::pair<const char*, std::function<void()>>> causes{
        {"hiding", [&] { or_throw(scene.set_hidden(cubes[0], true)); }},
        {"removal", [&] { or_throw(scene.remove(cubes[1])); }},
        {"layers", [&] { edit(cubes[2], [](auto& desc) { desc.layers = 0; }); }},
        {"bucket", [&] { edit(cubes[3], [](auto& desc) { desc.bucket = 4; }); }},
        {"mesh", [&] { edit(cubes[4], [&](auto& desc) { desc.mesh = levelled; }); }},
        {"pinned level", [&] { or_throw(scene.set_level(cubes[4], 2)); }},
        {"see-through", [&] { edit(cubes[5], [](auto& desc) { desc.flags.see_through = true; }); }},
        {"distances", [&] { edit(cubes[6], [](auto& desc) { desc.distances.to = 5; }); }},
        {"id", [&] { edit(cubes[7], [](auto& desc) { desc.id = 99; }); }},
        {"handedness",
         [&] {
             or_throw(scene.move(cubes[8], at({.centre = {0, 0, -20}, .size = {-1, 1, 1}})));
         }},
        {"draw range",
         [&] {
             or_throw(scene.set_mesh(cube, {.bounds = unit_box, .range = {3, 9}}));
         }},
        {"bucket's order", [&] { or_throw(scene.set_bucket(0, {.order = BucketOrder::by_id})); }}};
    for (const auto& [name, cause] : causes) {
        SCOPED_TRACE(name);
        settle(host);
        cause();
        const Lists lists = frame(host);
        expect_right(lists);
        EXPECT_GE(ids_of(lists.early).size(), 6U) << "history still says what to draw early";
    }

    settle(host);
    edit(cubes[9], [](auto& desc) { desc.flags.never_occludes = true; });
    EXPECT_THAT(ids_of(frame(host).late), ElementsAre(9));
    EXPECT_THAT(ids_of(frame(host).late), ElementsAre(9));
}

TEST_P(ReusedList, EachChangeOfTheViewDiscardsIt) {
    for (int i = 0; i < 40; ++i) {
        or_throw(scene.add({.mesh = levelled,
                            .transform = at({.centre = {0, 0, -8.0 - i}}),
                            .id = next_id++,
                            .bucket = i % 2U,
                            .layers = 1U << i % 3,
                            .flags = {.never_casts = i % 5 == 0},
                            .margin_pixels = 1}));
    }
    views.push_back(view);
    views[1].layers = 4;
    Host host = make_host({.spied = true});
    static constexpr std::array<std::uint32_t, 2> groups{7, 7};
    static constexpr Plane section{{0, 0, 1}, 40};
    const std::vector<std::pair<const char*, std::function<void()>>> causes{
        {"layers", [&] { views[0].layers = 3; }},
        {"scale of levels", [&] { views[0].level_error_pixels = 0.7F; }},
        {"zoom", [&] { views[0].projection[0] *= 1.5F, views[0].projection[5] *= 1.5F; }},
        {"a step past the margin", [&] { views[0].origin[2] -= 4; }},
        {"bucket groups", [&] { views[0].bucket_groups = groups; }},
        {"clip planes",
         [&] {
             views[0].clip_planes = {&section, 1};
         }},
        {"minimum size", [&] { views[0].min_pixels = 7; }},
        {"shadow", [&] { views[0].shadow.emplace(); }},
        {"swap", [&] { std::swap(views[0], views[1]); }},
        {"a frame without occlusion",
         [&] {
             views[0].occlusion = false;
             views[0].layers = 1;
             frame(host);
             views[0].occlusion = true;
         }},
        {"a discarded frame", [&] {
             host.begin();
             or_throw(host.early(views));
             or_throw(host.late(views.size()));
             host.culler().discard_frame();
         }}};
    for (const auto& [name, cause] : causes) {
        SCOPED_TRACE(name);
        settle(host);
        cause();
        const Lists lists = frame(host);
        EXPECT_TRUE(recorded_early);
        expect_right(lists);
        EXPECT_THAT(lists.combined, testing::Not(IsEmpty()));
    }
}

TEST_P(ReusedList, AWalkingCameraKeepsItWhileLevelsAndRangesChange) {
    for (int i = 0; i < 300; ++i) {
        const InstanceHandle instance = add_levelled({(i % 7 - 3) * 0.3, 0, -12 - i * 0.2});
        edit(instance, [&](auto& desc) {
            desc.margin_pixels = 1;
            if (i % 4 == 0) desc.distances = {.from = 15, .to = 50, .fade_in = 1, .fade_out = 1};
        });
    }
    Host host = make_host({.spied = true});
    settle(host);
    int reuses = 0;
    for (int step = 1; step <= 24; ++step) {
        SCOPED_TRACE(step);
        views[0] = tools::make_view({.eye = {0, 0, -0.2 * step}, .target = {0.2 * step, 0, -100}},
                                    host_lens);
        const Lists lists = frame(host);
        expect_right(lists);
        EXPECT_GT(ids_of(lists.early).size(), 200U);
        reuses += recorded_early ? 0 : 1;
    }
    EXPECT_EQ(reuses, 21) << "all but the three frames that it takes to learn the pace";
}

TEST_P(ReusedList, AMoveKeepsItButWhatMovedIsNeverDrawnAtItsOldLevel) {
    const std::vector<InstanceHandle> cubes = add_cubes(50, 20);
    const InstanceHandle mover = add_levelled({0, 0, -5});
    edit(mover, [](auto& desc) { desc.margin_pixels = 1; });
    Host host = make_host({.spied = true});
    settle(host);

    // Only a list that no pass has culled still holds it.
    or_throw(scene.move(cubes[0], at({.centre = {0, 0, 20}})));
    or_throw(scene.move(mover, at({.centre = {0, 0, -60}})));
    Lists lists = frame(host);
    EXPECT_EQ(ids_of(lists.early), ids_below(50));
    EXPECT_THAT(lists.late, ElementsAre(testing::Field(&Draw::part, 2)));
    frame(host);
    const CullCounters counters = host.culler().report().counters[0];
    EXPECT_EQ(std::pair(counters.drawn_early, counters.drawn_late), std::pair(50U, 1U));

    for (int step = 0; step < 6; ++step) {
        or_throw(scene.move(mover, at({.centre = {0, 0, step % 2 == 0 ? -5.0 : -60.0}})));
        or_throw(scene.move(cubes[1], at({.centre = {step * 0.1, 0, -20}})));
        lists = frame(host);
        expect_right(lists);
        EXPECT_THAT(ids_of(lists.late), ElementsAre(50));
    }
    EXPECT_FALSE(recorded_early) << "the moves of movers wait for the late phase";
}

TEST_P(ReusedList, ItIsGivenUpWhereTheOccludersAreMoversWithLevels) {
    const InstanceHandle wall = add_levelled({0, 0, -2});
    Host host = make_host({.spied = true});
    Lists lists;
    for (int step = 0; step < 6; ++step) {
        or_throw(scene.move(wall, at({.centre = {step * 0.01, 0, -2}})));
        lists = frame(host);
    }
    EXPECT_THAT(ids_of(lists.early), ElementsAre(0));
}

TEST_P(ReusedList, SmallInstancesCanBeLeftToTheLateList) {
    add_cube(at({.centre = {0, 0, -4}}));
    add_cube(at({.centre = {9, 0, -30}}));
    HostDesc desc{.spied = true};
    desc.options.early_min_pixels = 100;
    Host host = make_host(desc);
    settle(host);
    const Lists lists = frame(host);
    EXPECT_THAT(ids_of(lists.early), ElementsAre(0));
    EXPECT_THAT(ids_of(lists.late), ElementsAre(1));
}

RUN_ON_EVERY_BACK_END(ReusedList);

}  // namespace
}  // namespace sightline::tests
