#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "core/support.hpp"
#include "scene/scene_data.hpp"

namespace sightline::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

constexpr std::array<float, 9> triangle{0, 0, 0, 1, 0, 0, 0, 1, 0};

class AScene : public testing::Test, public TrackedScene {
protected:
    InstanceHandle handle_of(std::uint32_t id) { return entries.at(id).handle; }
    std::string mesh_refusal(const MeshDesc& desc) { return describe(scene.add_mesh(desc)); }
};

TEST_F(AScene, ReportsAHandleUsedAfterRemovalEvenOnceItsSlotIsReused) {
    const InstanceHandle removed = handle_of(add_cube({0, 0, 10}));
    require(scene.commit());
    require(scene.remove(removed));
    const auto newcomer = add_cube({0, 0, -10});
    ASSERT_EQ(handle_of(newcomer).slot, removed.slot);

    for (const InstanceHandle stale : {removed, InstanceHandle{}, InstanceHandle{99, 1}}) {
        EXPECT_THAT(describe(scene.move(stale, {})), StartsWith("stale_handle"));
        EXPECT_THAT(describe(scene.set(stale, {.mesh = cube})), StartsWith("stale_handle"));
        EXPECT_THAT(describe(scene.set_hidden(stale, true)), StartsWith("stale_handle"));
        EXPECT_THAT(describe(scene.set_bounds(stale, unit_cube)), StartsWith("stale_handle"));
        EXPECT_THAT(describe(scene.remove(stale)), StartsWith("stale_handle"));
        EXPECT_THAT(describe(scene.get(stale)), StartsWith("stale_handle"));
    }
    EXPECT_THAT(drawn(view_of({})), ElementsAre(newcomer));
}

TEST_F(AScene, AppliesAllOfABatchOrNone) {
    const auto id = add_cube({0, 0, -10});
    const std::array<InstanceHandle, 2> one_stale{handle_of(id), {}};
    const std::array<Transform, 2> behind{{{.position = {0, 0, 10}}, {.position = {0, 0, 20}}}};
    EXPECT_THAT(describe(scene.move(one_stale, behind)), HasSubstr("at index 1"));
    EXPECT_THAT(describe(scene.remove(one_stale)), HasSubstr("at index 1"));
    EXPECT_THAT(describe(scene.move(one_stale, std::span<const Transform>())),
                HasSubstr("2 instances have 0 transforms"));
    EXPECT_THAT(drawn(view_of({})), ElementsAre(id));

    const std::array twice{handle_of(id), handle_of(id)};
    require(scene.move(twice, behind));
    EXPECT_THAT(drawn(view_of({})), IsEmpty());
    require(scene.remove(twice));
    EXPECT_EQ(scene.instance_count(), 0U);
}

TEST_F(AScene, GivesBackWhatWasSetAndKeepsItWhenAnEditFails) {
    const InstanceHandle handle = handle_of(add({.transform = {.position = {1, 2, 3}},
                                                 .bucket = 65535,
                                                 .layers = 6,
                                                 .flags = {.two_sided = true},
                                                 .bounds = Box{{0, 0, 0}, {2, 4, 6}},
                                                 .margin_pixels = 3}));
    require(scene.commit());
    EXPECT_THAT(describe(scene.set(handle, {})), StartsWith("stale_handle: mesh"));
    EXPECT_THAT(describe(scene.set(handle, {.mesh = cube, .bucket = 65536})), StartsWith("limit"));
    EXPECT_THAT(describe(scene.set(handle, {.mesh = cube, .margin_pixels = -1})),
                HasSubstr("margin_pixels"));
    EXPECT_THAT(describe(scene.set_bounds(handle, Box{{0, 1, 0}, {}})), HasSubstr("along y"));
    EXPECT_TRUE(share_data(scene)->check_committed());

    const InstanceDesc desc = require(scene.get(handle));
    EXPECT_EQ(desc.mesh, cube);
    EXPECT_THAT(desc.transform.position, ElementsAre(1, 2, 3));
    EXPECT_THAT((Ids{desc.bucket, desc.layers}), ElementsAre(65535, 6));
    EXPECT_EQ(desc.flags, InstanceFlags{.two_sided = true});
    EXPECT_THAT(std::get<OrientedBox>(desc.bounds).centre, ElementsAre(1, 2, 3));
    EXPECT_EQ(desc.margin_pixels, 3);
}

