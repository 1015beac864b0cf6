// What is culled against a given depth, and what the culler reports of it.

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include "box_oracle.hpp"
#include "fixture.hpp"

namespace sightline::tests {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

template <typename Distance>
Depths depths_of(const View& view, Distance distance_at) {
    Depths depths;
    for (int y = 0; y < static_cast<int>(host_lens.height); ++y) {
        for (int x = 0; x < static_cast<int>(host_lens.width); ++x) {
            depths.push_back(depth_at(view, distance_at(x, y)));
        }
    }
    return depths;
}

class TightTest : public GpuTest {
protected:
    void expect_kept_only_by_rectangles(const Depths& depths, const Ids& visible) {
        for (const bool tight : {true, false}) {
            HostDesc desc;
            desc.options.tight_tests = tight;
            Host host = make_host(desc);
            host.set_depths(depths);
            EXPECT_EQ(host.frame(view).visible(), tight ? visible : ids_below(next_id)) << tight;
        }
    }

    void expect_beam_to_hide_pipe(int half_width_pixels) {
        Place pipe{.centre = {0, 0, -20}, .size = {24, 0.4, 0.4}, .degrees = 45, .axis = {0, 0, 1}};
        add_cube(at(pipe));
        pipe.centre[0] = 16;
        add_cube(at(pipe));
        const auto beam = [&](int x, int y) {
            return std::abs(x + y - 111) <= half_width_pixels ? 5 : 900;
        };
        expect_kept_only_by_rectangles(depths_of(view, beam), {1});
    }

    double between(double low, double high) {
        return low + (high - low) * static_cast<double>(random_()) / std::mt19937::max();
    }

    /// Panels at many distances, with pinholes.
    Depths random_depths() {
        std::array<std::array<double, 8>, 8> panels{};
        for (auto& row : panels) std::ranges::generate(row, [&] { return between(4, 25); });
        return depths_of(view, [&](int x, int y) {
            return between(0, 1) < 0.001 ? 900 : panels[(x + 5) / 19][(y + 3) / 13];
        });
    }

    /// Sheared. By turns it is small, flat, long, huge or about the near plane.
    Transform random_box(std::uint32_t kind) {
        constexpr std::array<DVec3, 5> sizes{
            {{1, 1, 1}, {4, 4, 0}, {20, 0.3, 0.3}, {300, 300, 0.5}, {0.5, 0.5, 12}}};
        const double distance = kind == 4 ? between(-3, 3) : between(2, kind == 3 ? 300 : 50);
        const double spread = 6 + distance / 2;
        Transform box{.position = {between(-spread, spread), between(-spread, spread), -distance}};
        for (int i = 0; i < 9; ++i)
            box.basis[i] = static_cast<float>(between(-1, 1) * sizes[kind][i / 3]);
        return box;
    }

