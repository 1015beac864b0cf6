#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "cli/options.hpp"
#include "cli/random_cameras.hpp"
#include "loader/measure.hpp"
#include "loader/motion.hpp"
#include "renderer/camera.hpp"
#include "renderer/stage.hpp"
#include "tour/subject.hpp"

namespace sightline::cli {

/// Hears what is being done, and how much of the whole, from 0 to 1. It may throw to cancel.
using LoadProgress = std::function<void(std::string_view step, double fraction)>;

void show_load_progress(std::string_view step, double fraction);

/// The one layer of the instances that `--section` leaves nothing of, though it crosses their
/// bounds.
inline constexpr std::uint32_t cut_away_layer = 1U << 31;

/// The file or the generated city, tiled.
tools::Model load_scene(const Options& options, const LoadProgress& progress = show_load_progress);

/// The lens that the options ask for, with near and far distances that suit the scene from each of
/// these poses. Unless they give it, the near one is at most `greatest_near`. Throws InputError if
/// it cannot be drawn with.
tools::Lens fit_lens(const Options& options, const tools::WorldBounds& bounds,
                     std::span<const tools::Pose> poses, double greatest_near);

/// The scene and the views that the options ask for. Throws InputError for bad ones.
class Workload {
public:
    /// `options` must outlive it.
    explicit Workload(const Options& options, const LoadProgress& progress = show_load_progress);

    [[nodiscard]] tools::Stage& stage() { return stage_; }
    [[nodiscard]] const std::vector<tools::Pose>& path() const { return path_; }
    [[nodiscard]] const tools::Lens& lens() const { return lens_; }
    /// Of all vertices, or a cube about zero if there are none.
    [[nodiscard]] const tools::WorldBounds& bounds() const { return bounds_; }
    /// The same without stray markers and backdrops: what a camera should frame.
    [[nodiscard]] const tools::WorldBounds& subject() const { return subject_; }
    /// The near distance that suits the subject and the path.
    [[nodiscard]] double greatest_near() const { return greatest_near_; }
    [[nodiscard]] std::size_t frame_count() const { return path_.size(); }
    [[nodiscard]] const Options& options() const { return *options_; }

    /// Puts the instances of `--moving` where they are on that frame.
    void move_to(std::size_t frame);
    /// Where the model has it. Another thread may be moving the instances.
    [[nodiscard]] const Transform& resting_transform(std::uint32_t id) const;

    /// To cull with.
    [[nodiscard]] View view(std::size_t frame, tools::Method method) const;
    [[nodiscard]] View view(std::size_t frame) const { return view(frame, options_->method()); }
    /// With nothing masked and nothing lossy, for the picture that culling must not change.
    [[nodiscard]] View reference_view(std::size_t frame) const;

    /// Throws InputError, naming the option that gave it, unless the path has that frame.
    void check_frame(const char* option, std::uint32_t frame) const;

    /// Null unless the cameras are random.
    [[nodiscard]] const Shot* shot(std::size_t frame) const {
        return shots_.empty() ? nullptr : &shots_[frame];
    }

    /// A distance at which haze gives depth to the picture without hiding the scene.
    [[nodiscard]] float haze_distance() const;

private:
    void plan_tour(const tools::Subject& subject, const LoadProgress& progress);
    void mask_cut_away();

    const Options* options_;
    std::vector<tools::Pose> path_;  ///< Before the stage, so that a bad one is refused quickly.
    tools::Stage stage_;
    tools::WorldBounds bounds_;
    tools::WorldBounds subject_;
    double greatest_near_ = 0;
    tools::Lens lens_;
    std::vector<Shot> shots_;
    tools::Motion motion_;
    std::size_t motion_frame_ = 0;
};

}  // namespace sightline::cli
