#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sightline/geometry.hpp"
#include "sightline/result.hpp"
#include "sightline/scene.hpp"

namespace sightline {

/// Clip planes that stay as they are for many frames.
struct Sections {
    std::span<const Plane> planes{};  ///< As `View::clip_planes`.
    /// The greatest distance from a view's origin to its eye or to any instance. It says how much
    /// rounding to allow for.
    double farthest = 0;
};

/// The cullers test bounds, against one plane at a time. This finds what they may therefore keep
/// though the planes leave none of its triangles, at any level of detail. Mask or hide these until
/// the planes or the instances move.
///
/// It leaves out what is hidden, what has no triangles or is deformed, and what lies well beyond
/// one plane. Its cost follows the triangles of the instances that the planes cross.
Result<std::vector<InstanceHandle>> find_cut_away(const Scene& scene,
                                                  const Sections& sections) noexcept;

/// Points, lines or triangles that the host keeps.
struct Primitives {
    std::span<const Vec3> positions{};
    std::span<const std::uint32_t> indices{};
    std::uint32_t corners = 3;  ///< Indices for each primitive: 1, 2 or 3.
};

/// The same test, for geometry that the scene does not have.
Result<bool> is_cut_away(const Primitives& primitives, const Transform& transform,
                         const Sections& sections) noexcept;

}  // namespace sightline
