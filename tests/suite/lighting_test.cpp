// Clustered lights and shadow casters. Each picture is compared, byte for byte, with one that walks
// every light and draws every caster.

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>
#include <numbers>

#include "every_method.hpp"
#include "loader/city.hpp"
#include "loader/shapes.hpp"
#include "renderer/matrices.hpp"
#include "support/full_run.hpp"
#include "support/left_handed.hpp"

namespace sightline::tests {
namespace {

using namespace tools;

ModelLight point_light(const DVec3& position, float range) {
    return {.position = position, .intensity = 10, .range = range};
}

ModelLight sun(const Vec3& direction) {
    return {.kind = LightKind::directional, .direction = direction};
}

/// How many of the lights reach a point, once their ranges and angles are scaled.
std::uint32_t count_reaching(std::span<const ModelLight> lights, const glm::dvec3& point,
                             double scale) {
    return static_cast<std::uint32_t>(std::ranges::count_if(lights, [&](const ModelLight& light) {
        if (light.kind == LightKind::directional) return true;
        const glm::dvec3 offset = point - glm::make_vec3(light.position.data());
        if (glm::length(offset) >= scale * light.range) return false;
        const glm::dvec3 axis = glm::normalize(glm::dvec3(glm::make_vec3(light.direction.data())));
        const double cosine = std::clamp(glm::dot(glm::normalize(offset), axis), -1.0, 1.0);
        return light.kind == LightKind::point || std::acos(cosine) < scale * light.outer_angle;
    }));
}

/// Checks each pixel's list and the frame's means against plain geometry, for a view whose depths
/// run from 0 to 1.
void expect_true_counts(const Frame& frame, const View& view, std::span<const ModelLight> lights) {
    const glm::dmat4 to_world = glm::inverse(to_doubles(view.projection) * to_doubles(view.view));
    const glm::dvec2 size(view.viewport.width, view.viewport.height);
    double covered = 0;
    double least = 0;
    double most = 0;
    std::size_t short_lists = 0;
    for (std::size_t at = 0; at < frame.depths.size(); ++at) {
        if (frame.picture.ids[at] == IdPicture::background) continue;
        const glm::dvec2 pixel(at % view.viewport.width, at / view.viewport.width);
        const glm::dvec2 clip = 2.0 * (pixel + 0.5) / size - 1.0;
        const glm::dvec4 point =
            to_world *
            glm::dvec4(clip.x, view.clip.flipped_y ? -clip.y : clip.y, frame.depths[at], 1);
        const glm::dvec3 world = glm::dvec3(point) / point.w + glm::make_vec3(view.origin.data());
        const std::uint32_t surely = count_reaching(lights, world, 0.999);
        short_lists += frame.lights.listed[at] < surely ? 1 : 0;
        ++covered;
        least += surely;
        most += count_reaching(lights, world, 1.001);
    }
    EXPECT_EQ(short_lists, 0U);
    EXPECT_GT(least, 0) << "no light reaches what is seen";
    EXPECT_GE(frame.lights.reaching_per_pixel, least / covered);
    EXPECT_LE(frame.lights.reaching_per_pixel, most / covered);
}

class EveryLitMethod : public EveryMethod {
protected:
    /// Expects the unculled picture on the first frame and on the next, which it returns.
    static Frame expect_unculled_picture(Renderer& drawer, const View& view) {
        const Frame first = drawer.draw(view, Picture::ids_and_shaded);
        Frame second = drawer.draw(view, Picture::ids_and_shaded, ReadBack::surfaces);
        const Frame reference =
            drawer.draw_unculled(view, Picture::ids_and_shaded, first.lists.levels);
        EXPECT_EQ(compare(first, reference).pixels, 0U) << "on the first frame";
        EXPECT_EQ(compare(second, reference).pixels, 0U) << "on the second frame";
        return second;
    }

    Frame expect_lit(const View& view, const std::vector<ModelLight>& lights) {
        renderer().set_lighting({.lights = true});
        stage().set_lights(lights);
        Frame frame = expect_unculled_picture(renderer(), view);
        expect_true_counts(frame, view, lights);
        return frame;
    }

