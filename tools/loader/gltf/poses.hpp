#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "loader/gltf/accessors.hpp"

namespace sightline::tools::gltf {

struct PosedVertices {
    std::vector<Vec3> positions;
    /// For a skin, this takes the place of the node's world matrix. It is one joint's, so that the
    /// positions keep their precision far from zero, and a mirrored skeleton mirrors the winding.
    std::optional<Affine> world;
};

/// Applies morph targets and skins, as they stand before any animation.
class Poses {
public:
    /// Both must outlive this.
    Poses(const Document& document, Accessors& accessors)
        : document_(document), accessors_(accessors) {}

    /// None if neither the skin, which may be `none`, nor the weights apply to the primitive.
    std::optional<PosedVertices> vertices(const Primitive& primitive, Index skin,
                                          std::span<const double> weights);

    /// Whether a vertex that is drawn has an alpha below 1, or may have.
    bool has_vertex_alpha(const Primitive& primitive, std::span<const double> weights);

private:
    /// Adds the targets' displacements of one attribute to its values.
    template <std::size_t components>
    void morph(const Primitive& primitive, std::span<const double> weights,
               Index Target::*attribute, Vectors<components>& values);

    /// Returns the matrix that the positions are then relative to.
    Affine skin_positions(const Primitive& primitive, Index skin, std::vector<Vec3>& positions);

    /// From the mesh to the world, through each joint.
    const std::vector<Affine>& joint_matrices(Index skin);

    const Document& document_;
    Accessors& accessors_;
    std::map<const Node*, Affine> joint_worlds_;  ///< Of every skin's joints, once one is needed.
    std::map<Index, std::vector<Affine>> joint_matrices_;
    std::map<Index, std::vector<bool>> has_alpha_;  ///< Of each element of a colour accessor.
};

}  // namespace sightline::tools::gltf
