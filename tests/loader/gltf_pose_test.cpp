#include "gltf_files.hpp"
#include "loader/measure.hpp"

namespace sightline::tests {
namespace {

using namespace tools;
using testing::DoubleNear;
using testing::Pointwise;

/// The triangle is (0, 0, 0), (1, 0, 0) and (0, 2, 0).
class GltfPose : public Gltf {
protected:
    /// Node 0 draws it with a skin of nodes 1 and 2. Its first two vertices follow joint 0, and the
    /// third follows each by half.
    void add_skin(const std::string& joint_nodes) {
        add_attribute("JOINTS_0",
                      accessor<std::uint8_t>("VEC4", {0, 9, 9, 9, 0, 0, 0, 0, 0, 0, 0, 1}));
        add_attribute("WEIGHTS_0",
                      accessor<float>("VEC4", {1, 0, 0, 0, 1, 0, 0, 0, 0.5F, 0, 0, 0.5F}));
        arrays["nodes"] = R"({"mesh":0,"skin":0,"translation":[100,0,0]},)" + joint_nodes;
        arrays["skins"] = R"({"joints":[1,2]})";
    }

    /// The first moves the second vertex by 1 in X, and the second is sparse and moves the third by
    /// 1 in Z.
    void add_targets() {
        const std::string first = accessor<float>("VEC3", {0, 0, 0, 1, 0, 0, 0, 0, 0});
        store(bytes_of<float>({0, 0, 1}));
        append(
            "accessors",
            R"({"count":3,"componentType":5126,"type":"VEC3","sparse":{"count":1,)"
            R"("indices":{"bufferView":1,"byteOffset":8,"componentType":5125},"values":{"bufferView":)" +
                last_index("bufferViews", R"("buffer":0)") + "}}}");
        edit("meshes", R"("indices")",
             R"("targets":[{"POSITION":)" + first + R"(},{"POSITION":)" +
                 last_index("accessors", R"("type")") + R"(}],"indices")");
    }

    void expect_box(const DVec3& min, const DVec3& max) {
        const WorldBounds bounds = tight_bounds(load()).value_or(WorldBounds{});
        EXPECT_THAT(bounds.min, Pointwise(DoubleNear(1e-5), min));
        EXPECT_THAT(bounds.max, Pointwise(DoubleNear(1e-5), max));
    }
};

TEST_F(GltfPose, ANodesWeightsReplaceItsMeshes) {
    add_targets();
    expect_box({0, 0, 0}, {1, 2, 0});
    edit("meshes", R"("primitives")", R"("weights":[0.5,-2],"primitives")");
    expect_box({0, 0, -2}, {1.5, 2, 0});
    edit("nodes", "}", R"(,"weights":[0,3],"translation":[10,0,0]})");
    expect_box({10, 0, 0}, {11, 2, 3});
}

TEST_F(GltfPose, NodesShareAGeometryOnlyInTheSamePose) {
    add_targets();
    arrays["nodes"] = R"({"mesh":0},{"mesh":0,"weights":[1,0]},{"mesh":0,"weights":[2,0]},)"
                      R"({"mesh":0,"weights":[1,0]},{"mesh":0,"weights":[0,0]})";
    arrays["scenes"] = R"({"nodes":[0,1,2,3,4]})";
    std::vector<std::uint32_t> geometries;
    for (const ModelInstance& instance : load().instances) geometries.push_back(instance.geometry);
    EXPECT_THAT(geometries, testing::ElementsAre(0, 1, 2, 1, 0));
}

TEST_F(GltfPose, JointsPlaceASkinAndItsNodeDoesNot) {
    // The joints are hidden, and outside the scene.
    add_skin(
        R"({"translation":[0,0,5],"children":[2],"extensions":{"KHR_node_visibility":{"visible":false}}},)"
        R"({"translation":[0,4,0]})");
    expect_box({0, 0, 5}, {1, 4, 5});
    const std::string inverse_binds =
        accessor<float>("MAT4", {2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0,  0, 1,  //
                                 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -2, 0, 1});
    edit("skins", "}", R"(,"inverseBindMatrices":)" + inverse_binds + "}");
    expect_box({0, 0, 5}, {2, 3, 5});
}

TEST_F(GltfPose, MorphingComesBeforeSkinning) {
    add_skin(R"({"scale":[3,1,1]},{})");
    add_targets();
    edit("nodes", "}", R"(,"weights":[1,0]})");
    expect_box({0, 0, 0}, {6, 2, 0});
}

TEST_F(GltfPose, EverySetOfJointsCountsAndMillimetresSurviveFarFromZero) {
    add_skin(R"({"translation":[5000000.001,0,0],"children":[2]},{"translation":[0,0,3]})");
    // Rounded, so that the third vertex's weights add up to a little more than 1.
    add_attribute("JOINTS_1", accessor<std::uint16_t>("VEC4", std::vector<std::uint16_t>(12, 1)));
    add_attribute("WEIGHTS_1", accessor<std::uint8_t>("VEC4", {0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0},
                                                      R"(,"normalized":true)"));
    expect_box({5000000.001, 0, 0}, {5000001.001, 2, 3 * (0.5 + 1 / 255.0) / (1 + 1 / 255.0)});
}

TEST_F(GltfPose, AJointMayMirrorOrHaveNoSize) {
    add_skin(R"({"scale":[-1,1,1],"children":[2]},{})");
    EXPECT_EQ(load().instances.at(0).transform.basis[0], -1)
        << "so that the winding is mirrored too";
    expect_box({-1, 0, 0}, {0, 2, 0});
    arrays["nodes"] = R"({"mesh":0,"skin":0},{"scale":[0,0,0]},{})";
    expect_box({0, 0, 0}, {0, 1, 0});
}

TEST_F(GltfPose, ABrokenSkinOrTargetIsRefused) {
    add_skin("{},{}");
    expect_refused("nodes", R"("skin":0)", R"("skin":7)", "skin index 7 is out of range");
    expect_refused("skins", "2", "7", "node index 7 is out of range");
    expect_refused("skins", ",2", "", "joint index 1 is out of range");
    expect_refused("skins", "1,2", "", "no joints");
    expect_refused("skins", "}", R"(,"inverseBindMatrices":0})", "16 are needed");
    expect_refused("skins", "]", R"(,1,2],"inverseBindMatrices":0)",
                   "only 3 inverse bind matrices");
    expect_refused("meshes", "WEIGHTS_0", "OTHER", "only one of JOINTS_0 and WEIGHTS_0");
    expect_refused("accessors", R"("bufferView":3,"count":3)", R"("bufferView":3,"count":2)",
                   "2 elements for 3 vertices");
    expect_refused("meshes", R"("indices")", R"("targets":[{"POSITION":7}],"indices")",
                   "accessor index 7 is out of range");
}

}  // namespace
}  // namespace sightline::tests
