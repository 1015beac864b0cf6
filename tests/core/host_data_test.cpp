#include <gmock/gmock.h>

#include <cstring>
#include <numeric>

#include "core/support.hpp"
#include "scene/scene_data.hpp"

namespace sightline::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::MatchesRegex;

/// Vertex n is at x = n, so a triangle's corners name the host's vertices.
std::vector<float> numbered_vertices(std::size_t count) {
    std::vector<float> positions;
    for (std::size_t vertex = 0; vertex < count; ++vertex) {
        const auto x = static_cast<float>(vertex);
        positions.insert(positions.end(), {x, x * x, 0});
    }
    return positions;
}

class HostMeshes : public testing::Test {
protected:
    std::vector<int> corners_of(const Triangles& triangles) {
        const MeshHandle mesh = require(scene.add_mesh({.triangles = triangles}));
        const LevelRecord& level = share_data(scene)->meshes[mesh.slot].levels[0];
        std::vector<int> corners;
        corners.reserve(level.indices.size());
        for (const std::uint32_t index : level.indices) {
            corners.push_back(static_cast<int>(level.positions[index][0]));
        }
        return corners;
    }

    std::string refusal(const Triangles& triangles) {
        return describe(scene.add_mesh({.triangles = triangles}));
    }

    Scene scene = require(Scene::create());
    const std::vector<float> positions = numbered_vertices(100);
};

TEST_F(HostMeshes, IndicesOfEachWidthCountFromTheBaseVertex) {
    const std::array<std::uint16_t, 3> narrow{2, 50, 3};
    const std::array<std::uint32_t, 3> usual{2, 50, 3};
    const std::array<std::uint64_t, 3> wide{2, 50, 3};
    EXPECT_THAT(corners_of({.positions = positions, .indices16 = narrow, .base_vertex = 10}),
                ElementsAre(12, 60, 13));
    EXPECT_THAT(corners_of({.positions = positions, .indices = usual, .base_vertex = -2}),
                ElementsAre(0, 48, 1));
    EXPECT_THAT(corners_of({.positions = positions, .indices64 = wide}), ElementsAre(2, 50, 3));

    EXPECT_THAT(refusal({.positions = positions, .indices = usual, .base_vertex = -3}),
                HasSubstr("from a base vertex of -3"));
    EXPECT_THAT(refusal({.positions = positions, .indices = usual, .base_vertex = 50}),
                HasSubstr("index 50 is past its 100 vertices"));
    EXPECT_THAT(refusal({.positions = positions, .indices = usual, .indices16 = narrow}),
                HasSubstr("two widths"));
    const std::array<std::uint64_t, 3> wrapping{0, 1, (std::uint64_t{1} << 32) + 2};
    EXPECT_THAT(refusal({.positions = positions, .indices64 = wrapping}), HasSubstr("4294967298"));
}

TEST_F(HostMeshes, AStrideInBytesNeedsNoAlignmentAndNoPaddingAtTheEnd) {
    constexpr std::size_t stride = 15;
    std::vector<std::byte> bytes(1 + 2 * stride + 12);
    for (std::size_t vertex = 0; vertex < 3; ++vertex) {
        std::memcpy(&bytes[1 + vertex * stride], &positions[3 * (vertex + 7)], 12);
    }
    EXPECT_THAT(corners_of({.vertices = std::span(bytes).subspan(1), .stride_bytes = stride}),
                ElementsAre(7, 8, 9));
    EXPECT_THAT(refusal({.vertices = std::span(bytes).subspan(2), .stride_bytes = stride}),
                HasSubstr("end within a position"));
}

