#include <cmath>
#include <numbers>

#include "loader/city.hpp"
#include "loader/load_model.hpp"
#include "loader/tile.hpp"
#include "scratch_files.hpp"
#include "support/shared_files.hpp"

namespace sightline::tests {
namespace {

using namespace tools;
using testing::DoubleNear, testing::ElementsAre, testing::FloatNear, testing::Pointwise;

class FileLights : public ScratchFiles {
protected:
    std::filesystem::path gltf(const std::string& lights,
                               const std::string& nodes = placing(0, "")) {
        return write("lights.gltf", R"({"asset":{"version":"2.0"},"nodes":[)" + nodes +
                                        R"(],"extensions":{"KHR_lights_punctual":{"lights":[)" +
                                        lights + "]}}}");
    }

    static std::string placing(int light, const std::string& members = "") {
        return "{" + members + R"("extensions":{"KHR_lights_punctual":{"light":)" +
               std::to_string(light) + "}}}";
    }

    /// A triangle, and a spot light 3 above it that shines along -Z.
    std::filesystem::path collada() {
        return write("spot.dae", R"(<?xml version="1.0"?><COLLADA version="1.4.1">
<library_lights><light id="l"><technique_common><spot><color>4 2 0</color>
<falloff_angle>60</falloff_angle></spot></technique_common></light></library_lights>
<library_geometries><geometry id="g"><mesh><source id="p"><float_array id="a" count="9">
0 0 0 1 0 0 0 1 0</float_array><technique_common><accessor source="#a" count="3" stride="3">
<param name="X"/><param name="Y"/><param name="Z"/></accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices><triangles count="1">
<input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles></mesh></geometry>
</library_geometries><library_visual_scenes><visual_scene id="s">
<node id="m"><instance_geometry url="#g"/></node>
<node id="n"><translate>0 3 0</translate><instance_light url="#l"/></node></visual_scene>
</library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>)");
    }
};

TEST_F(FileLights, NodesMoveAndTurnALightButDoNotScaleIt) {
    const Model model = load_model(gltf(
        R"({"type":"spot","color":[1,0.5,0],"intensity":40,"range":9,
            "spot":{"innerConeAngle":0.25,"outerConeAngle":2}})",
        R"({"translation":[5000000.25,0,0],"rotation":[0,0.70710678,0,0.70710678],
            "scale":[2,2,2],"children":[1]},)" +
            placing(0, R"("translation":[0,1,-1],)") + "," + placing(0, R"("scale":[0,0,0],)")));
    ASSERT_EQ(model.lights.size(), 2U);
    const ModelLight& light = model.lights[0];
    EXPECT_EQ(light.kind, LightKind::spot);
    EXPECT_THAT(light.position, Pointwise(DoubleNear(1e-6), DVec3{4999998.25, 2, 0}));
    EXPECT_THAT(light.direction, Pointwise(FloatNear(1e-6F), Vec3{-1, 0, 0}));
    EXPECT_THAT(light.colour, ElementsAre(1, 0.5, 0));
    EXPECT_THAT((std::array{light.intensity, light.range, light.inner_angle, light.outer_angle}),
                ElementsAre(40, 9, 0.25, 2));
    EXPECT_THAT(model.lights[1].direction, ElementsAre(0, 0, -1));
}

TEST_F(FileLights, WhatAFileLeavesOutHasTheDefaultsOfGltf) {
    const Model model = load_model(
        gltf(R"({"type":"spot","spot":{}},{"type":"point","range":0},{"type":"directional"})",
             placing(0) + "," + placing(1) + "," + placing(2)));
    ASSERT_EQ(model.lights.size(), 3U);
    EXPECT_FLOAT_EQ(model.lights[0].outer_angle, std::numbers::pi_v<float> / 4);
    EXPECT_EQ(model.lights[2].kind, LightKind::directional);
    for (const ModelLight& light : model.lights) {
        EXPECT_TRUE(std::isinf(light.range));
        EXPECT_EQ(light.intensity, 1);
    }
}

