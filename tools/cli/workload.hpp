#pragma once

#include <cstddef>
#include <vector>

#include "cli/options.hpp"
#include "renderer/camera.hpp"
#include "renderer/stage.hpp"

namespace sightline::cli {

/// The file or the generated city, tiled.
tools::Model load_scene(const Options& options);

/// The scene and the views that the options ask for. Throws InputError for bad ones.
class Workload {
public:
    /// `options` must outlive it.
    explicit Workload(const Options& options);

    [[nodiscard]] tools::Stage& stage() { return stage_; }
    [[nodiscard]] std::size_t frame_count() const { return path_.size(); }
    [[nodiscard]] View view(std::size_t frame) const;

    /// A distance at which haze gives depth to the picture without hiding the scene.
    [[nodiscard]] float haze_distance() const;

private:
    void fit_camera();

    const Options* options_;
    std::vector<tools::Pose> path_;  ///< Before the stage, so that a bad one is refused quickly.
    tools::Stage stage_;
    tools::Lens lens_;
    double farthest_ = 1;  ///< From any eye to any part of the scene.
};

}  // namespace sightline::cli
