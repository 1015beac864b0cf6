// Cameras and scenes that change from frame to frame.

#include <algorithm>
#include <cmath>
#include <random>

#include "every_method.hpp"
#include "loader/city.hpp"
#include "loader/shapes.hpp"

namespace sightline::tests {
namespace {

using namespace tools;

TEST_P(EveryMethod, TheFirstFrameATurnAndACutAreEachComplete) {
    start_afresh();
    add_wall({{0, 0, -10}, {40, 40, 1}}, Look::two_sided);
    const Id ahead = add_cube({0, 0, -5});
    const Id behind_eye = add_cube({0, 0, 5});
    const Id next_room = add_cube({0, 0, -25});
    expect(camera(), {.shown = {ahead}, .outside = {behind_eye}, .occluded = {next_room}});
    expect(turned_camera(180), {.shown = {behind_eye}, .outside = {ahead, next_room}});
    expect(camera({.eye = {0, 0, -30}}), {.shown = {next_room}, .occluded = {ahead, behind_eye}});
}

TEST_P(EveryMethod, ACubeShowsOnTheFrameThatItsWallMovesIsHiddenOrIsRemoved) {
    const Id cube = add_cube({0, 0, -15});
    for (const auto& take_away : std::vector<std::function<void(Id)>>{
             [&](Id wall) {
                 stage().move(wall, at({{100, 0, -10}, {40, 40, 1}}));
             },
             [&](Id wall) { stage().set_hidden(wall, true); },
             [&](Id wall) { stage().remove(wall); }}) {
        const Id wall = add_wall();
        expect(camera(), {.occluded = {cube}});
        const auto frames = play(3, [&](std::uint32_t frame) {
            if (frame == 2) take_away(wall);  // While earlier frames are in flight.
            return camera();
        });
        EXPECT_EQ(frames[1].picture.visible_ids(), Ids{wall});
        EXPECT_EQ(frames[2].picture.visible_ids(), Ids{cube});
    }
}

TEST_P(EveryMethod, AReusedSlotAndANewDrawRangeAreRightAtOnce) {
    add_wall();
    const Id hidden = add_cube({0, 0, -15});
    const Id reshaped = add(Shape::custom, at({{2, 0, -5}}));
    expect(camera(), {.shown = {reshaped}, .occluded = {hidden}});

    stage().remove(hidden);
    const Id newcomer = add(Shape::sphere, at({{-2, 0, -5}}));
    stage().set_geometry(static_cast<std::uint32_t>(Shape::custom), shapes::gable());
    expect(camera(), {.shown = {newcomer, reshaped}, .outside = {hidden}});
}

TEST_P(EveryMethod, AWalkThroughTheCityLosesNothingAndDrawsLittle) {
    Stage city(generate_city(2));
    Renderer walker(device(), city, GetParam().options);
    const std::vector<Pose> tour = city_tour(2);
    std::size_t drawn = 0;
    for (const std::size_t step : {0, 30, 31}) {
        const Frame frame = walker.draw(camera(tour[step]));
        const Frame reference = walker.draw_unculled(camera(tour[step]));
        EXPECT_EQ(compare(frame.picture, reference.picture).pixels, 0U) << "step " << step;
        drawn = frame.lists.ids().size();
    }
    EXPECT_LT(drawn, city.model().instances.size() / (always_occludes() ? 6 : 2));
}

Ids in_order_of(Ids order, const Ids& members) {
    std::erase_if(order, [&](Id id) { return !contains(members, id); });
    return order;
}

TEST_P(EveryMethod, CoplanarFacesKeepTheirOrderAsTheyComeIntoView) {
    const bool is_ordered = GetParam().options.gpu.layout != DrawLayout::unordered;
    const Method method = GetParam().options.method;
    if (api_of(method) && is_ordered) {
        start_afresh([](RendererOptions& options) { options.colour_in_both_phases = false; });
    }
    add_wall({{-20, 0, -5}, {40, 40, 1}});
    const Ids coplanar{add_wall({{-8, 0, -10}, {2, 1, 1}}), add_wall({{-4, 0, -10}, {12, 4, 1}}),
                       add_wall({{-5, 0, -10}, {3, 1, 1}})};
    std::vector<DrawnLists> lists;
    for (const double x : {0, 2, 5, 0, 9}) {
        const View view = camera({.eye = {x, 0, 0}, .target = {-3, 0, -10}});
        const Frame frame = renderer().draw(view, Picture::plain_ids);
        const Frame reference = renderer().draw_unculled(view, Picture::plain_ids);
        if (is_ordered) {
            EXPECT_EQ(compare(frame.picture, reference.picture).pixels, 0U) << "from x = " << x;
        }
        lists.push_back(frame.lists);
    }
    EXPECT_THAT(lists.back().ids(), testing::IsSupersetOf(coplanar));
    if (!is_ordered) return;

    const Ids& last = culls_in_shaders(method) ? lists.back().combined : lists.back().early;
    const Ids order = in_order_of(last, coplanar);
    EXPECT_THAT(order, testing::UnorderedElementsAreArray(coplanar));
    for (const DrawnLists& frame : lists) {
        for (const Ids& list : {frame.early, frame.late, frame.combined}) {
            EXPECT_EQ(in_order_of(list, coplanar), in_order_of(order, list));
        }
    }
}

TEST_P(EveryMethod, TheLastOfMoreGroupsThanADispatchIsWideIsDrawn) {
    add_wall();
    const Ids hidden = add_grid({0, 0, -15}, 64, 32, 0.3);  // 32 groups of 64.
    expect(camera(), {.shown = {add_cube({5, 2.5, -5})}, .occluded = hidden});
}

TEST_P(EveryMethod, ListsGrowToHoldEveryVisibleInstance) {
    Ids visible = add_grid({0, 0, -10}, 40, 25, 0.4);
    expect(camera(), {.shown = visible, .frames = 2});
    visible.push_back(add_cube({9, 0, -10}));
    expect(camera(), {.shown = visible, .frames = 2});
}

TEST_P(EveryMethod, FramesInFlightDrawWhatSingleFramesDo) {
    Ids cubes;
    const auto set_up = [&] {
        start_afresh();
        add_wall({{0, 0, -10}, {8, 8, 1}});
        cubes = add_grid({0, 0, -15}, 40, 25, 0.6);
    };
    const auto move_everything = [&](std::uint32_t frame) {
        for (const Id id : cubes) {
            Transform transform = stage().model().instances[id].transform;
            transform.position[id % 2] += 1;
            stage().move(id, transform);
        }
        return turned_camera(3.0 * frame);
    };
    set_up();
    const std::vector<Frame> overlapped = play(4, move_everything);
    set_up();
    for (std::uint32_t frame = 0; frame < overlapped.size(); ++frame) {
        const Frame single = renderer().draw(move_everything(frame));
        EXPECT_EQ(overlapped[frame].lists.ids(), single.lists.ids()) << frame;
    }
    // Apart, since the unculled picture takes a commit of its own, and commits decide what is a
    // mover.
    set_up();
    for (std::uint32_t frame = 0; frame < overlapped.size(); ++frame) {
        const Frame checked = draw(move_everything(frame));
        EXPECT_EQ(compare(overlapped[frame].picture, checked.picture).pixels, 0U) << frame;
    }
}

/// Plain geometry for a shape within 1 m of `centre`, the default lens, and a wall at z = -10 that
/// covers x < 0.
struct Oracle {
    double eye_x = 0;

