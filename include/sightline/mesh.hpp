#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <variant>

#include "sightline/geometry.hpp"

namespace sightline {

/// Names a mesh of one Scene. `{}` names none. Use after removal, or in another scene, is
/// reported.
struct MeshHandle {
    std::uint32_t slot = 0;
    std::uint32_t generation = 0;
    bool operator==(const MeshHandle&) const = default;
};

/// In the mesh's own space, or none. With a NaN or an infinity, what it bounds is always drawn.
using Bounds = std::variant<std::monostate, Box, OrientedBox>;

/// Where geometry lies in the host's buffers. The GPU cullers copy it into their draws.
struct DrawRange {
    std::uint32_t first = 0;         ///< The first index, or vertex if the bucket is not indexed.
    std::uint32_t count = 0;         ///< Of indices, or of vertices.
    std::int32_t vertex_offset = 0;  ///< Added to each index.
};

/// How vertices make triangles. With a restart, the index with all bits set starts a new run.
enum class Topology : std::uint8_t { list, strip, fan, strip_with_restart, fan_with_restart };

/// Triangles, exactly as the host draws them. The scene copies only the vertices that are used, so
/// many meshes can name one large buffer.
///
///     Triangles{positions, indices}
///     Triangles{.indices16 = indices, .vertices = std::as_bytes(std::span(vertices)),
///               .stride_bytes = sizeof(Vertex), .base_vertex = 4096}
struct Triangles {
    std::span<const float> positions{};        ///< x, y and z at the start of each vertex.
    std::span<const std::uint32_t> indices{};  ///< With none, the vertices are taken in order.
    std::uint32_t stride = 3;                  ///< Floats from one vertex to the next.

    std::span<const std::uint16_t> indices16{};  ///< In place of `indices`.
    std::span<const std::uint64_t> indices64{};  ///< Likewise.
    /// In place of `positions`, from the first vertex's x on. Its floats need no alignment.
    std::span<const std::byte> vertices{};
    std::uint32_t stride_bytes = 0;  ///< In place of `stride`, unless it is 0.
    std::int32_t base_vertex = 0;    ///< Added to each index.
    Topology topology = Topology::list;
};

/// A coarser level of detail.
struct Level {
    DrawRange range{};
    float error = 0;  ///< Its greatest distance from the finest level, in the mesh's units.
    Triangles triangles{};
};

struct MeshDesc {
    /// Must hold every level, and grows to hold any `triangles`. If none, the box of those.
    Bounds bounds{};
    /// Optional. They let the mesh occlude on the CPU, and be split into clusters.
    Triangles triangles{};
    /// Only the GPU cullers need it. They refuse an instance of a mesh without one.
    DrawRange range{};
    /// In order of rising error. Without them, `range` is always what is drawn.
    std::span<const Level> coarser_levels{};
};

/// A patch of a mesh's finest level, culled on its own by the GPU cullers.
struct Cluster {
    std::uint32_t first_index = 0;  ///< Relative to the mesh's `range.first`.
    std::uint32_t index_count = 0;
    Box bounds{};
    /// Every triangle's unit normal n has `dot(n, cone_axis) >= cone_cosine`. A cosine of 0 or
    /// less says that the triangles face too many ways to be culled together.
    Vec3 cone_axis{};
    float cone_cosine = -1;
};

}  // namespace sightline
