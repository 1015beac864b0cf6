// The column `also` of ../shared/files/expected.tsv, and what a user without IfcConvert is told.

#include <gmock/gmock.h>

#include <regex>

#include "cli/command_line.hpp"
#include "loader/child_process.hpp"
#include "support/shared_files.hpp"
#include "support/table.hpp"

namespace sightline::tests {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class SmallFileClaims : public CommandLine {
protected:
    void expect_claims(bool ifc, std::size_t least_claims) {
        for (const TableRow& row : read_table(shared_folder() / "files/expected.tsv")) {
            if (row.at("file").ends_with(".ifc") != ifc) continue;
            const std::string& also = row.at("also");
            // The loader's tests have the row about meshoptimizer.
            if (also == "-" || also.find("meshoptimizer") != std::string::npos) continue;
            SCOPED_TRACE(row.at("file"));
            const std::size_t before = claims;
            expect_claims("'" + (shared_folder() / "files" / row.at("file")).string() + "'", also);
            EXPECT_EQ(2 * (claims - before),
                      static_cast<std::size_t>(std::ranges::count(also, '"')))
                << "a name was not checked: " << also;
        }
        EXPECT_GE(claims, least_claims);
    }

private:
    void expect_claims(const std::string& file, const std::string& also) {
        const std::string cache = "XDG_CACHE_HOME=\"$PWD\"";
        std::string cull = "cull " + file + " --method cpu --json --explain 0";
        for (int id = run_well("info --json " + file, cache).last("instances").at(0); --id > 0;) {
            cull += "," + std::to_string(id);
        }
        const auto each = [&](const char* pattern, const auto& check) {
            const std::regex claim(pattern);
            std::for_each(std::sregex_iterator(also.begin(), also.end(), claim), {}, check);
        };
        const auto verdict = [&](const std::string& name, const std::string& kept) {
            ++claims;
            return HasSubstr(R"("name":")" + name + R"(","kept":)" + kept);
        };
        each(R"(From \((.*?)\) toward \((.*?)\))", [&](const std::smatch& camera) {
            const std::string frame = camera.str(1) + "," + camera.str(2) + "\n";
            write("two.csv", "eye_x,eye_y,eye_z,target_x,target_y,target_z\n" + frame + frame);
            const std::string second = run_well(cull + " --path two.csv", cache).lines.at(1);
            each(R"re("([^"]*)" is (kept|dropped))re", [&](const std::smatch& claim) {
                EXPECT_THAT(second, verdict(claim[1], claim[2] == "kept" ? "true" : "false"));
            });
        });
        each(R"re(default tour "([^"]*)" reaches (\d+) pixels)re", [&](const std::smatch& claim) {
            EXPECT_THAT(run_well(cull + " --min-pixels " + claim.str(2), cache).lines,
                        Contains(verdict(claim[1], "true")));
        });
        each(R"re(names of the instances include "([^"]*)" and "([^"]*)")re",
             [&](const std::smatch& claim) {
                 EXPECT_THAT(run_well(cull, cache).lines.at(0),
                             AllOf(verdict(claim[1], ""), verdict(claim[2], "")));
             });
    }

    std::size_t claims = 0;
};

TEST_F(SmallFileClaims, Hold) {
    SIGHTLINE_REQUIRE_SHARED();
    expect_claims(false, 5);
}

TEST_F(SmallFileClaims, HoldForIfc) {
    SIGHTLINE_REQUIRE_SHARED();
    if (!tools::find_program("IfcConvert")) GTEST_SKIP() << "needs IfcConvert on the PATH";
    expect_claims(true, 4);
}

class WithoutIfcConvert : public CommandLine {
protected:
    /// Runs what run.sh does for an IFC file, with a stand-in for micromamba, and then prints where
    /// IfcConvert is. With an answer, it is typed at a terminal.
    Outcome offer(const std::string& answer = "") {
        write("micromamba",
              "#!/bin/sh\nmkdir -p \"$4/bin\" && ln -s /bin/true \"$4/bin/IfcConvert\"\n");
        std::filesystem::permissions(folder / "micromamba", std::filesystem::perms::owner_all);
        write("offer.sh",
              "set -euo pipefail\nroot=$PWD\nmkdir -p tools\n"
              "ln -sf $(command -v mkdir ln rm) \"$root/micromamba\" tools\nPATH=$root/tools\n"
              "source '" +
                  std::filesystem::absolute("scripts/ifcconvert.sh").string() +
                  "'\noffer_ifcconvert\necho \"found: $(command -v IfcConvert)\"\n");
        return shell(answer.empty()
                         ? "echo y | bash offer.sh"
                         : "echo " + answer + " | script -qec 'bash offer.sh' /dev/null");
    }

    const std::string command =
        "micromamba create --yes --prefix " + (folder / "build/conda/ifc").string();
    const std::string found = "found: " + folder.string();
};

TEST_F(WithoutIfcConvert, TheStatusIs2AndTheMessageSaysHowToGetIt) {
    write("a.ifc", "ISO-10303-21;\nEND-ISO-10303-21;\n");
    const Outcome outcome = run("info a.ifc", "PATH=\"$PWD\" XDG_CACHE_HOME=\"$PWD\"");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.errors,
                AllOf(HasSubstr("IfcConvert"), HasSubstr("conda-forge ifcopenshell")));
}

TEST_F(WithoutIfcConvert, WithNoTerminalTheScriptPrintsTheCommandAndInstallsNothing) {
    const Outcome outcome = offer();
    EXPECT_THAT(outcome.errors, AllOf(HasSubstr(command), Not(HasSubstr("[y/N]"))));
    EXPECT_THAT(outcome.lines, testing::ElementsAre("found: "));
}

TEST_F(WithoutIfcConvert, AtATerminalTheScriptInstallsItOnceIfTheUserAgrees) {
    EXPECT_THAT(offer("n").lines,
                AllOf(Contains(HasSubstr("3.5 GB. Install it")), Not(Contains(HasSubstr(found)))));
    EXPECT_THAT(offer("y").lines, Contains(HasSubstr(found)));
    const Outcome later = offer();
    EXPECT_THAT(later.lines, Contains(HasSubstr(found)));
    EXPECT_THAT(later.errors, IsEmpty());
}

}  // namespace
}  // namespace sightline::tests
