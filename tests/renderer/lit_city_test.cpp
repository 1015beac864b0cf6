#include <gmock/gmock.h>

#include <string>

#include "loader/city.hpp"
#include "renderer/camera.hpp"
#include "renderer/renderer.hpp"
#include "support/full_run.hpp"

namespace sightline::tests {
namespace {

using namespace tools;

constexpr Lighting lit_and_shadowed{.lights = true, .shadows = true};

TEST(LitCity, EveryMethodOnEitherApiGivesTheSameBytes) {
    Stage stage(generate_city(1));
    const View view = make_view(city_tour(1)[10], {.width = 321, .height = 181});
    std::vector<std::uint8_t> first;
    for (const Method method : {Method::none, Method::vulkan, Method::opengl, Method::queries}) {
        const std::unique_ptr<Device> device = open_device(method);
        Renderer renderer(*device, stage, {.method = method, .lighting = lit_and_shadowed});
        const Frame frame = renderer.draw(view, Picture::shaded);
        if (first.empty()) first = frame.rgba;
        EXPECT_EQ(compare(frame, {.rgba = first}).pixels, 0)
            << "method " << static_cast<int>(method);
    }
}

TEST(LitCity, ListsAreNearTheLightsThatReachAndFewCastersAreDrawn) {
    const std::uint32_t blocks_per_side = full_run() ? 39 : default_city_blocks;
    Stage stage(generate_city(blocks_per_side, 1500));
    ASSERT_EQ(stage.model().lights.size(), 1500);
    const std::unique_ptr<Device> device = open_device(Method::vulkan);
    Renderer renderer(*device, stage, {.lighting = lit_and_shadowed, .shadow_map_size = 512});

    const std::vector<Pose> tour = city_tour(blocks_per_side);
    LightCounts lights;
    Shadows shadows;
    for (std::size_t step = 0; step < tour.size(); step += tour.size() / (full_run() ? 12 : 2)) {
        const View view =
            make_view(tour[step], {.width = 640, .height = 360, .far_distance = 5000});
        renderer.draw(view, Picture::none);
        const Frame frame = renderer.draw(view, Picture::ids_and_shaded);
        lights.listed_per_pixel += frame.lights.listed_per_pixel;
        lights.reaching_per_pixel += frame.lights.reaching_per_pixel;
        shadows.draws += frame.shadows.draws;
        shadows.unculled_draws += frame.shadows.unculled_draws;
    }
    const double listed = lights.listed_per_pixel / lights.reaching_per_pixel;
    const double drawn =
        static_cast<double>(shadows.draws) / static_cast<double>(shadows.unculled_draws);
    RecordProperty("listed_for_each_reaching", std::to_string(listed));
    RecordProperty("share_of_shadow_draws", std::to_string(drawn));
    EXPECT_THAT(listed, testing::AllOf(testing::Ge(1), testing::Le(5)));
    EXPECT_THAT(drawn, testing::AllOf(testing::Gt(0), testing::Le(0.25)));
}

}  // namespace
}  // namespace sightline::tests
