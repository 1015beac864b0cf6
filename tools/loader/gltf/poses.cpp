#include "loader/gltf/poses.hpp"

#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

#include "loader/gltf/node_walk.hpp"
#include "loader/refuse.hpp"

namespace sightline::tools::gltf {
namespace {

/// Past a float's range it is infinite, and the triangles that use it are left out.
float narrowed(double value) {
    return std::abs(value) <= std::numeric_limits<float>::max()
               ? static_cast<float>(value)
               : std::numeric_limits<float>::infinity();
}

/// The weight of a target's displacements of an attribute: 0 if either is missing.
double weight_of(const Primitive& primitive, std::span<const double> weights, std::size_t target,
                 Index Target::*attribute) {
    return target < weights.size() && primitive.targets[target].*attribute != none ? weights[target]
                                                                                   : 0;
}

bool moves_positions(const Primitive& primitive, std::span<const double> weights) {
    for (std::size_t target = 0; target < primitive.targets.size(); ++target) {
        if (weight_of(primitive, weights, target, &Target::positions) != 0) return true;
    }
    return false;
}

/// The matrix itself if its inverse keeps precision, or else only its translation.
Affine safely_invertible(const Affine& matrix) {
    constexpr double least_roundness = 1e-2;
    constexpr double widest_scale = 1e6;
    const double scale = std::max({length(matrix[0]), length(matrix[1]), length(matrix[2])});
    const double volume = determinant(glm::dmat3(matrix));
    if (scale > 1 / widest_scale && scale < widest_scale &&
        std::abs(volume) > least_roundness * scale * scale * scale) {
        return matrix;
    }
    Affine translation(1);
    translation[0][0] = volume < 0 ? -1 : 1;
    translation[3] = matrix[3];
    return translation;
}

}  // namespace

template <std::size_t components>
void Poses::morph(const Primitive& primitive, std::span<const double> weights,
                  Index Target::*attribute, Vectors<components>& values) {
    for (std::size_t target = 0; target < primitive.targets.size(); ++target) {
        const double weight = weight_of(primitive, weights, target, attribute);
        if (weight == 0) continue;
        const Index accessor = primitive.targets[target].*attribute;
        // A target may displace a colour and not its alpha.
        if (components == 4 && document_.accessors[accessor].components == 3) continue;
        const auto displacements = accessors_.per_vertex<components>(primitive, {accessor});
        for (std::size_t vertex = 0; vertex < values.size(); ++vertex) {
            for (std::size_t i = 0; i < components; ++i) {
                values[vertex][i] = narrowed(values[vertex][i] + weight * displacements[vertex][i]);
            }
        }
    }
}

const std::vector<Affine>& Poses::joint_matrices(Index skin) {
    if (joint_worlds_.empty()) {
        for (const Skin& any : document_.skins) {
            for (const Index joint : any.joints) joint_worlds_.emplace(&document_.nodes[joint], 1);
        }
        each_node(document_, parentless_nodes(document_), HiddenNodes::visited,
                  [&](const Node& node, const Affine& world) {
                      const auto joint = joint_worlds_.find(&node);
                      if (joint != joint_worlds_.end()) joint->second = world;
                  });
    }
    std::vector<Affine>& matrices = joint_matrices_[skin];
    if (!matrices.empty()) return matrices;
    const auto& [joints, accessor] = document_.skins[skin];
    const Vectors<16> inverse_binds =
        accessor == none ? Vectors<16>() : accessors_.vectors<16>(accessor);
    for (std::size_t i = 0; i < joints.size(); ++i) {
        const Affine& world = joint_worlds_.at(&document_.nodes[joints[i]]);
        matrices.push_back(accessor == none ? world
                                            : compose(world, from_columns(inverse_binds[i])));
    }
    return matrices;
}

Affine Poses::skin_positions(const Primitive& primitive, Index skin, std::vector<Vec3>& positions) {
    const std::vector<Affine>& matrices = joint_matrices(skin);
    if (matrices.empty()) refuse("skin {} has no joints", skin);
    std::optional<Affine> reference;  // From the first joint that has weight.
    std::vector<glm::dvec4> sums(positions.size(), glm::dvec4(0));  // The last is the weights'.
    for (const auto& [set, influences] : primitive.influences) {
        if (influences.joints.accessor == none || influences.weights.accessor == none) {
            refuse("a primitive has only one of JOINTS_{0} and WEIGHTS_{0}", set);
        }
        const auto joints = accessors_.per_vertex<4>(primitive, influences.joints);
        const auto weights = accessors_.per_vertex<4>(primitive, influences.weights);
        for (std::size_t vertex = 0; vertex < positions.size(); ++vertex) {
            const auto [x, y, z] = positions[vertex];
            for (std::size_t i = 0; i < 4; ++i) {
                const double weight = weights[vertex][i];
                const double joint = joints[vertex][i];
                if (weight == 0) continue;
                if (!(joint >= 0 && joint < static_cast<double>(matrices.size()))) {
                    refuse("joint index {} is out of range: skin {} has {}", joint, skin,
                           matrices.size());
                }
                const Affine& matrix = matrices[static_cast<std::size_t>(joint)];
                if (!reference) reference = safely_invertible(matrix);
                sums[vertex] += weight * glm::dvec4(matrix * glm::dvec4(x, y, z, 1), 1);
            }
        }
    }
    const Affine world = reference.value_or(matrices[0]);
    const glm::dmat3 to_local = inverse(glm::dmat3(world));
    for (std::size_t vertex = 0; vertex < positions.size(); ++vertex) {
        const glm::dvec4& sum = sums[vertex];
        if (sum.w == 0) continue;
        // Rounded weights do not quite add up to 1, which far from zero would be metres.
        const glm::dvec3 local = to_local * (glm::dvec3(sum) / sum.w - world[3]);
        positions[vertex] = {narrowed(local.x), narrowed(local.y), narrowed(local.z)};
    }
    return world;
}

std::optional<PosedVertices> Poses::vertices(const Primitive& primitive, Index skin,
                                             std::span<const double> weights) {
    const bool is_skinned = skin != none && !primitive.influences.empty();
    if (!is_skinned && !moves_positions(primitive, weights)) return std::nullopt;
    PosedVertices posed{.positions = accessors_.positions(primitive)};
    morph(primitive, weights, &Target::positions, posed.positions);
    if (is_skinned) posed.world = skin_positions(primitive, skin, posed.positions);
    return posed;
}

bool Poses::has_vertex_alpha(const Primitive& primitive, std::span<const double> weights) {
    const Index accessor = primitive.colours.accessor;
    if (accessor == none || document_.accessors[accessor].components != 4) return false;
    if (!accessors_.can_decode(accessor)) return true;
    // Many primitives may share one array of vertices.
    const bool may_be_shared = primitive.targets.empty() && primitive.draco_view == none;
    std::vector<bool> own;
    std::vector<bool>& has_alpha = may_be_shared ? has_alpha_[accessor] : own;
    if (has_alpha.empty()) {
        Vectors<4> colours = accessors_.per_vertex<4>(primitive, primitive.colours);
        morph(primitive, weights, &Target::colours, colours);
        for (const auto& colour : colours) has_alpha.push_back(!(colour[3] >= 1));
    }
    const std::vector<std::uint32_t> drawn = accessors_.indices(primitive).values;
    check_indices(drawn, has_alpha.size());
    return std::ranges::any_of(drawn, [&](std::uint32_t vertex) { return has_alpha[vertex]; });
}

}  // namespace sightline::tools::gltf