TEST_F(FileLights, ABadLightIsRefusedByNumber) {
    const std::string point = R"({"type":"point"})";
    expect_bad_model(gltf(point + R"(,{"type":"point","range":-2})"), "light 1 has the negative");
    expect_bad_model(gltf(R"({"type":"area"})"), "light 0 has the type \"area\"");
    expect_bad_model(gltf(R"({"type":"spot","spot":{"outerConeAngle":45}})"), "radians");
    expect_bad_model(gltf(point + R"(,{"type":"point","range":null})"), "lights[1].range:");
    expect_bad_model(gltf(point, placing(1)), "light index 1 is out of range");
    expect_bad_model(gltf(point, placing(0, R"("translation":[1e300,0,0],)")), "finite");
}

TEST_F(FileLights, ColladasLightsGetHalfAnglesAndAnIntensity) {
    const Model model = load_model(collada());
    ASSERT_EQ(model.lights.size(), 1U);
    const ModelLight& light = model.lights[0];
    EXPECT_EQ(light.kind, LightKind::spot);
    EXPECT_THAT(light.position, ElementsAre(0, 3, 0));
    EXPECT_THAT(light.direction, ElementsAre(0, 0, -1));
    EXPECT_THAT(light.colour, ElementsAre(1, 0.5, 0));
    EXPECT_EQ(light.intensity, 4);
    EXPECT_FLOAT_EQ(light.inner_angle, std::numbers::pi_v<float> / 6);
    EXPECT_GE(light.outer_angle, light.inner_angle);
}

TEST_F(FileLights, TheKhronosLampHasItsFive) {
    SIGHTLINE_REQUIRE_SHARED();
    const Model model = load_model(shared_folder() /
                                   "gltf/khronos/LightsPunctualLamp/glTF/LightsPunctualLamp.gltf");
    EXPECT_EQ(model.lights.size(), 5U);
}

TEST_F(FileLights, LoadingReportsRisingProgressAndCanBeCancelledAtEachReport) {
    std::string nodes = "{}";
    for (int i = 0; i < 9000; ++i) nodes += ",{}";
    for (const std::filesystem::path& file : {gltf("", nodes), collada()}) {
        std::vector<double> reports;
        load_model(file, [&](double done) { reports.push_back(done); });
        ASSERT_GE(reports.size(), 4U) << file;
        EXPECT_TRUE(std::ranges::is_sorted(reports)) << file;
        EXPECT_EQ(reports.front(), 0);
        EXPECT_EQ(reports.back(), 1);
        for (std::size_t stop = 0; stop < reports.size(); ++stop) {
            std::size_t calls = 0;
            const Progress cancel = [&](double) {
                if (calls++ == stop) throw std::domain_error("cancelled");
            };
            EXPECT_THROW(load_model(file, cancel), std::domain_error);
            EXPECT_EQ(calls, stop + 1);
        }
    }
}

TEST(TiledLights, FollowTheirCopiesButTheSunStaysSingle) {
    Model model = generate_city(1, 2);
    model.lights.push_back({.kind = LightKind::directional});
    const std::size_t instances = model.instances.size();
    tile(model, {1, 1, 2});
    ASSERT_EQ(model.lights.size(), 5U);
    const double step =
        model.instances[instances].transform.position[2] - model.instances[0].transform.position[2];
    EXPECT_DOUBLE_EQ(model.lights[4].position[2], model.lights[1].position[2] + step);

    model.instances.resize(1);
    EXPECT_THAT(
        [&] {
            tile(model, {1024, 1, 256});
        },
        testing::ThrowsMessage<InputError>(
            testing::HasSubstr("of 4 lights are past the limit of 1048576")));
    EXPECT_EQ(model.instances.size(), 1U);
}

TEST(CityLights, Are1500SpotsAndPointsWithRanges) {
    const std::vector<ModelLight> lights = generate_city().lights;
    EXPECT_EQ(lights.size(), 1500U);
    EXPECT_GT(std::ranges::count(lights, LightKind::spot, &ModelLight::kind), 500);
    EXPECT_GT(std::ranges::count(lights, LightKind::point, &ModelLight::kind), 500);
    EXPECT_LT(std::ranges::max(lights, {}, &ModelLight::range).range, 30);
}

}  // namespace
}  // namespace sightline::tests
