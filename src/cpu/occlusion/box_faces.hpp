#pragma once

#include <glm/mat3x3.hpp>

#include "cpu/occlusion/screen_shapes.hpp"
#include "cpu/occlusion/screen_space.hpp"

namespace sightline {

/// An oriented box relative to the view's origin.
struct Occludee {
    glm::dvec3 centre;
    glm::dmat3 half_axes;
    double slack;         ///< How far outside it the host may draw, in world units
    float margin_pixels;  ///< and in pixels.
};

/// Finds the outline and the front faces without dividing by w, so the box may reach behind the
/// eye. `rect` is where they will be used. Returns false if the box holds the eye or is a line.
bool find_box_faces(const ScreenSpace& screen, Occludee box, const PixelRect& rect,
                    BoxFaces& faces) noexcept;

}  // namespace sightline