    void cast_shadows(const std::vector<ModelLight>& lights) {
        renderer().set_lighting({.lights = true, .shadows = true});
        stage().set_lights(lights);
    }

    struct Part {
        std::uint64_t draws = 0;
        std::uint64_t pixels = 0;
    };

    /// What the shadows of these instances add to `frame`.
    Part part_of(const Ids& casters, const Frame& frame, const View& view) {
        const auto set_never_casts = [&](bool never) {
            for (const Id id : casters) {
                stage().edit(id, [&](InstanceDesc& desc) { desc.flags.never_casts = never; });
            }
        };
        set_never_casts(true);
        const Frame without = renderer().draw(view, Picture::ids_and_shaded);
        set_never_casts(false);
        return {frame.shadows.draws - without.shadows.draws, compare(without, frame).pixels};
    }

    Id add_ground() { return add(Shape::cube, at({{0, -2.5, 0}, {600, 1, 600}})); }

    static bool clusters_lights() { return culls_in_shaders(GetParam().options.method); }
};

INSTANTIATE_TEST_SUITE_P(, EveryLitMethod, testing::ValuesIn(lit_variants()),
                         testing::PrintToStringParamName());

TEST_P(EveryLitMethod, ATowerFarBehindTheEyeShadesTheGroundInView) {
    add_ground();
    const Id tower = add(Shape::cube, at({{0, 30, 200}, {4, 64, 4}}));
    const Id aside = add(Shape::cube, at({{3000, 30, 200}, {4, 64, 4}}));
    cast_shadows({sun({0, -0.2F, -0.98F})});
    const Frame frame = expect_unculled_picture(renderer(), camera());
    EXPECT_GT(part_of({tower}, frame, camera()).pixels, 500U);
    EXPECT_EQ(part_of({aside}, frame, camera()).draws, 0U);
    EXPECT_EQ(frame.shadows.unculled_draws, 3 * 4U);
}

TEST_P(EveryLitMethod, NoShadowIsLostAtTheSplitsOrTheSidesOfBlendedCascades) {
    add_ground();
    // Over the top of the view, so close together that some lie at every split and at both sides.
    Ids slats;
    for (double z = 1; z < 100; z *= 1.07) {
        for (const double x : {-1.05 * z, 0.0, 1.05 * z, -9.0, 9.0}) {
            slats.push_back(add(Shape::cube, at({{x, 80, -z}, {0.2 * z, 0.1, 0.04 * z}})));
        }
    }
    cast_shadows({sun({0, -1, 0})});
    const Lens perspective{.width = 191, .height = 107, .far_distance = 100};
    Lens parallel = perspective;
    parallel.ortho_height = 10;
    for (const View& view :
         {camera(perspective), make_view({.eye = {0, 3, 0}, .target = {0, -2, -50}}, parallel)}) {
        const Frame frame = expect_unculled_picture(renderer(), view);
        ASSERT_EQ(frame.shadows.maps.size(), 4U);
        for (const ShadowMap& cascade : frame.shadows.maps) EXPECT_GT(cascade.draws, 1U);
        EXPECT_LT(frame.shadows.draws, frame.shadows.unculled_draws / 2);
        EXPECT_GT(part_of(slats, frame, view).pixels, 500U);
    }
}

TEST_P(EveryLitMethod, PointAndSpotLightsBehindTheEyeCastShadowsIntoView) {
    add_wall();
    const Id between = add_cube({0, 0, 2});
    const Id behind_light = add_cube({0, 0, 9});
    const Id out_of_range = add_cube({0, 40, 5});
    ModelLight spot = point_light({0, 0, 5}, 30);
    spot.kind = LightKind::spot;
    spot.outer_angle = 0.5F;
    for (const ModelLight& light : {point_light({0, 0, 5}, 30), spot}) {
        // This sun shines along the wall, and so casts nothing on it or from behind the eye.
        cast_shadows({sun({0, -1, 0}), light});
        const Frame frame = expect_unculled_picture(renderer(), camera());
        EXPECT_EQ(frame.shadows.maps.size(), light.kind == LightKind::spot ? 5U : 10U);
        EXPECT_GT(part_of({between}, frame, camera()).pixels, 1000U);
        EXPECT_EQ(part_of({behind_light, out_of_range}, frame, camera()).draws, 0U);
    }
}

TEST_P(EveryLitMethod, AnInstanceThatOnlyCastsHasAShadowAndHidesNothing) {
    add_ground();
    const Id wall = add_wall({{0, 0, -5}, {4, 4, 1}});
    const Id cube = add_cube({0, 0, -15});
    stage().edit(wall, [](InstanceDesc& desc) { desc.flags.only_casts = true; });
    cast_shadows({sun({0, -0.6F, -0.8F})});
    const Frame frame = expect_unculled_picture(renderer(), camera());
    EXPECT_FALSE(contains(frame.lists.ids(), wall));
    EXPECT_TRUE(contains(frame.picture.visible_ids(), cube));
    EXPECT_GT(part_of({wall}, frame, camera()).pixels, 100U);
}

TEST_P(EveryLitMethod, AShadowHasTheLevelOfDetailThatTheEyeSees) {
    const std::array<CoarserLevel, 2> levels{
        {{shapes::sphere(8), 0.1F}, {shapes::sphere(4), 0.4F}}};
    stage().set_geometry(static_cast<std::uint32_t>(Shape::custom), shapes::sphere(16), levels);
    add_ground();
    const Id near_eye = add(Shape::custom, at({{0, 0, -5}, {2, 2, 2}}));
    const Id near_light = add(Shape::custom, at({{0, 3, -84}}));
    cast_shadows({sun({0, -1, 0}), point_light({0, 4, -85}, 200)});
    const Frame frame = expect_unculled_picture(renderer(), camera());
    EXPECT_EQ(level_of(frame.lists.levels, near_eye), 0U);
    EXPECT_EQ(level_of(frame.lists.levels, near_light), 2U);
    EXPECT_GT(part_of({near_eye}, frame, camera()).pixels, 100U);
}

TEST_P(EveryLitMethod, SpotsFromANeedleToNearlyASphereLightAllThatTheyReach) {
    add_wall();
    for (const double degrees : {1, 89, 90, 120, 179}) {
        SCOPED_TRACE(degrees);
        ModelLight spot = point_light({1, 0, -3}, 10);
        spot.kind = LightKind::spot;
        spot.direction = degrees < 45    ? Vec3{0.6F, 0, -0.8F}
                         : degrees < 150 ? Vec3{1, 0, 0}
                                         : Vec3{0, 0, 1};
        spot.outer_angle = static_cast<float>(glm::radians(degrees));
        spot.inner_angle = spot.outer_angle;  // A hard edge shows any loss.
        const Frame frame = expect_lit(camera(), {spot});
        if (clusters_lights() && degrees == 1) {
            EXPECT_LT(frame.lights.listed_per_pixel, 0.2);
        }
    }
}

TEST_P(EveryLitMethod, ALightBehindTheEyeLightsASurfaceJustPastTheNearPlane) {
    add_wall({{0, 0, -0.15}});
    const Frame frame =
        expect_lit(camera(), {point_light({0, 0, 1}, 5), point_light({0, 0, 6}, 5)});
    EXPECT_EQ(frame.lights.reaching_per_pixel, 1);
    EXPECT_EQ(frame.lights.listed_per_pixel, 1);
}

TEST_P(EveryLitMethod, ThreeHundredLightsInOneClusterAreAllListedAndHarmNoOther) {
    add_wall();
    std::vector<ModelLight> lights;
    for (int index = 0; index < 300; ++index) {
        lights.push_back(point_light({0.001 * index, 0, -9.5}, 1.5));
        lights.back().colour = {0.01F, 0.0001F * static_cast<float>(index), 0};
    }
    lights[150].range = std::numeric_limits<float>::infinity();
    const Frame frame = expect_lit(camera({.width = 63, .height = 35}), lights);
    EXPECT_EQ(frame.lights.listed.at(17 * 63 + 31), 300U);
    if (clusters_lights()) {
        EXPECT_EQ(frame.lights.listed.front(), 1U);
    }
}

TEST_P(EveryLitMethod, BuildAndLookUpAgreeInAnOffsetViewportWithYUpOrDown) {
    add_wall({{0, 0, -10}, {60, 40, 1}, 30});
    std::vector<ModelLight> lights;
    for (int index = 0; index < 12; ++index) {
        const double x = 1.5 * index - 11;
        lights.push_back(
            point_light({x, 4.5 - index % 3 * 2, -9.5 - x * std::tan(std::numbers::pi / 6)}, 1.2F));
    }
    const Viewport viewport = full_run() ? Viewport{960, 0, 951, 533} : Viewport{200, 0, 193, 109};
    for (const bool flipped : {false, true}) {
        View view = camera({.width = viewport.width, .height = viewport.height});
        view.viewport = viewport;
        view.clip.flipped_y = flipped;
        const LightCounts counts = expect_lit(view, lights).lights;
        if (clusters_lights()) {
            EXPECT_LT(counts.listed_per_pixel, 5 * counts.reaching_per_pixel);
        }
    }
}

TEST_P(EveryLitMethod, AnOrthographicViewIsLitAtEveryDepthOnBothSidesOfTheEye) {
    std::vector<ModelLight> lights;
    for (int step = 0; step < 10; ++step) {
        const DVec3 centre{3.0 * step - 13.5, 0, 45 - 10.0 * step};
        add_wall({centre, {2, 2, 1}});
        lights.push_back(point_light({centre[0], 0, centre[2] + 1}, 2));
    }
    const Lens lens{192, 108, 60, 20, -50, 50};
    EXPECT_EQ(expect_lit(camera(lens), lights).lights.reaching_per_pixel, 1);
}

TEST_P(EveryLitMethod, AHiddenLightIsDroppedAndOneThatReachesOnlyGlassIsNot) {
    add_wall();
    add_wall({{0, 0, -4}, {3, 3, 1}}, Look::glass);
    const ModelLight on_wall = point_light({6, 0, -9}, 2);
    const ModelLight hidden = point_light({0, 0, -12.5}, 2);
    const Frame dark = expect_lit(camera(), {on_wall, hidden});
    if (clusters_lights()) {
        EXPECT_EQ(dark.lights.listed.at(54 * 192 + 96), 0U);
    }
    const Frame lit = expect_lit(camera(), {on_wall, hidden, point_light({0, 0, -3.5}, 1)});
    EXPECT_GT(compare(lit, dark).pixels, 500U);
}

TEST_P(EveryLitMethod, TheLitAndShadowedCityIsTheSameAtOddSizesLeftHandedAndInSection) {
    Stage city(generate_city(1));
    RendererOptions options = GetParam().options;
    options.lighting = {.lights = true, .shadows = true};
    Renderer walker(device(), city, options);
    const std::vector<Pose> tour = city_tour(1);
    const Frame frame = expect_unculled_picture(walker, make_view(tour[0], {157, 91}));
    EXPECT_GT(frame.lights.reaching_per_pixel, 0.2);
    EXPECT_LT(frame.shadows.draws, frame.shadows.unculled_draws / 4);

    const Frame mirrored =
        expect_unculled_picture(walker, left_handed(make_view(tour[0], {157, 91})));
    EXPECT_NEAR(mirrored.lights.reaching_per_pixel, frame.lights.reaching_per_pixel, 0.01);
    EXPECT_LT(mirrored.shadows.draws, mirrored.shadows.unculled_draws / 4);

    const Plane below_three_metres{{0, -1, 0}, 3};
    View cut = make_view(tour[30], {67, 131});
    cut.clip_planes = {&below_three_metres, 1};
    expect_unculled_picture(walker, cut);
}

}  // namespace
}  // namespace sightline::tests
