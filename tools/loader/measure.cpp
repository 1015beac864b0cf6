#include "loader/measure.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace sightline::tools {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

struct Interval {
    double min = infinity;
    double max = -infinity;

    void add(const Interval& other) {
        min = std::min(min, other.min);
        max = std::max(max, other.max);
    }
};

/// One world coordinate, as a function of a point in an instance's mesh.
class Coordinate {
public:
    Coordinate(const Transform& transform, std::size_t axis)
        : row_{transform.basis[axis], transform.basis[3 + axis], transform.basis[6 + axis]},
          offset_(transform.position[axis]) {}

    [[nodiscard]] Interval of(const Vec3& point) const {
        const double value = offset_ + row_[0] * point[0] + row_[1] * point[1] + row_[2] * point[2];
        return {value, value};
    }

    [[nodiscard]] Interval of(const Box& box) const {
        Interval interval{offset_, offset_};
        for (std::size_t i = 0; i < 3; ++i) {
            interval.min += std::min(row_[i] * box.min[i], row_[i] * box.max[i]);
            interval.max += std::max(row_[i] * box.min[i], row_[i] * box.max[i]);
        }
        return interval;
    }

    /// If so, the mesh's box gives the same interval as its vertices.
    [[nodiscard]] bool follows_a_mesh_axis() const {
        return std::count(row_.begin(), row_.end(), 0.0) >= 2;
    }

private:
    DVec3 row_;
    double offset_;
};

/// A first pass finds an interval that is certainly reached. The second then reads the vertices of
/// only those instances whose boxes stick out of it.
Interval extent_along(const Model& model, std::size_t axis) {
    Interval extent;
    for (const ModelInstance& instance : model.instances) {
        const Geometry& geometry = model.geometries[instance.geometry];
        if (geometry.indices.empty()) continue;
        const Coordinate coordinate(instance.transform, axis);
        extent.add(coordinate.follows_a_mesh_axis()
                       ? coordinate.of(geometry.bounds)
                       : coordinate.of(geometry.positions[geometry.indices[0]]));
    }
    for (const ModelInstance& instance : model.instances) {
        const Geometry& geometry = model.geometries[instance.geometry];
        const Coordinate coordinate(instance.transform, axis);
        const Interval box = coordinate.of(geometry.bounds);
        if (box.min >= extent.min && box.max <= extent.max) continue;
        for (const std::uint32_t index : geometry.indices) {
            extent.add(coordinate.of(geometry.positions[index]));
        }
    }
    return extent;
}

}  // namespace

std::optional<WorldBounds> tight_bounds(const Model& model) {
    WorldBounds bounds;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const Interval extent = extent_along(model, axis);
        if (extent.min > extent.max) return std::nullopt;
        bounds.min[axis] = extent.min;
        bounds.max[axis] = extent.max;
    }
    return bounds;
}

std::uint64_t triangle_count(const Model& model) {
    std::uint64_t count = 0;
    for (const ModelInstance& instance : model.instances) {
        const Geometry& geometry = model.geometries[instance.geometry];
        if (geometry.topology == Topology::triangles) count += geometry.indices.size() / 3;
    }
    return count;
}

}  // namespace sightline::tools