    [[nodiscard]] bool is_outside(const DVec3& centre, double radius) const {
        const double depth = radius - centre[2];
        return depth < 0 || std::abs(centre[1]) - radius > 0.58 * depth ||
               std::abs(centre[0] - eye_x) - radius > 1.03 * depth;
    }

    [[nodiscard]] bool is_well_behind_wall(const DVec3& centre) const {
        const double x_on_wall = eye_x + (centre[0] - eye_x) * 10 / -centre[2];
        return centre[2] < -12 && x_on_wall < -5 && !is_outside(centre, -0.2);
    }
};

TEST_P(EveryMethod, RandomEditsAgreeWithTheOracleOnEveryFrame) {
    std::mt19937 random(20240229);
    const auto between = [&](double low, double high) {
        return low + (high - low) * static_cast<double>(random()) / std::mt19937::max();
    };
    const auto anywhere = [&] {
        return at({.centre = {between(-30, 30), between(-12, 12), between(-35, 5)},
                   .size = {between(-1.1, 1.1), between(0.1, 1.1), between(0.1, 1.1)},
                   .degrees = between(0, 360),
                   .axis = {between(-1, 1), 1, between(-1, 1)}});
    };
    add_wall({{-50, 0, -10}, {100, 100, 1}});
    Ids live;
    Ids removed;
    std::size_t occluded = 0;
    for (int frame = 0; frame < 25; ++frame) {
        SCOPED_TRACE("frame " + std::to_string(frame));
        for (int added = 0; added < (frame == 0 ? 200 : 12); ++added) {
            const auto shape = static_cast<Shape>(random() % 2);
            const auto look = static_cast<Look>(random() % 3);
            live.push_back(add(shape, anywhere(), look));
        }
        for (int edit = 0; edit < 30; ++edit) {
            const Id id = live[random() % live.size()];
            if (edit % 3 == 0) stage().move(id, anywhere());
            if (edit % 3 == 1) stage().set_hidden(id, random() % 2 == 0);
            if (edit % 3 == 2) {
                stage().remove(id);
                std::erase(live, id);
                removed.push_back(id);
            }
        }

        const Oracle oracle{.eye_x = between(-2, 2)};
        // Right after edits, history may draw something hidden once more.
        const bool settles = frame % 5 == 4;
        Expected expected{.outside = removed, .frames = settles ? 3U : 1U};
        for (const Id id : live) {
            const DVec3& centre = stage().model().instances[id].transform.position;
            if (stage().placements()[id].hidden || oracle.is_outside(centre, 1)) {
                expected.outside.push_back(id);
            } else if (settles && oracle.is_well_behind_wall(centre)) {
                expected.occluded.push_back(id);
            }
        }
        expect(camera({.eye = {oracle.eye_x, 0, 0}, .target = {oracle.eye_x, 0, -1}}), expected);
        occluded += expected.occluded.size();
    }
    EXPECT_GT(occluded, 50U);
}

}  // namespace
}  // namespace sightline::tests