    void expect_random_boxes_to_match_rays(const HostDesc& desc, int rounds);

private:
    std::mt19937 random_{3};
};

TEST_P(TightTest, APipeBehindAWideDiagonalBeamIsCulled) {
    expect_beam_to_hide_pipe(50);
}

// The beam fills no coarse cell, so only the finest level says that the pipe may be hidden.
TEST_P(TightTest, APipeBehindANarrowDiagonalBeamIsCulled) {
    expect_beam_to_hide_pipe(8);
}

TEST_P(TightTest, ABoxThatCrossesTheNearPlaneOffScreenIsCulled) {
    // Both run from behind the eye. The first comes into view only past the wall.
    add_cube(at({.centre = {10, 0, -15}, .size = {1, 1, 40}}));
    add_cube(at({.centre = {2, 0, -15}, .size = {1, 1, 40}}));
    expect_kept_only_by_rectangles(depths_of(view, [](int, int) { return 5; }), {1});
}

void TightTest::expect_random_boxes_to_match_rays(const HostDesc& desc, int rounds) {
    const std::vector<InstanceHandle> handles = add_cubes(500, 20);
    Host host = make_host(desc);
    tools::Lens orthographic = host_lens;
    orthographic.ortho_height = 30;
    for (int round = 0; round < rounds; ++round) {
        SCOPED_TRACE(round);
        view = camera(round % 2 == 0 ? host_lens : orthographic);
        std::vector<Transform> boxes(handles.size());
        for (std::uint32_t id = 0; id < boxes.size(); ++id) boxes[id] = random_box(id % 5);
        or_throw(scene.move(handles, boxes));
        commit();
        const Depths depths = random_depths();
        host.set_depths(depths);

        const Lists lists = host.frame(view);
        const Ids shown = cubes_that_show(view, depths, boxes);
        Ids lost;
        std::ranges::set_difference(shown, lists.visible(), std::back_inserter(lost));
        EXPECT_THAT(lost, IsEmpty());
        EXPECT_TRUE(std::ranges::includes(lists.drawn(), shown));
        EXPECT_LE(lists.visible().size(), shown.size() * 115 / 100) << shown.size();
        EXPECT_LT(shown.size(), boxes.size() * 2 / 3) << "too little is hidden to prove anything";
    }
}

TEST_P(TightTest, RandomBoxesOverRandomDepthLoseNothingAndKeepLittleMoreThanRaysDo) {
    expect_random_boxes_to_match_rays({}, 8);
}

TEST_P(TightTest, WhatHasLongBeenVisibleIsDroppedWithinFourFramesOfBeingHidden) {
    add_cube(at({.centre = {0, 0, -20}, .size = {24, 0.4, 0.4}, .degrees = 45, .axis = {0, 0, 1}}));
    Host host = make_host();
    for (int frame = 0; frame < 12; ++frame) ASSERT_EQ(host.frame(view).visible(), Ids{0});
    host.set_depths(
        depths_of(view, [](int x, int y) { return std::abs(x + y - 111) <= 8 ? 5 : 900; }));
    for (int frame = 0; frame < 4; ++frame) host.frame(view);
    EXPECT_THAT(host.frame(view).drawn(), IsEmpty());
}

using VulkanTightTest = TightTest;

TEST_P(VulkanTightTest, ALargeGpusWorkKeepsTheSame) {
    HostDesc desc;
    desc.options.tuning = large_gpu;
    expect_random_boxes_to_match_rays(desc, 2);
}

TEST_P(VulkanTightTest, SoDoesThatOfTheLeastGpu) {
    HostDesc desc;
    desc.options.tuning = least_gpu;
    expect_random_boxes_to_match_rays(desc, 2);
}

TEST_P(VulkanTightTest, FlatAndEmptyBoxesAreKeptWhateverAComparisonWithNanGives) {
    // Edge-on panels, lines toward the eye, points, and boxes about the eye's own plane.
    for (const DVec3& size :
         {DVec3{0, 4, 4}, {4, 0, 4}, {0, 0, 4}, {4, 0, 0}, {0, 0, 0}, {9, 9, 0}}) {
        for (const double z : {-10.0, -2.0}) {
            or_throw(scene.add({.mesh = cube,
                                .transform = at({.centre = {0, 0, z}, .size = size}),
                                .id = next_id++,
                                .margin_pixels = 2}));
        }
    }
    add_cube(at({.size = {1, 1, 8}}));
    add_cube(at({.size = {1e15, 1e15, 1e15}}));
    const Ids shown = ids_below(next_id);
    add_cube(at({.centre = {0, 9, -30}, .size = {4, 4, 0}}));

    spy.flips_nan_comparisons = true;
    Host host = make_host({.spied = true});
    // The pinhole leaves every rectangle undecided.
    host.set_depths(depths_of(view, [](int x, int y) { return x == 64 && y == 48 ? 900 : 1.5; }));
    EXPECT_EQ(host.frame(view).visible(), shown);
}

TEST_P(TightTest, ThousandsOfUndecidedBoxesAreAllKeptOnce) {
    // The wall lies between their fronts and their centres, so a rectangle decides none.
    add_cubes(20000, 30);
    Host host = make_host();
    host.set_wall(view, 29.8);
    for (int frame = 0; frame < 2; ++frame) {
        const Lists lists = host.frame(view);
        EXPECT_EQ(lists.visible(), ids_below(20000));
        EXPECT_EQ(lists.drawn(), ids_below(20000));
    }
}

class ManyViews : public GpuTest {
protected:
    static constexpr std::uint32_t in_each_site = 33;

    /// Each site has a cube before the wall, and its other cubes behind it.
    ManyViews() {
        for (std::uint32_t site = 0; site < 256; ++site) {
            view.origin = {site * 2000.0, 0, 0};
            view.viewport = {0, 0, 32, 24};
            views.push_back(view);
            for (std::uint32_t i = 0; i < in_each_site; ++i) {
                add_cube(at({.centre = {view.origin[0], 0, -10.0 - 20 * i}, .size = {2, 2, 2}}));
            }
        }
    }

    void expect_each_sees_its_own_cube(Host& host, std::uint32_t first, std::uint32_t count) {
        host.submit(std::span(views).subspan(first, count));
        const std::vector<Lists> lists = host.read();
        for (std::uint32_t i = 0; i < count; ++i) {
            const Ids own{(first + i) * in_each_site};
            ASSERT_EQ(lists[i].visible(), own) << "view " << i << " of " << count;
            ASSERT_EQ(std::ranges::count(lists[i].drawn(), own[0]), 1) << i << " of " << count;
        }
    }

