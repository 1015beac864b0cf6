#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdlib>

#include "cli/little_house.hpp"
#include "renderer/json_numbers.hpp"
#include "support/shared_files.hpp"

namespace sightline::tests {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::MatchesRegex;
using testing::SizeIs;
using testing::StartsWith;

const std::string walk = " house.gltf --path walk.csv --size 160x90 ";
const std::string without_drivers = "VK_ICD_FILENAMES=absent.json VK_DRIVER_FILES=absent.json";

struct Outcome {
    int status = 0;
    std::vector<std::string> lines;  ///< Of standard output.
    std::string errors;

    [[nodiscard]] std::vector<int> last(const std::string& key) const {
        return json_numbers<int>(lines.at(lines.size() - 1), key);
    }
};

class CommandLine : public LittleHouse {
protected:
    Outcome run(const std::string& arguments, const std::string& environment = "") {
        const std::string command = "cd '" + folder.string() + "' && " + environment +
                                    " '" SIGHTLINE_EXECUTABLE "' " + arguments + " >out 2>err";
        const int status = std::system(command.c_str());
        Outcome outcome{.status = WEXITSTATUS(status), .errors = read("err")};
        std::istringstream output(read("out"));
        for (std::string line; std::getline(output, line);) outcome.lines.push_back(line);
        return outcome;
    }

