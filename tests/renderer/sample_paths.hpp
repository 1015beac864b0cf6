#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "renderer/camera.hpp"

namespace sightline::tests {

/// One of the sample camera paths, with its scene and its ray-traced visibility.
struct SamplePath {
    /// Looks it up in `paths.tsv`.
    explicit SamplePath(const std::string& name);

    [[nodiscard]] View view(std::size_t frame) const { return make_view(poses.at(frame), lens); }

    /// Moves the scene and the cameras together.
    void shift(const DVec3& offset);

    /// Replaces the instances by a single two-sided one with all their triangles.
    void merge_into_one_mesh();

    tools::Model model;
    std::vector<tools::Pose> poses;
    tools::Lens lens;

    struct Truth {
        std::vector<std::uint32_t> visible;  ///< Ascending.
        double triangles_in_frustum = 0;
    };
    std::map<std::size_t, Truth> truth;  ///< Of every tenth frame.
};

}  // namespace sightline::tests
