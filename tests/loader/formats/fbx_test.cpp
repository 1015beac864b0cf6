#include <zlib.h>

#include <numbers>
#include <vector>

#include "loader/formats/format_files.hpp"

namespace sightline::tests {
namespace {

using tools::Opacity;
using namespace std::string_literals;

struct Fbx : FormatFiles {
    Fbx() : FormatFiles("model.fbx") {}
};

/// Lines such as `"Lcl Scaling", 2,2,2`, with the types that the reader does not need left out.
std::string properties(std::initializer_list<std::string_view> lines) {
    std::string text = "Properties70: {\n";
    for (const std::string_view line : lines)
        text += "P: " + replaced(std::string(line), "\",", R"(", "", "", "",)") + "\n";
    return text + "}\n";
}

const std::string metres = properties({R"("UnitScaleFactor", 100)"});

/// Node 2 draws a triangle with the corners (1, 0, 0), (0, 2, 0) and (0, 0, 3). Node 3 is its
/// parent.
std::string scene(const std::string& settings, const std::string& node = "",
                  const std::string& parent = "") {
    return "; FBX 7.4.0 project file\nGlobalSettings: {" + settings + R"(}
Objects: {
  Geometry: 1, "Geometry::", "Mesh" {
    Vertices: *9 { a: 1,0,0,0,2,0
,0,0,3 }
    PolygonVertexIndex: *3 { a: 0,1,-3 }
  }
  Model: 2, "Model::Sail", "Mesh" {)" +
           node + R"(}
  Model: 3, "Model::Mast", "Null" {)" +
           parent + R"(}
}
Connections: {
  C: "OO",3,0
  C: "OO",2,3
  C: "OO",1,2
})";
}

std::string with_more(const std::string& file, const std::string& objects,
                      const std::string& connections) {
    return replaced(file, "}\nConnections: {", objects + "}\nConnections: {" + connections);
}

const std::string z_up_in_inches =
    properties({R"("UpAxis", 2)", R"("FrontAxis", 1)", R"("FrontAxisSign", -1)",
                R"("CoordAxis", 0)", R"("UnitScaleFactor", 2.54)"});

TEST_F(Fbx, ComesOutInMetresWithYUp) {
    expect_shape(load(scene(metres)), 1, {0, 0, 0}, {1, 2, 3});
    expect_shape(load(scene("")), 1, {0, 0, 0}, {0.01, 0.02, 0.03});
    expect_shape(load(scene(z_up_in_inches)), 1, {0, 0, -0.0508}, {0.0254, 0.0762, 0});
    expect_shape(load(scene(properties({R"("UpAxis", 2)"}))), 1, {0, 0, -0.02}, {0.01, 0.03, 0});
    expect_shape(load(scene(properties({R"("CoordAxisSign", -1)"}))), 1, {-0.01, 0, 0},
                 {0, 0.02, 0.03});
}

TEST_F(Fbx, UpAndScaleEachReplaceWhatTheFileSays) {
    expect_shape(load(scene(z_up_in_inches), {Axis::y, 1}), 1, {0, 0, 0}, {1, 2, 3});
    expect_shape(load(scene(z_up_in_inches), {.up = Axis::y}), 1, {0, 0, 0},
                 {0.0254, 0.0508, 0.0762});
    expect_shape(load(scene(z_up_in_inches), {.metres_per_unit = 2}), 1, {0, 0, -4}, {2, 6, 0});
    const std::string impossible = scene(properties({R"("UpAxis", 7)", R"("UnitScaleFactor", 0)"}));
    expect_refused(impossible, "--up");
    expect_shape(load(impossible, {Axis::y, 1}), 1, {0, 0, 0}, {1, 2, 3});
}

TEST_F(Fbx, PivotsOrdersAndGeometricTransformsApply) {
    const auto with = [&](std::initializer_list<std::string_view> lines) {
        return load(scene(metres, properties(lines)));
    };
    expect_shape(with({R"("Lcl Rotation", 0,0,90)", R"("RotationPivot", 1,0,0)"}), 1, {-1, -1, 0},
                 {1, 0, 3});
    expect_shape(with({R"("Lcl Scaling", 2,2,2)", R"("ScalingPivot", 1,0,0)"}), 1, {-1, 0, 0},
                 {1, 4, 6});
    expect_shape(with({R"("Lcl Rotation", 90,0,90)"}), 1, {0, 0, 0}, {3, 1, 2});
    expect_shape(with({R"("Lcl Rotation", 90,0,90)", R"("RotationOrder", 5)"}), 1, {-2, -3, 0},
                 {0, 0, 1});
    expect_shape(with({R"("PreRotation", 0,0,90)"}), 1, {-2, 0, 0}, {0, 1, 3});
    expect_shape(with({R"("PostRotation", 0,0,90)"}), 1, {0, -1, 0}, {2, 0, 3});
    expect_shape(with({R"("PreRotation", 0,0,90)", R"("RotationActive", 0)"}), 1, {0, 0, 0},
                 {1, 2, 3});
    expect_shape(load(scene(metres, properties({R"("GeometricTranslation", 5,0,0)"}),
                            properties({R"("GeometricTranslation", 0,9,0)",
                                        R"("Lcl Translation", 0,0,5000000.001)"}))),
                 1, {5, 0, 5000000.001}, {6, 2, 5000003.001});
}

TEST_F(Fbx, AParentsScaleIsInheritedInEachOfThreeWays) {
    const auto inheriting = [&](std::string_view way) {
        return load(scene(
            metres, properties({way, R"("Lcl Rotation", 0,0,90)", R"("Lcl Translation", 1,0,0)"}),
            properties({R"("Lcl Scaling", 10,1,1)"})));
    };
    expect_shape(inheriting(R"("InheritType", 0)"), 1, {8, 0, 0}, {10, 10, 3});
    expect_shape(inheriting(R"("InheritType", 1)"), 1, {-10, 0, 0}, {10, 1, 3});
    expect_shape(inheriting(R"("InheritType", 2)"), 1, {8, 0, 0}, {10, 1, 3});
}

TEST_F(Fbx, NodesShareAMeshAndGiveItTheirOwnMaterials) {
    const std::string two_faces =
        replaced(scene(metres), "*3 { a: 0,1,-3 }", R"(*6 { a: 0,1,-3,2,1,-1 }
        LayerElementMaterial: 0 { MappingInformationType: "ByPolygon" Materials: *2 { a: 0,1 } })");
    const Model model = load(with_more(
        two_faces,
        R"(Material: 4, "Material::Wood", "" {} Material: 6, "Material::Net", "" {} Texture: 7, "Texture::", "" {}
           Material: 5, "Material::Glass", "" {)" +
            properties({R"("TransparentColor", 1,1,1)", R"("TransparencyFactor", 0.5)"}) + "}",
        R"(C: "OO",4,2 C: "OO",5,2 C: "OO",1,3 C: "OO",6,3 C: "OP",7,6,"TransparentColor")"));
    EXPECT_EQ(model.geometries.size(), 2U);
    EXPECT_THAT(names_of(model), ElementsAre("Mast", "Mast", "Sail", "Sail"));
    EXPECT_THAT((std::array{opacity_of(model, 0), opacity_of(model, 1), opacity_of(model, 2),
                            opacity_of(model, 3)}),
                ElementsAre(Opacity::masked, Opacity::opaque, Opacity::opaque, Opacity::blended));
}

TEST_F(Fbx, ALightMovesWithTheUnitsAndAxes) {
    const Model model = load(with_more(
        scene(z_up_in_inches, "", properties({R"("Lcl Translation", 0,0,100)"})),
        R"(NodeAttribute: 4, "NodeAttribute::", "Light" {)" +
            properties({R"("LightType", 2)", R"("Intensity", 300)", R"("OuterAngle", 90)"}) + "}",
        R"(C: "OO",4,3)"));
    ASSERT_EQ(model.lights.size(), 1U);
    EXPECT_NEAR(model.lights[0].position[1], 2.54, 1e-9);
    EXPECT_THAT(model.lights[0].direction, ElementsAre(0, 0, 1));
    EXPECT_EQ(model.lights[0].intensity, 3);
    EXPECT_FLOAT_EQ(model.lights[0].outer_angle, std::numbers::pi_v<float> / 4);
}

TEST_F(Fbx, AHiddenNodeIsDrawnAndReported) {
    const Model model = load(scene(metres, "", properties({R"("Visibility", 0)"})));
    EXPECT_EQ(model.instances.size(), 1U);
    EXPECT_THAT(model.notes, ElementsAre(HasSubstr("\"Mast\"")));
    EXPECT_THAT(load(scene(metres, properties({R"("Show", 0)"}))).notes,
                ElementsAre(HasSubstr("hides 1 ")));
    EXPECT_THAT(load(scene(metres, properties({R"("Visibility", 1)"}))).notes, IsEmpty());
}

TEST_F(Fbx, Version6NamesItsObjects) {
    const Model model = load(R"(Objects: {
  Model: "Model::Sail", "Mesh" {
    Properties60: { Property: "Lcl Translation", "Lcl Translation", "A+",100,0,0 }
    Vertices: 100,0,0,0,200,0,0,0,300
    PolygonVertexIndex: 0,1,-3
    NodeAttributeName: "Geometry::Cloth"
  }
  Model: "Model::Spare", "Mesh" {}
}
Connections: { Connect: "OO", "Model::Sail", "Model::Scene" Connect: "OO", "Geometry::Cloth", "Model::Spare" })");
    expect_shape(model, 2, {0, 0, 0}, {2, 2, 3});
}

