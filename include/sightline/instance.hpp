#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>

#include "sightline/geometry.hpp"
#include "sightline/mesh.hpp"

namespace sightline {

/// Names an instance of one Scene. `{}` names none. Use after removal, or in another scene, is
/// reported.
struct InstanceHandle {
    std::uint32_t slot = 0;
    std::uint32_t generation = 0;
    bool operator==(const InstanceHandle&) const = default;
};

struct InstanceFlags {
    /// Is not drawn and does not occlude.
    bool hidden : 1 = false;
    /// Blended, masked or transmissive, or points or lines. It never occludes, and the GPU cullers
    /// give it a list of its own.
    bool see_through : 1 = false;
    /// Opaque, but must not hide others. The GPU cullers draw it in the late list.
    bool never_occludes : 1 = false;
    /// The host draws both sides, whatever the view's `culled_faces`.
    bool two_sided : 1 = false;
    /// Its bounds are unknown. Only `hidden` and the layers can drop it.
    bool always_drawn : 1 = false;
    /// Exempt from the view's `min_pixels`.
    bool keep_when_small : 1 = false;
    /// The GPU cullers read its transform from the host's buffer, at the index `id`. The transform
    /// in the scene then only groups it with its neighbours and says whether it is mirrored.
    /// The other cullers always keep it.
    bool transform_on_gpu : 1 = false;
    /// Is left out of shadow views.
    bool never_casts : 1 = false;
    /// Is drawn, and occludes, in shadow views alone.
    bool only_casts : 1 = false;

    bool operator==(const InstanceFlags&) const = default;
};

/// The distances from the eye at which an instance is drawn, for a host that makes its own levels
/// of detail. The eye is that of the view's `levels_from`. Without trusted bounds it is ignored.
struct DistanceRange {
    float from = 0;                                     ///< Drawn from here,
    float to = std::numeric_limits<float>::infinity();  ///< and up to but not at this distance.
    /// Within these distances of `from` and `to`, the host fades it, so it does not occlude.
    float fade_in = 0;
    float fade_out = 0;
    /// The point in the mesh's space that distances are measured to. Instances that take each
    /// other's place should share it.
    Vec3 anchor{};

    bool operator==(const DistanceRange&) const = default;
};

struct InstanceDesc {
    MeshHandle mesh{};
    Transform transform{};
    std::uint32_t id = 0;        ///< Yours. Cullers return it unchanged.
    std::uint32_t bucket = 0;    ///< One for each of the host's pipelines.
    std::uint32_t layers = ~0U;  ///< Drawn in the views that share a bit with it.
    InstanceFlags flags{};
    /// Replaces the mesh's bounds, for what a skin, morph or shader deforms. The mesh's triangles
    /// and clusters then do not describe this instance, so they are not used for it.
    Bounds bounds{};
    /// How far it draws beyond its bounds: half the width of a point, line or sprite.
    float margin_pixels = 0;
    /// Pins its level of detail, or the mesh's last if it has fewer. 0 is the finest.
    std::optional<std::uint32_t> level{};
    DistanceRange distances{};
};

/// The order of the numbers in a host's matrix, for column vectors.
enum class MatrixFormat : std::uint8_t {
    columns_4x4,  ///< The translation is in elements 12 to 14: GLM, glTF and Direct3D.
    rows_4x4,     ///< In 3, 7 and 11: VTK and Assimp.
    columns_3x4,  ///< Four columns of three, with the translation in 9 to 11.
    rows_3x4,     ///< Three rows of four, as in `VkTransformMatrixKHR`.
};

/// Transforms as the host holds them.
///
///     MatrixArray{std::as_bytes(std::span(matrices))}
struct MatrixArray {
    std::span<const std::byte> bytes{};  ///< From the first matrix on. They need no alignment.
    MatrixFormat format = MatrixFormat::columns_4x4;
    bool doubles = false;            ///< The numbers are doubles, not floats.
    std::uint32_t stride_bytes = 0;  ///< From one matrix to the next, or 0 if they are packed.
    DVec3 origin{};                  ///< Added to each translation.
};

enum class BucketOrder : std::uint8_t {
    by_mesh,  ///< Instances of one mesh and level merge into one draw.
    by_id,    ///< One draw each, by ascending `id`: the host's own order, for blending.
};

/// How the GPU cullers write the draws of one bucket.
struct BucketDesc {
    bool indexed = true;
    BucketOrder order = BucketOrder::by_mesh;
    /// Mirrored instances get a range of their own, since their winding differs. A pipeline that
    /// ignores winding can turn this off and keep one order.
    bool separate_mirrored = true;

    bool operator==(const BucketDesc&) const = default;
};

}  // namespace sightline
