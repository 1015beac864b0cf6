#pragma once

#include <string>

#include "viewer/session.hpp"

namespace sightline::viewer {

/// The panel on the left, with every setting.
class SettingsPanel {
public:
    /// The session must be ready.
    void draw(Session& session);

private:
    std::string search_;
    std::string file_;
};

/// The counters of the frame that is shown, and the plot of times, within the current panel.
void draw_statistics(const Session& session);

/// What explains the picture: the selection and the legends. The session must be ready.
void draw_legends(Session& session);

/// The column beside the view from outside: the camera's own picture, which is the texture `inset`,
/// and what culling saved. The session must be ready, and show that view.
void draw_savings(Session& session, void* inset);

/// The progress of a load, and the last message.
void draw_notices(Session& session);

}  // namespace sightline::viewer
