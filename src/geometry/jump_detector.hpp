#pragma once

#include "geometry/view_setup.hpp"

namespace sightline {

/// Notices camera cuts, so that the host need not announce them. A wrong answer only costs time.
class JumpDetector {
public:
    /// Once for each frame.
    bool has_jumped(const View& view, const ViewSetup& setup);

private:
    glm::dvec3 position_{};
    glm::dvec3 direction_{};
    double step_ = 0;  // How far the view moves in a frame, lately.
    bool jumped_ = false;
};

}  // namespace sightline
