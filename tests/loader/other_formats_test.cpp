#include <assimp/Exporter.hpp>
#include <assimp/Importer.hpp>

#include "loader/load_model.hpp"
#include "loader/measure.hpp"
#include "loader/read_file.hpp"
#include "scratch_files.hpp"

namespace sightline::tests {
namespace {

using namespace tools;
using testing::DoubleNear;
using testing::Pointwise;

constexpr std::string_view tetrahedron_obj =
    "v 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 3\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";

std::string ply_points(const std::string& count) {
    return "ply\nformat ascii 1.0\nelement vertex " + count +
           "\nproperty float x\nproperty float y\nproperty float z\nend_header\n0 0 0\n1 2 3\n";
}

void expect_shape(const Model& model, std::uint64_t triangles, const DVec3& max) {
    EXPECT_EQ(triangle_count(model), triangles);
    EXPECT_THAT(tight_bounds(model).value_or(WorldBounds{}).max, Pointwise(DoubleNear(1e-5), max));
}

class OtherFormats : public ScratchFiles {
protected:
    /// The tetrahedron in each format that Assimp writes. Its 5.2 cannot read its own binary FBX.
    std::vector<std::filesystem::path> exported_files() {
        Assimp::Importer importer;
        const aiScene* scene = importer.ReadFile(write("source.obj", tetrahedron_obj).string(), 0);
        std::vector<std::filesystem::path> files;
        for (const std::filesystem::path name :
             {"fbxa.FBX", "ply.ply", "plyb.PLY", "stl.stl", "stlb.Stl", "collada.dae"}) {
            Assimp::Exporter exporter;
            const aiExportDataBlob* blob = exporter.ExportToBlob(scene, name.stem().string());
            files.push_back(write(name.string(), {static_cast<char*>(blob->data), blob->size}));
        }
        return files;
    }
};

TEST_F(OtherFormats, EachGivesTheSameWeldedTetrahedron) {
    auto files = exported_files();
    files.push_back(write("é ❤.OBJ", tetrahedron_obj));
    for (const auto& file : files) {
        SCOPED_TRACE(file);
        const Model model = load_model(file);
        expect_shape(model, 4, {1, 2, 3});
        EXPECT_EQ(model.geometries.at(0).positions.size(), 4U);
    }
}

TEST_F(OtherFormats, ObjKeepsPolygonsLinesAndOpacity) {
    write("look.mtl", "newmtl glass\nKd 0 0 1\nd 0.5\n");
    const Model model = load_model(write(
        "pane.obj",
        "mtllib look.mtl\nusemtl glass\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\nl 1 3\n"));
    ASSERT_EQ(model.instances.size(), 2U);
    expect_shape(model, 2, {1, 1, 0});
    EXPECT_EQ(model.geometries[model.instances[1].geometry].topology, Topology::lines);
    EXPECT_EQ(model.materials[model.instances[0].material].opacity, Opacity::blended);
}

TEST_F(OtherFormats, APlyWithoutFacesIsAPointCloud) {
    expect_shape(load_model(write("points.ply", ply_points("2"))), 0, {1, 2, 3});
}

TEST_F(OtherFormats, BadCountsAndIndicesAreRefused) {
    expect_bad_model(write("a.ply", ply_points("2000000000")), "count of 2000000000");
    expect_bad_model(write("a.ply", ply_points("3")), "truncated");
    expect_bad_model(write("a.obj", "v 0 0 0\nv 1 0 0\nf 1 2 9\n"), "out of range");
    expect_bad_model(write("a.stl", std::string(84, '\x77')), "damaged");
}

TEST_F(OtherFormats, ATruncatedFileIsRefused) {
    auto files = exported_files();
    for (const auto& file : files) {
        const std::string whole = read_file(file);
        for (const std::size_t tenths : {3, 6, 8}) {
            const std::string name = std::to_string(tenths) + file.filename().string();
            expect_bad_model(write(name, whole.substr(0, whole.size() * tenths / 10)), "truncated");
        }
    }
}

}  // namespace
}  // namespace sightline::tests
