#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "geometry/view_setup.hpp"
#include "scene/hierarchy.hpp"

namespace sightline {

template <typename Scalar>
Extent extent_around(const DVec3& centre, const std::array<Scalar, 3>& half) noexcept {
    return {{centre[0] - half[0], centre[1] - half[1], centre[2] - half[2]},
            {centre[0] + half[0], centre[1] + half[1], centre[2] + half[2]}};
}

inline DVec3 centre_of(const Extent& extent) noexcept {
    return {(extent.min[0] + extent.max[0]) / 2, (extent.min[1] + extent.max[1]) / 2,
            (extent.min[2] + extent.max[2]) / 2};
}

/// The sum of the three sides. Unlike area or volume, it also measures flat and thin boxes.
inline double girth(const Extent& extent) noexcept {
    return (extent.max[0] - extent.min[0]) + (extent.max[1] - extent.min[1]) +
           (extent.max[2] - extent.min[2]);
}

/// How much the girth of `outer` must grow to hold `inner`.
inline double overhang(const Extent& outer, const Extent& inner) noexcept {
    double sum = 0;
    for (int axis = 0; axis < 3; ++axis) {
        sum += (std::max(outer.max[axis], inner.max[axis]) - outer.max[axis]) +
               (outer.min[axis] - std::min(outer.min[axis], inner.min[axis]));
    }
    return sum;
}

inline void include(Extent& extent, const Extent& other) noexcept {
    for (int axis = 0; axis < 3; ++axis) {
        extent.min[axis] = std::min(extent.min[axis], other.min[axis]);
        extent.max[axis] = std::max(extent.max[axis], other.max[axis]);
    }
}

inline void intersect(Extent& extent, const Extent& other) noexcept {
    for (int axis = 0; axis < 3; ++axis) {
        extent.min[axis] = std::max(extent.min[axis], other.min[axis]);
        extent.max[axis] = std::min(extent.max[axis], other.max[axis]);
    }
}

inline void include(Summary& summary, const Summary& other) noexcept {
    include(summary.extent, other.extent);
    summary.any_layers |= other.any_layers;
    summary.all_layers &= other.all_layers;
    summary.margin_pixels = std::max(summary.margin_pixels, other.margin_pixels);
    summary.ranged |= other.ranged;
}

/// Whether `outer` already allows for the layers, the margin and the ranges of `inner`.
inline bool covers_traits(const Summary& outer, const Summary& inner) noexcept {
    return (inner.any_layers & ~outer.any_layers) == 0 &&
           (outer.all_layers & ~inner.all_layers) == 0 &&
           inner.margin_pixels <= outer.margin_pixels && (outer.ranged || !inner.ranged);
}

/// Whether a group has moved or shrunk so much that its origin wastes the precision of its floats.
inline bool origin_is_far(const Group& group) noexcept {
    const Extent origin{group.origin, group.origin};
    return overhang(group.summary.extent, origin) > 4 * girth(group.summary.extent);
}

/// Writes one lane, and returns by how much it widened the box.
template <std::uint32_t lanes>
float store_box(BoxLanes<lanes>& boxes, std::uint32_t lane, const DVec3& origin,
                const DVec3& centre, const Vec3& half) noexcept {
    Vec3 offset;
    float magnitude = 0;
    for (int axis = 0; axis < 3; ++axis) {
        offset[axis] = static_cast<float>(centre[axis] - origin[axis]);
        magnitude += std::abs(offset[axis]) + half[axis];
    }
    // Once for the host's rounding between the origin and the box, and once for our own.
    const float padding = magnitude * static_cast<float>(2 * host_rounding);
    for (int axis = 0; axis < 3; ++axis) {
        boxes.centre[axis][lane] = offset[axis];
        boxes.half[axis][lane] = half[axis] + padding;
    }
    return padding;
}

/// The box around `count` lanes from `first`, in the world.
template <std::uint32_t lanes>
Extent extent_of_lanes(const BoxLanes<lanes>& boxes, const DVec3& origin, std::uint32_t first,
                       std::uint32_t count) noexcept {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    Vec3 low{infinity, infinity, infinity};
    Vec3 high{-infinity, -infinity, -infinity};
    for (std::uint32_t lane = first; lane < first + count; ++lane) {
        for (int axis = 0; axis < 3; ++axis) {
            low[axis] = std::min(low[axis], boxes.centre[axis][lane] - boxes.half[axis][lane]);
            high[axis] = std::max(high[axis], boxes.centre[axis][lane] + boxes.half[axis][lane]);
        }
    }
    return {{origin[0] + low[0], origin[1] + low[1], origin[2] + low[2]},
            {origin[0] + high[0], origin[1] + high[1], origin[2] + high[2]}};
}

}  // namespace sightline
