#include <map>

#include "core/caster_oracle.hpp"
#include "gpu/fixture.hpp"
#include "sightline/cpu.hpp"
#include "sightline/shadows.hpp"
#include "support/full_run.hpp"

namespace sightline::tests {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr std::array<std::uint32_t, 1> first_view{0};
constexpr ShadowMapDesc read_by_first{.shadow = {.readers = first_view}};

class ManyViews : public GpuTest {
protected:
    std::vector<Lists> frame(Host& host) {
        host.submit(views);
        return host.read();
    }

    void add_point_light(const DVec3& centre, float range,
                         const ShadowMapDesc& map = read_by_first) {
        const std::array<View, 6> faces =
            or_throw(fit_cube_views(SphereVolume{centre, range}, map));
        views.insert(views.end(), faces.begin(), faces.end());
    }

    /// Through a cube of this half width, around the camera.
    void scatter_cubes(std::uint32_t count, float reach) {
        test::Random random(1);
        for (std::uint32_t i = 0; i < count; ++i) add_cube({.position = random.near({}, reach)});
    }

    /// The two round differently, so each may keep a few that just miss.
    void expect_what_the_cpu_lists(const std::vector<Lists>& lists) {
        CpuCuller cpu = or_throw(CpuCuller::create(scene));
        or_throw(cpu.cull(views));
        std::size_t listed = 0;
        Ids differing;
        for (std::uint32_t i = 0; i < views.size(); ++i) {
            Ids ids(cpu.visible(i).begin(), cpu.visible(i).end());
            std::ranges::sort(ids);
            std::ranges::set_symmetric_difference(ids, lists[i].drawn(),
                                                  std::back_inserter(differing));
            listed += ids.size();
        }
        EXPECT_GT(listed, 1000U);
        EXPECT_LE(differing.size(), listed / 100);
    }

    test::CasterScore score_of_trials(test::CasterTrial::Wall wall) {
        Host host = make_host();
        test::CasterScore score;
        std::vector<InstanceHandle> handles;
        for (std::uint32_t seed = 0; seed < (full_run() ? 250 : 50) && score.lost == 0; ++seed) {
            const test::CasterTrial trial(seed, wall);
            or_throw(scene.remove(handles));
            handles.clear();
            for (InstanceDesc speck : trial.specks) {
                speck.mesh = cube;
                handles.push_back(or_throw(scene.add(speck)));
            }
            commit();
            views = trial.views;
            Depths depths(std::size_t{host_lens.width} * host_lens.height, trial.wall_depth);
            for (std::size_t i = 0; i < depths.size(); ++i) {
                if (i % host_lens.width >= host_lens.width / 2)
                    depths[i] = views[0].clip.reversed_depth ? 0 : 1;
            }
            host.set_depths(depths);
            const std::vector<Lists> lists = frame(host);
            for (std::size_t i = 0; i < views.size(); ++i) score.add(trial, i, lists[i].visible());
            EXPECT_EQ(score.lost, 0U) << "seed " << seed;
        }
        return score;
    }

