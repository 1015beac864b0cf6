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

/// A box after projection, in x, y and w, with n apart.
class ProjectedBox {
public:
    ProjectedBox(const ScreenSpace& screen, const Occludee& box, const PixelRect& rect)
        : anchor_((rect.left + rect.right) * 0.5, (rect.top + rect.bottom) * 0.5, 1),
          reach_(screen.reach_pixels + box.margin_pixels),
          depth_step_(screen.depth_step) {
        const glm::dvec4 centre = screen.to_screen * glm::dvec4(box.centre, 1);
        centre_ = {centre.x, centre.y, centre.w};
        centre_n_ = centre.z;
        for (int axis = 0; axis < 3; ++axis) {
            const glm::dvec4 half = screen.to_screen * glm::dvec4(box.half_axes[axis], 0);
            axes_[axis] = {half.x, half.y, half.w};
            axes_n_[axis] = half.z;
        }
    }

    /// Leaving out a plane or an edge only loosens the bounds, so extreme ones are left out.
    void add_plane(int axis, double side, BoxFaces& faces) const {
        const int u = axis_cycle[axis + 1];
        const int v = axis_cycle[axis + 2];
        const glm::dvec3 point = centre_ + axes_[axis] * side;
        const glm::dvec3 across = glm::cross(axes_[u], axes_[v]);
        const glm::dvec3 plane =
            (across * (centre_n_ + axes_n_[axis] * side) +
             glm::cross(axes_[v], point) * axes_n_[u] + glm::cross(point, axes_[u]) * axes_n_[v]) *
            (1 / glm::dot(across, point));
        const double steepness = std::abs(plane.x) + std::abs(plane.y);
        const double nearness = glm::dot(plane, anchor_);
        if (!(steepness + std::abs(nearness) < extreme)) return;
        const double bias =
            steepness * reach_ + std::abs(nearness) * ScreenSpace::depth_rounding + depth_step_;
        faces.planes[faces.plane_count++] = {
            static_cast<float>(anchor_.x), static_cast<float>(anchor_.y),
            static_cast<float>(nearness + bias), static_cast<float>(plane.x),
            static_cast<float>(plane.y)};
    }

    /// The edge along `axis`, on the given sides of the other two.
    void add_edge(int axis, double u_side, double v_side, BoxFaces& faces) const {
        const glm::dvec3 point =
            centre_ + axes_[axis_cycle[axis + 1]] * u_side + axes_[axis_cycle[axis + 2]] * v_side;
        glm::dvec3 line = glm::cross(point, axes_[axis]);
        line *= std::copysign(1 / std::sqrt(line.x * line.x + line.y * line.y),
                              glm::dot(line, centre_));
        const double distance = glm::dot(line, anchor_);
        if (!(std::abs(distance) < limits::pixels)) return;
        faces.edges[faces.edge_count++] =
            HalfPlane::inside(static_cast<float>(anchor_.x - line.x * distance),
                              static_cast<float>(anchor_.y - line.y * distance),
                              static_cast<float>(line.y), static_cast<float>(-line.x), -reach_);
    }

private:
    static constexpr double extreme = 1e20;

    glm::dvec3 anchor_;
    float reach_;
    float depth_step_;
    glm::dvec3 centre_;
    glm::dmat3 axes_;
    double centre_n_;
    glm::dvec3 axes_n_;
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
        if (front[axis] != 0) projected.add_plane(axis, front[axis], faces);
        // The outline runs between a face that looks at the eye and one that does not.
        const double u = front[axis_cycle[axis + 1]];
        const double v = front[axis_cycle[axis + 2]];
        if (u == 0 && v == 0) continue;
        projected.add_edge(axis, u != 0 ? u : 1, u != 0 ? (v != 0 ? -v : 1) : v, faces);
        projected.add_edge(axis, v != 0 ? (u != 0 ? -u : -1) : u, v != 0 ? v : -1, faces);
    }
    return true;
}

}  // namespace sightline