    std::vector<View> views;
};

TEST_P(ManyViews, EachOf256SeesItsOwnCube) {
    HostDesc desc;
    desc.options.tight_tests = false;  // They would add a dispatch for each view.
    Host host = make_host(desc);
    host.set_wall(view, 20);
    expect_each_sees_its_own_cube(host, 0, 256);
    expect_each_sees_its_own_cube(host, 0, 256);
}

TEST_P(ManyViews, EachSeesItsOwnCubeWhileTheirNumberChanges) {
    Host host = make_host();
    host.set_wall(view, 20);
    std::uint32_t first = 0;
    for (const std::uint32_t count : {2, 5, 1, 5, 5, 3, 3, 5, 9}) {
        expect_each_sees_its_own_cube(host, ++first / 2, count);
    }
}

class GpuTransforms : public GpuTest {
protected:
    static constexpr std::uint32_t count = 200;

    GpuTransforms() {
        // In the scene they are all behind the eye.
        while (next_id < count) add_cube(at({.centre = {0, 0, 50}}), {.transform_on_gpu = true});
    }

    static void write(Host& host, const TransformLayout& layout, std::uint32_t id,
                      const Transform& transform) {
        const std::span<float> matrix = host.culler().transforms().subspan(
            (layout.offset + std::size_t{id} * layout.stride) / 4);
        for (int column = 0; column < 4; ++column) {
            for (int row = 0; row < 3; ++row) {
                matrix[layout.rows ? row * 4 + column : column * 4 + row] =
                    column < 3 ? transform.basis[column * 3 + row]
                               : static_cast<float>(transform.position[row]);
            }
        }
    }

