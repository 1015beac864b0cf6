#pragma once

#include <cstdint>

/// Input past one of these is refused with `ErrorCode::limit`.
namespace sightline::limits {

inline constexpr std::uint32_t instances = 1U << 24;  ///< In a scene.
inline constexpr std::uint32_t meshes = 1U << 24;     ///< In a scene.
inline constexpr std::uint32_t lights = 1U << 20;     ///< In a scene.
inline constexpr std::uint32_t buckets = 1U << 16;    ///< In a scene.
inline constexpr std::uint32_t levels = 8;            ///< Of detail, in a mesh, with the finest.
inline constexpr std::uint32_t clustered_triangles = 1U << 24;  ///< In a mesh.
inline constexpr std::uint32_t views = 256;                     ///< In a call.
inline constexpr std::uint32_t clip_planes = 6;                 ///< In a view.
inline constexpr std::uint32_t receiver_planes = 4;             ///< In a shadow view.
inline constexpr std::uint32_t pixels = 16384;                  ///< Along a side of a viewport.
inline constexpr std::uint32_t threads = 1024;                  ///< Of a CPU culler.

}  // namespace sightline::limits
