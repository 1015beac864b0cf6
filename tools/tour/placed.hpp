#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>
#include <limits>

#include "loader/measure.hpp"

namespace sightline::tools {

using Point = glm::dvec3;

template <typename Number>
Point to_point(const std::array<Number, 3>& array) {
    return {array[0], array[1], array[2]};
}

inline DVec3 from_point(const Point& point) {
    return {point.x, point.y, point.z};
}

/// A box in the world. It starts empty.
struct Extent {
    Point min{std::numeric_limits<double>::infinity()};
    Point max{-std::numeric_limits<double>::infinity()};

    static Extent of(const WorldBounds& bounds) {
        return {to_point(bounds.min), to_point(bounds.max)};
    }

    void add(const Extent& other) {
        min = glm::min(min, other.min);
        max = glm::max(max, other.max);
    }

    [[nodiscard]] Point size() const { return glm::max(max - min, 0.0); }
    [[nodiscard]] Point centre() const { return (min + max) / 2.0; }
    [[nodiscard]] double diagonal() const { return glm::length(size()); }
    [[nodiscard]] bool meets(const Extent& other) const {
        return glm::all(glm::lessThanEqual(min, other.max)) &&
               glm::all(glm::lessThanEqual(other.min, max));
    }
};

/// A triangle in the world. A line or a point repeats its last corner.
using Corners = std::array<Point, 3>;

inline Extent extent_of(const Corners& corners) {
    const auto& [a, b, c] = corners;
    return {glm::min(a, glm::min(b, c)), glm::max(a, glm::max(b, c))};
}

/// Twice as long as the triangle's area, toward the side from which it winds anticlockwise.
inline Point normal_of(const Corners& corners) {
    return glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
}

/// The primitives of one instance, in the world. It refers to the model.
class Placed {
public:
    Placed(const Model& model, const ModelInstance& instance)
        : geometry_(&model.geometries[instance.geometry]),
          position_(to_point(instance.transform.position)),
          corners_(geometry_->topology == Topology::triangles ? 3
                   : geometry_->topology == Topology::lines   ? 2
                                                              : 1) {
        for (int at = 0; at < 9; ++at) basis_[at / 3][at % 3] = instance.transform.basis[at];
    }

    [[nodiscard]] Topology topology() const { return geometry_->topology; }
    [[nodiscard]] std::size_t count() const { return geometry_->indices.size() / corners_; }
    [[nodiscard]] bool is_mirrored() const { return glm::determinant(basis_) < 0; }

    [[nodiscard]] Corners primitive(std::size_t index) const {
        Corners corners;
        for (std::size_t at = 0; at < 3; ++at) {
            const std::size_t corner = index * corners_ + std::min(at, corners_ - 1);
            corners[at] = place(to_point(geometry_->positions[geometry_->indices[corner]]));
        }
        return corners;
    }

    /// Around the mesh's box.
    [[nodiscard]] Extent extent() const {
        const Extent box{to_point(geometry_->bounds.min), to_point(geometry_->bounds.max)};
        const Point half =
            glm::dmat3(glm::abs(basis_[0]), glm::abs(basis_[1]), glm::abs(basis_[2])) *
            (box.size() / 2.0);
        const Point centre = place(box.centre());
        return {centre - half, centre + half};
    }

private:
    [[nodiscard]] Point place(const Point& point) const { return position_ + basis_ * point; }

    const Geometry* geometry_;
    glm::dmat3 basis_{1};
    Point position_;
    std::size_t corners_;
};

}  // namespace sightline::tools
