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

/// What explains the picture: the selection, the legends, and the frozen camera's own picture in
/// the texture `inset`. The session must be ready.
void draw_legends(Session& session, void* inset);

/// The progress of a load, and the last message.
void draw_notices(Session& session);

}  // namespace sightline::viewer
