#include <fmt/core.h>
#include <gmock/gmock.h>

#include "cli/command_line.hpp"
#include "support/full_run.hpp"
#include "support/shared_files.hpp"

namespace sightline::tests {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::EndsWith;
using testing::Ge;
using testing::Gt;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Lt;
using testing::MatchesRegex;
using testing::SizeIs;
using testing::StartsWith;

TEST_F(CommandLine, InfoCountsTilesAndNeedsNoDevice) {
    EXPECT_THAT(run_well("info house.gltf --json", without_drivers).lines,
                ElementsAre(R"({"instances":4,"triangles":8,"min":[-5,-5,-15],"max":[5,5,-5]})"));
    EXPECT_THAT(run_well("info house.gltf --json --tile 2x1x3").last("instances"), ElementsAre(24));
}

TEST_F(CommandLine, CullPrintsOnlyJsonAndDropsWhatIsHidden) {
    for (const std::string method : {"vulkan", "opengl", "queries", "cpu", "frustum", "none"}) {
        const bool occludes = method != "frustum" && method != "none";
        const bool needs_device = occludes && method != "cpu";
        const Outcome outcome = run_well(fmt::format("cull --json --method {} {}", method, walk),
                                         needs_device ? "" : without_drivers);
        EXPECT_THAT(
            outcome.lines,
            AllOf(SizeIs(3),
                  Each(MatchesRegex(R"(\{"frame":[0-2],"visible":\[[0-9,]*\],"triangles":[0-9]+)"
                                    R"(,"cull_ms":[0-9]+\.[0-9]+\})"))))
            << method;
        EXPECT_THAT(outcome.lines.at(2),
                    HasSubstr(occludes ? R"([0,2,3],"triangles":6)" : R"([0,1,2,3],"triangles":8)"))
            << method;
        EXPECT_EQ(outcome.errors.find("Device: ") != std::string::npos, needs_device);
    }
}

TEST_F(CommandLine, HidingOrCuttingAwayTheWallShowsTheCrate) {
    EXPECT_THAT(run_well("cull --json --hide 0,3" + walk).last("visible"), ElementsAre(1, 2));
    EXPECT_THAT(run_well("cull --json --section=0,0,-1,-12" + walk).last("visible"),
                ElementsAre(1));
}

TEST_F(CommandLine, ASectionCutsAlikeAtAnyScale) {
    const std::string cull = "cull --json --method cpu" + walk + "--section=";
    for (const std::string plane : {"0,0,-1e300,-12e300", "0,0,-1e-300,-12e-300"}) {
        EXPECT_THAT(run_well(cull + plane).last("visible"), ElementsAre(1)) << plane;
    }
}

TEST_F(CommandLine, WhatTwoSectionsRemoveOnlyTogetherIsAbsentWithEveryMethod) {
    // Each crosses all four squares. Together they keep a wedge from x = 2, where only the wall is.
    const std::string wedge =
        walk + "--json --explain 1 --section=0.1,1,0,-0.2 --section=0.1,-1,0,-0.2";
    for (const std::string method : {"vulkan", "opengl", "queries", "cpu", "frustum"}) {
        const Outcome outcome = run_well(fmt::format("cull --method {} {}", method, wedge));
        EXPECT_THAT(outcome.last("visible"), ElementsAre(0)) << method;
        EXPECT_THAT(outcome.lines, Each(HasSubstr(R"("reason":"cut_away")"))) << method;
    }
}

TEST_F(CommandLine, ExplainNamesTheNodeTheReasonAndTheCovers) {
    const std::string cull = "cull --method cpu" + walk;
    EXPECT_THAT(run_well(cull + "--explain 1,2").lines,
                AllOf(Contains(HasSubstr(R"(1 "crate" is dropped: it is occluded)")).Times(1),
                      Contains(HasSubstr(R"(Instance 0 "wall" covers)")),
                      Contains(HasSubstr(R"(2 "pane\x1b[2J" is kept)"))));
    EXPECT_THAT(run_well(cull + "--explain 1 --far 12").lines,
                Contains(HasSubstr("lie 3 beyond the far plane")));
    EXPECT_THAT(
        run_well(cull + "--json --explain 1,2,3,0 --hide 3 --section=0,0,-1,-7").lines.at(2),
        EndsWith(R"("explain":[{"id":1,"name":"crate","kept":false,"reason":"occluded",)"
                 R"("covered_by":[{"id":0,"name":"wall","share":1.000}]},)"
                 R"({"id":2,"name":"pane\u001b[2J","kept":false,"reason":"outside_plane",)"
                 R"("plane":"clip","distance":2,"section":0,"covered_by":[]},)"
                 R"({"id":3,"name":"sign","kept":false,"reason":"hidden","covered_by":[]},)"
                 R"({"id":0,"name":"wall","kept":true,"reason":"visible","covered_by":[]}]})"));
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

TEST_F(CommandLine, VerifyCountsLightsAndShadowDraws) {
    for (const std::string method : {"vulkan", "opengl", "queries", "cpu"}) {
        if (method != "vulkan" && !full_run()) break;
        const std::string line =
            run_well(fmt::format("verify --json --lights --shadows --method {} {}", method, walk))
                .lines.at(2);
        EXPECT_EQ(json_number(line, "differing_pixels"), 0);
        // The lamp reaches a part of the wall.
        const double reaching = json_number(line, "lights_reaching_per_pixel");
        EXPECT_THAT(reaching, AllOf(Gt(0.05), Lt(0.9))) << method;
        // Without clusters, every pixel lists every light in the frustum.
        const double listed = json_number(line, "lights_listed_per_pixel");
        EXPECT_THAT(listed, AllOf(Ge(reaching), testing::Le(1)));
        EXPECT_EQ(listed < 1, method == "vulkan" || method == "opengl") << method;
        EXPECT_THAT(json_number(line, "shadow_draws"),
                    AllOf(Gt(0), Lt(json_number(line, "shadow_draws_unculled"))));
    }
}

TEST_F(CommandLine, TheValidationLayersAreSilentWithEachFeatureOff) {
    for (const std::string without : {"draw-count", "multi-draw", "first-instance"}) {
        EXPECT_THAT(
            run_well(fmt::format("verify --validate --without {} {}", without, walk)).errors,
            HasSubstr("Validation messages: 0"));
    }
    run_well("cull --validate --reproject" + walk);
    run_well("render --validate --frame 2" + walk);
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
    for (const std::string method : {"vulkan", "opengl", "queries", "cpu", "frustum"}) {
        EXPECT_TRUE(render("--frame 3 --method " + method) == unculled) << method;
    }
    EXPECT_FALSE(render("--frame 4 --method none") == unculled);
    if (!full_run()) return;
    const std::string lit = "--lights --shadows --section=0.2,-1,0.1,3 --method ";
    EXPECT_TRUE(render(lit + "opengl") == render(lit + "none"));
}

TEST_F(CommandLine, LinesRenderToTheSameBytesOnEitherApi) {
    std::string scene = read("house.gltf");
    const std::string strip = R"("mode": 5)";
    write("house.gltf", scene.replace(scene.find(strip), strip.size(), R"("mode": 2)"));
    write("walk.csv", "eye_x,eye_y,eye_z,target_x,target_y,target_z\n3,2,-3,0,0,-10\n");
    run_well("render --method none -o none.png" + walk);
    run_well("render --method queries -o queries.png" + walk);
    EXPECT_TRUE(read("none.png") == read("queries.png"));
}

TEST_F(CommandLine, AnEmptySceneWorksWithEveryVerb) {
    write("house.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{}]})");
    EXPECT_THAT(run_well("info house.gltf --json").lines,
                ElementsAre(R"({"instances":0,"triangles":0,"min":null,"max":null})"));
    EXPECT_THAT(run_well("cull house.gltf --json --method cpu").last("visible"), IsEmpty());
    for (const std::string verb : {"cull", "verify", "render", "bench --report page.html"}) {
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
        {"cull --tile 1000x1000x1000", "16777216"},
        {"cull house.gltf --tile 4096x4096x1", "16777216"},
        {"cull house.gltf --explain 4", "--explain 4"},
        {"bench house.gltf --report absent/page.html", "absent/page.html"},
        {"bench house.gltf --report ./house.gltf", "overwritten"},
        {"view house.gltf --frames 0", "--frames 0"},
        {"view house.gltf --overlay boxes", "culled, bounds"},
        {"view house.gltf --overlay depth,heat", "choose one"},
        {"view house.gltf --outside 1,2,3,1,2,3", "the same point"},
        {"view house.gltf --freeze 0 --camera-only", "excludes"},
        {"view house.gltf --screenshot .", "name a file"},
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
        {"cull house.gltf --method magic", "vulkan, opengl, queries, cpu, frustum or none"},
        {"cull house.gltf --method cpu --reproject", "--reproject"},
        {"cull house.gltf --threads 0", "--threads"},
        {"cull house.gltf --hide 4", "4 instances"},
        {"cull house.gltf --section=1,2,3", "four numbers"},
        {"cull house.gltf --section=1e-300,0,0,1", "too far"},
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
    EXPECT_THAT(outcome.errors,
                AllOf(HasSubstr("mesa-vulkan-drivers"), HasSubstr("--method opengl")));
    for (const std::string command : {"bench", "bench --method opengl", "cull --method queries"}) {
        EXPECT_EQ(run(command + walk, without_drivers).status, 3) << command;
    }
}

TEST_F(CommandLine, TheDemoChecksACityAndSavesItsPicture) {
    EXPECT_THAT(run_well("").lines, Contains(HasSubstr(": 0 differing pixels")));
    EXPECT_THAT(read("sightline.png"), StartsWith("\x89PNG"));
}

}  // namespace
}  // namespace sightline::tests
