#pragma once

#include "viewer/snapshot.hpp"

// Where to look from, so that what the culling camera dropped can be seen.

namespace sightline::viewer {

/// A camera that has the culling camera in its picture, with the scene or, if that is vast, the
/// part that lies ahead. `sight` is the culling camera's, and `aspect` that of the new picture.
Camera look_on(const Camera& culling, const Sight& sight, const tools::WorldBounds& subject,
               std::optional<double> ceiling, double aspect);

/// The height above which a cutaway leaves everything out.
double cutaway_height(const Camera& culling, const tools::WorldBounds& subject);

/// Whether a cutaway shows more than it takes.
bool suits_cutaway(const Camera& culling, const Sight& sight, const tools::WorldBounds& subject,
                   bool any_is_occluded);

}  // namespace sightline::viewer
