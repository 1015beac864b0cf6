#include <arpa/inet.h>
#include <gmock/gmock.h>
#include <sys/socket.h>
#include <unistd.h>

#include <map>

#include "cli/advice.hpp"
#include "cli/command_line.hpp"

namespace sightline::tests {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::size_t count_of(const std::string& part, const std::string& text) {
    std::size_t count = 0;
    for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
    return count;
}

/// As in "cpu/vulkan": each row's method and API.
std::vector<std::string> rows_of(const Outcome& outcome) {
    std::vector<std::string> rows;
    for (const std::string& line : outcome.lines) {
        const auto text_of = [&](const std::string& key) {
            const std::size_t start = line.find('"' + key + "\":\"") + key.size() + 4;
            return line.substr(start, line.find('"', start) - start);
        };
        rows.push_back(text_of("method") + '/' + text_of("api"));
    }
    return rows;
}

TEST_F(CommandLine, BenchTimesEachMethodBesideABaselineOnItsApi) {
    const Outcome outcome = run_well("bench --json --validate" + walk);
    ASSERT_THAT(
        rows_of(outcome),
        ElementsAre("ideal/vulkan", "vulkan/vulkan", "vulkan-sorted/vulkan", "vulkan-exact/vulkan",
                    "frustum/vulkan", "cpu/vulkan", "frustum-cpu/vulkan", "none/vulkan",
                    "cpu-each/vulkan", "frustum-each/vulkan", "ideal-opengl/opengl",
                    "opengl/opengl", "opengl-sorted/opengl", "opengl-exact/opengl",
                    "frustum-opengl/opengl", "queries/opengl", "queries-exact/opengl",
                    "frustum-queries/opengl", "cpu-each-opengl/opengl", "queries-each/opengl",
                    "frustum-each-opengl/opengl"));
    for (const std::string& line : outcome.lines) EXPECT_GT(json_number(line, "frame_ms"), 0);
    for (const int ideal : {0, 10}) EXPECT_EQ(json_number(outcome.lines[ideal], "instances"), 3);
    const std::map<int, int> baselines{{1, 4},   {2, 4},   {3, 4},   {5, 6},   {8, 9},   {11, 14},
                                       {12, 14}, {13, 14}, {15, 17}, {16, 17}, {18, 20}, {19, 20}};
    for (const auto& [row, baseline_row] : baselines) {
        const std::string& baseline = outcome.lines[baseline_row];
        EXPECT_EQ(json_number(baseline, "instances"), 4);
        EXPECT_NEAR(json_number(outcome.lines[row], "speed_up"),
                    json_number(baseline, "frame_ms") / json_number(outcome.lines[row], "frame_ms"),
                    0.01);
    }
}

TEST_F(CommandLine, BenchSkipsWhatCannotRunAndSaysWhy) {
    const Outcome outcome = run_well("bench --json" + walk, without_vulkan);
    EXPECT_THAT(rows_of(outcome), AllOf(testing::Each(testing::EndsWith("/opengl")),
                                        testing::IsSupersetOf({"cpu/opengl", "queries/opengl"})));
    EXPECT_THAT(outcome.errors, AllOf(HasSubstr("Skipped vulkan"), HasSubstr("mesa-vulkan")));
    EXPECT_THAT(rows_of(run_well("bench --json --method queries" + walk)),
                ElementsAre("ideal/opengl", "queries/opengl", "queries-exact/opengl",
                            "frustum/opengl", "queries-each/opengl", "frustum-each/opengl"));
}

TEST_F(CommandLine, BenchSetsAHostWithManyBucketsBesideOneThatCullsOnTheCpu) {
    const Outcome outcome =
        run_well("bench --json --validate --method vulkan --buckets each --moving 0.5" + walk);
    ASSERT_THAT(
        rows_of(outcome),
        ElementsAre("ideal/vulkan", "vulkan/vulkan", "vulkan-sorted/vulkan", "vulkan-exact/vulkan",
                    "frustum/vulkan", "frustum-cpu/vulkan", "frustum-each/vulkan"));
    for (const std::string& line : outcome.lines) EXPECT_GT(json_number(line, "host_ms"), 0);
}

TEST_F(CommandLine, BenchChargesAHostWithOneDrawForEachInstanceWhatItsDrawsCost) {
    const Outcome outcome = run_well("bench --json --method cpu --draw-cost 100000" + walk);
    ASSERT_THAT(rows_of(outcome), ElementsAre("ideal/vulkan", "cpu/vulkan", "frustum/vulkan",
                                              "cpu-each/vulkan", "frustum-each/vulkan"));
    EXPECT_EQ(json_number(outcome.lines[3], "instances"), 3);
    EXPECT_GE(json_number(outcome.lines[3], "frame_ms"), 3 * 100);
    EXPECT_GE(json_number(outcome.lines[4], "frame_ms"), 4 * 100);
    EXPECT_THAT(run_well("bench --method cpu" + walk).lines,
                testing::IsSupersetOf({HasSubstr("each instance, this scene and path suit cpu."),
                                       HasSubstr("indirect draws, this scene and path suit cpu."),
                                       HasSubstr("Read docs/cpu.md next.")}));
}

class Advice : public testing::Test {
protected:
    using Method = tools::Method;

