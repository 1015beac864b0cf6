#include <functional>
#include <numbers>

#include "loader/formats/format_files.hpp"

namespace sightline::tests {
namespace {

using tools::Opacity;
using namespace std::string_literals;

struct Obj : FormatFiles {
    Obj() : FormatFiles("é ❤.OBJ") {}
};

const std::string wedge = "v -0.25 0 0\nv 1.5 0 0\nv 0 2 0\nv 0 0 3\nf 1 3 2\nf 1 2 4\n";
const std::string triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf -3 -2 -1\n";

TEST_F(Obj, ReadsAlikeHoweverPeopleAndToolsWriteIt) {
    for (const std::string& text : {
             wedge,
             "\xEF\xBB\xBF" + wedge,
             wedge + "\x1A",
             wedge + "\n\0\n"s,
             wedge.substr(0, wedge.size() - 1),
             replaced(wedge, "\n", "\r\n"),
             replaced(wedge, "\n", "\r"),
             replaced(wedge, "\n", " \t\n\n  "),
             replaced(wedge, " ", "\t"),
             replaced(wedge, " ", " \\\r\n"),
             replaced(wedge, "\n", "# C:\\models\\\n"),
             replaced(wedge, ".", ","),
             replaced(replaced(wedge, " ", " \\\n"), "\n", "\r\r\n"),
             replaced(wedge, "1.5 0 0", "1.5f, 0 , 0;"),
             replaced(wedge, "1.5", "0.15D+01"),
             replaced(wedge, "f 1 3 2", "f   1//  4   3/  4/  4   2/1000/  4"),
             replaced(wedge, "f 1 3 2", "f 1// 3// 2//"),
             replaced(wedge, "f 1 3 2", "f 1/ 3/ 2"),
             "g wedge \\\n  tools\n" + wedge,
             replaced(wedge, "-0.25", "-.25"),
             replaced(wedge, "1.5", "+15.E-01"),
             replaced(wedge, "1.5", "1.5" + std::string(400, '0') + "1"),
             replaced(wedge, "v 0 2 0", "V 0 2 0 0.5 0.5 0.5"),
             replaced(wedge, "f 1 3 2", "vn -1.#IND 0 0\ns off\nf 1/1/1 -2//1 2/1"),
             "f 1 2 4\n" + replaced(wedge, "f 1 2 4\n", ""),
         }) {
        SCOPED_TRACE(text);
        const Model model = load(text);
        expect_shape(model, 2, {-0.25, 0, 0}, {1.5, 2, 3}, 0);
        EXPECT_THAT(model.notes, IsEmpty());
    }
}

TEST_F(Obj, ACornerWithoutItsOtherIndicesKeepsTheNextCorner) {
    EXPECT_EQ(tools::triangle_count(load(wedge + "f 1/ 2/2 3/3 4/4\nf 1// 2//2 3//3 4//4\n")), 6U);
}

TEST_F(Obj, WhatCannotBeReadIsRefusedByLine) {
    expect_refused(wedge + "f 1 2 9\n", "line 7: vertex 9 is out of range");
    expect_refused(wedge + "f 0 1 2\n", "line 7: vertex 0 is out of range");
    expect_refused(wedge + "f -5 1 2\n", "line 7: vertex -5 is out of range");
    expect_refused(wedge + "f 1 2 x\n", "line 7: \"x\" is not the index");
    expect_refused(wedge + "f 1 2", "line 7: the file is truncated");
    expect_refused(wedge + "v 1 2\n", "line 7: the file is truncated");
    expect_refused(wedge + "v 1 2 3 v 4 5 6\n", "line 7: \"v\" is not a number");
    expect_refused(wedge + "v 1 2 3mm\n", "line 7: \"3mm\" is not a number");
    expect_refused(wedge + "v 1,234 2 3\n", "line 7: \"1,234\" is ambiguous");
    expect_refused("v\xC2\xA0" + wedge.substr(2), "line 1: \"v\\xC2\\xA0-0.25\"");
    expect_refused(wedge + std::string(512, '\0'), "damaged");
    expect_refused("\xFF\xFEv\0 \0"s, "UTF-16");
    expect_refused("# Nothing\n", "no geometry");
    expect_refused("v 0 0 0\nv 1 0 0\ncurv 0 1 1 2\n", "free-form");
}

TEST_F(Obj, WhatIsLeftOutIsCounted) {
    EXPECT_THAT(load(wedge + "surf 0 1 0 1 1 2 3 4\n").notes,
                ElementsAre(HasSubstr("1 of the file's free-form")));
    EXPECT_THAT(load(wedge + "call more.obj\n").notes, ElementsAre(HasSubstr("line 7, \"call\"")));
    EXPECT_THAT(load("mtllib gone.mtl\n" + wedge).notes, ElementsAre(HasSubstr("gone.mtl")));
    EXPECT_THAT(load("v 1 2 3\n").notes, ElementsAre(HasSubstr("no faces")));
    const Model model = load(wedge + "v nan 0 0\nv 1.#INF 0 0\nv 1e300 0 0\nf 1 2 5\nf 1 2 6 7\n");
    expect_shape(model, 2, {-0.25, 0, 0}, {1.5, 2, 3});
    EXPECT_THAT(model.notes, ElementsAre(HasSubstr("Left out 3 ")));
}

TEST_F(Obj, EachObjectGroupMaterialAndTopologyIsAnInstance) {
    write("my look.mtl",
          "newmtl Material #1\r\nKd 0 0 1\r\nd .5\r\nnewmtl leaf\nmap_d leaf.png\n"
          "newmtl tinted\nTr 0.25\nnewmtl solid\nd 1\nTr 1\n");
    const Model model =
        load("mtllib C:\\Models\\my look.mtl\no North desk\nusemtl Material #1\n" + triangle +
             "l 1 2 3\np 1\ng top\nusemtl leaf\n" + triangle + "usemtl tinted\n" + triangle +
             "o chair\nusemtl solid\n" + triangle + "usemtl solid\n" + triangle);
    EXPECT_THAT(names_of(model),
                ElementsAre("North desk", "North desk", "North desk", "top", "top", "chair"));
    EXPECT_EQ(model.geometries[1].topology, tools::Topology::lines);
    EXPECT_EQ(model.geometries[1].indices.size(), 4U);
    EXPECT_EQ(model.geometries[2].topology, tools::Topology::points);
    EXPECT_EQ(model.geometries[5].positions.size(), 3U) << "welded";
    EXPECT_THAT(model.materials[model.instances[0].material].colour, ElementsAre(0, 0, 1, 0.5));
    EXPECT_THAT((std::array{opacity_of(model, 0), opacity_of(model, 3), opacity_of(model, 4),
                            opacity_of(model, 5)}),
                ElementsAre(Opacity::blended, Opacity::masked, Opacity::blended, Opacity::opaque));
}

TEST_F(Obj, GlassStaysGlassDespiteCommentsAndTheCaseOfAFileName) {
    write("Look.MTL", "newmtl glass # panes\nd 0.5\nnewmtl Material #1\nd 0.5\n");
    const auto opacity_with = [&](const std::string& name) {
        return opacity_of(load("mtllib look.mtl\nusemtl " + name + "\n" + triangle), 0);
    };
    EXPECT_EQ(opacity_with("glass"), Opacity::blended);
    EXPECT_EQ(opacity_with("glass #the door"), Opacity::blended);
    EXPECT_EQ(opacity_with("Material #1 # the door"), Opacity::blended);
    EXPECT_EQ(opacity_with("Material #2"), Opacity::opaque);
}

TEST_F(Obj, ASmallPartNearZeroKeepsItsDigitsBesideALargeOne) {
    for (const std::string far : {"200000", "5000000"}) {
        const Model model = load("v 0.001 0 0.002\nv 0.003 0 0.002\nv " + far + " 0 1\nf 1 2 3\n");
        expect_shape(model, 1, {0.001, 0, 0.002}, {std::stod(far), 0, 1}, 1e-9);
    }
}

TEST_F(Obj, MillimetresSurviveInTheMillionsEvenBesideAMarkerAtZero) {
    const std::string bolt =
        "v 2600123.401 5200456.702 431.25\nv 2600123.409 5200456.702 431.25\n"
        "v 2600123.401 5200456.742 431.35\nf -3 -2 -1\n";
    const DVec3 max{2600123.409, 5200456.742, 431.35};
    expect_shape(load(bolt), 1, {2600123.401, 5200456.702, 431.25}, max, 2e-5);
    expect_shape(load(triangle + bolt), 2, {0, 0, 0}, max, 2e-5);
}

TEST_F(Obj, ARoadOf100KilometresKeepsItsMillimetresAndABuildingStaysWhole) {
    const auto strip = [](int start) {
        std::string text;
        for (int x = start; x <= start + 100'000; x += 500) {
            text += "v " + std::to_string(x) + ".123 0 0\nv " + std::to_string(x) + ".123 8 0\n";
            if (x > start) text += "f -4 -3 -1 -2\n";
        }
        return text;
    };
    const Model road = load(strip(3'000'000));
    EXPECT_EQ(tools::triangle_count(road), 400U);
    for (const tools::ModelInstance& instance : road.instances) {
        for (const Vec3& position : road.geometries[instance.geometry].positions) {
            ASSERT_NEAR(std::fmod(instance.transform.position[0] + position[0], 500), 0.123, 2e-4);
        }
    }
    EXPECT_EQ(load(strip(0)).instances.size(), 1U);
}

TEST_F(Obj, ConcavePolygonsCoverTheirOwnAreaFromAnyCornerAndEitherSide) {
    // A frame of 4 by 4 round a hole of 2 by 2, with a slit between them.
    const std::string vertices =
        "v 0 0 0\nv 4 0 0\nv 4 4 0\nv 0 4 0\nv 1 1 0\nv 1 3 0\nv 3 3 0\nv 3 1 0\nv 2 0 0\n";
    std::array corners{1, 9, 2, 3, 4, 1, 5, 6, 7, 8, 5};
    for (std::size_t turn = 0; turn < 2 * corners.size(); ++turn) {
        std::rotate(corners.begin(), corners.begin() + 1, corners.end());
        if (turn == corners.size()) std::ranges::reverse(corners);
        std::string face = "f";
        for (const int corner : corners) face += " " + std::to_string(corner);
        const Model model = load(vertices + face + "\n");
        EXPECT_EQ(tools::triangle_count(model), 9U) << face;
        EXPECT_EQ(covered_area(model.geometries[0]), 12) << face;
    }
}

TEST_F(Obj, PolygonsOf40000CornersAreCutUpRight) {
    constexpr int corners = 40'000;
    using Point = std::array<double, 2>;
    const auto polar = [](double radius, int step) {
        const double angle = 2 * std::numbers::pi * step / corners;
        return Point{radius * std::cos(angle), radius * std::sin(angle)};
    };
    const auto star = [&](int i) { return polar(i % 2 == 0 ? 1000 : 990, i); };
    const auto open_ring = [&](int i) {
        return i < corners / 2 ? polar(1000, 2 * i) : polar(900, 2 * (corners - 1 - i));
    };
    const auto comb = [](int i) {
        const int height = i / 2;
        const double tip = (i + 1) % 4 < 2 ? 1 : 100;
        return Point{i == 0 || i == corners - 1 ? 0 : tip, height / 8.0};
    };
    for (const auto& shape : std::array<std::function<Point(int)>, 3>{star, open_ring, comb}) {
        std::string text;
        std::string face = "f";
        double area = 0;
        for (int i = 0; i < corners; ++i) {
            const auto [x, y] = shape(i);
            const auto [next_x, next_y] = shape((i + 1) % corners);
            area += (x * next_y - next_x * y) / 2;
            text += "v " + std::to_string(x) + " " + std::to_string(y) + " 0\n";
            face += " " + std::to_string(i + 1);
        }
        EXPECT_NEAR(covered_area(load(text + face).geometries[0]), area, 1);
    }
}

TEST_F(Obj, UpAndScaleSayWhatTheFileCannot) {
    const auto point_with = [&](Axis up) { return load("v 1000 2000 3000\np 1\n", {up, 0.001}); };
    for (const auto& [up, expected] :
         std::initializer_list<std::pair<Axis, DVec3>>{{Axis::x, {-2, 1, 3}},
                                                       {Axis::y, {1, 2, 3}},
                                                       {Axis::z, {1, 3, -2}},
                                                       {Axis::minus_x, {2, -1, 3}},
                                                       {Axis::minus_y, {1, -2, -3}},
                                                       {Axis::minus_z, {1, -3, 2}}}) {
        expect_shape(point_with(up), 0, expected, expected);
    }
}

}  // namespace
}  // namespace sightline::tests