    /// Each frame, another third shows. It is long, and only its turn brings it through the wall.
    void expect_to_follow(Host& host, const TransformLayout& layout) {
        host.set_wall(view, 20);
        for (std::uint32_t frame = 0; frame < 3; ++frame) {
            Ids shown;
            for (std::uint32_t id = 0; id < count; ++id) {
                const bool shows = id % 3 == frame;
                write(host, layout, id,
                      at({.centre = {1, 2, -30}, .size = {30, 1, 1}, .degrees = shows ? 90.0 : 0}));
                if (shows) shown.push_back(id);
            }
            EXPECT_EQ(host.frame(view, &layout).visible(), shown) << frame;
        }
    }
};

TEST_P(GpuTransforms, MovesAreFollowedInEachLayoutAndFarFromZero) {
    Host host = make_host();
    expect_to_follow(host, {.count = count});
    expect_to_follow(host, {.count = count, .stride = 48, .rows = true});
    expect_to_follow(host, {.offset = 1028, .count = count, .stride = 84});
    view.origin = {5e6 + 0.3, -7e6, 1e9 + 25};
    expect_to_follow(host, {.count = count, .origin = view.origin});
}

TEST_P(GpuTransforms, AnIdPastTheBufferOrAMatrixThatIsNotFiniteIsKept) {
    const TransformLayout layout{.count = count - 1};
    Host host = make_host();
    const Transform behind = at({.centre = {0, 0, 50}});
    for (std::uint32_t id = 0; id < count; ++id) write(host, layout, id, behind);
    write(host, layout, 3,
          {.basis = {std::numeric_limits<float>::quiet_NaN()}, .position = behind.position});
    write(host, layout, 90, {.position = {0, 0, std::numeric_limits<double>::infinity()}});
    host.set_wall(view, 1);
    EXPECT_THAT(host.frame(view, &layout).visible(), ElementsAre(3, 90, count - 1));

    write(host, layout, 3, behind);
    EXPECT_THAT(host.frame(view, &layout).visible(), ElementsAre(90, count - 1));
}

TEST_P(GpuTransforms, AMissingOrMalformedBufferIsAnErrorThatDoesNoHarm) {
    Host host = make_host();
    host.begin();
    EXPECT_EQ(failure_of(host.early(view)), ErrorCode::invalid_argument);
    for (const TransformLayout& layout :
         {TransformLayout{}, {.count = count, .stride = 48}, {.offset = 2, .count = count}}) {
        EXPECT_EQ(failure_of(host.early(view, &layout)), ErrorCode::invalid_argument);
    }
    expect_to_follow(host, {.count = count});
}

using Report = GpuTest;

TEST_P(Report, CountersAddUpAndArriveAsManyFramesLateAsAreInFlight) {
    add_cubes(300, -20);
    add_cubes(500, 60);
    Host host = make_host({.frames_in_flight = 3});
    host.set_wall(view, 40);
    for (std::uint32_t frame = 1; frame <= 8; ++frame) {
        SCOPED_TRACE(frame);
        add_cubes(10, 20);
        commit();
        host.submit({&view, 1});
        const GpuReport report = host.culler().report();
        ASSERT_EQ(report.frame, frame > 3 ? frame - 3 : 0);
        if (report.frame == 0) continue;

        ASSERT_EQ(report.counters.size(), 1U);
        const CullCounters& counters = report.counters[0];
        EXPECT_EQ(counters.drawn_early + counters.drawn_late, report.frame * 10);
        EXPECT_EQ(counters.culled_by_frustum + counters.culled_with_group +
                      counters.culled_by_rectangle + counters.culled_by_faces,
                  800U);
        EXPECT_EQ(counters.culled_by_frustum, 300U);
        // A real GPU has a thread for every instance of so small a scene, and tests no groups.
        const bool by_groups = counters.groups_tested != 0;
        EXPECT_EQ(by_groups, device->is_software());
        EXPECT_EQ(counters.culled_with_group != 0, by_groups);
        EXPECT_EQ(counters.instances_tested < 400, by_groups);
    }
}

TEST_P(Report, VisibleBitsNameTheSlotsThatAnyViewSawInThatFrame) {
    const std::vector<InstanceHandle> ahead = add_cubes(70, 20);
    add_cubes(70, 60);
    const std::vector<InstanceHandle> behind = add_cubes(70, -20);
    Host host = make_host();
    host.set_wall(view, 40);
    const auto bits_of = [](std::initializer_list<std::span<const InstanceHandle>> sets) {
        Ids words(7);
        for (const auto set : sets) {
            for (const InstanceHandle one : set) words[one.slot / 32] |= 1U << (one.slot % 32);
        }
        return testing::ElementsAreArray(words);
    };
    const auto reported = [&] {
        const std::span<const std::uint32_t> bits = host.culler().report().visible_bits;
        return Ids(bits.begin(), bits.end());
    };
    host.submit(std::array{view, tools::make_view({.target = {0, 0, 1}}, host_lens)});
    host.frame(view);
    EXPECT_THAT(reported(), bits_of({ahead, behind}));
    host.frame(view);
    EXPECT_THAT(reported(), bits_of({ahead}));
}

TEST_P(Report, BackOffStartsInAnOpenViewAndEndsWhenAWallAppears) {
    or_throw(scene.set_mesh(cube, {.bounds = unit_box, .range = {0, 30000}}));
    add_cubes(200, 60);
    HostDesc desc;
    desc.options.back_off = true;
    Host host = make_host(desc);
    int rests = 0;
    for (int frame = 0; frame < 40; ++frame) {
        const Lists lists = host.frame(view);
        ASSERT_EQ(lists.drawn(), ids_below(200)) << frame;
        ASSERT_EQ(lists.visible(), ids_below(200)) << frame;
        if (frame > 0 && host.culler().report().counters[0].backed_off) ++rests;
    }
    EXPECT_GE(rests, 25);

    host.set_wall(view, 20);
    for (int frame = 0; frame < 30; ++frame) host.frame(view);
    for (int frame = 0; frame < 10; ++frame) {
        EXPECT_THAT(host.frame(view).drawn(), IsEmpty()) << frame;
        EXPECT_FALSE(host.culler().report().counters[0].backed_off) << frame;
    }
}

TEST_P(Report, BackOffNeedsNoCountersAndFollowsTheHostsCosts) {
    add_cubes(20, 60);
    const auto rests_with = [&](float draw_ns) {
        HostDesc desc;
        desc.options.back_off = desc.options.early_depth_only = true;
        desc.options.counters = false;
        desc.options.costs.draw_ns = draw_ns;
        Host host = make_host(desc);
        host.set_wall(view, 20);
        int rests = 0;
        for (int frame = 0; frame < 12; ++frame) {
            const Lists lists = host.frame(view);
            if (lists.visible().empty()) continue;
            ++rests;
            EXPECT_THAT(lists.early, IsEmpty()) << "a depth pass would gain nothing";
            EXPECT_EQ(lists.drawn(), ids_below(20));
        }
        EXPECT_THAT(host.culler().report().counters, IsEmpty());
        return rests;
    };
    EXPECT_GE(rests_with(1), 4);
    EXPECT_EQ(rests_with(5000), 0);
}

RUN_ON_EVERY_BACK_END(TightTest);
RUN_ON_VULKAN_AND_SDL(VulkanTightTest);
RUN_ON_EVERY_BACK_END(ManyViews);
RUN_ON_EVERY_BACK_END(GpuTransforms);
RUN_ON_EVERY_BACK_END(Report);

}  // namespace
}  // namespace sightline::tests
