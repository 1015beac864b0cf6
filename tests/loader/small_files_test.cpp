// The counts and boxes of ../shared/files. tests/cli/small_files_test.cpp has the column `also`.

#include <meshoptimizer.h>

#include "loader/child_process.hpp"
#include "loader/measure.hpp"
#include "scratch_files.hpp"
#include "support/scoped_variable.hpp"
#include "support/shared_files.hpp"
#include "support/table.hpp"

namespace sightline::tests {
namespace {

using namespace tools;

class SmallFiles : public ScratchFiles {
protected:
    void expect_rows(bool ifc, std::size_t least_rows) {
        std::size_t rows = 0;
        for (const TableRow& row : read_table(samples / "expected.tsv")) {
            if (row.at("file").ends_with(".ifc") != ifc) continue;
            SCOPED_TRACE(row.at("file"));
            ++rows;
            if (row.at("file") == "gltf-meshopt-vertex-codec-1.gltf" &&
                MESHOPTIMIZER_VERSION < 250) {
                expect_bad_model(samples / row.at("file"), "version 1 of the meshopt vertex codec");
            } else {
                expect_row(row);
            }
        }
        EXPECT_GE(rows, least_rows);
    }

    void expect_row(const TableRow& row) {
        const Model model = load_model(samples / row.at("file"));
        EXPECT_THAT(model.notes, testing::IsEmpty());
        EXPECT_THAT(row.at("triangles"),
                    testing::AnyOf("-", std::to_string(triangle_count(model))));
        const WorldBounds bounds = tight_bounds(model).value_or(WorldBounds{});
        const double tolerance = std::stod(row.at("tolerance"));
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const std::string letter(1, "xyz"[axis]);
            EXPECT_NEAR(bounds.min[axis], std::stod(row.at("min_" + letter)), tolerance) << letter;
            EXPECT_NEAR(bounds.max[axis], std::stod(row.at("max_" + letter)), tolerance) << letter;
        }
    }

    const std::filesystem::path samples = shared_folder() / "files";
    const ScopedVariable cache{"XDG_CACHE_HOME", folder.string()};
};

TEST_F(SmallFiles, HaveTheirTrianglesAndBoxes) {
    SIGHTLINE_REQUIRE_SHARED();
    expect_rows(false, 11);
}

TEST_F(SmallFiles, InIfcHaveTheirTrianglesAndBoxes) {
    SIGHTLINE_REQUIRE_SHARED();
    if (!find_program("IfcConvert")) GTEST_SKIP() << "needs IfcConvert on the PATH";
    expect_rows(true, 6);
}

}  // namespace
}  // namespace sightline::tests
