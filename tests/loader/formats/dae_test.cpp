#include "loader/formats/format_files.hpp"

namespace sightline::tests {
namespace {

using tools::Opacity;

struct Dae : FormatFiles {
    Dae() : FormatFiles("model.dae") {}
};

const std::string inputs = R"(<input semantic="VERTEX" source="#v" offset="0"/>)";
const std::string triangle =
    R"(<triangles count="1" material="skin">)" + inputs + "<p>0 1 2</p></triangles>";
const std::string instance = R"(<instance_geometry url="#g"/>)";

/// Each member is XML that goes into an otherwise fixed file.
struct Collada {
    std::string asset;
    std::string vertices = "1 0 0 0 2 0 0 0 3";
    int vertex_count = 3;
    std::string primitives = triangle;
    std::string libraries;
    std::string node = instance;

    [[nodiscard]] std::string text() const {
        return "<COLLADA><asset>" + asset + R"(</asset><library_geometries><geometry id="g"><mesh>
<source id="p"><float_array>)" +
               vertices + R"(</float_array><technique_common><accessor stride="3" count=")" +
               std::to_string(vertex_count) + R"("/></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>)" +
               primitives + "</mesh></geometry></library_geometries>" + libraries +
               R"(<library_visual_scenes><visual_scene><node id="top">)" + node +
               "</node></visual_scene></library_visual_scenes></COLLADA>";
    }
};

