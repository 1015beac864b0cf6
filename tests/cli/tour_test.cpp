#include <gmock/gmock.h>

#include "cli/command_line.hpp"

namespace sightline::tests {
namespace {

using testing::Contains;
using testing::ElementsAre;

TEST_F(CommandLine, TheNearPlaneSparesWhatIsNearHoweverFarTheRestReaches) {
    // A strip 200 km long, and a sign 5 cm before the eye.
    write("road.obj",
          "o road\nv -1e5 -2 1e5\nv 1e5 -2 1e5\nv 0 -2 -1e5\nf 1 2 3\n"
          "o sign\nv -0.01 0 -0.05\nv 0.01 0 -0.05\nv 0 0.01 -0.05\nf 4 5 6\n");
    write("start.csv", "eye_x,eye_y,eye_z,target_x,target_y,target_z\n0,0,0,0,0,-1\n");
    const std::string cull = "cull road.obj --path start.csv --method cpu --json";
    EXPECT_THAT(run_well(cull).last("visible"), ElementsAre(0, 1));
    EXPECT_THAT(run_well(cull + " --near 1").last("visible"), ElementsAre(0));
}

TEST_F(CommandLine, TheTourCirclesABuildingAndThenGoesInside) {
    // A room of 10 by 6 by 3 whose faces look both ways, with a table in it.
    write("room.obj",
          "o room\nv 0 0 0\nv 10 0 0\nv 10 0 6\nv 0 0 6\nv 0 3 0\nv 10 3 0\nv 10 3 6\nv 0 3 6\n"
          "f 1 2 3 4\nf 4 3 2 1\nf 5 6 7 8\nf 8 7 6 5\nf 1 2 6 5\nf 5 6 2 1\n"
          "f 2 3 7 6\nf 6 7 3 2\nf 3 4 8 7\nf 7 8 4 3\nf 4 1 5 8\nf 8 5 1 4\n"
          "o table\nv 1 0.5 1\nv 9 0.5 1\nv 9 0.5 5\nv 1 0.5 5\nf 12 11 10 9\n");
    const Outcome outcome = run_well("cull room.obj --method cpu --size 320x180 --json");
    ASSERT_EQ(outcome.lines.size(), 120U);
    EXPECT_THAT(json_numbers<int>(outcome.lines[5], "visible"), ElementsAre(0));
    EXPECT_THAT(json_numbers<int>(outcome.lines[60], "visible"), Contains(1));
}

}  // namespace
}  // namespace sightline::tests
