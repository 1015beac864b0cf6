#pragma once

#include <vector>

#include "loader/progress.hpp"
#include "tour/subject.hpp"

namespace sightline::tools {

/// One turn around the box, from a little above, with all of it in a 60 degree view.
std::vector<Pose> orbit_tour(const WorldBounds& bounds);

/// A walk through the subject's rooms, found from its surfaces alone and in any unit of length.
/// Empty unless it has a level floor with walls around it. One under a ceiling comes before
/// one under the sky.
std::vector<Pose> indoor_tour(
    const Model& model, const Subject& subject, const Progress& progress = [](double) {});

}  // namespace sightline::tools