/// Each node instances the next one `copies` times, and the last has the triangle.
Collada chain(int length, int copies) {
    Collada file{.libraries = "<library_nodes>", .node = R"(<instance_node url="#n0"/>)"};
    for (int i = 0; i < length; ++i) {
        file.libraries += "<node id=\"n" + std::to_string(i) + "\">";
        for (int copy = 0; copy < copies; ++copy)
            file.libraries += "<instance_node url=\"#n" + std::to_string(i + 1) + "\"/>";
        file.libraries += "</node>";
    }
    file.libraries +=
        "<node id=\"n" + std::to_string(length) + "\">" + instance + "</node></library_nodes>";
    return file;
}

TEST_F(Dae, ComesOutInMetresWithYUpUnlessToldOtherwise) {
    const std::string inches = Collada{R"(<unit meter="0.0254"/><up_axis> Z_UP </up_axis>)"}.text();
    expect_shape(load(Collada().text()), 1, {0, 0, 0}, {1, 2, 3});
    expect_shape(load(inches), 1, {0, 0, -0.0508}, {0.0254, 0.0762, 0});
    expect_shape(load(replaced(inches, "Z_UP", "X_UP")), 1, {-0.0508, 0, 0}, {0, 0.0254, 0.0762});
    expect_shape(load(inches, {Axis::y, 1}), 1, {0, 0, 0}, {1, 2, 3});
    expect_refused(replaced(inches, "0.0254", "0"), "--scale");
}

TEST_F(Dae, TransformsApplyInOrderAndInDoubles) {
    const std::string steps =
        "<translate>5000000.001 0 0</translate><rotate>0 0 1 90</rotate><scale>2 1 1</scale>"
        "<matrix>1 0 0 0 0 1 0 0 0 0 1 4 0 0 0 1</matrix>";
    expect_shape(load(Collada{.node = steps + instance}.text()), 1, {4999998.001, 0, 4},
                 {5000000.001, 2, 7});
    expect_shape(load(Collada{.node = "<lookat>0 0 0 1 0 0 0 1 0</lookat>" + instance}.text()), 1,
                 {-3, 0, 0}, {0, 2, 1});
}

TEST_F(Dae, ASkewSlidesPointsAlongItsSecondAxis) {
    const std::string file = Collada{.node = "<skew>45 0 1 0 2 0 0</skew>" + instance}.text();
    expect_shape(load(file), 1, {0, 0, 0}, {2, 2, 3});
    expect_shape(load(replaced(file, "45 0 1 0", "90 -1 1 0")), 1, {0, 0, 0}, {4, 2, 3});
    expect_refused(replaced(file, "45", "90"), "<skew>");
    expect_refused(replaced(file, "45 0 1 0", "45 1 0 0"), "<skew>");
}

TEST_F(Dae, APartWithAnotherUnitOrAxisIsReported) {
    const auto notes_with = [&](const std::string& asset) {
        return load(Collada{.node = "<asset>" + asset + "</asset>" + instance}.text()).notes;
    };
    EXPECT_THAT(notes_with(R"(<unit meter="1.0"/><up_axis>Y_UP</up_axis>)"), IsEmpty());
    EXPECT_THAT(notes_with(R"(<unit meter="0.01"/>)"), ElementsAre(HasSubstr("own units")));
    EXPECT_THAT(notes_with("<up_axis>Z_UP</up_axis>"), ElementsAre(HasSubstr("own units")));
}

TEST_F(Dae, ASkinHasItsBindShape) {
    const Collada file{.libraries = R"(<library_controllers><controller id="c"><skin source="#g">
<bind_shape_matrix>1 0 0 7 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix></skin></controller></library_controllers>)",
                       .node = R"(<instance_controller url="#c"/>)"};
    expect_shape(load(file.text()), 1, {7, 0, 0}, {8, 2, 3});
    expect_refused(replaced(file.text(), "source=\"#g\"", "source=\"#c\""), "cycle");
}

TEST_F(Dae, EachKindOfListCoversItsArea) {
    Collada file{
        .vertices = "0 0 0 9 0 0 9 4 0 0 4 0  1 1 0 3 1 0 3 3 0 1 3 0  5 1 0 5 3 0 7 3 0 7 1 0",
        .vertex_count = 12};
    const auto area_of = [&](const std::string& kind, const std::string& contents) {
        file.primitives = "<" + kind + ">" + inputs + contents + "</" + kind + ">";
        return covered_area(load(file.text()).geometries.at(0));
    };
    EXPECT_EQ(area_of("polylist", "<vcount>4 3</vcount><p>0 1 2 3 4 5 6</p>"), 38);
    EXPECT_EQ(area_of("triangles", R"(<input semantic="NORMAL" offset="1"/><p>0 99 1 99 2 99</p>)"),
              18);
    EXPECT_EQ(area_of("tristrips", "<p>0 1 3 2</p>"), 36);
    EXPECT_EQ(area_of("trifans", "<p>0 1 2 3</p>"), 36);
    EXPECT_EQ(area_of("polygons", "<ph><p>0 1 2 3</p><h>4 5 6 7</h><h>8 9 10 11</h></ph>"), 28);
}

TEST_F(Dae, EachModeOfTransparencyIsSeeThrough) {
    const auto opacity_with = [&](const std::string& shading) {
        const Collada file{
            .libraries =
                R"(<library_materials><material id="m"><instance_effect url="#m"/></material>
</library_materials><library_effects><effect id="m"><profile_COMMON><technique><phong>)" +
                shading + "</phong></technique></profile_COMMON></effect></library_effects>",
            .node = R"(<instance_geometry url="#g"><bind_material><technique_common>
<instance_material symbol="skin" target="#m"/></technique_common></bind_material></instance_geometry>)"};
        return opacity_of(load(file.text()), 0);
    };
    EXPECT_EQ(opacity_with(""), Opacity::opaque);
    EXPECT_EQ(opacity_with("<transparency><float>0.5</float></transparency>"), Opacity::blended);
    EXPECT_EQ(opacity_with("<transparent><color>1 1 1 0.5</color></transparent>"),
              Opacity::blended);
    EXPECT_EQ(
        opacity_with(R"(<transparent opaque="RGB_ZERO"><color>0 0 0 1</color></transparent>)"),
        Opacity::opaque);
    EXPECT_EQ(
        opacity_with(R"(<transparent opaque="RGB_ZERO"><color>0 1 0 1</color></transparent>)"),
        Opacity::blended);
    EXPECT_EQ(opacity_with("<transparent><texture/></transparent>"), Opacity::masked);
}

TEST_F(Dae, InstancedNodesShareGeometryAndAreCountedBeforeTheyAreMade) {
    const Model model = load(chain(3, 2).text());
    EXPECT_EQ(model.instances.size(), 8U);
    EXPECT_EQ(model.geometries.size(), 1U);
    EXPECT_EQ(load(chain(50'000, 1).text()).instances.size(), 1U);
    expect_refused(chain(80, 2).text(), "limit");
    expect_refused(Collada{.node = R"(<instance_node url="#top"/>)"}.text(), "cycle");
}

TEST_F(Dae, NothingIsLostInSilence) {
    EXPECT_THAT(
        load(Collada{.node = instance + R"(<instance_node url="other.dae#top"/>)"}.text()).notes,
        ElementsAre(HasSubstr("in other files")));
    expect_refused(Collada{.vertex_count = 2'000'000'000}.text(),
                   "9 numbers for 2000000000 vertices");
    expect_refused(Collada{.vertex_count = 2}.text(), "index 2 is out of range");
    expect_refused(replaced(Collada().text(), "count=\"1\"", "count=\"2\""), "do not match");
    expect_refused(Collada{.node = "<matrix>1 0 0</matrix>" + instance}.text(), "needs 16");
    expect_every_cut_refused(Collada().text(), 0);
}

}  // namespace
}  // namespace sightline::tests
