#pragma once

#include <array>
#include <cstdint>

#include "sightline/result.hpp"

namespace sightline {

using Vec3 = std::array<float, 3>;
using DVec3 = std::array<double, 3>;

/// Column-major, acting on column vectors: the translation is in elements 12 to 14. This is the
/// memory layout of GLM and glTF, and of Direct3D's row-major matrices for row vectors.
using Matrix4 = std::array<float, 16>;

inline constexpr Matrix4 identity_matrix{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

struct Box {
    Vec3 min{};
    Vec3 max{};
};

/// The points `centre + a half_axes[0] + b half_axes[1] + c half_axes[2]` for a, b and c in
/// -1..1. The axes may be sheared or zero.
struct OrientedBox {
    Vec3 centre{};
    std::array<Vec3, 3> half_axes{};
};

struct Sphere {
    Vec3 centre{};
    float radius = 0;
};

/// What a point light reaches, in the world.
struct SphereVolume {
    DVec3 centre{};
    float radius = 0;  ///< May be infinite.
};

/// What a spot light reaches, in the world: within `range` of the apex, and within `half_angle` of
/// the direction.
struct ConeVolume {
    DVec3 apex{};
    Vec3 direction{0, 0, -1};  ///< Of any length but 0.
    float range = 0;           ///< May be infinite.
    float half_angle = 0;      ///< In radians, from 0 to pi.
};

/// Keeps the points p with `dot(normal, p) + offset >= 0`. The normal may have any length.
struct Plane {
    DVec3 normal{};
    double offset = 0;
};

/// Where a 4x4 matrix for column vectors keeps its translation.
enum class MatrixLayout : std::uint8_t {
    columns,  ///< In elements 12 to 14: GLM, glTF, Direct3D, OpenSceneGraph and three.js.
    rows,     ///< In elements 3, 7 and 11: VTK and Assimp.
};

/// Mesh to world. It may scale, shear and mirror.
struct Transform {
    std::array<float, 9> basis{1, 0, 0, 0, 1, 0, 0, 0, 1};  ///< Column-major.
    DVec3 position{};  ///< World units, at any distance from zero.

    /// From 16 numbers. Fails for a matrix that is transposed or holds a projection.
    static Result<Transform> from_matrix(const float* matrix,
                                         MatrixLayout layout = MatrixLayout::columns) noexcept;
    static Result<Transform> from_matrix(const double* matrix,
                                         MatrixLayout layout = MatrixLayout::columns) noexcept;
};

/// A point in doubles, for a shader that has only floats: `value` is the nearest float, and
/// `residue` is what that rounded away.
struct SplitPosition {
    Vec3 value{};
    Vec3 residue{};
};

[[nodiscard]] SplitPosition split_position(const DVec3& position) noexcept;

}  // namespace sightline
