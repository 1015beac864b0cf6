#include "sightline/explain.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/allocations.hpp"
#include "core/occlusion/world.hpp"
#include "sightline/sections.hpp"
#include "sightline/shadows.hpp"

namespace sightline::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;

/// The half of a unit square below its rising diagonal, so its box has an empty top left corner.
const Shape wedge{{-0.5F, -0.5F, 0, 0.5F, -0.5F, 0, 0.5F, 0.5F, 0}, {0, 1, 2}};

class Explain : public testing::Test, protected World {
protected:
    Explain() { view.viewport = {0, 0, 192, 108}; }

    Explainer explainer_for(const Listed& listed) {
        require(scene.commit());
        Explainer explainer = require(Explainer::create(scene));
        require(explainer.set_view(view, listed));
        return explainer;
    }

    Explanation explain(std::uint32_t id, const Listed& listed) {
        return require(explainer_for(listed).explain(entries[id].handle));
    }

    /// With the CPU culler's list.
    Explanation explain(std::uint32_t id) { return explain(id, {.ids = settled(view)}); }
    std::string reason(std::uint32_t id) { return name_of(explain(id).reason); }
    std::string reason_if_unlisted(std::uint32_t id) {
        return name_of(explain(id, {.ids = Ids{}}).reason);
    }

    Ids cut_away(const std::vector<Plane>& planes) {
        require(scene.commit());
        Ids ids;
        for (const InstanceHandle handle : require(find_cut_away(scene, {planes, 100}))) {
            ids.push_back(require(scene.get(handle)).id);
        }
        std::ranges::sort(ids);
        return ids;
    }

    View view = view_of({});
};

TEST_F(Explain, EachFlagAndLayerHasItsReason) {
    const auto add_with = [&](const InstanceDesc& desc, double z = -5) {
        return add(cube(), scaled({1, 1, 1}, {0, 0, z}), desc);
    };
    view.layers = 1;
    EXPECT_EQ(reason(add_with({})), "visible");
    EXPECT_EQ(reason(add_with({.flags = {.hidden = true}})), "hidden");
    EXPECT_EQ(reason(add_with({.layers = 2})), "masked");
    EXPECT_EQ(reason(add_with({.flags = {.only_casts = true}})), "only_casts");
    EXPECT_EQ(reason(add_with({.flags = {.always_drawn = true}}, 5)), "always_drawn");
    EXPECT_EQ(reason(add_with({}, NAN)), "always_drawn");
    EXPECT_EQ(reason_if_unlisted(add_with({.flags = {.transform_on_gpu = true}})), "placed_on_gpu");
    view.viewport.width = 0;
    EXPECT_EQ(reason(0), "empty_viewport");
}

TEST_F(Explain, ThePlaneIsNamedInEveryConvention) {
    const std::vector<std::pair<DVec3, std::string>> cases{
        {{-20, 0, -10}, "left"}, {{20, 0, -10}, "right"},    {{0, -20, -10}, "bottom"},
        {{0, 20, -10}, "top"},   {{30, 0, 5}, "near_plane"}, {{0, 0, -2000}, "far_plane"}};
    for (const auto& [place, name] : cases) add_cube(place);
    for (int variant = 0; variant < 8; ++variant) {
        view = view_of({.clip = {.depth_range = DepthRange::zero_to_one,
                                 .reversed_depth = (variant & 1) != 0,
                                 .flipped_y = (variant & 2) != 0}});
        if ((variant & 4) != 0) view.projection[5] *= -1;  // As many Vulkan hosts do.
        for (std::uint32_t id = 0; id < cases.size(); ++id) {
            const Explanation explanation = explain(id, {});
            EXPECT_EQ(explanation.reason, Reason::outside_plane);
            EXPECT_EQ(name_of(explanation.plane), cases[id].second) << "variant " << variant;
        }
    }
    view.near_plane = false;
    EXPECT_EQ(explain(5, {}).plane, ViewPlane::far_plane);
}

TEST_F(Explain, AClipPlaneIsNamedWithItsDistanceFarFromZero) {
    const std::uint32_t crate = add_cube({5e6, 3, -10});
    const std::vector<Plane> planes{{{1, 0, 0}, 0}, {{0, -2, 0}, 2}};
    view.origin = {5e6, 0, 0};
    view.clip_planes = planes;
    const Explanation explanation = explain(crate);
    EXPECT_EQ(explanation.plane, ViewPlane::clip);
    EXPECT_EQ(explanation.clip_plane, 1);
    EXPECT_FLOAT_EQ(explanation.distance, 1.5F);
}

