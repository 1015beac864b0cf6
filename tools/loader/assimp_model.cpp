#include "loader/assimp_model.hpp"

#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <meshoptimizer.h>
#include <assimp/Importer.hpp>
#include <assimp/ProgressHandler.hpp>

#include <algorithm>
#include <exception>
#include <map>
#include <numbers>
#include <span>
#include <string_view>
#include <utility>

#include "loader/affine.hpp"
#include "loader/lights.hpp"
#include "loader/primitives.hpp"
#include "loader/refuse.hpp"

namespace sightline::tools {
namespace {

/// Assimp's triangulation trusts the indices, and its own validation refuses point clouds.
void check_faces(const aiMesh& mesh) {
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
        if (face.mNumIndices == 0) refuse("the file is truncated or damaged: a face is empty");
        check_indices({face.mIndices, face.mNumIndices}, mesh.mNumVertices);
    }
}

Material convert(const aiMaterial& source) {
    // These formats promise no winding, and their viewers draw both sides.
    Material material{.two_sided = true};
    aiColor4D colour(material.colour[0], material.colour[1], material.colour[2], 1);
    float opacity = 1;
    source.Get(AI_MATKEY_COLOR_DIFFUSE, colour);
    source.Get(AI_MATKEY_OPACITY, opacity);
    material.colour = {colour.r, colour.g, colour.b, std::min(colour.a, opacity)};
    if (source.GetTextureCount(aiTextureType_OPACITY) != 0) material.opacity = Opacity::masked;
    if (material.colour[3] < 1) material.opacity = Opacity::blended;
    return material;
}

/// Assimp gives each corner a vertex of its own, and clusters need triangles that share them.
void weld(Geometry& geometry) {
    auto& [topology, positions, indices, bounds] = geometry;
    std::vector<std::uint32_t> remap(positions.size());
    const std::size_t count =
        meshopt_generateVertexRemap(remap.data(), indices.data(), indices.size(), positions.data(),
                                    positions.size(), sizeof(Vec3));
    meshopt_remapIndexBuffer(indices.data(), indices.data(), indices.size(), remap.data());
    std::vector<Vec3> welded(count);
    meshopt_remapVertexBuffer(welded.data(), positions.data(), positions.size(), sizeof(Vec3),
                              remap.data());
    positions = std::move(welded);
}

/// Adds a geometry for each topology in the mesh, and returns their indices.
std::vector<std::uint32_t> add_geometries(const aiMesh& mesh, Model& model) {
    std::vector<Vec3> positions;
    positions.reserve(mesh.mNumVertices);
    for (const aiVector3D& vertex : std::span(mesh.mVertices, mesh.mNumVertices)) {
        positions.push_back({vertex.x, vertex.y, vertex.z});
    }
    constexpr std::array modes{PrimitiveMode::points, PrimitiveMode::lines,
                               PrimitiveMode::triangles};
    std::vector<std::uint32_t> added;
    for (std::size_t corners = modes.size(); corners > 0; --corners) {
        std::vector<std::uint32_t> indices;
        for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
            if (face.mNumIndices != corners) continue;
            indices.insert(indices.end(), face.mIndices, face.mIndices + corners);
        }
        if (corners == 1 && mesh.mNumFaces == 0) indices = ascending_indices(positions.size());
        Geometry geometry = make_geometry(modes[corners - 1], positions, std::move(indices));
        if (geometry.indices.empty()) continue;
        if (geometry.topology == Topology::triangles) weld(geometry);
        added.push_back(static_cast<std::uint32_t>(model.geometries.size()));
        model.geometries.push_back(std::move(geometry));
    }
    return added;
}

/// Assimp's colour includes the intensity, its angles span the whole cone, and it has no range.
ModelLight convert(const aiLight& source) {
    const auto within = [](float value, float most) {
        return value > 0 ? std::min(value, most) : 0;
    };
    constexpr float brightest = std::numeric_limits<float>::max();
    const aiColor3D& shine = source.mColorDiffuse;
    ModelLight light{.position = {source.mPosition.x, source.mPosition.y, source.mPosition.z},
                     .direction = {source.mDirection.x, source.mDirection.y, source.mDirection.z},
                     .colour = {within(shine.r, brightest), within(shine.g, brightest),
                                within(shine.b, brightest)}};
    light.intensity = std::ranges::max(light.colour);
    for (float& channel : light.colour) channel = channel > 0 ? channel / light.intensity : 0;
    if (source.mType == aiLightSource_DIRECTIONAL) light.kind = LightKind::directional;
    if (source.mType == aiLightSource_SPOT) {
        constexpr float pi = std::numbers::pi_v<float>;
        light.kind = LightKind::spot;
        light.inner_angle = within(source.mAngleInnerCone / 2, pi);
        light.outer_angle = std::max(within(source.mAngleOuterCone / 2, pi), light.inner_angle);
    }
    return light;
}

