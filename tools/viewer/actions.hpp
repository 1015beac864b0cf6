#pragma once

#include <string_view>

#include "viewer/session.hpp"

// What both a key and a button can do. Each needs a session that is ready.

namespace sightline::viewer {

void choose_method(Session& session, tools::Method method);
/// Leaves out, from outside alone, what is above the culling camera.
void toggle_cutaway(Session& session);
void frame_all(Session& session);
void frame_selection(Session& session);

/// Selects the instance with that id, or else the next one whose name contains the text.
void find_instance(Session& session, std::string_view text);
void toggle_hidden(Session& session);
void toggle_isolated(Session& session);
void toggle_see_through(Session& session);

/// Cuts away what is on the camera's side of the middle of the picture. `axis` has unit length.
void add_section(Session& session, const glm::dvec3& axis);

/// These turn on the lights or shadows that they show.
void toggle_false_colour(Session& session, FalseColour kind);
void toggle_light_clusters(Session& session);

/// The surface at that place in the picture, or else the point there that is as far away as the
/// camera's target.
glm::dvec3 point_at(Session& session, const Spot& spot);

}  // namespace sightline::viewer
