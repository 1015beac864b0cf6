#pragma once

#include <cstdint>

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
    bool transform_on_gpu : 1 = false;
    /// Is left out of shadow views.
    bool never_casts : 1 = false;
    /// Is drawn, and occludes, in shadow views alone.
    bool only_casts : 1 = false;

    bool operator==(const InstanceFlags&) const = default;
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