/// By the name of the node that each belongs to.
std::map<std::string_view, ModelLight> punctual_lights(const aiScene& scene) {
    std::map<std::string_view, ModelLight> lights;
    for (const aiLight* light : std::span(scene.mLights, scene.mNumLights)) {
        if (light->mType == aiLightSource_POINT || light->mType == aiLightSource_SPOT ||
            light->mType == aiLightSource_DIRECTIONAL) {
            lights.emplace(light->mName.C_Str(), convert(*light));
        }
    }
    return lights;
}

Affine local_matrix(const aiNode& node) {
    const aiMatrix4x4& m = node.mTransformation;
    return {m.a1, m.b1, m.c1, m.a2, m.b2, m.c2, m.a3, m.b3, m.c3, m.a4, m.b4, m.c4};
}

Model convert(const aiScene& scene, const Progress& progress) {
    Model model;
    for (const aiMaterial* material : std::span(scene.mMaterials, scene.mNumMaterials)) {
        model.materials.push_back(convert(*material));
    }
    model.materials.push_back({.two_sided = true});
    std::vector<std::vector<std::uint32_t>> geometries;
    for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) {
        geometries.push_back(add_geometries(*mesh, model));
        progress(static_cast<double>(geometries.size()) / scene.mNumMeshes);
    }
    const std::map<std::string_view, ModelLight> lights = punctual_lights(scene);

    std::vector<std::pair<const aiNode*, Affine>> unvisited{{scene.mRootNode, Affine(1)}};
    while (!unvisited.empty()) {
        const aiNode& node = *unvisited.back().first;
        const Affine world = compose(unvisited.back().second, local_matrix(node));
        unvisited.pop_back();
        for (unsigned child = node.mNumChildren; child > 0; --child) {
            unvisited.emplace_back(node.mChildren[child - 1], world);
        }
        const auto name = static_cast<std::uint32_t>(model.names.size());
        model.names.emplace_back(node.mName.C_Str());
        if (const auto light = lights.find(model.names.back()); light != lights.end()) {
            check_light_count(model.lights.size() + 1);
            model.lights.push_back(placed(light->second, world));
        }
        for (const unsigned mesh : std::span(node.mMeshes, node.mNumMeshes)) {
            if (mesh >= scene.mNumMeshes) refuse("mesh index {} is out of range", mesh);
            const unsigned material =
                std::min(scene.mMeshes[mesh]->mMaterialIndex, scene.mNumMaterials);
            check_instance_count(model.instances.size() + geometries[mesh].size());
            for (const std::uint32_t geometry : geometries[mesh]) {
                model.instances.push_back({to_transform(world), geometry, material, name});
            }
        }
    }
    return model;
}

/// Assimp would take an exception for a damaged file, so one that cancels waits in `thrown`.
class ProgressRelay final : public Assimp::ProgressHandler {
public:
    ProgressRelay(Progress progress, std::exception_ptr& thrown)
        : progress_(std::move(progress)), thrown_(thrown) {}

    bool Update(float done) override {
        try {
            if (!thrown_ && done > done_) progress_(done_ = std::min(done, 1.0F));
        } catch (...) {
            thrown_ = std::current_exception();
        }
        return !thrown_;
    }

private:
    Progress progress_;
    std::exception_ptr& thrown_;
    float done_ = 0;
};

}  // namespace

Model load_with_assimp(const std::filesystem::path& file, const Progress& progress) {
    constexpr double imported = 0.8;
    std::exception_ptr cancelled;
    Assimp::Importer importer;
    // The importer owns it.
    importer.SetProgressHandler(new ProgressRelay(part_of(progress, 0, imported), cancelled));
    // Otherwise a file without meshes gets a made-up one that shows its nodes.
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    const std::u8string name = file.u8string();
    const aiScene* scene = importer.ReadFile(std::string(name.begin(), name.end()), 0);
    if (scene != nullptr && !cancelled) {
        for (const aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes)) check_faces(*mesh);
        scene = importer.ApplyPostProcessing(aiProcess_Triangulate);
    }
    if (cancelled) std::rethrow_exception(cancelled);
    if (scene == nullptr || scene->mRootNode == nullptr) {
        refuse("the file is truncated, damaged or unsupported: {}", importer.GetErrorString());
    }
    Model model = convert(*scene, part_of(progress, imported, 1));
    if (model.instances.empty()) refuse("no geometry was found in it");
    return model;
}

}  // namespace sightline::tools
