#include "cpu/occlusion/box_faces.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

namespace sightline {
namespace {

constexpr std::array<int, 5> axis_cycle{0, 1, 2, 0, 1};

glm::dmat3 face_normals(const glm::dmat3& axes) {
    return {glm::cross(axes[1], axes[2]), glm::cross(axes[2], axes[0]),
            glm::cross(axes[0], axes[1])};
}

/// Moves each face out by `padding`. Returns the matrix whose columns, dotted with a point, give
/// its coordinates along the new axes; they are not finite for a box that is a line.
glm::dmat3 grow(glm::dmat3& axes, double padding) {
    glm::dmat3 normals = face_normals(axes);
    const auto measure = [&] {
        return glm::dvec3(glm::length(normals[0]), glm::length(normals[1]),
                          glm::length(normals[2]));
    };
    glm::dvec3 areas = measure();
    double volume = glm::dot(axes[0], normals[0]);

    const int widest = areas.x >= std::max(areas.y, areas.z) ? 0 : areas.y >= areas.z ? 1 : 2;
    if (std::abs(volume) < padding * areas[widest]) {
        // A flat box has no third direction to grow along, so it is given its normal.
        padding += glm::length(axes[widest]);
        axes[widest] = normals[widest] * (padding / areas[widest]);
        normals = face_normals(axes);
        areas = measure();
        volume = glm::dot(axes[0], normals[0]);
    }
    const double per_volume = 1 / volume;
    for (int axis = 0; axis < 3; ++axis) {
        const double scale = 1 + padding * areas[axis] * std::abs(per_volume);
        axes[axis] *= scale;
        normals[axis] *= per_volume / scale;
    }
    return normals;
}

/// A box after projection, in x, y and w, with n apart. x and y count from the middle of its
/// rectangle. Every edge and face is a sum of the same six cross products.
class ProjectedBox {
public:
    ProjectedBox(const ScreenSpace& screen, const Occludee& box, const PixelRect& rect)
        : anchor_x_(static_cast<float>(rect.left + rect.right) / 2),
          anchor_y_(static_cast<float>(rect.top + rect.bottom) / 2),
          reach_(screen.reach_pixels + box.margin_pixels),
          depth_step_(screen.depth_step) {
        const auto project = [&](const glm::dvec3& vector, double w, double& n) {
            const glm::dvec4 point = screen.to_screen * glm::dvec4(vector, w);
            n = point.z;
            return glm::dvec3(point.x - anchor_x_ * point.w, point.y - anchor_y_ * point.w,
                              point.w);
        };
        centre_ = project(box.centre, 1, centre_n_);
        glm::dmat3 axes;
        for (int axis = 0; axis < 3; ++axis) {
            axes[axis] = project(box.half_axes[axis], 0, axes_n_[axis]);
            through_centre_[axis] = glm::cross(centre_, axes[axis]);
        }
        across_ = face_normals(axes);
        centre_across_ = centre_ * across_;
        volume_ = glm::dot(axes[0], across_[0]);
    }

    /// Leaving out a plane or an edge only loosens the bounds, so extreme ones are left out.
    void add_plane(int axis, double side, BoxFaces& faces) const {
        const int u = axis_cycle[axis + 1];
        const int v = axis_cycle[axis + 2];
        const glm::dvec3 plane = (across_[axis] * (centre_n_ + axes_n_[axis] * side) +
                                  (across_[u] * side - through_centre_[v]) * axes_n_[u] +
                                  (across_[v] * side + through_centre_[u]) * axes_n_[v]) *
                                 (1 / (centre_across_[axis] + volume_ * side));
        const double steepness = std::abs(plane.x) + std::abs(plane.y);
        const double bias =
            steepness * reach_ + std::abs(plane.z) * ScreenSpace::depth_rounding + depth_step_;
        faces.planes[faces.plane_count] = {anchor_x_, anchor_y_, static_cast<float>(plane.z + bias),
                                           static_cast<float>(plane.x),
                                           static_cast<float>(plane.y)};
        faces.plane_count += side != 0 && steepness + std::abs(plane.z) < extreme ? 1 : 0;
    }

    /// The edge along `axis`, on the given sides of the other two.
    void add_edge(int axis, double u_side, double v_side, BoxFaces& faces) const {
        const int u = axis_cycle[axis + 1];
        const int v = axis_cycle[axis + 2];
        const glm::dvec3 line = through_centre_[axis] + across_[u] * v_side - across_[v] * u_side;
        const double at_centre = centre_across_[u] * v_side - centre_across_[v] * u_side;
        const double rise = HalfPlane::at_least_tilted(line.x, line.y);
        const double per_rise = -1 / rise;
        const double from_anchor = line.z * per_rise;
        faces.edges[faces.edge_count] =
            HalfPlane::beside(static_cast<float>(anchor_x_ + from_anchor), anchor_y_,
                              static_cast<float>(line.y * per_rise),
                              static_cast<float>(std::copysign(1.0, rise * at_centre)), -reach_);
        faces.edge_count += std::abs(from_anchor) < extreme ? 1 : 0;
    }

private:
    static constexpr double extreme = 1e20;

    float anchor_x_, anchor_y_, reach_, depth_step_;
    glm::dvec3 centre_;
    double centre_n_ = 0;
    glm::dvec3 axes_n_{};
    glm::dmat3 through_centre_;  ///< The centre crossed with each axis.
    glm::dmat3 across_;          ///< The other two axes crossed.
    glm::dvec3 centre_across_;
    double volume_;
};

}  // namespace

bool find_box_faces(const ScreenSpace& screen, Occludee box, const PixelRect& rect,
                    BoxFaces& faces) noexcept {
    const glm::dmat3& axes = box.half_axes;
    const glm::dvec3 farthest =
        glm::abs(box.centre) + glm::abs(axes[0]) + glm::abs(axes[1]) + glm::abs(axes[2]);
    const double padding = box.slack + screen.depth_tolerance +
                           host_rounding * (glm::length(farthest) + screen.magnitude);
    const glm::dmat3 to_box = grow(box.half_axes, padding);
    const glm::dvec3 eye = (glm::dvec3(screen.eye) - box.centre * screen.eye.w) * to_box;
    if (!std::isfinite(eye.x + eye.y + eye.z)) return false;

    // For each axis, the side whose face looks at the eye, or 0.
    glm::dvec3 front;
    for (int axis = 0; axis < 3; ++axis) {
        front[axis] = std::abs(eye[axis]) > screen.eye.w ? std::copysign(1.0, eye[axis]) : 0;
    }
    if (front == glm::dvec3(0)) return false;

    const ProjectedBox projected(screen, box, rect);
    faces.edge_count = faces.plane_count = 0;
    for (int axis = 0; axis < 3; ++axis) {
        projected.add_plane(axis, front[axis], faces);
        // The outline runs between a face that looks at the eye and one that does not.
        const double u = front[axis_cycle[axis + 1]];
        const double v = front[axis_cycle[axis + 2]];
        if (u == 0 && v == 0) continue;
        if (u != 0 && v != 0) {
            projected.add_edge(axis, u, -v, faces);
            projected.add_edge(axis, -u, v, faces);
        } else {
            // Both edges of the one face.
            projected.add_edge(axis, u + std::abs(v), v + std::abs(u), faces);
            projected.add_edge(axis, u - std::abs(v), v - std::abs(u), faces);
        }
    }
    return true;
}

}  // namespace sightline
