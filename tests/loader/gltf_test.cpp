#include <cmath>

#include "gltf_files.hpp"
#include "loader/load_model.hpp"
#include "loader/measure.hpp"
#include "loader/read_file.hpp"
#include "support/shared_files.hpp"

namespace sightline::tests {
namespace {

using namespace tools;
using testing::ElementsAre;

TEST_F(Gltf, TheContainerIsKnownByItsContentsUnderAnyName) {
    write("50% é.bin", binary);
    const std::string text = json(R"("uri":"50%%20%C3%A9.bin",)");
    for (const auto& file : {write("a.GLTF", glb()), write("no extension", glb()),
                             write("b.Glb", text), write("c.gltf", "\xEF\xBB\xBF\r\n" + text)}) {
        EXPECT_EQ(triangle_count(load_model(file)), 1U) << file;
    }
}

TEST_F(Gltf, IdsRunByNodeThenPrimitiveThenGpuInstance) {
    append("meshes", R"({"primitives":[{"attributes":{"POSITION":0},"mode":0},)"
                     R"({"attributes":{"POSITION":0},"indices":1}]})");
    arrays["nodes"] = R"({"mesh":1,"name":"many"})";
    instance_by(R"("TRANSLATION":0)");
    append("nodes", R"({"mesh":0,"name":"last"},{"mesh":0,"name":"root","children":[0]})");
    arrays["scenes"] = R"({"nodes":[2,1]})";
    const Model model = load();
    std::vector<std::string> order;
    for (const ModelInstance& instance : model.instances) {
        order.push_back(model.names[instance.name] + std::to_string(instance.geometry) +
                        std::to_string(std::lround(instance.transform.position[1])));
    }
    EXPECT_THAT(order, ElementsAre("root00", "many10", "many10", "many12", "many00", "many00",
                                   "many02", "last00"));
    EXPECT_EQ(model.geometries.size(), 2U) << "the two meshes share their triangle";
}

TEST_F(Gltf, StripsFansAndLoopsBecomeListsThatWindOneWay) {
    store(bytes_of<float>({0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0}));
    append("accessors", R"({"bufferView":2,"count":4,"componentType":5126,"type":"VEC3"})");
    const auto indices = [&](const std::string& mode) {
        arrays["meshes"] = R"({"primitives":[{"attributes":{"POSITION":2},"mode":)" + mode + "}]}";
        return load().geometries[0].indices;
    };
    EXPECT_THAT(indices("2"), ElementsAre(0, 1, 1, 2, 2, 3, 3, 0));
    EXPECT_THAT(indices("3"), ElementsAre(0, 1, 1, 2, 2, 3));
    EXPECT_THAT(indices("4"), ElementsAre(0, 1, 2));
    EXPECT_THAT(indices("5"), ElementsAre(0, 1, 2, 1, 3, 2));
    EXPECT_THAT(indices("6"), ElementsAre(1, 2, 0, 2, 3, 0));
}

TEST_F(Gltf, TranslationsKeepMillimetresFarFromZero) {
    arrays["nodes"] =
        R"({"translation":[5000000,0,0],"children":[1]},{"mesh":0,"translation":[0.001,0,0]})";
    EXPECT_DOUBLE_EQ(load().instances[0].transform.position[0], 5000000.001);
}

TEST_F(Gltf, BoundsFitTheDecodedVerticesWhateverTheFileClaims) {
    edit("accessors", R"("VEC3")", R"("VEC3","min":[0,0,0],"max":[0.1,0.1,0])");
    EXPECT_EQ(load().geometries[0].bounds.max, (Vec3{1, 2, 0}));

    store(bytes_of<std::int16_t>({-32768, 0, 0, 0, 32767, 0, 0, 0, 0, 32767, 0, 0}),
          R"(,"byteStride":8)");
    append("accessors", R"({"bufferView":2,"count":3,"componentType":5122,"type":"VEC3",)"
                        R"("normalized":true,"min":[-32768,0,0],"max":[32767,32767,0]})");
    edit("meshes", R"("POSITION":0)", R"("POSITION":2)");
    const Box bounds = load().geometries[0].bounds;
    EXPECT_EQ(bounds.min, (Vec3{-1, 0, 0}));
    EXPECT_EQ(bounds.max, (Vec3{1, 1, 0}));
}

TEST_F(Gltf, ATriangleWithANanIsLeftOut) {
    binary.replace(0, 4, bytes_of<float>({std::nanf("")}));
    const Model model = load();
    EXPECT_EQ(model.instances.size(), 1U);
    EXPECT_EQ(triangle_count(model), 0U);
    EXPECT_THAT(model.notes, testing::ElementsAre(testing::HasSubstr("Left out 1 ")));
}

TEST_F(Gltf, EachGpuInstanceHasItsOwnPlaceAndWinding) {
    std::vector<float> interleaved;
    for (int i = 0; i < 100; ++i) {
        interleaved.insert(interleaved.end(),
                           {static_cast<float>(2 * i), 0, 0, i % 2 == 0 ? 1.0F : -1.0F, 1, 1});
    }
    store(bytes_of(interleaved), R"(,"byteStride":24)");
    const std::string accessor =
        R"({"bufferView":2,"count":100,"componentType":5126,"type":"VEC3")";
    append("accessors", accessor + "}," + accessor + R"(,"byteOffset":12})");
    edit("nodes", "{", R"({"translation":[1000,0,0],)");
    instance_by(R"("TRANSLATION":2,"SCALE":3)");
    const Model model = load();
    ASSERT_EQ(model.instances.size(), 100U);
    for (int i = 0; i < 100; ++i) {
        EXPECT_EQ(model.instances[i].transform.position[0], 1000 + 2 * i);
        EXPECT_EQ(model.instances[i].transform.basis[0], i % 2 == 0 ? 1 : -1);
    }
}

TEST_F(Gltf, TransmissionIsSeeThroughAndOtherLooksAreAccepted) {
    arrays["extensionsRequired"] =
        R"("KHR_materials_transmission","KHR_texture_basisu","KHR_lights_punctual")";
    arrays["images"] = R"({"uri":"absent.ktx2"})";
    arrays["materials"] =
        R"({"extensions":{"KHR_materials_transmission":{}}},)"
        R"({"extensions":{"KHR_materials_transmission":{"transmissionFactor":1}}})";
    const Model model = load();
    EXPECT_EQ(model.materials[0].opacity, Opacity::opaque);
    EXPECT_EQ(model.materials[1].opacity, Opacity::transmissive);
}

TEST_F(Gltf, ANumberOfAnyLengthIsTheNearestDouble) {
    const std::string zeros(400, '0');
    const std::map<std::string, double> numbers{
        {"0.50000000000000000000", 0.5},
        {"-3.25" + zeros + " \r\n", -3.25},
        {"0.1000000000000000055511151231257827021181583404541015625", 0.1},
        {"123456789012345678901234567890", 1.2345678901234568e29},
        {"0." + zeros + "125E+401", 1.25},
        {"25" + zeros + "e-401", 2.5},
        {"1e" + zeros + "2", 100},
        {"9007199254740993." + zeros + "1", 9007199254740994.0},  // Just past a tie.
        {"1e-400", 0}};
    for (const auto& [text, value] : numbers) {
        arrays["nodes"] = R"({"mesh":0.000000000000000000000,"translation":[)" + text + ",0,0]}";
        EXPECT_EQ(load().instances.at(0).transform.position[0], value) << text;
    }
    for (const std::string text : {"1e400", "1.5x", "-", "Infinity", "null", "[1]", "\"1\""}) {
        arrays["nodes"] = R"({"mesh":0,"translation":[)" + text + ",0,0]}";
        expect_refused("at nodes[0].translation");
    }
}

TEST_F(Gltf, AHiddenNodeHidesItsDescendantsAndTheirLights) {
    const auto node = [](const std::string& name, const std::string& visibility,
                         const std::string& children) {
        return R"({"mesh":0,"name":")" + name + R"(","children":[)" + children +
               R"(],"extensions":{"KHR_lights_punctual":{"light":0},"KHR_node_visibility":{)" +
               visibility + "}}}";
    };
    arrays["nodes"] = node("root", "", "1,3");
    append("nodes", node("hidden", R"("visible":false)", "2"));
    append("nodes", node("within", R"("visible":true)", ""));
    append("nodes", node("shown", R"("visible":true)", ""));
    arrays["extensionsRequired"] = R"("KHR_node_visibility")";
    top_members = R"(,"extensions":{"KHR_lights_punctual":{"lights":[{"type":"point"}]}})";
    const Model model = load();
    ASSERT_EQ(model.instances.size(), 2U);
    EXPECT_EQ(model.names[model.instances[1].name], "shown");
    EXPECT_EQ(model.lights.size(), 2U);
}

TEST_F(Gltf, CesiumsCentreIsAddedAfterTheNodesTransformsToMeshesAndLights) {
    arrays["nodes"] = R"({"mesh":0,"translation":[0.001,0,0],"scale":[2,2,2],)"
                      R"("extensions":{"KHR_lights_punctual":{"light":0}}})";
    arrays["extensionsRequired"] = R"("CESIUM_RTC")";
    top_members = R"(,"extensions":{"CESIUM_RTC":{"center":[6378137,-2,3]},)"
                  R"("KHR_lights_punctual":{"lights":[{"type":"point"}]}})";
    const Model model = load();
    EXPECT_EQ(model.instances.at(0).transform.position, (DVec3{6378137.001, -2, 3}));
    EXPECT_EQ(model.lights.at(0).position, (DVec3{6378137.001, -2, 3}));
}

TEST_F(Gltf, BlendIsOpaqueUnlessSomethingHasAlpha) {
    edit("meshes", R"("indices":1)", R"("indices":1,"material":0)");
    const auto opacity = [&](const std::string& members) {
        arrays["materials"] = R"({"alphaMode":"BLEND")" + members + "}";
        const Model model = load();
        return model.materials.at(model.instances.at(0).material).opacity;
    };
    const std::string metal = R"(,"pbrMetallicRoughness":{)";
    const std::string gloss = R"(,"extensions":{"KHR_materials_pbrSpecularGlossiness":{)";
    EXPECT_EQ(opacity(""), Opacity::opaque);
    EXPECT_EQ(opacity(metal + R"("baseColorFactor":[0,0,0,1],"metallicRoughnessTexture":{}})"),
              Opacity::opaque);
    EXPECT_EQ(opacity(metal + R"("baseColorFactor":[1,1,1,0.999]})"), Opacity::blended);
    EXPECT_EQ(opacity(metal + R"("baseColorTexture":{"index":0}})"), Opacity::blended);
    EXPECT_EQ(opacity(gloss + R"("diffuseTexture":{"index":0}}})"), Opacity::blended);
    EXPECT_EQ(opacity(gloss + R"("diffuseFactor":[1,1,1,0.5]}})"), Opacity::blended);
    EXPECT_EQ(opacity(R"(,"extensions":{"KHR_materials_transmission":{"transmissionFactor":1}})"),
              Opacity::transmissive);

    const std::string plain = arrays["meshes"];
    const auto with_colours = [&](const std::string& colours) {
        arrays["meshes"] = plain;
        add_attribute("COLOR_0", colours);
        return opacity("");
    };
    const std::string normalized = R"(,"normalized":true)";
    EXPECT_EQ(with_colours(accessor<float>("VEC3", std::vector<float>(9))), Opacity::opaque);
    EXPECT_EQ(with_colours(accessor<float>("VEC4", {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0.9F})),
              Opacity::blended);
    EXPECT_EQ(with_colours(accessor<std::uint16_t>("VEC4", std::vector<std::uint16_t>(12, 65534),
                                                   normalized)),
              Opacity::blended);
    EXPECT_EQ(with_colours(
                  accessor<std::uint8_t>("VEC4", std::vector<std::uint8_t>(12, 255), normalized)),
              Opacity::opaque);

    const std::string fade = accessor<float>("VEC4", std::vector<float>(12, -1));
    edit("meshes", R"("indices")", R"("targets":[{"COLOR_0":)" + fade + R"(}],"indices")");
    EXPECT_EQ(opacity(""), Opacity::opaque);
    edit("nodes", "}", R"(,"weights":[0.5]})");
    EXPECT_EQ(opacity(""), Opacity::blended);
}

TEST_F(Gltf, TextInAnotherEncodingIsRefusedWithTheCure) {
    arrays["nodes"] = "{\"name\":\"T\xFCr\"}";
    expect_refused("save it as UTF-8");
    expect_bad_model(write("wide.gltf", std::string("\xFF\xFE{\0}\0", 6)), "save it as UTF-8");
}

TEST_F(Gltf, DeepNestingNeedsNoStack) {
    constexpr int depth = 200'000;
    arrays["extras"] = std::string(depth, '[') + std::string(depth, ']');
    arrays["nodes"] = "";
    for (int node = 1; node <= depth; ++node) {
        append("nodes", R"({"translation":[1,0,0],"children":[)" + std::to_string(node) + "]}");
    }
    append("nodes", R"({"mesh":0})");
    EXPECT_EQ(load().instances.at(0).transform.position[0], depth);
    arrays["nodes"] = arrays["extras"];
    expect_refused("not valid glTF 2.0 at nodes[0]");
}

TEST_F(Gltf, ABadValueIsNamedByItsPath) {
    expect_refused("nodes", "}", R"(},{"translation":[NaN,0,0]})", "at nodes[1].translation:");
    expect_refused("nodes", "}", R"(},{},{"scale":[1]})", "needs 3 (at nodes[2].scale)");
    expect_refused("nodes", "}", R"(,"children":[1]},{"children":[2,"3"]})",
                   "at nodes[1].children[1]:");
    expect_refused("meshes", "1", R"(1,"mode":7)", "(at meshes[0].primitives[0].mode)");
}

TEST_F(Gltf, AMissingEmptyOrForeignFileIsRefused) {
    expect_bad_model(folder / "absent.glb", "No such file");
    expect_bad_model(folder, "directory");
    expect_bad_model(write("empty.glb", ""), "empty");
    expect_bad_model(write("page.glb", "<html>"), "not glTF");
    expect_bad_model(write("data.json", "{}"), "not glTF");
    expect_bad_model(write("scene.blend", "BLENDER"), "unknown format");
    expect_bad_model(write("a.gltf", json(R"("uri":"absent.bin",)")), "absent.bin");
    std::filesystem::resize_file(write("huge.glb", glb()), (std::uintmax_t{4} << 30) + 1);
    expect_bad_model(folder / "huge.glb", "limit of 4 GiB");
}

TEST_F(Gltf, AFileCutAtAnyByteIsRefused) {
    const std::string text = json(R"("uri":"data.bin",)");
    write("data.bin", binary);
    for (const std::string& whole : {glb(), text}) {
        for (std::size_t size = 1; size < whole.size(); ++size) {
            expect_bad_model(write("cut.gltf", whole.substr(0, size)), "truncated");
        }
    }
    write("data.bin", binary.substr(1));
    expect_bad_model(write("whole.gltf", text), "data.bin is truncated");
}

TEST_F(Gltf, NodesThatAreNotTreesAreRefused) {
    expect_refused("nodes", "}", R"(,"children":[0]})", "cycle");
    expect_refused("nodes", "}", R"(},{"children":[2]},{"children":[1]})", "cycle");
    expect_refused("nodes", "}", R"(,"children":[1,2]},{"children":[2]},{})", "two parents");
    expect_refused("nodes", "}", R"(},{"children":[0]})", "also a child");
    expect_refused("scenes", "0", "0,0", "twice");
}

TEST_F(Gltf, AnIndexOutOfRangeIsRefused) {
    expect_refused("scenes", "0", "7", "node index 7 is out of range");
    expect_refused("nodes", "0", "7", "mesh index 7 is out of range");
    expect_refused("nodes", "0", "-1", "-1 is out of range");
    expect_refused("nodes", "}", R"(,"children":[7]})", "node index 7 is out of range");
    expect_refused("meshes", "0", "7", "accessor index 7 is out of range");
    expect_refused("meshes", "1", R"(1,"material":7)", "material index 7 is out of range");
    expect_refused("meshes", "1", R"(1,"mode":7)", "mode 7 is out of range");
    expect_refused("accessors", "0", "7", "buffer view index 7 is out of range");
    expect_refused("bufferViews", "0", "7", "buffer index 7 is out of range");
    expect_refused("bufferViews", "12", "13", "buffer view 1 is out of range");
    binary[44] = 3;
    expect_refused("mesh 0: vertex index 3 is out of range");
    expect_refused("accessors", "3",
                   R"(3,"sparse":{"count":3,"indices":{"bufferView":1,"componentType":5125},)"
                   R"("values":{"bufferView":0}})",
                   "sparse index 3 is out of range");
}

TEST_F(Gltf, ACountOfTwoBillionIsRefusedWhereverItIs) {
    const std::string cause = "count of 2000000000";
    expect_refused("accessors", R"("count":3)", R"("count":2000000000)", cause);
    expect_refused("accessors", R"("bufferView":0,"count":3)", R"("count":2000000000)", cause);
    expect_refused("accessors", "3",
                   R"(3,"sparse":{"count":2000000000,"values":{"bufferView":0},)"
                   R"("indices":{"bufferView":1,"componentType":5125}})",
                   cause);
    append("accessors", R"({"count":2000000000,"componentType":5126,"type":"VEC3"})");
    instance_by(R"("TRANSLATION":2)");
    expect_refused(cause + " instances");
}

TEST_F(Gltf, DamagedDracoIsRefused) {
    SIGHTLINE_REQUIRE_SHARED();
    const auto sample = shared_folder() / "gltf/khronos/Box/glTF-Draco";
    const std::string text = read_file(sample / "Box.gltf");
    std::string stream = read_file(sample / "Box.bin");
    write("Box.bin", stream);
    expect_bad_model(write("Box.gltf", replaced(text, ": 36,", ": 2000000000,")),
                     "count of 2000000000");
    write("Box.bin", stream.replace(0, 1, "?"));
    expect_bad_model(write("Box.gltf", text), "damaged Draco");
}

TEST_F(Gltf, WhatCannotBeDrawnRightIsRefused) {
    expect_refused("nodes", "}", R"(,"scale":[1e300,1,1]})", "not a finite float");
    expect_refused("nodes", "}", R"(,"matrix":[1,0]})", "needs 16");
    arrays["extensionsRequired"] = R"("VENDOR_curved_surfaces")";
    expect_refused("unsupported extension VENDOR_curved_surfaces");
}

}  // namespace
}  // namespace sightline::tests
