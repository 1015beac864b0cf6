#include "sightline/debug_lines.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "core/allocations.hpp"
#include "core/occlusion/world.hpp"

namespace sightline::test {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::Pointwise;

constexpr Colour white{255, 255, 255, 255};
constexpr std::size_t ends_in_a_box = 24;

class Lines : public testing::Test {
protected:
    void expect_box(const Vec3& min, const Vec3& max, float tolerance = 1e-3F) const {
        Box box{{1e30F, 1e30F, 1e30F}, {-1e30F, -1e30F, -1e30F}};
        for (const LineVertex& vertex : lines.vertices()) {
            for (int axis = 0; axis < 3; ++axis) {
                box.min[axis] = std::min(box.min[axis], vertex.position[axis]);
                box.max[axis] = std::max(box.max[axis], vertex.position[axis]);
            }
        }
        EXPECT_THAT(box.min, Pointwise(FloatNear(tolerance), min));
        EXPECT_THAT(box.max, Pointwise(FloatNear(tolerance), max));
    }

    /// Of each box, in order.
    [[nodiscard]] Ids owners() const {
        Ids ids;
        for (std::size_t line = 0; line < lines.owners().size(); line += ends_in_a_box / 2) {
            ids.push_back(lines.owners()[line]);
        }
        return ids;
    }

    DebugLines lines = require(DebugLines::create());
    TrackedScene tracked;
    Scene& scene = tracked.scene;
};

TEST_F(Lines, ABoxFarFromZeroHasTwelveExactEdges) {
    const std::uint32_t crate = tracked.add_cube({5e6 + 0.25, 0, 0}, 2);
    tracked.add_cube({NAN, 0, 0});
    require(scene.commit());
    lines.clear({5e6, 0, 0});
    require(lines.add_bounds(
        scene, std::array{tracked.entries[0].handle, tracked.entries[1].handle}, white));
    EXPECT_FALSE(
        lines.add_bounds(scene, std::array{tracked.entries[0].handle, InstanceHandle{}}, white));
    EXPECT_THAT(owners(), ElementsAre(crate));
    expect_box({-0.75F, -1, -1}, {1.25F, 1, 1}, 0);
    std::set<std::pair<Vec3, Vec3>> edges;
    for (std::size_t end = 0; end < ends_in_a_box; end += 2) {
        const Vec3& a = lines.vertices()[end].position;
        const Vec3& b = lines.vertices()[end + 1].position;
        EXPECT_EQ(std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]), 2);
        edges.insert(std::minmax(a, b));
    }
    EXPECT_EQ(edges.size(), 12U);
    EXPECT_EQ(lines.vertices()[0b101].position, (Vec3{1.25F, -1, 1}));
}

TEST_F(Lines, ALimitKeepsTheNearestBoxesInViewAndAllocatesNothingOnceWarm) {
    for (int step = 0; step < 2000; ++step) tracked.add_cube({0, 0, 2.0 * (1000 - step) - 1});
    require(scene.set_hidden(tracked.entries[1001].handle, true));
    require(scene.commit());
    const View view = view_of({});
    require(lines.add_bounds(scene, white, {.view = &view, .max_boxes = 3}));

    const std::size_t allocations = allocations_so_far();
    lines.clear();
    require(lines.add_bounds(scene, white, {.view = &view, .max_boxes = 3}));
    EXPECT_EQ(allocations_so_far(), allocations);
    EXPECT_THAT(owners(), ElementsAre(1000, 1002, 1003));
    EXPECT_TRUE(lines.truncated());

    lines.clear();
    require(lines.add_bounds(scene, white));
    EXPECT_EQ(owners().size(), 1999U);
    EXPECT_FALSE(lines.truncated());
}

