#pragma once

#include <cstddef>

#include "sightline/view.hpp"

namespace sightline::tests {

/// The same camera from `lookAtLH` and `perspectiveLH`. It looks down +Z in its own space, and
/// its picture is mirrored, so what faces it winds clockwise.
inline View left_handed(View view) {
    for (std::size_t i = 0; i < 4; ++i) {
        view.view[i * 4] = -view.view[i * 4];
        view.view[i * 4 + 2] = -view.view[i * 4 + 2];
        view.projection[8 + i] = -view.projection[8 + i];
    }
    return view;
}

/// The z of the line of sight in the eye's space: -1 if that is right-handed, and otherwise 1.
inline double sight_z(const View& view) {
    const float w_for_z = view.projection[11];
    if (w_for_z != 0) return w_for_z;
    return (view.projection[10] > 0) != view.clip.reversed_depth ? 1 : -1;
}

}  // namespace sightline::tests
