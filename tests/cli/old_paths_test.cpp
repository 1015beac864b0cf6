// Release 0.1.0 left FBX as it is stored, and took an IFC file in feet to be in metres. The boxes
// and paths here are that release's, and the options are those of the changelog's upgrade steps.

#include <gmock/gmock.h>

#include "cli/command_line.hpp"
#include "loader/child_process.hpp"
#include "sightline/geometry.hpp"
#include "support/shared_files.hpp"

namespace sightline::tests {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// A wall of 4 by 0.2 units and 3 high, which stands at (1000, 2000, 0) with Z up.
std::string wall_ifc(const std::string& unit) {
    return R"(ISO-10303-21;
HEADER;
FILE_DESCRIPTION((''),'2;1');
FILE_NAME('','',(''),(''),'','','');
FILE_SCHEMA(('IFC2X3'));
ENDSEC;
DATA;
#1=IFCPROJECT('0000000000000000000001',#19,'Project',$,$,$,$,(#2),#3);
#2=IFCGEOMETRICREPRESENTATIONCONTEXT($,'Model',3,1.E-05,#5,$);
#3=IFCUNITASSIGNMENT((#4));
#4=)" + unit +
           R"(;
#5=IFCAXIS2PLACEMENT3D(#6,$,$);
#6=IFCCARTESIANPOINT((0.,0.,0.));
#7=IFCLOCALPLACEMENT($,#5);
#8=IFCSITE('0000000000000000000008',#19,'Site',$,$,#7,$,$,.ELEMENT.,$,$,$,$,$);
#9=IFCRELAGGREGATES('0000000000000000000009',#19,$,$,#1,(#8));
#10=IFCWALL('0000000000000000000010',#19,'Wall',$,$,#7,#11,$);
#11=IFCPRODUCTDEFINITIONSHAPE($,$,(#12));
#12=IFCSHAPEREPRESENTATION(#2,'Body','SweptSolid',(#13));
#13=IFCEXTRUDEDAREASOLID(#14,#5,#17,3.);
#14=IFCRECTANGLEPROFILEDEF(.AREA.,$,#15,4.,0.2);
#15=IFCAXIS2PLACEMENT2D(#16,$);
#16=IFCCARTESIANPOINT((1000.,2000.));
#17=IFCDIRECTION((0.,0.,1.));
#18=IFCRELCONTAINEDINSPATIALSTRUCTURE('0000000000000000000018',#19,$,$,(#10),#8);
#19=IFCOWNERHISTORY($,$,$,.ADDED.,$,$,$,0);
#20=IFCMEASUREWITHUNIT(IFCLENGTHMEASURE(0.3048),#21);
#21=IFCSIUNIT(*,.LENGTHUNIT.,$,.METRE.);
#22=IFCDIMENSIONALEXPONENTS(1,0,0,0,0,0,0);
ENDSEC;
END-ISO-10303-21;
)";
}

class OldPaths : public CommandLine {
protected:
    Outcome run_cached(const std::string& arguments) {
        return run_well(arguments, "XDG_CACHE_HOME=\"$PWD\"");
    }

    void expect_box(const std::string& scene, const DVec3& min, const DVec3& max) {
        const std::string line = run_cached("info --json " + scene).lines.at(0);
        EXPECT_THAT(json_numbers<double>(line, "min"),
                    testing::Pointwise(testing::DoubleNear(1e-4), min));
        EXPECT_THAT(json_numbers<double>(line, "max"),
                    testing::Pointwise(testing::DoubleNear(1e-4), max));
    }

    std::vector<int> seen_from(const std::string& row, const std::string& scene) {
        write("old.csv", "eye_x,eye_y,eye_z,target_x,target_y,target_z\n" + row + "\n");
        return run_cached("cull --json --method frustum --fov 10 --path old.csv " + scene)
            .last("visible");
    }
};

TEST_F(OldPaths, FitAnFbxFileWithUpYAndScale1) {
    SIGHTLINE_REQUIRE_SHARED();
    const std::string cabinet = "'" + (shared_folder() / "files/fbx-z-up.fbx").string() + "'";
    const std::string row = "3.5,4.25,9,3.5,4.25,0";
    expect_box(cabinet + " --up y --scale 1", {3, 4, 0}, {4, 4.5, 2});
    EXPECT_THAT(seen_from(row, cabinet + " --up y --scale 1"), ElementsAre(0));
    EXPECT_THAT(seen_from(row, cabinet), IsEmpty());
}

TEST_F(OldPaths, FitAnIfcFileAsTheyAreOrWithScale1IfItIsInFeet) {
    if (!tools::find_program("IfcConvert")) GTEST_SKIP() << "needs IfcConvert on the PATH";
    write("feet.ifc", wall_ifc("IFCCONVERSIONBASEDUNIT(#22,.LENGTHUNIT.,'FOOT',#20)"));
    const std::string row = "1000,1.5,-1990,1000,1.5,-2000";
    expect_box("feet.ifc --scale 1", {998, 0, -2000.1}, {1002, 3, -1999.9});
    EXPECT_THAT(seen_from(row, "feet.ifc --scale 1"), ElementsAre(0));
    EXPECT_THAT(seen_from(row, "feet.ifc"), IsEmpty());

    write("metric.ifc", wall_ifc("IFCSIUNIT(*,.LENGTHUNIT.,.DECI.,.METRE.)"));
    expect_box("metric.ifc", {99.8, 0, -200.01}, {100.2, 0.3, -199.99});
    expect_box("metric.ifc --up y --scale 1", {998, 1999.9, 0}, {1002, 2000.1, 3});
}

TEST_F(CommandLine, UpAndScaleAreChecked) {
    write("point.obj", "v 1 2 3\np 1\n");
    EXPECT_THAT(run_well("info point.obj --json --up -Z --scale 2").last("max"),
                ElementsAre(2, -6, 4));
    for (const std::string option : {"--up w", "--up xy", "--scale 0", "--scale nan"}) {
        const Outcome outcome = run("info point.obj " + option);
        EXPECT_EQ(outcome.status, 2) << option;
        EXPECT_THAT(outcome.errors, testing::HasSubstr(option));
    }
}

}  // namespace
}  // namespace sightline::tests