    /// Against a baseline that takes 10 ms for 1,000 instances.
    cli::Contest& add(Method method, double frame_ms, double instances = 100,
                      cli::Host host = cli::Host::merged_draws) {
        result.rows.push_back(row(frame_ms, instances));
        return result.contests.emplace_back(
            cli::Contest{.method = method, .row = result.rows.size() - 1, .host = host});
    }

    static cli::Row row(double frame_ms, double instances) {
        return {.name = "row",
                .samples = {{.frame_ms = frame_ms, .host_ms = frame_ms, .instances = instances}}};
    }

    [[nodiscard]] cli::Advice advice() const { return advise(result).at(0); }

    cli::BenchResult result{.devices = {{}}, .rows = {row(10, 1000)}};
};

TEST_F(Advice, NamesTheFastestMethodItsGainAndItsPage) {
    add(Method::cpu, 5);
    add(Method::vulkan, 2).exact = 3;
    result.rows.push_back(row(4, 100));
    EXPECT_EQ(advice().choice, "vulkan");
    EXPECT_THAT(advice().reasons,
                ElementsAre(HasSubstr("takes 2 ms a frame, which is 5.00 times"), HasSubstr("90%"),
                            HasSubstr("takes 4 ms a frame, which is 2.50 times"),
                            AllOf(HasSubstr("docs/vulkan.md"), HasSubstr("docs/back-ends.md"))));
}

TEST_F(Advice, CallsANearTieATie) {
    add(Method::vulkan, 2.1);
    add(Method::opengl, 2);
    add(Method::cpu, 2.4);
    EXPECT_EQ(advice().choice, "opengl or vulkan (a tie)");
    EXPECT_THAT(advice().reasons.back(), HasSubstr("docs/opengl.md or docs/vulkan.md"));
    result.devices[0].is_software = true;  // Whose times vary more.
    EXPECT_EQ(advice().choice, "opengl or vulkan or cpu (a tie)");
}

TEST_F(Advice, IsTheFrustumAloneWhereOcclusionOnlyTiesWithIt) {
    add(Method::vulkan, 9.5);
    EXPECT_EQ(advice().choice, "frustum");
    EXPECT_THAT(advice().reasons.front(), testing::EndsWith("a tie."));
    EXPECT_EQ(advice().reasons.back(), "Read docs/cpu.md next.");
    result.devices[0].is_software = true;  // Where the counts decide.
    EXPECT_EQ(advice().choice, "vulkan");
}

TEST_F(Advice, PassesOverAMethodThatLosesPixels) {
    add(Method::vulkan, 2).verification = {.frames = 1, .differing_pixels = 1};
    EXPECT_EQ(advice().choice, "frustum");
    add(Method::cpu, 2.1);
    EXPECT_EQ(advice().choice, "cpu");
}

TEST_F(Advice, SaysHowDearADrawMustBeForCullingToPay) {
    add(Method::vulkan, 2);
    add(Method::cpu, 10.5, 100, cli::Host::one_draw_each);
    // At 2 microseconds 12 ms stand against 10.7, and at 1, 11 against 10.6.
    EXPECT_EQ(advice().choice, "cpu if a draw costs 2 microseconds or more, else frustum");
    EXPECT_EQ(advise(result).at(1).choice, "vulkan");
    result.rows[2] = row(10.5, 1000);
    EXPECT_EQ(advice().choice, "frustum");
}

class Report : public CommandLine {
protected:
    struct Visit {
        std::string document;  ///< As the browser understood it.
        std::size_t console_messages = 0;
        std::size_t requests = 0;
    };