TEST_F(Lines, EachLevelOfTheHierarchyHoldsTheWholeSceneInMoreBoxes) {
    require(scene.commit());
    EXPECT_EQ(require(count_hierarchy_levels(scene)), 0U);
    for (int step = 0; step < 2000; ++step) tracked.add_cube({1.0 * step, 0, 0});
    require(scene.commit());
    const std::uint32_t levels = require(count_hierarchy_levels(scene));
    EXPECT_GE(levels, 3U);
    std::size_t boxes = 0;
    for (std::uint32_t level = 0; level <= levels; ++level) {
        lines.clear();
        require(lines.add_hierarchy(scene, level, white));
        expect_box({-0.5F, -0.5F, -0.5F}, {1999.5F, 0.5F, 0.5F}, 0.1F);
        EXPECT_EQ(owners().size() > boxes, level < levels);
        boxes = owners().size();
    }
}

TEST_F(Lines, CulledBoxesTakeTheColourOfTheirReason) {
    const Ids listed{tracked.add_cube({0, 0, -2})};
    const std::uint32_t occluded = tracked.add_cube({0, 0, -4});
    const std::uint32_t behind = tracked.add_cube({0, 0, 6});
    const std::uint32_t hidden = tracked.add_cube({0, 0, -8});
    require(scene.set_hidden(tracked.entries[hidden].handle, true));
    require(scene.commit());
    Explainer explainer = require(Explainer::create(scene));
    require(explainer.set_view(view_of({}), {.ids = listed}));
    const ReasonColours colours = default_reason_colours();
    require(lines.add_reasons(explainer, colours));
    ASSERT_THAT(owners(), ElementsAre(occluded, behind, hidden));
    std::size_t end = 0;
    for (const Reason reason : {Reason::occluded, Reason::outside_plane, Reason::hidden}) {
        EXPECT_EQ(lines.vertices()[end].colour, colours[static_cast<std::size_t>(reason)]);
        end += ends_in_a_box;
    }
}

TEST_F(Lines, TheClustersThatALightTouchesSurroundIt) {
    const std::vector<Light> lights{{.position = {5e6 + 2, 1, -20}, .range = 1}};
    const View view = view_of({.eye = {5e6, 0, 0}});
    const LightGrid grid = require(LightGrid::create(
        lights, view, {.tile_pixels = view.viewport.width / 64, .depths = SliceDepths{10, 40}}));
    const Ids counts = require(grid.count(lights));
    lines.clear(view.origin);
    require(lines.add_light_clusters(grid, counts, {&white, 1}));
    EXPECT_EQ(std::ssize(owners()), std::ranges::count(counts, 1U));
    expect_box({0.7F, -0.3F, -21.3F}, {3.3F, 2.3F, -18.7F}, 0.5F);

    lines.clear();
    require(lines.add_light_clusters(grid, counts, {&white, 1}, {.max_boxes = 2}));
    EXPECT_EQ(owners().size(), 2U);
    EXPECT_TRUE(lines.truncated());
    EXPECT_THAT(describe(lines.add_light_clusters(grid, {}, {&white, 1})), HasSubstr("one count"));
}

TEST_F(Lines, AFrustumEndsAtItsFarPlaneOrAtTheDepthGiven) {
    const auto expect_frustum = [&](const Camera& camera, const Vec3& far_corner, float near_z) {
        lines.clear(camera.eye);
        require(lines.add_frustum(view_of(camera), white, 90));
        EXPECT_EQ(lines.vertices().size(), ends_in_a_box);
        expect_box({-far_corner[0], -far_corner[1], far_corner[2]},
                   {far_corner[0], far_corner[1], near_z}, 0.02F);
    };
    const float slope = 1 / std::sqrt(3.0F);
    expect_frustum({.eye = {5e6, 0, 0}, .near_distance = 1, .far_distance = 9},
                   {16 * slope, 9 * slope, -9}, -1);
    expect_frustum({.far_distance = std::numeric_limits<float>::infinity(),
                    .clip = {.depth_range = DepthRange::zero_to_one, .reversed_depth = true}},
                   {160 * slope, 90 * slope, -90}, -0.1F);
    expect_frustum({.near_distance = -10, .parallel_height = 18}, {16, 9, -80}, 10);
    EXPECT_THAT(describe(lines.add_frustum(view_of({}), white, NAN)), HasSubstr("max_depth"));
}

}  // namespace
}  // namespace sightline::test
