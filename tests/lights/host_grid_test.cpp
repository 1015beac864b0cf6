#include <cfenv>
#include <cmath>

#include "light_cases.hpp"
#include "sightline/limits.hpp"

namespace sightline::tests {
namespace {

using tools::or_throw;

TEST(SceneLights, BadLightsAreNamedAndChangeNothing) {
    Scene scene = or_throw(Scene::create());
    or_throw(scene.set_lights(std::vector<Light>(3, {.range = 7})));
    const auto expect_refused = [&](const Light& bad, const char* cause) {
        const std::vector<Light> lights{{}, bad};
        expect_error(scene.set_lights(lights), ErrorCode::invalid_argument, cause);
        expect_error(scene.update_lights(1, lights), ErrorCode::invalid_argument, "light 2");
        expect_error(LightGrid::create(lights, camera()), ErrorCode::invalid_argument, "light 1");
    };
    expect_refused({.position = {0, std::nan(""), 0}}, "position");
    expect_refused({.position = {HUGE_VAL, 0, 0}}, "position");
    expect_refused({.range = -1}, "range");
    expect_refused({.range = std::nanf("")}, "range");
    expect_refused({.half_angle = 45}, "radians");
    expect_refused({.direction = {}, .half_angle = 1}, "direction");
    expect_error(scene.update_lights(2, std::vector<Light>(2)), ErrorCode::invalid_argument,
                 "past");
    expect_error(scene.set_lights(std::vector<Light>(limits::lights + 1)), ErrorCode::limit,
                 "1048576");
    EXPECT_THAT(scene.lights(), testing::AllOf(testing::SizeIs(3),
                                               testing::Each(testing::Field(&Light::range, 7))));
}

// The host's grid runs the shaders' own code, on a processor that flags what they must not do.
TEST(HostGrid, NothingDividesByZeroOrMakesANaN) {
    std::vector<Light> lights;
    for (const DVec3& position : {DVec3{}, {0, 0, -10}, {5, 0, 0}, {0, 0, 5}, {3, 4, -5}}) {
        for (const float range : {0.0F, 1e-20F, 5.0F, 1e12F}) {
            for (const float degrees : {0.0F, 45.0F, 90.0F, 180.0F}) {
                for (const Vec3& direction : {Vec3{0, 0, -1}, {0, 0, 1}, {1, 0, 0}}) {
                    lights.push_back({.position = position,
                                      .range = range,
                                      .direction = direction,
                                      .half_angle = degrees * degree});
                }
            }
        }
    }
    for (const View& view : {camera(), camera({.width = 100, .height = 60, .ortho_height = 20})}) {
        const LightGrid grid = or_throw(LightGrid::create(lights, view, {.tile_pixels = 20}));
        std::feclearexcept(FE_ALL_EXCEPT);
        const std::vector<std::uint32_t> counts = or_throw(grid.count(lights));
        const std::uint32_t at_eye = grid.cluster_at({});
        EXPECT_EQ(std::fetestexcept(FE_DIVBYZERO | FE_INVALID), 0);
        EXPECT_GT(counts.at(at_eye), 0U);
    }
}

TEST(HostGrid, EachClusterHoldsTheMiddleOfItsCorners) {
    for (std::uint32_t seed = 0; seed < 20; ++seed) {
        const World world = random_world(seed);
        const LightGrid grid =
            or_throw(LightGrid::create(world.lights, world.view, {.tile_pixels = 50, .slices = 5}));
        const auto [columns, rows, slices] = grid.size();
        EXPECT_EQ(columns, (world.view.viewport.width + 49) / 50);
        for (std::uint32_t cluster = 0; cluster < columns * rows * slices; ++cluster) {
            DVec3 middle{};
            for (const DVec3& corner : grid.corners(cluster)) {
                for (std::size_t axis = 0; axis < 3; ++axis) middle[axis] += corner[axis] / 8;
            }
            ASSERT_EQ(grid.cluster_at(middle), cluster) << "seed " << seed;
        }
    }
}

}  // namespace
}  // namespace sightline::tests
