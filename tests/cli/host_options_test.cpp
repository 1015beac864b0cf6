// The options that say what kind of host the command line stands for.

#include <gmock/gmock.h>

#include <set>

#include "cli/command_line.hpp"
#include "cli/workload.hpp"

namespace sightline::tests {
namespace {

using testing::HasSubstr;

TEST_F(CommandLine, VerifyPassesForOtherTargetsWithNothingStated) {
    for (const char* host :
         {"--method cpu --depth-bits 16 --samples 4 --depth-test less",
          "--method cpu --depth-bits 24 --ortho 12", "--method vulkan --samples 4",
          "--method opengl --depth-test less --buckets 2", "--method queries"}) {
        const Outcome outcome =
            run_well(std::string("verify --validate --unstated --moving 0.5 ") + host + walk);
        EXPECT_THAT(outcome.lines, testing::Contains("0 differing pixels in 3 frames.")) << host;
    }
    EXPECT_THAT(
        run_well("cull --json --method cpu --unstated --draw-cost 10" + walk).last("visible"),
        testing::ElementsAre(0, 2, 3));
}

TEST_F(CommandLine, VerifyNamesTheRandomCameraThatLostSomething) {
    const std::string random = "verify --method cpu --random 12 --seed 1" + walk;
    EXPECT_THAT(run_well(random).lines, testing::Contains("0 differing pixels in 12 frames."));
    const Outcome lossy = run(random + "--min-pixels 100");
    EXPECT_EQ(lossy.status, 1);
    EXPECT_THAT(lossy.lines, testing::Contains(HasSubstr("Its camera is the path row")));
}

TEST_F(CommandLine, BadHostOptionsAreRefusedByName) {
    const std::string verify = "verify" + walk;
    for (const std::string option :
         {"--moving 1.5", "--moving nan", "--depth-bits 8", "--samples 3", "--depth-test always",
          "--buckets 0", "--buckets 16385", "--draw-cost -1", "--random 0", "--seed 1"}) {
        const Outcome outcome = run(verify + option);
        EXPECT_EQ(outcome.status, 2) << option;
        EXPECT_THAT(outcome.errors, HasSubstr(option.substr(0, option.find(' '))));
    }
}

class Workload : public LittleHouse {
protected:
    cli::Options options{.scene = folder / "house.gltf", .path = folder / "walk.csv"};
};

TEST_F(Workload, MovesItsShareByTheFrameAlone) {
    options.moving_share = 0.5;
    cli::Workload played(options);
    cli::Workload jumped(options);
    const std::vector<tools::ModelInstance> homes = played.stage().model().instances;
    for (std::size_t frame = 0; frame <= 30; ++frame) played.move_to(frame);
    jumped.move_to(30);
    for (std::uint32_t id = 0; id < homes.size(); ++id) {
        const Transform in_scene =
            played.stage().scene().get(played.stage().placements()[id].handle)->transform;
        EXPECT_EQ(in_scene.position, jumped.stage().model().instances[id].transform.position);
        EXPECT_EQ(in_scene.position != homes[id].transform.position, id % 2 == 0);
        EXPECT_EQ(in_scene.basis != homes[id].transform.basis, id % 2 == 0);
        EXPECT_EQ(played.resting_transform(id).position, homes[id].transform.position);
    }
}

TEST_F(Workload, RandomCamerasHaveOddSizesAndFollowTheSeed) {
    options.random_frames = 400;
    const cli::Workload first(options);
    std::set<std::uint32_t> widths;
    for (std::size_t frame = 0; frame < 400; ++frame) {
        const Viewport size = first.view(frame).viewport;
        EXPECT_TRUE(size.width % 2 == 1 && size.width < 1920) << size.width;
        EXPECT_TRUE(size.height % 2 == 1 && size.height < 1080) << size.height;
        widths.insert(size.width);
    }
    EXPECT_GT(widths.size(), 50U);
    EXPECT_EQ(cli::Workload(options).view(399).origin, first.view(399).origin);
    cli::Options reseeded = options;
    reseeded.seed = 1;
    EXPECT_NE(cli::Workload(reseeded).view(399).origin, first.view(399).origin);
}

}  // namespace
}  // namespace sightline::tests