    std::vector<View> views{view};
};

TEST_P(ManyViews, EveryCasterThatCanShadeWhatIsSeenIsKeptAndPlainOnesAreDropped) {
    const test::CasterScore score = score_of_trials(test::CasterTrial::Wall::none);
    EXPECT_GT(score.needed, 4000U);
    EXPECT_GT(score.needless, 4000U);
    EXPECT_LE(score.kept_needlessly, score.needless / 100);
}

TEST_P(ManyViews, TheReadersDepthDropsMostCastersThatShadeOnlyWhatAWallHides) {
    const test::CasterScore score = score_of_trials(test::CasterTrial::Wall::over_the_left_half);
    EXPECT_GT(score.needed, 2000U);
    EXPECT_GT(score.needless, 200U);
    EXPECT_LE(score.kept_needlessly, score.needless / 10);
}

TEST_P(ManyViews, ACasterIsListedInTheFrameThatItsShadowComesIntoSight) {
    add_cube(at({.centre = {0, 40, -30}}));
    ShadowMapDesc map = read_by_first;
    map.shadow.by_readers_depth = true;
    Cascade cascade;
    or_throw(fit_cascades(view, {.distance = 60}, map, {&cascade, 1}));
    views.push_back(cascade.view);
    Host host = make_host();
    host.set_wall(view, 10);
    frame(host);
    EXPECT_THAT(frame(host)[1].drawn(), IsEmpty());
    host.set_wall(view, 50);
    EXPECT_THAT(ids_of(frame(host)[1].late), ElementsAre(0));
    const Lists next = frame(host)[1];
    EXPECT_THAT(next.drawn(), ElementsAre(0));
    EXPECT_THAT(next.early, IsEmpty()) << "it is culled once, in the late phase";

    host.set_wall(view, 10);
    views[0].occlusion = false;
    frame(host);
    EXPECT_THAT(frame(host)[1].drawn(), ElementsAre(0)) << "a reader with no depth hides nothing";
}

TEST_P(ManyViews, TheFlagsChooseWhichViewsListAnInstance) {
    const Transform ahead = at({.centre = {0, 0, -9}});
    add_cube(ahead);
    add_cube(ahead, {.never_casts = true});
    add_cube(ahead, {.only_casts = true});
    add_cube(ahead, {.always_drawn = true, .never_casts = true});
    add_cube(ahead, {.never_casts = true, .only_casts = true});
    views.push_back(view);
    views[1].shadow.emplace();
    Host host = make_host();
    const std::vector<Lists> lists = frame(host);
    EXPECT_THAT(lists[0].drawn(), ElementsAre(0, 1, 3));
    EXPECT_THAT(lists[1].drawn(), ElementsAre(0, 2));
}

TEST_P(ManyViews, AShadowHasTheVeryLevelThatTheEyeDraws) {
    const std::array<Level, 2> levels{{{{36, 12}, 0.1F}, {{48, 6}, 0.3F}}};
    cube =
        or_throw(scene.add_mesh({.bounds = unit_box, .range = {0, 36}, .coarser_levels = levels}));
    for (int i = 0; i < 500; ++i) add_cube(at({.centre = {0, 0, -5 - i * 0.1}}));
    views.push_back(
        or_throw(fit_spot_view({{0.1, 80, -30.3}, {0, -1, 0}, 99, 0.5F}, read_by_first)));
    views.push_back(views[1]);
    views[2].levels_from.reset();
    views[0].occlusion = false;
    Host host = make_host();
    const std::vector<Lists> lists = frame(host);
    EXPECT_EQ(lists[0].early.size(), 3U) << "a draw for each level";
    EXPECT_EQ(lists[1].early, lists[0].early);
    EXPECT_EQ(lists[2].early.size(), 1U);
}

TEST_P(ManyViews, AFaceThatNoReaderSeesHasNothingToDrawUntilOneDoes) {
    const std::uint32_t behind = next_id;
    add_cube(at({.centre = {0, 0, 8}}));
    add_point_light({0, 0, 5}, 20);
    Host host = make_host();
    for (int turn = 0; turn < 3; ++turn) {
        views[0] = turned_camera(turn == 1 ? 180 : 0);
        views[0].viewport = view.viewport;
        const Ids drawn = frame(host)[1 + 4].drawn();
        EXPECT_EQ(drawn, turn == 1 ? Ids{behind} : Ids{});
        EXPECT_EQ(host.culler().ranges(DrawList::early, 1 + 4).empty(), turn != 1);
    }
}

TEST_P(ManyViews, HalvesOfOneImageShareTheirPassesAndKeepTheirOwnDepthAndHistory) {
    add_cubes(300, 15);
    views = {view, view, view};
    views[0].viewport = {0, 0, 40, 96};
    views[1].viewport = {40, 0, 88, 70};
    views[2].viewport = {40, 70, 88, 26};
    Depths depths(std::size_t{host_lens.width} * host_lens.height, 0);
    for (std::size_t y = 0; y < 70; ++y) {
        std::fill_n(&depths[y * host_lens.width + 40], 88, depth_at(view, 10));
    }
    Host host = make_host({.spied = true});
    host.set_depths(depths);
    frame(host);
    spy = {};
    const std::vector<Lists> lists = frame(host);
    const std::uint64_t barriers = spy.barriers;
    EXPECT_EQ(ids_of(lists[0].early), ids_below(300));
    EXPECT_THAT(lists[1].drawn(), IsEmpty());
    EXPECT_EQ(ids_of(lists[2].early), ids_below(300));

    views.resize(1);
    spy = {};
    frame(host);
    EXPECT_EQ(spy.barriers, barriers);
}

TEST_P(ManyViews, AsManyAsTheLimitListWhatTheCpuDoes) {
    scatter_cubes(6000, 60);
    views[0].occlusion = false;
    test::Random random(2);
    while (views.size() + 6 <= limits::views) {
        add_point_light(random.near({}, 50), 20,
                        random.one_in(2) ? read_by_first : ShadowMapDesc{});
    }
    views.resize(limits::views, views[0]);
    Host host = make_host();
    const std::vector<Lists> lists = frame(host);
    expect_what_the_cpu_lists(lists);
    frame(host);
    EXPECT_EQ(host.culler().report().counters[255].drawn_early, lists[255].drawn().size());
}

TEST_P(ManyViews, ASmallViewFindsWhatMovesInOnTheHostOrOnTheDevice) {
    scatter_cubes(3000, 60);
    const InstanceHandle on_host = add_cube(at({.centre = {-50, 0, 0}}));
    next_id = 0;
    or_throw(scene.add({.mesh = cube,
                        .transform = at({.centre = {0, 50, 0}}),
                        .layers = 1,
                        .flags = {.transform_on_gpu = true}}));
    views.push_back(or_throw(fit_spot_view({{200, 0, 0}, {1, 0, 0}, 20, 0.5F}, {})));
    Host host = make_host();
    const TransformLayout layout{.count = 1};
    const auto casters_with = [&](float x) {
        Matrix4 matrix = identity_matrix;
        matrix[12] = x;
        std::ranges::copy(matrix, host.culler().transforms().begin());
        host.submit(views, &layout);
        return host.read()[1].drawn();
    };
    EXPECT_THAT(casters_with(0), IsEmpty());
    EXPECT_THAT(casters_with(210), ElementsAre(0));
    or_throw(scene.move(on_host, at({.centre = {205, 0, 0}})));
    commit();
    EXPECT_THAT(casters_with(0), ElementsAre(3000));
}

TEST_P(ManyViews, TheFacesOfSmallLightsTakeLittleMemoryAndTestLittle) {
    const std::uint32_t count = full_run() ? 1'000'000 : 30'000;
    scatter_cubes(count, 300);
    views[0].occlusion = false;
    std::array<Cascade, 4> cascades;
    or_throw(fit_cascades(view, {{0.3F, -0.8F, -0.4F}, 300}, read_by_first, cascades));
    for (const Cascade& cascade : cascades) views.push_back(cascade.view);
    for (const double z : {-30, -60, -90, -120}) add_point_light({10, 0, z}, 30);
    Host host = make_host();
    frame(host);
    expect_what_the_cpu_lists(frame(host));
    for (std::uint32_t face = 5; face < views.size(); ++face) {
        EXPECT_LT(host.culler().report().counters[face].groups_tested, count / 64 / 20);
    }
    std::uint32_t end_of_ids = 0;
    for (const BucketRange& range : host.culler().ranges(DrawList::early, 28))
        end_of_ids = range.first_id;
    EXPECT_LT(end_of_ids, 5 * count) << "29 whole lists would take 28 times the count";
}

RUN_ON_EVERY_BACK_END(ManyViews);

// Each way of writing commands has its own shaders to compile, and the planner is the same for both
// APIs.
class BucketGroups : public ManyViews {
protected:
    using Range = std::tuple<std::uint32_t, bool, bool>;  // The bucket, mirrored, indexed.

