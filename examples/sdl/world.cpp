#include "world.hpp"

#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <assimp/Importer.hpp>

#include <cstring>
#include <fstream>
#include <stdexcept>

namespace {

Matrix columns_of(aiMatrix4x4 rows) {
    Matrix columns{};
    std::memcpy(columns.data(), &rows.Transpose(), sizeof(columns));
    return columns;
}

void place(World& world, const aiNode& node, const aiMatrix4x4& parent) {
    const aiMatrix4x4 placement = parent * node.mTransformation;
    for (const unsigned mesh : std::span(node.mMeshes, node.mNumMeshes)) {
        if (world.meshes[mesh].index_count == 0) continue;
        world.instances.push_back({mesh, placement.Determinant() < 0});
        world.placements.push_back(columns_of(placement));
    }
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
        place(world, *child, placement);
    }
}

}  // namespace

World load_world(const char* file) {
    Assimp::Importer importer;
    const aiScene* scene =
        importer.ReadFile(file, aiProcess_Triangulate | aiProcess_GenBoundingBoxes);
    if (scene == nullptr) throw std::runtime_error(importer.GetErrorString());

    World world;
    for (const aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes)) {
        const auto first_index = static_cast<std::uint32_t>(world.indices.size());
        for (const aiFace& face : std::span(mesh->mFaces, mesh->mNumFaces)) {
            if (face.mNumIndices != 3) continue;
            world.indices.insert(world.indices.end(), face.mIndices, face.mIndices + 3);
        }
        int two_sided = 0;
        scene->mMaterials[mesh->mMaterialIndex]->Get(AI_MATKEY_TWOSIDED, two_sided);
        const auto& [low, high] = mesh->mAABB;
        world.meshes.push_back({first_index,
                                static_cast<std::uint32_t>(world.indices.size()) - first_index,
                                static_cast<std::int32_t>(world.positions.size()),
                                {low.x, low.y, low.z},
                                {high.x, high.y, high.z},
                                two_sided != 0 ? Material::two_sided : Material::one_sided});
        for (const aiVector3D& point : std::span(mesh->mVertices, mesh->mNumVertices)) {
            world.positions.push_back({point.x, point.y, point.z});
        }
    }
    place(world, *scene->mRootNode, {});
    if (world.instances.empty()) throw std::runtime_error("the scene has no triangles");
    return world;
}

World make_yard() {
    World world{.positions = {{-1, -1, -1},
                              {1, -1, -1},
                              {-1, 1, -1},
                              {1, 1, -1},
                              {-1, -1, 1},
                              {1, -1, 1},
                              {-1, 1, 1},
                              {1, 1, 1}},
                .indices = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                            2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5},
                .meshes = {{0, 36, 0, {-1, -1, -1}, {1, 1, 1}, Material::one_sided}}};
    const auto add_cube = [&](int x, int y, float z, float half) {
        world.instances.push_back({0, false});
        world.placements.push_back({half, 0, 0, 0, 0, half, 0, 0, 0, 0, half, 0,
                                    static_cast<float>(x), static_cast<float>(y), z, 1});
    };
    add_cube(0, 0, -15, 5);
    for (int i = 0; i < 400; ++i) add_cube(i % 20 * 2 - 19, i / 20 * 2 - 19, -40, 0.5F);
    return world;
}

Camera look_at(const Point& eye, const Point& target, float aspect) {
    const aiVector3D back =
        aiVector3D(eye[0] - target[0], eye[1] - target[1], eye[2] - target[2]).Normalize();
    const aiVector3D right = (aiVector3D(0, 1, 0) ^ back).Normalize();
    const aiVector3D up = back ^ right;
    // 60 degrees of view, and depth from 1 at a distance of 0.1 to 0 at infinity.
    constexpr float zoom = 1.732F;
    return {.view = {right.x, up.x, back.x, 0, right.y, up.y, back.y, 0, right.z, up.z, back.z, 0,
                     0, 0, 0, 1},
            .projection = {zoom / aspect, 0, 0, 0, 0, zoom, 0, 0, 0, 0, 0, -1, 0, 0, 0.1F, 0},
            .eye = {eye[0], eye[1], eye[2], 0}};
}

std::vector<Camera> load_path(const char* file, float aspect) {
    std::ifstream rows(file);
    std::string heading;
    std::getline(rows, heading);
    std::vector<Camera> path;
    Point eye{}, target{};
    for (char comma = 0; rows >> eye[0] >> comma >> eye[1] >> comma >> eye[2] >> comma >>
                         target[0] >> comma >> target[1] >> comma >> target[2];) {
        path.push_back(look_at(eye, target, aspect));
    }
    if (path.empty()) throw std::runtime_error(std::string(file) + " holds no camera path");
    return path;
}
