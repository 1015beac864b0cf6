#pragma once

#include <memory>

#include "geometry/conversions.hpp"
#include "scene/extents.hpp"
#include "scene/scene_data.hpp"
#include "support/errors.hpp"

// For use below `guarded`.

namespace sightline {

template <typename State>
State& state_or_throw(const std::unique_ptr<State>& state) {
    if (!state) throw Error(ErrorCode::invalid_argument, "the object was moved from");
    return *state;
}

inline std::shared_ptr<const SceneData> data_or_throw(const Scene& scene) {
    std::shared_ptr<const SceneData> data = share_data(scene);
    if (!data) throw Error(ErrorCode::invalid_argument, "the scene was moved from");
    return data;
}

inline const SceneData& committed_data(const Scene& scene) {
    const SceneData& data = *data_or_throw(scene);
    value_or_throw(data.check_committed());
    return data;
}

inline const InstanceRecord& instance_or_throw(const SceneData& scene, InstanceHandle handle) {
    if (handle.slot < scene.instances.size()) {
        const InstanceRecord& instance = scene.instances[handle.slot];
        if (instance.generation == handle.generation && instance.mesh != no_index) return instance;
    }
    throw make_error(ErrorCode::stale_handle, "instance %u (generation %u) is not in the scene",
                     handle.slot, handle.generation);
}

/// A group's extent, which must not be empty.
inline WorldBox box_of(const Group& group) noexcept {
    const Extent& extent = group.summary.extent;
    const Vec3 half = to_floats((to_dvec3(extent.max) - to_dvec3(extent.min)) * 0.5);
    return {.centre = centre_of(extent),
            .half_axes = {{{half[0], 0, 0}, {0, half[1], 0}, {0, 0, half[2]}}},
            .slack = (half[0] + half[1] + half[2]) * static_cast<float>(host_rounding)};
}

}  // namespace sightline
