#pragma once

#include <vector>

#include "geometry/view_setup.hpp"

namespace sightline::gpu {

/// How far a view's choice of levels and its distances can differ from one frame to the next.
struct RuleChange {
    double turn = 0;    ///< Of w, for each unit from the eye.
    double shift = 0;   ///< Of w, at the eye.
    double travel = 0;  ///< Of the eye.
};

/// Whether the list that a view wrote in one frame is still right for the view in the next. It need
/// not hold all that is visible, nor only that. But all of it must be what the view could list, at
/// the level that it would choose.
class ListReuse {
public:
    struct SceneHas {
        bool levels = false;
        bool distance_ranges = false;
    };

    /// Once for each frame. After a jump the last frame's motion says nothing of the next.
    bool follow(const View& view, const ViewSetup& setup, SceneHas scene, bool jumped);

    /// Roughly the share of the last frame's view that a turn has taken off the screen.
    [[nodiscard]] double share_turned_away() const { return share_turned_away_; }

    /// What this frame's list must allow for.
    [[nodiscard]] const RuleChange& margin() const { return margin_; }

private:
    struct Terms {
        LayerMask layers = 0;
        bool shadow = false;
        float min_pixels = 0;
        std::uint32_t width = 0;
        std::uint32_t height = 0;
        bool operator==(const Terms&) const = default;
    };

    Terms terms_;
    std::vector<std::uint32_t> bucket_groups_;
    std::vector<Plane> clip_planes_;
    LevelRule rule_;
    RuleChange margin_;
    glm::dvec3 forward_{};
    double share_turned_away_ = 0;
};

}  // namespace sightline::gpu
