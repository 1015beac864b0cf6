// Levels of detail that the host chooses. The unculled picture applies them with no culler's help.

#include "every_method.hpp"
#include "loader/shapes.hpp"

namespace sightline::tests {
namespace {

using namespace tools;

TEST_P(EveryMethod, APinnedLevelIsDrawnAndOccludesAtAnyDistance) {
    const CoarserLevel with_gap{shapes::panes(2, 0.8F), 0.1F};
    stage().set_geometry(static_cast<std::uint32_t>(Shape::custom), shapes::square(),
                         {&with_gap, 1});
    const Id wall = add(Shape::custom, at({{0, 0, -10}, {10, 10, 1}}));
    const Id cube = add_cube({0, 0, -15});
    expect(camera(), {.occluded = {cube}});
    stage().edit(wall, [](InstanceDesc& desc) { desc.level = 5; });
    expect(camera(), {.shown = {wall, cube}});

    View coarse = camera();
    coarse.level_error_pixels = 1000;
    stage().edit(wall, [](InstanceDesc& desc) { desc.level = 0; });
    expect(coarse, {.shown = {wall}, .occluded = {cube}});
    stage().edit(wall, [](InstanceDesc& desc) { desc.level.reset(); });
    expect(coarse, {.shown = {wall, cube}});
}

TEST_P(EveryMethod, RangesOfDistanceHandOverAndAFadingWallHidesNothing) {
    const Id near_wall = add_wall({{0, 0, -10}, {8, 8, 1}});
    const Id far_wall = add_wall({{0, 0, -10}, {9, 9, 1}});
    const Id cube = add_cube({0, 0, -15});
    stage().edit(near_wall, [](InstanceDesc& desc) { desc.distances = {.to = 14, .fade_out = 2}; });
    stage().edit(far_wall, [](InstanceDesc& desc) { desc.distances = {.from = 12, .fade_in = 2}; });
    const auto from = [](double distance) {
        return camera({.eye = {0, 0, distance - 10}, .target = {0, 0, -10}});
    };
    expect(from(10), {.shown = {near_wall}, .outside = {far_wall}, .occluded = {cube}});
    expect(from(13), {.shown = {near_wall, far_wall}, .kept = {cube}});
    expect(from(16), {.shown = {far_wall}, .outside = {near_wall}, .occluded = {cube}});

    // Small steps, over which a culler may reuse its lists, and none on a range's very end.
    for (int step = 0; step < 20; ++step) draw(from(15.91 - 0.25 * step));
}

}  // namespace
}  // namespace sightline::tests