TEST_F(Explain, OnlyTheListCanTellOcclusionAndIsNeverContradicted) {
    add_wall({0, 0, -10});
    const std::uint32_t crate = add_cube({0, 0, -15});
    const std::uint32_t behind_eye = add_cube({0, 0, 15});
    const std::uint32_t speck = add_cube({0, 0, -5}, 0.01F);
    const std::uint32_t hidden = add(cube(), {}, {.flags = {.hidden = true}});
    view.min_pixels = 2;
    EXPECT_EQ(reason(crate), "occluded");
    EXPECT_EQ(reason(speck), "too_small");
    EXPECT_EQ(explain(crate, {}).reason, Reason::in_view);
    EXPECT_EQ(explain(crate, {.visible_bits = Ids{0b10}}).reason, Reason::visible);
    EXPECT_EQ(explain(crate, {.visible_bits = Ids{0b01}}).reason, Reason::occluded);

    const Ids all{hidden, speck, behind_eye, crate, crate};
    EXPECT_EQ(explain(behind_eye, {.ids = all}).reason, Reason::borderline);
    EXPECT_EQ(explain(behind_eye, {.ids = all}).overruled, Reason::outside_plane);
    EXPECT_EQ(explain(hidden, {.ids = all}).reason, Reason::stale_list);
    view.occlusion = false;
    EXPECT_EQ(reason_if_unlisted(crate), "missing");
}

TEST_F(Explain, WhatAFinerTestDropsIsNotCalledOccluded) {
    // A beam across the top right corner, which no one plane rejects.
    const std::uint32_t beam = add(cube(), {{20, -20, 0, 0.1F, 0.1F, 0, 0, 0, 0.1F}, {12, 8, -10}});
    EXPECT_EQ(explain(beam, {}).reason, Reason::in_view);
    EXPECT_EQ(reason_if_unlisted(beam), "outside_view");

    const std::uint32_t front = add(grid(20), scaled({1, 1, 1}, {0, 0, -5}));
    const std::uint32_t back = add(grid(20), scaled({-1, 1, -1}, {0, 0, -5}));
    for (const std::uint32_t id : {front, back})
        require(scene.build_clusters(entries[id].desc.mesh));
    EXPECT_EQ(reason_if_unlisted(front), "occluded");
    EXPECT_EQ(reason_if_unlisted(back), "faces_away");

    const std::uint32_t cut = add(wedge, scaled({1, 1, 1}, {0, 0, -4}));
    const Plane keeps_top_left{{-1, 1, 0}, -0.2};
    view.clip_planes = {&keeps_top_left, 1};
    EXPECT_EQ(reason_if_unlisted(cut), "cut_away");
    EXPECT_EQ(explain(cut, {.ids = Ids{cut}}).overruled, Reason::cut_away);
}

TEST_F(Explain, AShadowViewSaysWhyACasterIsLeftOut) {
    const std::uint32_t caster = add_cube({0, 8, -10});
    const std::uint32_t flagged =
        add(cube(), scaled({1, 1, 1}, {0, 6, -10}), {.flags = {.never_casts = true}});
    const std::uint32_t out_of_reach = add_cube({13, -7, -23});
    const std::uint32_t behind_eye = add_cube({0, -5, 3});
    const Ids readers{0};
    const std::array<View, 2> views{view,
                                    require(fit_cube_views(SphereVolume{{0, 10, -10}, 22},
                                                           {.shadow = {.readers = readers}}))[3]};
    CpuCuller cpu = culler();
    require(scene.commit());
    require(cpu.cull(views));
    Explainer explainer = require(Explainer::create(scene));
    require(explainer.set_view(views, 1, {.ids = cpu.visible(1)}));
    const auto reason_of = [&](std::uint32_t id) {
        return std::string(name_of(require(explainer.explain(entries[id].handle)).reason));
    };
    EXPECT_EQ(reason_of(caster), "visible");
    EXPECT_EQ(reason_of(flagged), "never_casts");
    EXPECT_EQ(reason_of(out_of_reach), "outside_light");
    EXPECT_EQ(reason_of(behind_eye), "shadow_unseen");
}