    void SetUp() override {
        if (shell("command -v chromium").status == 0) return;
        ASSERT_EQ(std::getenv("CI"), nullptr) << "CI needs chromium";
        GTEST_SKIP() << "needs chromium";
    }

    Visit open(const std::string& page) {
        const Outcome outcome = shell(
            "timeout 120 chromium --headless --no-sandbox --disable-gpu --user-data-dir=profile "
            "--no-first-run --disable-background-networking --disable-component-update "
            "--no-proxy-server --host-resolver-rules='MAP * ~NOTFOUND' --enable-logging=stderr "
            "--log-net-log=net.json --dump-dom 'file://" +
            (folder / page).string() + "'");
        EXPECT_EQ(outcome.status, 0) << outcome.errors;
        // A local page has no origin of its own, whereas the browser's are "not an origin".
        return {read("out"), count_of(":CONSOLE", outcome.errors),
                count_of(R"("initiator":"null")", read("net.json")) +
                    count_of(R"("initiator":"file://)", read("net.json"))};
    }
};

TEST_F(Report, OpensWithNoErrorOrRequestAndKeepsNamesAsText) {
    std::string scene = read("house.gltf");
    scene.replace(scene.find("wall"), 4, "</td><script>alert(1)</script><img src=x>");
    write("<b>&house.gltf", scene);
    run_well("bench '<b>&house.gltf' --path walk.csv --size 160x90 --report page.html");

    const Visit visit = open("page.html");
    EXPECT_EQ(visit.console_messages, 0U);
    EXPECT_EQ(visit.requests, 0U);
    EXPECT_THAT(visit.document,
                AllOf(HasSubstr("&lt;script&gt;alert(1)&lt;/script&gt;"),
                      HasSubstr("<h1>&lt;b&gt;&amp;house.gltf</h1>"), Not(HasSubstr("<script")),
                      HasSubstr("src=\"data:image/png;base64,iVBORw0KGgo"),
                      HasSubstr("The method that suits")));
    EXPECT_EQ(count_of("<img", visit.document), 1U);
    EXPECT_EQ(count_of(">0 differing pixels", visit.document), 4U);
    EXPECT_EQ(count_of("<polyline", visit.document), 7U * 3 * 3);
}

TEST_F(Report, TheBrowsersLogsWouldShowAnErrorAndARequest) {
    // The request is for a port that this test holds.
    const int listener = socket(AF_INET, SOCK_STREAM, 0);
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    ASSERT_EQ(bind(listener, reinterpret_cast<sockaddr*>(&address), size), 0);
    ASSERT_EQ(getsockname(listener, reinterpret_cast<sockaddr*>(&address), &size), 0);
    write("faulty.html", "<script>absent()</script><img src='http://127.0.0.1:" +
                             std::to_string(ntohs(address.sin_port)) + "/picture.png'>");
    const Visit visit = open("faulty.html");
    close(listener);
    EXPECT_GT(visit.console_messages, 0U);
    EXPECT_GT(visit.requests, 0U);
}

TEST_F(CommandLine, AReportShowsWhatALossyOptionLoses) {
    run_well("bench --method cpu --min-pixels 12 --report page.html" + walk);
    EXPECT_THAT(read("page.html"), AllOf(HasSubstr("Lost: instance 3 &quot;sign&quot;"),
                                         HasSubstr(R"(class="choice">frustum)")));
}

}  // namespace
}  // namespace sightline::tests
