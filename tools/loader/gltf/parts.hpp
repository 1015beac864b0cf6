#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "loader/gltf/accessors.hpp"
#include "loader/gltf/poses.hpp"

namespace sightline::tools::gltf {

/// A primitive as a node draws it.
struct Part {
    std::uint32_t geometry = 0;
    std::uint32_t material = 0;
    std::optional<Affine> world;  ///< Of a skinned primitive, which ignores its node's.
};

/// Fills a model's geometries and materials as nodes ask for them, and shares what is alike.
class Parts {
public:
    /// All three must outlive this.
    Parts(const Document& document, Accessors& accessors, Model& model);

    /// One for each primitive of the node's mesh.
    std::span<const Part> of(const Node& node);

    /// The triangles, lines and points so far that were incomplete or not finite.
    [[nodiscard]] std::uint64_t left_out() const { return left_out_; }

private:
    /// Primitives are alike before posing if they have the same positions, indices, mode and Draco
    /// view.
    using Shape = std::tuple<Index, Index, PrimitiveMode, Index>;

    Part make_part(const Primitive& primitive, Index skin, std::span<const double> weights);
    std::uint32_t geometry_of(const Primitive& primitive,
                              const std::optional<PosedVertices>& posed);
    std::uint32_t material_of(const Primitive& primitive, std::span<const double> weights);

    const Document& document_;
    Accessors& accessors_;
    Model& model_;
    Poses poses_;
    std::vector<std::vector<Part>> plain_;  ///< By mesh, for nodes without a deformation.
    /// By mesh, skin and weights.
    std::map<std::tuple<Index, Index, std::vector<double>>, std::vector<Part>> deformed_;
    std::map<Shape, std::uint32_t> unposed_geometries_;
    std::map<Shape, std::uint32_t> latest_posed_geometries_;
    std::map<Index, std::uint32_t> blended_materials_;  ///< Copies, for where vertices have alpha.
    std::uint64_t left_out_ = 0;
};

}  // namespace sightline::tools::gltf