TEST_F(AScene, RefusesABadMeshAndSaysWhy) {
    const std::span<const float> floats(triangle);
    const std::array<std::uint32_t, 3> past_the_end{0, 1, 3};
    const std::array<Level, 2> falling{{{.error = 2}, {.error = 1}}};
    const std::array<Level, 16> too_many{};
    EXPECT_THAT(mesh_refusal({}), HasSubstr("needs bounds or triangles"));
    EXPECT_THAT(mesh_refusal({.triangles = {floats, past_the_end}}), HasSubstr("index 3 is past"));
    EXPECT_THAT(mesh_refusal({.triangles = {floats.first(6)}}), HasSubstr("whole triangles"));
    EXPECT_THAT(mesh_refusal({.triangles = {floats.first(8)}}), HasSubstr("within a position"));
    EXPECT_THAT(mesh_refusal({.triangles = {floats, {}, 2}}), HasSubstr("stride of 8 bytes"));
    EXPECT_THAT(mesh_refusal({unit_cube, {}, {~0U, 3}}), HasSubstr("draw range"));
    EXPECT_THAT(mesh_refusal({unit_cube, {}, {}, falling}), HasSubstr("level 2: its error"));
    EXPECT_THAT(mesh_refusal({unit_cube, {}, {}, too_many}), StartsWith("limit: 17 levels"));
    EXPECT_THAT(describe(scene.build_clusters(cube)), HasSubstr("no triangles"));
    EXPECT_THAT(describe(scene.reserve(16'777'217)), HasSubstr("limited to 16777216 instances"));
}

TEST_F(AScene, KeepsAMeshUntilItsInstancesAreGone) {
    const InstanceHandle user = handle_of(add_cube({}));
    EXPECT_THAT(describe(scene.remove_mesh(cube)), HasSubstr("still has 1 instances"));
    require(scene.remove(user));
    require(scene.remove_mesh(cube));
    ASSERT_EQ(require(scene.add_mesh({.bounds = unit_cube})).slot, cube.slot);
    EXPECT_THAT(describe(scene.add({.mesh = cube})), StartsWith("stale_handle"));
}

TEST_F(AScene, BoundsAMeshByEveryLevelWhateverTheStride) {
    const std::array<float, 11> padded{0, 0, -9, 99, 1, 0, -9, 99, 0, 1, -9};
    const std::array<Level, 1> coarse{{{.error = 1, .triangles = {padded, {}, 4}}}};
    const MeshHandle mesh =
        require(scene.add_mesh({.triangles = {triangle}, .coarser_levels = coarse}));
    const auto reaches_in = add({.mesh = mesh, .transform = {.position = {0, 0, 5}}});
    add({.mesh = mesh, .transform = {.position = {-20, 0, 5}}});
    EXPECT_THAT(drawn(view_of({})), ElementsAre(reaches_in));
}

TEST_F(AScene, KnowsTheStretchAndHandednessOfAnInstance) {
    add({.transform = {{0, -13, 0, 2, 0, 0, 0, 0, -1}}});
    add({.transform = {{7.0711F, 0.70711F, 0, -7.0711F, 0.70711F, 0, 0, 0, 1}}});  // Sheared.
    const SceneData& data = *share_data(scene);
    EXPECT_TRUE(data.instances[0].mirrored);
    EXPECT_FALSE(data.instances[1].mirrored);
    EXPECT_FLOAT_EQ(data.world_box(data.instances[0]).scale, 13);
    EXPECT_GE(data.world_box(data.instances[1]).scale, 10);
}

TEST_F(AScene, MustBeCommittedBeforeACullAndIsOfNoUseOnceMovedFrom) {
    EXPECT_THAT(describe(share_data(scene)->check_committed()), HasSubstr("Scene::commit"));
    const Scene taker = std::move(scene);
    EXPECT_THAT(describe(scene.commit()), HasSubstr("moved from"));
}

