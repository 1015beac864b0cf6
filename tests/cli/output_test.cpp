#include <fmt/core.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include "cli/command_line.hpp"

namespace sightline::tests {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::StartsWith;

const std::string render = "render house.gltf --path walk.csv --method cpu --size 320x180 -o ";
const std::string png_start = "\x89PNG";
/// A write then fails after 1,024 bytes or fewer, as it does on a full disk.
const std::string disk_full = "ulimit -f 1; MESA_SHADER_CACHE_DISABLE=true ";

class Output : public CommandLine {
protected:
    Output() {
        fs::create_directory(folder / "saved");
        write("saved/old", "precious");
    }

    [[nodiscard]] auto saved_files() const {
        return std::distance(fs::directory_iterator(folder / "saved"), {});
    }
};

TEST_F(Output, AFullDiskLeavesTheOldFileAndNoOther) {
    fs::create_symlink("saved/old", folder / "link");
    for (const std::string& command :
         {render + "saved/old", render + "saved/new", render + "link",
          "bench --json --method none" + walk + "--report saved/old >/dev/null"}) {
        const Outcome outcome =
            shell(fmt::format("({}'{}' {})", disk_full, SIGHTLINE_EXECUTABLE, command));
        EXPECT_EQ(outcome.status, 2) << command;
        EXPECT_THAT(outcome.errors, HasSubstr("cannot be written"));
        EXPECT_EQ(read("saved/old"), "precious");
        EXPECT_EQ(saved_files(), 1);
    }
}

TEST_F(Output, LinksAndPermissionsStay) {
    const fs::perms chosen =
        fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_write;
    fs::permissions(folder / "saved/old", chosen);
    fs::create_symlink("old", folder / "saved/link");
    fs::create_symlink("saved/new", folder / "dangling");
    run_well(render + "saved/link");
    run_well(render + "dangling");
    EXPECT_TRUE(fs::is_symlink(folder / "saved/link") && fs::is_symlink(folder / "dangling"));
    EXPECT_THAT(read("saved/old"), StartsWith(png_start));
    EXPECT_TRUE(read("saved/new") == read("saved/old"));
    EXPECT_EQ(fs::status(folder / "saved/old").permissions(), chosen);
    EXPECT_EQ(fs::status(folder / "saved/new").permissions(),
              fs::status(folder / "walk.csv").permissions());
    EXPECT_EQ(saved_files(), 3);
}

TEST_F(Output, AFileWithTwoNamesChangesUnderBothOrNeither) {
    fs::create_hard_link(folder / "saved/old", folder / "twin");
    for (const std::string& old : {std::string("short"), std::string(100'000, 'x')}) {
        write("saved/old", old);
        EXPECT_EQ(run(render + "saved/old", disk_full).status, 2);
        EXPECT_TRUE(read("twin") == old);
    }
    run_well(render + "saved/old");
    run_well(render + "saved/new");
    EXPECT_TRUE(read("twin") == read("saved/new"));
}

TEST_F(Output, StreamsAndPipesAreWrittenToAndNotReplaced) {
    const std::string program = "'" SIGHTLINE_EXECUTABLE "' " + render;
    shell("(echo before; " + program + "/dev/stdout)");
    EXPECT_THAT(read("out"), StartsWith("before\n" + png_start));
    shell("(" + program + "/dev/stdout | cat)");
    EXPECT_THAT(read("out"), StartsWith(png_start));
    shell("(mkfifo pipe; timeout 120 cat pipe & " + program + "pipe; wait)");
    EXPECT_THAT(read("out"), StartsWith(png_start));
    EXPECT_TRUE(fs::is_fifo(folder / "pipe"));
}

TEST_F(Output, PermissionsOfTheFileDecideAndNotThoseOfItsFolder) {
    // The superuser needs no permission, unless it gives that up.
    const std::string as_user = geteuid() == 0 ? "setpriv --bounding-set=-dac_override " : "";
    if (shell(as_user + "true").status != 0) GTEST_SKIP() << "needs setpriv";
    fs::permissions(folder / "saved/old", fs::perms::owner_read);
    EXPECT_THAT(run(render + "saved/old", as_user).errors, HasSubstr("Permission denied"));
    EXPECT_EQ(read("saved/old"), "precious");

    fs::permissions(folder / "saved/old", fs::perms::owner_write, fs::perm_options::add);
    fs::permissions(folder / "saved", fs::perms::owner_write, fs::perm_options::remove);
    run_well(render + "saved/old", as_user);
    fs::permissions(folder / "saved", fs::perms::owner_write, fs::perm_options::add);
    EXPECT_THAT(read("saved/old"), StartsWith(png_start));
}

}  // namespace
}  // namespace sightline::tests
