#include "loader/formats/format_files.hpp"

namespace sightline::tests {
namespace {

struct Ply : FormatFiles {
    Ply() : FormatFiles("scan.Ply") {}
};

struct Stl : FormatFiles {
    Stl() : FormatFiles("part.stl") {}
};

const std::string ply_header =
    "ply\nformat ascii 1.0\ncomment A plate\nelement vertex 4\nproperty uchar red\nproperty double "
    "x\n"
    "property double y\nproperty float z\nelement face 1\nproperty list uchar short "
    "vertex_indices\nend_header\n";
const std::string ply_vertices =
    "10 2600123.401 1200456.702 0.5\n10 2600123.409 1200456.702 0.5\n"
    "10 2600123.409 1200456.742 0.5\n10 2600123.401 1200456.742 0.5\n";
const std::string text_ply = ply_header + ply_vertices + "4 0 1 2 3\n";

/// Its first byte of data is that of a line feed.
std::string binary_ply(std::endian order, std::string_view line_end = "\n") {
    const char* format = order == std::endian::big ? "binary_big_endian" : "binary_little_endian";
    std::string file = replaced(replaced(ply_header, "ascii", format), "\n", line_end);
    for (const int corner : {0, 1, 2, 3}) {
        file += '\n' + bytes_of(corner % 3 == 0 ? 2600123.401 : 2600123.409, order) +
                bytes_of(corner < 2 ? 1200456.702 : 1200456.742, order) + bytes_of(0.5F, order);
    }
    file += '\4';
    for (std::int16_t corner = 0; corner < 4; ++corner) file += bytes_of(corner, order);
    return file;
}

void expect_plate(const Model& model, std::uint64_t triangles = 2) {
    expect_shape(model, triangles, {2600123.401, 1200456.702, 0.5},
                 {2600123.409, 1200456.742, 0.5});
}

TEST_F(Ply, EachFormKeepsMillimetresInTheMillions) {
    for (const std::string& file : {
             text_ply,
             "\xEF\xBB\xBF" + text_ply,
             replaced(text_ply, "\n", "\r\n"),
             replaced(text_ply, "\n", "\r"),
             replaced(text_ply, "\n", " \n\n\t"),
             replaced(text_ply, ".", ","),
             replaced(text_ply, " 0.5", "\t+.5"),
             replaced(text_ply, "double", "float32"),
             replaced(text_ply, "4 0 1", "4.0 0.0 1e0"),
             replaced(text_ply, "vertex_indices", "vertex_index"),
             replaced(replaced(text_ply, "face", "tristrips"), "4 0 1 2 3", "7 0 1 2 -1 0 2 3"),
             replaced(text_ply, "element face", "element triangles"),
             replaced(text_ply, " 0.5\n", " 0.5 { a corner }\n# and\ncomment then\n") + "# end\n",
             binary_ply(std::endian::little, "\r\r\n"),
             binary_ply(std::endian::little),
             binary_ply(std::endian::big),
             binary_ply(std::endian::little, "\r\n"),
             binary_ply(std::endian::little, "\r"),
         }) {
        SCOPED_TRACE(file);
        expect_plate(load(file));
    }
}

TEST_F(Ply, WithoutFacesItIsAPointCloud) {
    const Model model = load(replaced(ply_header, "face 1", "face 0") + ply_vertices);
    expect_plate(model, 0);
    EXPECT_EQ(model.geometries.at(0).topology, tools::Topology::points);
}

TEST_F(Ply, AnUnknownElementThatListsVerticesIsReported) {
    EXPECT_THAT(load(replaced(text_ply, "face", "cell")).notes, ElementsAre(HasSubstr("\"cell\"")));
}

TEST_F(Ply, EdgesAreLines) {
    const Model model =
        load(replaced(text_ply, "end_header",
                      "element edge 1\nproperty int vertex1\nproperty int vertex2\nend_header") +
             "0 2\n");
    EXPECT_EQ(model.geometries.at(1).topology, tools::Topology::lines);
}

TEST_F(Ply, AHeaderThatDoesNotMatchTheDataIsRefused) {
    expect_refused(replaced(text_ply, "face 1", "face 2000000000"), "count of 2000000000");
    expect_refused(replaced(text_ply, "vertex 4", "vertex 5"), "line 16: its values do not match");
    expect_refused(replaced(text_ply, "vertex 4", "vertex -1"), "out of range");
    expect_refused(text_ply + "3 0 1 2\n", "follow the last element");
    expect_refused(binary_ply(std::endian::little) + "\3\1", "follow the last element");
    expect_refused(replaced(text_ply, "2 3\n", "2 4\n"), "index 4 is out of range");
    expect_refused(replaced(text_ply, "vertex_indices", "corners"), "no list of vertex_indices");
    expect_refused(replaced(text_ply, "double x", "double east"), "no properties x and y");
    expect_refused(replaced(text_ply, "double x", "real x"), "\"real\" is not a type");
    expect_refused(replaced(text_ply, "property float", "property\xC2\xA0real"), "line 8");
    expect_every_cut_refused(text_ply, 1);
    expect_every_cut_refused(binary_ply(std::endian::big), 0);
}

const std::string text_stl =
    "solid Left bracket\nfacet normal 0 0 -1.#IND\nouter loop\nvertex 0 0 0\nvertex 1.5 0 "
    "0\nvertex 0 2 0\n"
    "endloop\nendfacet\nfacet normal 0 1 0\nouter loop\nvertex -0 0 0\nvertex 1.5 0 0\nvertex 0 0 "
    "3\n"
    "endloop\nendfacet\nendsolid\n";

std::string binary_stl(std::string title) {
    title.resize(80, ' ');
    std::string file = title + bytes_of(std::uint32_t{2});
    for (const Vec3& apex : {Vec3{0, 2, 0}, Vec3{0, 0, 3}}) {
        for (const Vec3& vector : {Vec3{}, Vec3{}, Vec3{1.5, 0, 0}, apex}) {
            for (const float value : vector) file += bytes_of(value);
        }
        file += "rg";
    }
    return file;
}

TEST_F(Stl, EachFormGivesTheSameWeldedWedge) {
    for (const std::string& file :
         {text_stl, "\xEF\xBB\xBF" + replaced(text_stl, "\n", "\r\n"),
          replaced(replaced(text_stl, "vertex", "VERTEX"), ".5", ",5"),
          replaced(text_stl, "\n", " "),
          replaced(text_stl, "endloop", "# three\nendloop") + "; the end\n", binary_stl("Wedge"),
          binary_stl("solid wedge") + "\n"}) {
        const Model model = load(file);
        expect_shape(model, 2, {0, 0, 0}, {1.5, 2, 3});
        EXPECT_EQ(model.geometries.at(0).positions.size(), 4U);
    }
    expect_shape(load(text_stl, {Axis::z, 0.01}), 2, {0, 0, -0.02}, {0.015, 0.03, 0});
}

TEST_F(Stl, EachSolidIsAnInstance) {
    EXPECT_THAT(names_of(load(text_stl + replaced(text_stl, "Left", "Right"))),
                ElementsAre("Left bracket", "Right bracket"));
    const std::string one_line = replaced(text_stl, "\n", " ");
    EXPECT_EQ(load(one_line + one_line).instances.size(), 2U);
    EXPECT_EQ(load(replaced(text_stl, "endsolid\n", "endsolid a") + text_stl).instances.size(), 2U);
}

TEST_F(Stl, ACutOrMiscountedFileIsRefused) {
    expect_refused(std::string(84, '\x77'), "counts 2004318071 triangles and holds 0");
    expect_refused(binary_stl("") + std::string(50, 'x'), "counts 2 triangles and holds 3");
    expect_refused(replaced(text_stl, "vertex 0 2", "vertx 0 2"), "line 6: \"vertx\"");
    expect_every_cut_refused(text_stl, 1);
    expect_every_cut_refused(binary_stl("solid"), 0);
}

}  // namespace
}  // namespace sightline::tests