TEST_F(HostMeshes, StripsAndFansKeepTheirWindingAcrossJoinsAndRestarts) {
    const auto of = [&](std::vector<std::uint16_t> indices, Topology topology) {
        return corners_of({.positions = positions, .indices16 = indices, .topology = topology});
    };
    EXPECT_THAT(of({0, 1, 2, 3}, Topology::strip), ElementsAre(0, 1, 2, 2, 1, 3));
    EXPECT_THAT(of({0, 1, 2, 2, 5, 5, 6, 7}, Topology::strip), ElementsAre(0, 1, 2, 6, 5, 7));
    EXPECT_THAT(of({0, 1, 2, 0xffff, 5, 6, 7}, Topology::strip_with_restart),
                ElementsAre(0, 1, 2, 5, 6, 7));
    EXPECT_THAT(of({4, 1, 2, 3}, Topology::fan), ElementsAre(4, 1, 2, 4, 2, 3));
    EXPECT_THAT(of({4, 1, 2, 0xffff, 9, 6, 7}, Topology::fan_with_restart),
                ElementsAre(4, 1, 2, 9, 6, 7));
    EXPECT_THAT(
        corners_of({.positions = std::span(positions).first(12), .topology = Topology::fan}),
        ElementsAre(0, 1, 2, 0, 2, 3));

    const std::array<std::uint16_t, 5> restarting{0, 1, 2, 0xffff, 3};
    EXPECT_THAT(
        refusal({.positions = positions, .indices16 = restarting, .topology = Topology::strip}),
        HasSubstr("primitive restart"));
}

TEST_F(HostMeshes, MemoryFollowsTheVerticesThatAreUsedOfASharedBuffer) {
    const std::vector<float> shared = numbered_vertices(100'000);
    for (std::uint32_t mesh = 0; mesh < 1000; ++mesh) {
        // Half use a run of the buffer, and half are spread all over it.
        std::vector<std::uint32_t> indices(99);
        std::iota(indices.begin(), indices.end(), 0U);
        for (std::uint32_t& index : indices)
            index = mesh % 2 == 0 ? 100 * mesh + index : mesh + 1000 * index;
        require(scene.add_mesh({.triangles = {shared, indices}}));
    }
    EXPECT_LT(scene.bytes(), 3'000'000U);
}

TEST(HostMatrices, GiveATransformInEitherLayoutAndPrecision) {
    const std::array<double, 16> columns{1, 2, 3, 0, 4, 5, 6, 0, 7, 8, 9, 0, 1e9 + 0.25, 11, 12, 1};
    const std::array<float, 16> rows{1, 4, 7, 10, 2, 5, 8, 11, 3, 6, 9, 12, 0, 0, 0, 1};
    const Transform precise = require(Transform::from_matrix(columns.data()));
    const Transform by_rows = require(Transform::from_matrix(rows.data(), MatrixLayout::rows));
    EXPECT_THAT(precise.basis, ElementsAre(1, 2, 3, 4, 5, 6, 7, 8, 9));
    EXPECT_THAT(precise.position, ElementsAre(1e9 + 0.25, 11, 12));
    EXPECT_EQ(by_rows.basis, precise.basis);
    EXPECT_THAT(by_rows.position, ElementsAre(10, 11, 12));
    EXPECT_THAT(describe(Transform::from_matrix(rows.data())), HasSubstr("MatrixLayout::rows"));
}

TEST(Library, GivesItsVersion) {
    EXPECT_THAT(version(), MatchesRegex("[0-9]+\\.[0-9]+\\.[0-9]+"));
}

#if GTEST_HAS_DEATH_TEST
TEST(ResultDeathTest, TakingTheValueOfAFailurePrintsItsMessageAndAborts) {
    Scene scene = require(Scene::create());
    EXPECT_DEATH(static_cast<void>(*scene.add_mesh({})), "needs bounds or triangles");
    EXPECT_DEATH(static_cast<void>(scene.get({})->id), "instance 0");
    EXPECT_DEATH(*scene.remove(InstanceHandle{}), "instance 0");
    EXPECT_DEATH(static_cast<void>(scene.commit().error()), "succeeded");
}
#endif

}  // namespace
}  // namespace sightline::test
