#include "loader/gltf/parts.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "loader/refuse.hpp"

namespace sightline::tools::gltf {
namespace {

/// To within the rounding of a skin's matrices, which a file holds as floats.
bool is_same_pose(const Geometry& first, const Geometry& second) {
    constexpr float rounding = 1e-6F;
    float size = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        size = std::max(size, first.bounds.max[axis] - first.bounds.min[axis]);
    }
    const auto is_near = [&](float a, float b) { return std::abs(a - b) <= rounding * size; };
    return first.indices == second.indices &&
           std::ranges::equal(first.positions, second.positions, [&](const Vec3& a, const Vec3& b) {
               return std::ranges::equal(a, b, is_near);
           });
}

}  // namespace

Parts::Parts(const Document& document, Accessors& accessors, Model& model)
    : document_(document),
      accessors_(accessors),
      model_(model),
      poses_(document, accessors),
      plain_(document.meshes.size()) {
    for (const SourceMaterial& source : document.materials)
        model.materials.push_back(source.material);
    model.materials.emplace_back();  // For primitives without one.
}

std::span<const Part> Parts::of(const Node& node) {
    const Mesh& mesh = document_.meshes[node.mesh];
    std::vector<Part>* parts = &plain_[node.mesh];
    Index skin = none;
    std::span<const double> weights = mesh.weights;
    if (node.deformation != none) {
        const Deformation& deformation = document_.deformations[node.deformation];
        parts = &deformed_[{node.mesh, deformation.skin, deformation.weights}];
        skin = deformation.skin;
        if (!deformation.weights.empty()) weights = deformation.weights;
    }
    if (!parts->empty()) return *parts;
    try {
        for (const Primitive& primitive : mesh.primitives) {
            parts->push_back(make_part(primitive, skin, weights));
        }
    } catch (const InputError& error) {
        refuse("mesh {}: {}", node.mesh, error.what());
    }
    return *parts;
}

Part Parts::make_part(const Primitive& primitive, Index skin, std::span<const double> weights) {
    std::optional<PosedVertices> posed;
    if (primitive.positions.accessor != none) posed = poses_.vertices(primitive, skin, weights);
    return {geometry_of(primitive, posed), material_of(primitive, weights),
            posed ? posed->world : std::nullopt};
}

std::uint32_t Parts::geometry_of(const Primitive& primitive,
                                 const std::optional<PosedVertices>& posed) {
    const Shape shape{primitive.positions.accessor, primitive.indices, primitive.mode,
                      primitive.draco_view};
    const auto next = static_cast<std::uint32_t>(model_.geometries.size());
    const auto [known, is_new] =
        (posed ? latest_posed_geometries_ : unposed_geometries_).try_emplace(shape, next);
    if (!is_new && !posed) return known->second;

    Geometry geometry;
    if (primitive.positions.accessor != none) {
        auto [mode, indices] = accessors_.indices(primitive);
        geometry = make_geometry(mode, posed ? posed->positions : accessors_.positions(primitive),
                                 std::move(indices), &left_out_);
    }
    // A crowd has a skin for each figure, and often one pose for all.
    if (!is_new && is_same_pose(model_.geometries[known->second], geometry)) return known->second;
    model_.geometries.push_back(std::move(geometry));
    return known->second = next;
}

std::uint32_t Parts::material_of(const Primitive& primitive, std::span<const double> weights) {
    if (primitive.material == none) return static_cast<std::uint32_t>(document_.materials.size());
    const SourceMaterial& source = document_.materials[primitive.material];
    if (!source.blends_by_vertex_alpha || primitive.positions.accessor == none ||
        !poses_.has_vertex_alpha(primitive, weights)) {
        return primitive.material;
    }
    const auto [copy, is_new] = blended_materials_.try_emplace(
        primitive.material, static_cast<std::uint32_t>(model_.materials.size()));
    if (is_new) model_.materials.emplace_back(source.material).opacity = Opacity::blended;
    return copy->second;
}

}  // namespace sightline::tools::gltf