TEST_F(Explain, AShadowThatFallsBehindAWallIsUnseen) {
    add(cube(), scaled({100, 100, 0.5F}, {0, 0, -3}));
    const std::uint32_t caster = add_cube({0, 2, -12});
    const Ids readers{0};
    const ShadowMapDesc map{.shadow = {.readers = readers, .by_readers_depth = true}};
    std::array<View, 2> views{view,
                              require(fit_cube_views(SphereVolume{{0, 10, -12}, 22}, map))[3]};
    require(scene.commit());
    Explainer explainer = require(Explainer::create(scene));
    for (const bool occlusion : {false, true}) {
        views[1].occlusion = occlusion;
        CpuCuller cpu = culler();
        for (int frame = 0; frame < 4; ++frame) require(cpu.cull(views));
        require(explainer.set_view(views, 1, {.ids = cpu.visible(1)}));
        EXPECT_STREQ(name_of(require(explainer.explain(entries[caster].handle)).reason),
                     "shadow_unseen");
    }
    require(explainer.set_view(views, 1));
    EXPECT_EQ(require(explainer.explain(entries[caster].handle)).reason, Reason::in_view);
}

TEST(ExplainRandomWorlds, ReasonsAgreeWithTheCullerAndWhatIsOccludedIsCovered) {
    std::set<Reason> seen;
    for (std::uint32_t seed = 0; seed < 12; ++seed) {
        Random random(seed);
        const DVec3 site{seed % 2 * 5e6, 0, 0};
        World world = random_world(random, site, 150);
        View view = view_of(random_camera(random, site, 10));
        view.viewport = {0, 0, 192, 108};
        view.occlusion = seed % 4 != 0;
        const Ids drawn = world.settled(view);
        std::vector<InstanceHandle> handles;
        handles.reserve(world.entries.size());
        for (const World::Entry& entry : world.entries) handles.push_back(entry.handle);
        std::vector<Explanation> explanations(handles.size());
        Explainer explainer = require(Explainer::create(world.scene));
        require(explainer.set_view(view, {.ids = drawn}));

        const std::size_t allocations = allocations_so_far();
        require(explainer.set_view(view, {.ids = drawn}));
        require(explainer.explain(handles, explanations));
        EXPECT_EQ(allocations_so_far(), allocations);

        std::uint32_t points = 0;
        std::uint32_t uncovered = 0;
        for (const Explanation& explanation : explanations) {
            EXPECT_EQ(is_kept(explanation.reason),
                      std::ranges::binary_search(drawn, explanation.id));
            seen.insert(explanation.reason);
            if (explanation.reason != Reason::occluded) continue;
            const Covering covering = require(explainer.find_covers(handles[explanation.id]));
            points += covering.points;
            uncovered += covering.uncovered;
        }
        // A point between the samples may be uncovered.
        EXPECT_LE(uncovered, points / 20) << "seed " << seed;
    }
    EXPECT_THAT(seen, IsSupersetOf({Reason::visible, Reason::outside_plane, Reason::occluded}));
    EXPECT_FALSE(seen.contains(Reason::missing) || seen.contains(Reason::stale_list));
}

TEST_F(Explain, TheCoversAreTheNearestSurfacesThatAreDrawnOpaque) {
    const std::uint32_t sign = add_wall({0, 0, -20}, 4, 4);
    add_wall({-5, 0, -15}, 10, 10);  // Behind the next.
    const std::uint32_t left = add_wall({-4.5, 0, -10}, 10, 10);
    const std::uint32_t right = add_wall({5.5, 0, -10}, 10, 10);
    add_wall({0, 0, -8}, 40, 40, {.flags = {.see_through = true}});
    add_wall({0, 0, -7}, 40, 40, {.flags = {.hidden = true}});
    add(grid(1), scaled({-40, 40, -1}, {0, 0, -6}));  // It faces away.
    add_wall({0, 0, -0.05});                          // Before the near plane.

    Explainer explainer = explainer_for({});
    const Covering whole = require(explainer.find_covers(entries[sign].handle));
    EXPECT_EQ(whole.uncovered, 0U);
    ASSERT_EQ(whole.covers.size(), 2U);
    EXPECT_EQ(whole.covers[0].id, left);
    EXPECT_EQ(whole.covers[1].instance, entries[right].handle);
    EXPECT_NEAR(whole.covers[0].points, 0.75 * whole.points, 0.05 * whole.points);

    const Plane cuts_the_walls{{0, 0, -1}, -12};
    view.clip_planes = {&cuts_the_walls, 1};
    require(explainer.set_view(view));
    const Covering cut = require(explainer.find_covers(entries[sign].handle));
    ASSERT_EQ(cut.covers.size(), 1U);
    EXPECT_EQ(cut.covers[0].id, 1U);
    EXPECT_NEAR(cut.uncovered, 0.5 * cut.points, 0.05 * cut.points);
}

