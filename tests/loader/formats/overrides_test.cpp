// `--up` and `--scale` for the formats whose readers place the model before those apply.

#include "loader/formats/format_files.hpp"
#include "loader/ifc/length_unit.hpp"

namespace sightline::tests {
namespace {

struct GltfOverrides : FormatFiles {
    GltfOverrides() : FormatFiles("lamp.gltf") {}
};

TEST_F(GltfOverrides, TurnAndScaleInstancesAndLights) {
    write("point.bin", bytes_of(1.0F) + bytes_of(0.0F) + bytes_of(0.0F));
    const Model model =
        load(R"({"asset":{"version":"2.0"},"buffers":[{"uri":"point.bin","byteLength":12}],
        "bufferViews":[{"buffer":0,"byteLength":12}],
        "accessors":[{"bufferView":0,"componentType":5126,"count":1,"type":"VEC3"}],
        "meshes":[{"primitives":[{"attributes":{"POSITION":0},"mode":0}]}],
        "extensions":{"KHR_lights_punctual":{"lights":[{"type":"point","range":8}]}},
        "nodes":[{"mesh":0,"translation":[0,4,6],"extensions":{"KHR_lights_punctual":{"light":0}}}]})",
             {Axis::z, 0.5});
    expect_shape(model, 0, {0.5, 3, -2}, {0.5, 3, -2});
    EXPECT_THAT(model.lights.at(0).position, ElementsAre(0, 3, -2));
    EXPECT_THAT(model.lights.at(0).direction, ElementsAre(0, -1, 0));
    EXPECT_EQ(model.lights.at(0).range, 4);
}

TEST(IfcUnit, IsTheOneThatTheProjectAssigns) {
    const auto unit_with = [](const std::string& assigned) {
        return tools::ifc::length_unit(
            "#1=IFCPROJECT('a,(#9',$,$,$,$,$,$,(#9),#2);#2= IFCUNITASSIGNMENT((#3" + assigned +
            R"());
            #3=IFCSIUNIT(*,.AREAUNIT.,.KILO.,.SQUARE_METRE.); #4=IFCSIUNIT(*, .LENGTHUNIT., .MILLI., .METRE.);
            #5=IFCCONVERSIONBASEDUNIT(#9,.LENGTHUNIT.,'INCH',#6); #6=IFCMEASUREWITHUNIT(IFCLENGTHMEASURE(25.4),#4);
            #7=IFCCONVERSIONBASEDUNIT(#9,.LENGTHUNIT.,'FOOT',#8); #8=IFCMEASUREWITHUNIT(IFCRATIOMEASURE(12.),#5);)");
    };
    EXPECT_EQ(unit_with(""), 1);
    EXPECT_EQ(unit_with(",#4"), 0.001);
    EXPECT_DOUBLE_EQ(unit_with(",#7"), 0.3048);
}

}  // namespace
}  // namespace sightline::tests