    Outcome run_well(const std::string& arguments, const std::string& environment = "") {
        Outcome outcome = run(arguments, environment);
        EXPECT_EQ(outcome.status, 0) << arguments << "\n" << outcome.errors;
        return outcome;
    }
};

TEST_F(CommandLine, InfoCountsTilesAndNeedsNoDevice) {
    EXPECT_THAT(run_well("info house.gltf --json", without_drivers).lines,
                ElementsAre(R"({"instances":4,"triangles":8,"min":[-5,-5,-15],"max":[5,5,-5]})"));
    EXPECT_THAT(run_well("info house.gltf --json --tile 2x1x3").last("instances"), ElementsAre(24));
}

TEST_F(CommandLine, CullPrintsOnlyJsonAndDropsWhatIsHidden) {
    for (const std::string method : {"vulkan", "cpu", "frustum", "none"}) {
        const Outcome outcome = run_well(fmt::format("cull --json --method {} {}", method, walk),
                                         method == "vulkan" ? "" : without_drivers);
        EXPECT_THAT(
            outcome.lines,
            AllOf(SizeIs(3),
                  Each(MatchesRegex(R"(\{"frame":[0-2],"visible":\[[0-9,]*\],"triangles":[0-9]+)"
                                    R"(,"cull_ms":[0-9]+\.[0-9]+\})"))))
            << method;
        const bool occludes = method == "vulkan" || method == "cpu";
        EXPECT_THAT(outcome.lines.at(2),
                    HasSubstr(occludes ? R"([0,2,3],"triangles":6)" : R"([0,1,2,3],"triangles":8)"))
            << method;
        EXPECT_EQ(outcome.errors.find("Device: ") != std::string::npos, method == "vulkan");
    }
}

TEST_F(CommandLine, HidingOrCuttingAwayTheWallShowsTheCrate) {
    EXPECT_THAT(run_well("cull --json --hide 0,3" + walk).last("visible"), ElementsAre(1, 2));
    EXPECT_THAT(run_well("cull --json --section=0,0,-1,-12" + walk).last("visible"),
                ElementsAre(1));
}

TEST_F(CommandLine, TheLensOptionsDecideWhatIsInView) {
    const std::string cull = "cull --json --method frustum" + walk;
    EXPECT_THAT(run_well(cull + "--near 7 --far 12").last("visible"), ElementsAre(0, 3));

    write("walk.csv", "eye_x,eye_y,eye_z,target_x,target_y,target_z\n3,0,0,3,0,-1\n");
    EXPECT_THAT(run_well(cull).last("visible"), SizeIs(4));
    EXPECT_THAT(run_well(cull + "--fov 5").last("visible"), ElementsAre(0));
    EXPECT_THAT(run_well(cull + "--ortho 2.5").last("visible"), ElementsAre(0, 1, 2));
}

TEST_F(CommandLine, VerifyShowsWhatALossyOptionLoses) {
    EXPECT_THAT(run_well("verify --json" + walk).lines,
                AllOf(SizeIs(3),
                      Each(MatchesRegex(R"(\{"frame":[0-2],"differing_pixels":0,"lost":\[\]\})"))));

    const Outcome lossy = run("verify --json --min-pixels 12" + walk);
    EXPECT_EQ(lossy.status, 1);
    EXPECT_THAT(lossy.last("lost"), ElementsAre(3));
    EXPECT_THAT(lossy.errors, HasSubstr("instance 3 \"sign\""));
}

TEST_F(CommandLine, TheValidationLayersAreSilentWithEachFeatureOff) {
    for (const std::string without : {"draw-count", "multi-draw", "first-instance"}) {
        EXPECT_THAT(
            run_well(fmt::format("verify --validate --without {} {}", without, walk)).errors,
            HasSubstr("Validation messages: 0"));
    }
    run_well("bench --validate" + walk);
    run_well("cull --validate --reproject" + walk);
    run_well("render --validate --frame 2" + walk);
}

TEST_F(CommandLine, BenchTimesEachMethodBesideTheIdealFrame) {
    const Outcome outcome = run_well("bench --json" + walk);
    const auto row = [](const std::string& method, const std::string& instances) {
        return AllOf(StartsWith(R"({"method":")" + method + '"'),
                     HasSubstr(R"("instances":)" + instances));
    };
    EXPECT_THAT(outcome.lines, ElementsAre(row("ideal", "3.0"), row("vulkan", ""), row("cpu", ""),
                                           row("frustum", "4.0"), row("none", "4.0")));
    for (const std::string& line : outcome.lines) EXPECT_GT(json_number(line, "frame_ms"), 0);
}

TEST_F(CommandLine, RenderGivesTheSameBytesForEveryMethod) {
    SIGHTLINE_REQUIRE_SHARED();
    const std::string scenes = "'" + (shared_folder() / "scenes").string() + "'";
    const auto render = [&](const std::string& options) {
        run_well("render " + scenes + "/clinic.glb --path " + scenes +
                 "/paths/clinic_orbit.csv --size 480x270 -o picture.png " + options);
        return read("picture.png");
    };
    const std::string unculled = render("--frame 3 --method none");
    EXPECT_THAT(unculled, StartsWith("\x89PNG"));
    for (const std::string method : {"vulkan", "cpu", "frustum"}) {
        EXPECT_TRUE(render("--frame 3 --method " + method) == unculled) << method;
    }
    EXPECT_FALSE(render("--frame 4 --method none") == unculled);
}

TEST_F(CommandLine, AnEmptySceneWorksWithEveryVerb) {
    write("house.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{}]})");
    EXPECT_THAT(run_well("info house.gltf --json").lines,
                ElementsAre(R"({"instances":0,"triangles":0,"min":null,"max":null})"));
    EXPECT_THAT(run_well("cull house.gltf --json --method cpu").last("visible"), IsEmpty());
    for (const std::string verb : {"cull", "verify", "render", "bench"}) {
        run_well(verb + walk + "--validate");
    }
}

TEST_F(CommandLine, BadInputExitsWithTwoAndNamesTheCause) {
    write("broken.gltf", "{");
    const std::vector<std::pair<std::string, std::string>> cases{
        {"draw", "draw is not a verb"},
        {"info absent.glb", "absent.glb"},
        {"info broken.gltf --json", "broken.gltf"},
        {"info house.gltf --tile 4096x4096x2", "limit"},
        {"info house.gltf --tile 2x2", "--tile 2x2"},
        {"cull house.gltf --path absent.csv", "absent.csv"},
        {"cull house.gltf --size 16385x1", "16384"},
        {"cull house.gltf --size 0x10", "--size 0x10"},
        {"cull house.gltf --fov 180", "--fov 180"},
        {"cull house.gltf --fov 40 --ortho 3", "--ortho"},
        {"cull house.gltf --near 0", "--near"},
        {"cull house.gltf --near 1e-300", "--near"},
        {"cull house.gltf --near nan", "--near"},
        {"cull house.gltf --near 5 --far 2", "--far"},
        {"cull house.gltf --method magic", "vulkan, cpu, frustum or none"},
        {"cull house.gltf --method cpu --reproject", "--reproject"},
        {"cull house.gltf --threads 0", "--threads"},
        {"cull house.gltf --hide 4", "4 instances"},
        {"cull house.gltf --section=1,2,3", "four numbers"},
        {"cull house.gltf --without magic", "--without"},
        {"cull house.gltf --magic", "--magic"},
        {"render --frame 3" + walk, "frames 0 to 2"},
        {"render -o absent/picture.png" + walk, "absent/picture.png"},
        {"render -o /dev/full" + walk, "/dev/full"},
    };
    for (const auto& [arguments, cause] : cases) {
        const Outcome outcome = run(arguments);
        EXPECT_EQ(outcome.status, 2) << arguments;
        EXPECT_THAT(outcome.errors, HasSubstr(cause)) << arguments;
        EXPECT_THAT(outcome.lines, IsEmpty()) << arguments;
    }
}

TEST_F(CommandLine, WithoutADeviceItExitsWithThreeAndSaysWhatToInstall) {
    const Outcome outcome = run("verify" + walk, without_drivers);
    EXPECT_EQ(outcome.status, 3);
    EXPECT_THAT(outcome.errors, HasSubstr("mesa-vulkan-drivers"));
}

TEST_F(CommandLine, TheDemoChecksACityAndSavesItsPicture) {
    EXPECT_THAT(run_well("").lines, testing::Contains(HasSubstr(": 0 differing pixels")));
    EXPECT_THAT(read("sightline.png"), StartsWith("\x89PNG"));
}

}  // namespace
}  // namespace sightline::tests
