#pragma once

#include <cstdint>
#include <vector>

#include "c/calls.hpp"
#include "sightline/c/scene.h"
#include "sightline/scene.hpp"

struct SlScene {
    sightline::Scene scene;
    std::vector<std::uint32_t> clustered_indices{};
    std::vector<sightline::InstanceDesc> descs{};  ///< A batch, converted.
};

namespace sightline::c {

SIGHTLINE_TWINS(MeshHandle, slot, generation);
SIGHTLINE_TWINS(InstanceHandle, slot, generation);

inline Scene& of(SlScene* scene) {
    return required(scene, "scene").scene;
}

inline const Scene& of(const SlScene* scene) {
    return required(scene, "scene").scene;
}

}  // namespace sightline::c