TEST_F(Explain, AHeapOfInstancesAtOnePlaceGetsFewerRays) {
    const std::uint32_t first = add_cube({0, 0, -5});
    for (int copy = 0; copy < 20000; ++copy) add_cube({1e-6 * copy, 0, -5});
    Explainer explainer = explainer_for({});
    const Covering covering = require(explainer.find_covers(entries[first].handle));
    EXPECT_THAT(covering.points, testing::AllOf(testing::Ge(8U), testing::Lt(128U)));
    EXPECT_GT(covering.uncovered, 0U) << "its front ties with the others'";
}

TEST_F(Explain, MisuseIsAnErrorThatNamesTheCause) {
    const InstanceHandle crate = entries[add_cube({0, 0, -5})].handle;
    Explainer explainer = require(Explainer::create(scene));
    EXPECT_THAT(describe(explainer.explain(crate)), HasSubstr("no view"));
    EXPECT_THAT(describe(explainer.set_view({&view, 1}, 1)), HasSubstr("no view 1"));
    EXPECT_THAT(describe(explainer.set_view(View{.projection = {}})), HasSubstr("singular"));
    require(explainer.set_view(view));
    EXPECT_THAT(describe(explainer.explain(crate)), HasSubstr("commit"));
    require(scene.remove(crate));
    require(scene.commit());
    EXPECT_THAT(describe(explainer.explain(crate)), HasSubstr("stale_handle"));
    EXPECT_THAT(describe(explainer.find_covers(crate)), HasSubstr("stale_handle"));
    EXPECT_THAT(describe(explainer.explain({&crate, 1}, {})), HasSubstr("as many"));
}

TEST_F(Explain, CutAwayIsWhatThePlanesLeaveNoTriangleOf) {
    const std::uint32_t cut = add(wedge, {});
    add(wedge, scaled({1, 1, 1}, {-0.3, 0, 0}));
    add(wedge, scaled({1, 1, 1}, {-0.2, 0, 0}));  // Its edge lies in the plane.
    add(wedge, scaled({1, 1, 1}, {9, 0, 0}));     // Any culler drops it.
    add(wedge, {}, {.bounds = unit_cube});        // Deformed.
    EXPECT_THAT(cut_away({{{-1, 1, 0}, -0.2}}), ElementsAre(cut));
    // Each of these leaves a corner of the wedge, but not the same one.
    EXPECT_THAT(cut_away({{{-1, 0, 0}, -0.15}, {{0, 1, 0}, 0}}), ElementsAre(cut));
    EXPECT_THAT(cut_away({}), IsEmpty());
    EXPECT_THAT(describe(find_cut_away(scene, {std::vector<Plane>(1), 1})), HasSubstr("no normal"));
}

TEST(CutAway, LinesAndPointsAreTestedAsWhatTheyAre) {
    const std::vector<Vec3> ends{{-1, 0, 0}, {1, 0, 0}};
    const std::vector<Plane> slab{{{1, 0, 0}, 0.5}, {{-1, 0, 0}, 0.5}};
    const Sections sections{slab, 10};
    EXPECT_TRUE(require(is_cut_away({ends, Ids{0, 1}, 1}, {}, sections)));
    EXPECT_FALSE(require(is_cut_away({ends, Ids{0, 1}, 2}, {}, sections)));
    EXPECT_TRUE(require(is_cut_away({ends, Ids{0, 1}, 2}, {.position = {2, 0, 0}}, sections)));
    EXPECT_FALSE(require(is_cut_away({ends, Ids{0, 1}, 2}, {.position = {NAN, 0, 0}}, sections)));
    EXPECT_THAT(describe(is_cut_away({ends, Ids{0, 2}, 2}, {}, sections)), HasSubstr("index 2"));
    EXPECT_THAT(describe(is_cut_away({ends, Ids{0, 1}, 3}, {}, sections)), HasSubstr("whole"));
}

}  // namespace
}  // namespace sightline::test
