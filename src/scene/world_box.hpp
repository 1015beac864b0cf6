#pragma once

#include <hwy/base.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "geometry/view_setup.hpp"
#include "scene/scene_data.hpp"

namespace sightline {

/// Bounds that reach past this are not trusted, so that float sums of trusted ones stay finite.
inline constexpr double farthest_trusted = 1e30;

HWY_INLINE Vec3 half_of_aligned_box(const OrientedBox& box) noexcept {
    Vec3 half;
    for (int axis = 0; axis < 3; ++axis) {
        half[axis] = std::abs(box.half_axes[0][axis]) + std::abs(box.half_axes[1][axis]) +
                     std::abs(box.half_axes[2][axis]);
    }
    return half;
}

/// `SceneData::world_box` without the scale, for the loops that do not need it.
HWY_INLINE WorldBox place_box(const OrientedBox& local, const InstanceRecord& instance) noexcept {
    const Transform& transform = instance.transform();
    const std::array<float, 9>& basis = transform.basis;
    WorldBox box;
    Vec3 farthest_vertex = half_of_aligned_box(local);
    for (int axis = 0; axis < 3; ++axis) farthest_vertex[axis] += std::abs(local.centre[axis]);
    float reach = 0;
    double distance = 0;
    for (int row = 0; row < 3; ++row) {
        const float x = basis[row];
        const float y = basis[3 + row];
        const float z = basis[6 + row];
        box.centre[row] =
            transform.position[row] + (double{x} * local.centre[0] + double{y} * local.centre[1] +
                                       double{z} * local.centre[2]);
        for (int axis = 0; axis < 3; ++axis) {
            const Vec3& half = local.half_axes[axis];
            box.half_axes[axis][row] = x * half[0] + y * half[1] + z * half[2];
        }
        reach += std::abs(x) * farthest_vertex[0] + std::abs(y) * farthest_vertex[1] +
                 std::abs(z) * farthest_vertex[2];
        distance += std::abs(box.centre[row]);
    }
    box.slack = reach * static_cast<float>(host_rounding);
    const bool bounded = distance + reach < farthest_trusted && !instance.flags.always_drawn;
    box.trusted = bounded && !instance.flags.transform_on_gpu;
    box.stale = bounded && instance.flags.transform_on_gpu;
    return box;
}

/// The axis-aligned box around an instance, with its slack.
struct AlignedBox {
    DVec3 centre;
    Vec3 half;
    bool exact;    ///< The instance's own box is axis-aligned.
    bool bounded;  ///< It is trusted, or `on_gpu`. Otherwise the rest means nothing.
    bool on_gpu;
};

/// Writes in place: a copy would wait for these narrow stores to land before it could load them.
HWY_INLINE void find_aligned_box(const SceneData& scene, const InstanceRecord& instance,
                                 AlignedBox& box) noexcept {
    const WorldBox world = place_box(scene.local_box(instance), instance);
    float x = world.slack;
    float y = world.slack;
    float z = world.slack;
    float off_axis = 0;
    for (const Vec3& half : world.half_axes) {
        const float along_x = std::abs(half[0]);
        const float along_y = std::abs(half[1]);
        const float along_z = std::abs(half[2]);
        x += along_x;
        y += along_y;
        z += along_z;
        off_axis += along_x + along_y + along_z - std::max(std::max(along_x, along_y), along_z);
    }
    box.centre = {world.centre[0], world.centre[1], world.centre[2]};
    box.half = {x, y, z};
    box.exact = off_axis <= world.slack;
    box.bounded = world.trusted || world.stale;
    box.on_gpu = world.stale;
}

}  // namespace sightline
