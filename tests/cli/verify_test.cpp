#include "cli/verify.hpp"

#include <gmock/gmock.h>

#include "cli/console.hpp"
#include "cli/little_house.hpp"

namespace sightline::tests {
namespace {

using cli::ExitStatus;
using testing::HasSubstr;

class Verify : public LittleHouse {
protected:
    std::pair<ExitStatus, std::string> verify_losing(std::uint32_t id) {
        const cli::Options options{
            .scene = folder / "house.gltf", .path = folder / "walk.csv", .size = {160, 90}};
        cli::Workload workload(options);
        const auto device = open_device(tools::Method::vulkan);
        tools::Renderer renderer(*device, workload.stage(), {.lose_id = id});
        testing::internal::CaptureStdout();
        const ExitStatus status = cli::verify_path(workload, renderer);
        return {status, testing::internal::GetCapturedStdout()};
    }
};

TEST_F(Verify, FailsAndNamesALostOpaqueInstance) {
    const auto [status, output] = verify_losing(3);
    EXPECT_EQ(status, ExitStatus::check_failed);
    EXPECT_THAT(output, HasSubstr("Lost: instance 3 \"sign\""));
    EXPECT_THAT(output, HasSubstr("3 of 3 frames differ"));
}

TEST_F(Verify, FailsAndSafelyNamesALostSeeThroughInstance) {
    const auto [status, output] = verify_losing(2);
    EXPECT_EQ(status, ExitStatus::check_failed);
    EXPECT_THAT(output, HasSubstr(R"(Lost: instance 2 "pane\x1b[2J")"));
}

TEST_F(Verify, PassesWhenTheLostInstanceIsHidden) {
    const auto [status, output] = verify_losing(1);
    EXPECT_EQ(status, ExitStatus::done);
    EXPECT_THAT(output, HasSubstr("0 differing pixels in 3 frames"));
}

TEST_F(Verify, ChecksTheHostAndFailsIfItDrawsAnOccluderElsewhere) {
    const cli::Options options{.scene = folder / "house.gltf",
                               .path = folder / "walk.csv",
                               .size = {160, 90},
                               .check_host = true};
    cli::Workload workload(options);
    const auto device = open_device(tools::Method::frustum);
    tools::Renderer renderer(*device, workload.stage(), {.method = tools::Method::frustum});
    testing::internal::CaptureStdout();
    EXPECT_EQ(cli::verify_path(workload, renderer), ExitStatus::done);
    workload.stage().displace(0, {.position = {0, 0, 10}});
    EXPECT_EQ(cli::verify_path(workload, renderer), ExitStatus::check_failed);
    EXPECT_THAT(testing::internal::GetCapturedStdout(),
                testing::AllOf(HasSubstr("Mistakes of the host: 0"), HasSubstr("Frame 0: "),
                               testing::Not(HasSubstr("frames differ"))));
}

TEST(Printable, KeepsLettersOfAnyScriptAndEscapesTheRest) {
    EXPECT_EQ(cli::printable("Tür 門 🚪"), "Tür 門 🚪");
    EXPECT_EQ(cli::printable("a\n\xc2\x9b\xff\xe9"), R"(a\x0a\xc2\x9b\xff\xe9)");
}

TEST(Text, StaysTextInJsonAndHtml) {
    EXPECT_EQ(cli::json_string("門\"\\\n\xff\xe2\x80\xa8"), R"("門\"\\\u000a\ufffd\u2028")");
    EXPECT_EQ(cli::html_text("<a b='\"&'>\x1b"), R"(&lt;a b=&#39;&quot;&amp;&#39;&gt;\x1b)");
    EXPECT_EQ(cli::shortened(std::string(119, 'a') + "門門"), std::string(119, 'a') + "門...");
}

}  // namespace
}  // namespace sightline::tests