/// Unconnected quads that face up, in no order.
std::vector<float> scattered_quads(int count) {
    Random random(5);
    std::vector<float> floats;
    for (int quad = 0; quad < count; ++quad) {
        const auto [x, y, z] = random.vector(100);
        constexpr float side = 1;
        const float tilt = random.between(-0.2F, 0.2F) * side;
        floats.insert(floats.end(), {x, y, z, x + side, y, z, x + side, y + side, z + tilt, x, y, z,
                                     x + side, y + side, z + tilt, x, y + side, z + tilt});
    }
    return floats;
}

glm::dvec3 vertex_of(const std::vector<float>& floats, std::size_t index) {
    return glm::make_vec3(&floats[3 * index]);
}

TEST_F(AScene, ClustersHoldEveryTriangleWithItsWindingAndBoundIt) {
    const std::vector<float> floats = scattered_quads(10'000);
    const MeshHandle mesh = require(scene.add_mesh({.triangles = {floats}}));
    const Ids indices = require(scene.build_clusters(mesh));
    EXPECT_EQ(share_data(scene)->meshes[mesh.slot].levels[0].indices, indices);

    Ids first_corners;
    std::size_t small_clusters = 0;
    const std::span<const Cluster> clusters = require(scene.clusters(mesh));
    for (const Cluster& cluster : clusters) {
        ASSERT_EQ(cluster.first_index, 3 * first_corners.size());
        ASSERT_GT(cluster.cone_cosine, 0.9F);
        const glm::dvec3 low = glm::make_vec3(cluster.bounds.min.data());
        const glm::dvec3 high = glm::make_vec3(cluster.bounds.max.data());
        small_clusters += glm::distance(low, high) < 100 ? 1 : 0;
        for (std::uint32_t at = 0; at < cluster.index_count; at += 3) {
            const std::uint32_t* corners = &indices[cluster.first_index + at];
            ASSERT_TRUE(corners[1] == corners[0] + 1 && corners[2] == corners[0] + 2);
            first_corners.push_back(corners[0]);
            const glm::dmat3 points(vertex_of(floats, corners[0]), vertex_of(floats, corners[1]),
                                    vertex_of(floats, corners[2]));
            for (int corner = 0; corner < 3; ++corner) {
                ASSERT_TRUE(glm::clamp(points[corner], low, high) == points[corner]);
            }
            const glm::dvec3 normal = glm::cross(points[1] - points[0], points[2] - points[0]);
            const glm::dvec3 axis = glm::make_vec3(cluster.cone_axis.data());
            ASSERT_GE(glm::dot(glm::normalize(normal), axis), cluster.cone_cosine);
        }
    }
    std::ranges::sort(first_corners);
    EXPECT_EQ(std::ranges::adjacent_find(first_corners), first_corners.end());
    EXPECT_EQ(first_corners.size(), 20'000U);
    EXPECT_EQ(clusters.size(), 236U) << "85 triangles use up a cluster's vertices";
    EXPECT_GT(small_clusters, 200U);

    // Each run of 64 is a region of its own.
    const auto mean_centre = [&](std::size_t first) {
        glm::dvec3 sum(0);
        for (const Cluster& cluster : clusters.subspan(first, 64)) {
            sum += glm::make_vec3(cluster.bounds.min.data());
        }
        return sum / 64.0;
    };
    EXPECT_GT(glm::distance(mean_centre(0), mean_centre(64)), 80);

    require(scene.set_mesh(mesh, {.bounds = unit_cube}));
    EXPECT_TRUE(require(scene.clusters(mesh)).empty());
}

TEST_F(AScene, AVertexThatIsNotFiniteUnboundsOnlyItsOwnCluster) {
    std::vector<float> floats = scattered_quads(500);
    floats[100] = std::nanf("");
    const MeshHandle mesh = require(scene.add_mesh({.triangles = {floats}}));
    EXPECT_EQ(require(scene.build_clusters(mesh)).size(), 3000U);
    EXPECT_EQ(std::ranges::count_if(
                  require(scene.clusters(mesh)),
                  [](const Cluster& cluster) { return !std::isfinite(cluster.bounds.max[0]); }),
              1);
    const auto behind = add({.mesh = mesh, .transform = {.position = {0, 0, 1e4}}});
    EXPECT_THAT(drawn(view_of({})), ElementsAre(behind));
}

}  // namespace
}  // namespace sightline::test
