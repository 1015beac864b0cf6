#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>

#include "loader/model.hpp"
#include "sightline/view.hpp"

namespace sightline::sweep {

/// One mesh, its placements, and a camera among them.
struct Site {
    tools::Model model;
    tools::Pose pose;
    double extent = 0;
    bool moves = false;  ///< Every instance, on every frame.

    /// The camera drifts, so that no culler can reuse a result.
    [[nodiscard]] tools::Pose pose_at(std::uint32_t frame) const;
    [[nodiscard]] View view_at(std::uint32_t frame) const;
    [[nodiscard]] Transform transform_at(std::uint32_t id, std::uint32_t frame) const;
};

struct Kind {
    std::string_view name;
    Site (*make)(std::uint32_t size);  ///< Of instances, or of triangles in the one huge mesh.
};

std::span<const Kind> kinds();

/// As a GLB file with GPU instances, and the camera's first frames as a path.
void save(const Site& site, const std::filesystem::path& scene, const std::filesystem::path& path);

}  // namespace sightline::sweep
