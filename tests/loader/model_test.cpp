#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "loader/city.hpp"
#include "loader/input_error.hpp"
#include "loader/load_model.hpp"
#include "loader/measure.hpp"
#include "loader/shapes.hpp"
#include "loader/tile.hpp"
#include "support/shared_files.hpp"
#include "support/table.hpp"

namespace sightline::tests {
namespace {

using namespace tools;
using testing::DoubleNear;
using testing::Pointwise;

double determinant(const std::array<float, 9>& m) {
    return double{m[0]} * (m[4] * m[8] - m[5] * m[7]) - double{m[3]} * (m[1] * m[8] - m[2] * m[7]) +
           double{m[6]} * (m[1] * m[5] - m[2] * m[4]);
}

/// By the names of the columns in expected.tsv.
std::map<std::string, double> describe(const Model& model) {
    std::map<std::string, double> figures;
    const auto count = [&](const char* name, std::uint64_t number) {
        figures[name] += static_cast<double>(number);
    };
    count("instances", model.instances.size());
    count("triangles_drawn", triangle_count(model));
    for (const Geometry& geometry : model.geometries) {
        const bool has_triangles = geometry.topology == Topology::triangles;
        count("triangles_unique", has_triangles ? geometry.indices.size() / 3 : 0);
    }
    for (const ModelInstance& instance : model.instances) {
        const Material& material = model.materials.at(instance.material);
        count("tri_instances", model.geometries[instance.geometry].topology == Topology::triangles);
        count("nonopaque_instances",
              material.opacity == Opacity::masked || material.opacity == Opacity::blended);
        count("doublesided_instances", material.two_sided);
        count("mirrored_instances", determinant(instance.transform.basis) < 0);
    }
    if (const auto bounds = tight_bounds(model)) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            figures[std::string("min_") + "xyz"[axis]] = bounds->min[axis];
            figures[std::string("max_") + "xyz"[axis]] = bounds->max[axis];
        }
    }
    return figures;
}

/// expected.tsv has the boxes of the stored vertices. These were posed by a separate script.
const std::map<std::string, std::map<std::string, double>> posed_bounds{
    {"MorphPrimitivesTest", {{"max_y", 0.1}}},
    {"SimpleMorph", {{"max_y", 1.5}}},
    {"RecursiveSkeletons",
     {{"min_x", -30}, {"min_z", -30}, {"max_x", 30}, {"max_y", 125.1}, {"max_z", 30}}},
    // Its joints turn it half-way round, which shows in the Draco file's rounding.
    {"RiggedSimple/glTF-Draco", {{"min_z", -0.9981044}, {"max_z", 0.9999996}}}};

double expected_figure(const TableRow& row, const std::string& name) {
    for (const auto& [sample, bounds] : posed_bounds) {
        if (row.at("file").starts_with("khronos/" + sample) && bounds.contains(name))
            return bounds.at(name);
    }
    return std::stod(row.at(name));
}

void expect_figures_of(const std::filesystem::path& folder, std::size_t least_files) {
    const std::vector<TableRow> rows = read_table(folder / "expected.tsv");
    for (const TableRow& row : rows) {
        for (const auto& [name, value] : describe(load_model(folder / row.at("file")))) {
            const double expected = expected_figure(row, name);
            const bool is_bound = name.starts_with("min_") || name.starts_with("max_");
            EXPECT_NEAR(value, expected, is_bound ? 1e-6 * (1 + std::abs(expected)) : 0)
                << name << " of " << row.at("file");
        }
    }
    EXPECT_GE(rows.size(), least_files);
}

TEST(SampleFiles, MatchTheFiguresOfAnotherReader) {
    SIGHTLINE_REQUIRE_SHARED();
    expect_figures_of(shared_folder() / "gltf", 80);
    expect_figures_of(shared_folder() / "scenes", 11);
}

Model one_instance_of(Geometry geometry, const Transform& transform = {}) {
    return {.geometries = {std::move(geometry)}, .materials = {{}}, .instances = {{transform}}};
}

TEST(TightBounds, FollowTheVerticesAndNotTheirTurnedBox) {
    const float side = std::sqrt(0.5F);
    const auto bounds = tight_bounds(
        one_instance_of(shapes::sphere(8), {.basis = {side, side, 0, -side, side, 0, 0, 0, 1}}));
    EXPECT_THAT(bounds.value_or(WorldBounds{}).max, Pointwise(DoubleNear(1e-6), {0.5, 0.5, 0.5}));
    EXPECT_FALSE(tight_bounds(one_instance_of({})));
}

TEST(Tile, KeepsTheOriginalAndSpacesTheCopies) {
    Model model = one_instance_of(shapes::cube(), {.basis = {10, 0, 0, 0, 20, 0, 0, 0, 30}});
    tile(model, {3, 2, 2});
    ASSERT_EQ(model.instances.size(), 12U);
    const auto position = [&](std::size_t id) { return model.instances[id].transform.position; };
    EXPECT_EQ(position(0), (DVec3{0, 0, 0}));
    EXPECT_THAT(position(1), Pointwise(DoubleNear(1e-9), {11, 0, 0}));
    EXPECT_THAT(position(11), Pointwise(DoubleNear(1e-9), {22, 22, 33}));
}

TEST(Tile, RefusesCountsPastTheLimitEvenIfTheirProductWraps) {
    Model model = one_instance_of(shapes::cube());
    EXPECT_THROW(tile(model, {4097, 1, 4096}), InputError);
    EXPECT_THROW(tile(model, {1U << 22, 1U << 22, 1U << 20}), InputError);
    EXPECT_THROW(tile(model, {1, 0, 1}), InputError);
    EXPECT_EQ(model.instances.size(), 1U);
}

TEST(Shapes, FaceOutward) {
    const auto volume = [](const Geometry& shape) {
        double sum = 0;
        for (std::size_t first = 0; first < shape.indices.size(); first += 3) {
            std::array<float, 9> corners{};
            for (std::size_t i = 0; i < 9; ++i) {
                corners[i] = shape.positions[shape.indices[first + i / 3]][i % 3];
            }
            sum += determinant(corners) / 6;
        }
        return sum;
    };
    EXPECT_NEAR(volume(shapes::cube()), 1, 1e-6);
    EXPECT_NEAR(volume(shapes::gable()), 0.5, 1e-6);
    EXPECT_NEAR(volume(shapes::sphere(64)), 0.5236, 0.005);
}

TEST(City, IsTheSameOnEveryRunAndHasSomeGlass) {
    const auto figures = describe(generate_city());
    EXPECT_EQ(figures, describe(generate_city()));
    EXPECT_GT(figures.at("instances"), 20'000);
    EXPECT_GT(figures.at("nonopaque_instances"), 100);
    EXPECT_EQ(figures.at("mirrored_instances"), 0);
}

TEST(City, ItsTourPassesThroughNothing) {
    const Model city = generate_city(3);
    const std::vector<Pose> tour = city_tour(3);
    for (const ModelInstance& instance : city.instances) {
        const WorldBounds box = tight_bounds(one_instance_of(shapes::cube(), instance.transform))
                                    .value_or(WorldBounds{});
        for (const Pose& pose : tour) {
            const auto inside = [&](std::size_t axis) {
                return box.min[axis] < pose.eye[axis] && pose.eye[axis] < box.max[axis];
            };
            ASSERT_FALSE(inside(0) && inside(1) && inside(2)) << city.names[instance.name];
        }
    }
}

}  // namespace
}  // namespace sightline::tests
