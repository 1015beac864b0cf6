#pragma once

#include <cstddef>
#include <glm/vec3.hpp>
#include <optional>

#include "viewer/session.hpp"

namespace sightline::viewer {

/// The keys and the mouse, wherever no panel has them, and the sections' handles.
class Controls {
public:
    /// Once in each frame of ImGui, while the session is ready.
    void apply(Session& session);

private:
    /// Where the drag that steers a camera began.
    struct Grip {
        Pane pane;
        glm::dvec3 point;
    };

    /// Returns whether a handle has the mouse.
    bool drag_sections(Session& session);
    void steer_by_mouse(Session& session);

    std::optional<std::size_t> dragged_section_;
    std::optional<Grip> grabbed_;
};

}  // namespace sightline::viewer