    void check(const HostDesc& desc) {
        or_throw(scene.set_bucket(2, {.indexed = false}));
        const std::array<std::uint32_t, 4> groups{9, 1, 9, 9};
        std::map<Range, Ids> opaque;
        std::map<Range, Ids> see_through;
        for (std::uint32_t id = 0; id < 2000; ++id) {
            const std::uint32_t bucket = id / 400;
            const bool mirrored = id % 7 == 0;
            const bool blended = id % 11 == 0;
            const bool in_view = id % 3 != 0 && id < 1900;
            or_throw(scene.add(
                {.mesh = cube,
                 .transform = at({{0, 0, in_view ? -9.0 : 9.0}, {mirrored ? -1.0 : 1.0, 1, 1}}),
                 .id = id,
                 .bucket = bucket,
                 .flags = {.see_through = blended}}));
            const Range range{bucket < groups.size() ? groups[bucket] : bucket, mirrored,
                              bucket != 2};
            if (in_view) (blended ? see_through : opaque)[range].push_back(id);
        }
        for (int i = 0; i < 6000; ++i) add_cube(at({.centre = {0, 0, 50.0 + i}}));
        views = {view, view, view};
        views[1].bucket_groups = views[2].bucket_groups = groups;
        views[1].occlusion = false;
        Host host = make_host(desc);

        const auto by_range = [&](const Draws& draws) {
            std::map<Range, Ids> found;
            for (const Draw& draw : draws) {
                Ids& ids = found[{draw.bucket, draw.mirrored, draw.indexed}];
                ids.insert(ids.end(), draw.ids.begin(), draw.ids.end());
                if (desc.options.layout == DrawLayout::unordered) std::ranges::sort(ids);
            }
            return found;
        };
        for (int frames = 0; frames < 3; ++frames) {
            const std::vector<Lists> lists = frame(host);
            EXPECT_EQ(by_range(lists[1].early), opaque);
            EXPECT_EQ(
                by_range(frames == 0 && lists[2].early.empty() ? lists[2].late : lists[2].early),
                opaque);
            EXPECT_EQ(by_range(lists[1].see_through), see_through);
            EXPECT_EQ(by_range(lists[2].see_through), see_through);
            EXPECT_EQ(lists[0].drawn(), lists[1].drawn());
        }
        EXPECT_EQ(host.culler().ranges(DrawList::early, 0).size(), 10U);
        EXPECT_EQ(host.culler().ranges(DrawList::early, 1).size(), 8U);
    }
};

TEST_P(BucketGroups, MergeInOrderWithCountDraws) {
    check({});
}

TEST_P(BucketGroups, MergeInOrderWithNoFeatures) {
    check({.features = {}});
}

TEST_P(BucketGroups, MergeWhenUnordered) {
    check({.options = {.layout = DrawLayout::unordered, .tight_tests = false, .counters = false}});
}

RUN_ON_VULKAN_AND_SDL(BucketGroups);

}  // namespace
}  // namespace sightline::tests
