#include "loader/camera_path.hpp"

#include "loader/read_file.hpp"
#include "scratch_files.hpp"

namespace sightline::tests {
namespace {

using CameraPath = ScratchFiles;

constexpr std::string_view header = "eye_x,eye_y,eye_z,target_x,target_y,target_z\n";

TEST_F(CameraPath, ReadsAlikeInEverySpelling) {
    const std::string head(header);
    const std::string rows = "1.5,2,-3,4,5,6\n5000000.001,0,0,0,0,1e-3\n";
    const std::string semicolons = "EYE_X;Eye Y;eye_z;TARGET_X;target_y;target_z\r\n";
    const std::string reordered = "note\ttarget_z\ttarget_y\ttarget_x\teye_z\teye_y\teye_x\n";
    const std::vector<std::string> spellings{
        head + rows,
        "\xEF\xBB\xBF" + head + rows,
        "A walk, by night; first take\n\n" + head + ",,,,,\n" + rows + "\n\n",
        head + "1.5,2,-3,4,5,6\r\n5000000.001,0,0,0,0,1e-3",
        head + "\"1,5\", +2 ,-3,4,5,6,\r\"5000000,001\",0,0,0,0,1E-3\r",
        semicolons + "1,5;2;-3;4;5;6\r\n;;;;;\r\n5000000,001;0;0;0;0;0,001\r\n",
        reordered + "start\t6\t5\t4\t-3\t2\t1.5\n\t0.001\t0\t0\t0\t0\t5000000.001\n"};
    for (const std::string& text : spellings) {
        SCOPED_TRACE(text);
        const auto poses = tools::read_camera_path(write("path.csv", text));
        ASSERT_EQ(poses.size(), 2U);
        EXPECT_EQ(poses[0].eye, (DVec3{1.5, 2, -3}));
        EXPECT_EQ(poses[0].target, (DVec3{4, 5, 6}));
        EXPECT_EQ(poses[1].eye, (DVec3{5000000.001, 0, 0}));
        EXPECT_EQ(poses[1].target, (DVec3{0, 0, 0.001}));
    }
}

TEST_F(CameraPath, ABadRowIsRefusedByItsLine) {
    for (const auto& [row, cause] : std::vector<std::pair<std::string, std::string>>{
             {"1,nan,3,4,5,6", "line 4: eye_y is \"nan\""},
             {"1,2,3,4,5,1e999", "line 4: target_z"},
             {"1,2,3 m,4,5,6", "line 4: eye_z is \"3 m\""},
             {"1,2,3,1,2,3\n", "line 4: the eye and the target are the same"},
             {"1,2,3,4\r\n1,2,3,4,5,6", "line 4: target_y is missing"},
             {"1,5,2,3,4,5,6", "line 4 has 7 cells"},
             {"\"1,234\",2,3,4,5,6", "no thousands separator"}}) {
        const auto file = write("path.csv", std::string(header) + "0.5,0,0,0,0,1\r\n\n" + row);
        expect_refusal(tools::read_camera_path, file, cause);
    }
}

TEST_F(CameraPath, AFileWithoutFramesIsRefused) {
    const auto read = tools::read_camera_path;
    expect_refusal(read, folder / "absent.csv", "cannot open");
    expect_refusal(read, write("path.csv", ""), "empty");
    expect_refusal(read, write("path.csv", header), "no frames");
    expect_refusal(read, write("path.csv", "1,2,3,4,5,6\n"), "no row names the columns");
    expect_refusal(read, write("path.csv", "eye_x,eye_y,eye_z,target_x\n"), "target_y is missing");
    expect_refusal(read, write("path.csv", "eye_x," + std::string(header)), "eye_x is there twice");
}

TEST_F(CameraPath, IsWrittenAsPlainCsvThatReadsBackExactly) {
    const std::filesystem::path file = folder / "walk.csv";
    tools::write_camera_path(file, {{{{1.5, 0, -3}, {0.1, 1e21, 2}}}});
    EXPECT_EQ(tools::read_file(file), std::string(header) + "1.5,0,-3,0.1,1e+21,2\n");

    const std::vector<tools::Pose> poses{{{0.1 + 0.2, 5e6 + 1e-9, -1 / 3.0}, {1e-300, 1.7e308, 2}},
                                         {{1, 2, 3}, {1, 2, 3 + 0x1p-51}}};
    tools::write_camera_path(file, poses);
    const std::vector<tools::Pose> read = tools::read_camera_path(file);
    ASSERT_EQ(read.size(), poses.size());
    for (std::size_t i = 0; i < read.size(); ++i) {
        EXPECT_EQ(read[i].eye, poses[i].eye);
        EXPECT_EQ(read[i].target, poses[i].target);
    }
}

TEST_F(CameraPath, AWriteThatFailsLeavesTheOldFileAndNoOther) {
    const auto writing = [](std::vector<tools::Pose> poses) {
        return
            [poses = std::move(poses)](const auto& file) { tools::write_camera_path(file, poses); };
    };
    const std::filesystem::path file = write("walk.csv", "old");
    expect_refusal(writing({}), file, "no frames");
    expect_refusal(writing({{}}), file, "the eye and the target are the same");
    expect_refusal(writing({{.eye = {1, 0, 0}}}), folder / "absent" / "walk.csv", "No such file");
    std::filesystem::create_directory(folder / "taken");
    expect_refusal(writing({{.eye = {1, 0, 0}}}), folder / "taken", "cannot be written");
    EXPECT_EQ(tools::read_file(file), "old");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder), {}), 2);
}

}  // namespace
}  // namespace sightline::tests