TEST_F(Fbx, NothingIsLostInSilence) {
    EXPECT_THAT(
        load(with_more(scene(metres),
                       R"(Geometry: 4, "Geometry::", "NurbsSurface" { Points: *0 {} })", ""))
            .notes,
        ElementsAre(HasSubstr("NURBS")));
    EXPECT_THAT(load(replaced(scene(metres), "Null", "Mesh")).notes,
                ElementsAre(HasSubstr("mesh is missing")));
    EXPECT_THAT(
        load(with_more(scene(metres), R"(Model: 4, "Model::Yard", "Null" {})", R"(C: "OO",2,4)"))
            .notes,
        ElementsAre(HasSubstr("second parents")));
    expect_refused(replaced(scene(metres), "\"OO\",3,0", "\"OO\",3,2"), "cycle");
    expect_refused(replaced(scene(metres), "Model: 3", "Model: 2"), "the id of another");
    expect_refused(replaced(scene(metres), "0,1,-3", "0,1,-4"), "index 3 is out of range");
    expect_refused(replaced(scene(metres), "*9", "*12"), "holds 9");
    expect_refused(scene(replaced(std::string(100'000, '{'), "{", "A: {")), "nest");
    expect_every_cut_refused(scene(metres), 0);
}

struct BinaryRecord {
    std::string name;
    std::string values;
    std::vector<BinaryRecord> children;
};

template <typename Size>
void append(std::string& file, const std::vector<BinaryRecord>& records) {
    for (const auto& [name, values, children] : records) {
        const std::size_t start = file.size();
        file += bytes_of(Size{0}) + bytes_of(Size{1}) + bytes_of(static_cast<Size>(values.size()));
        file.append(1, static_cast<char>(name.size())).append(name).append(values);
        if (!children.empty()) append<Size>(file, children);
        file.replace(start, sizeof(Size), bytes_of(static_cast<Size>(file.size())));
    }
    file.append(3 * sizeof(Size) + 1, '\0');
}

/// Its vertices are deflated, and its indices are not.
template <typename Size>
std::string binary_scene(std::uint32_t version, std::uint32_t coordinates = 9) {
    const auto sized = [](const std::string& bytes) {
        return bytes_of(static_cast<std::uint32_t>(bytes.size())) + bytes;
    };
    const auto id = [](std::int64_t number) { return 'L' + bytes_of(number); };
    std::string plain;
    for (const double value : {100, 0, 0, 0, 200, 0, 0, 0, 300}) plain += bytes_of(value);
    std::string packed(200, '\0');
    uLongf size = packed.size();
    compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<Bytef*>(plain.data()),
             plain.size());
    packed.resize(size);
    const BinaryRecord vertices{"Vertices",
                                'd' + bytes_of(coordinates) + bytes_of(1) + sized(packed)};
    const BinaryRecord indices{
        "PolygonVertexIndex",
        'i' + bytes_of(3) + bytes_of(0) + sized(bytes_of(0) + bytes_of(1) + bytes_of(-3))};
    std::string file = "Kaydara FBX Binary  \0\x1A\0"s + bytes_of(version);
    append<Size>(file, {{"Objects",
                         "",
                         {{"Geometry", id(1), {vertices, indices}},
                          {"Model", id(2) + 'S' + sized("Sail\0\1Model"s)}}},
                        {"Connections", "", {{"C", 'S' + sized("OO") + id(1) + id(2)}}}});
    return file;
}

TEST_F(Fbx, BinaryFilesHaveSizesOf32Or64Bits) {
    for (const std::string& file :
         {binary_scene<std::uint32_t>(7400), binary_scene<std::uint64_t>(7500)}) {
        const Model model = load(file);
        expect_shape(model, 1, {0, 0, 0}, {1, 2, 3});
        EXPECT_THAT(names_of(model), ElementsAre("Sail"));
    }
    expect_every_cut_refused(binary_scene<std::uint32_t>(7400), 13);
    expect_refused(binary_scene<std::uint32_t>(3000), "too old");
    expect_refused(binary_scene<std::uint32_t>(7400, 12), "does not unpack");
    expect_refused(binary_scene<std::uint32_t>(7400, 4'000'000'000), "would expand");
}

}  // namespace
}  // namespace sightline::tests
