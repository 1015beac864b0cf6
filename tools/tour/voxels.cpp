#include "tour/voxels.hpp"

#include <algorithm>
#include <cmath>

namespace sightline::tools {
namespace {

/// With an empty cell on each side, so that a face on the box's own is not lost to rounding.
Point counts_for(const Extent& box, double cell_size) {
    return glm::floor(box.size() / cell_size) + 3.0;
}

double cell_size_for(const Extent& box) {
    constexpr double most_cells = 2e6;
    double size = box.diagonal() / 1000;
    for (;; size *= 1.05) {
        const Point counts = counts_for(box, size);
        if (counts.x * counts.y * counts.z <= most_cells) return size;
    }
}

/// A convex part of a triangle.
struct Polygon {
    std::array<Point, 8> corners;
    std::size_t count = 0;

    /// What lies past `limit` along the axis, in the direction of `sign`.
    [[nodiscard]] Polygon beyond(int axis, double limit, double sign) const {
        Polygon part;
        for (std::size_t at = 0; at < count && part.count + 2 <= corners.size(); ++at) {
            const Point& from = corners[at];
            const Point& to = corners[(at + 1) % count];
            const double start = sign * (from[axis] - limit);
            const double end = sign * (to[axis] - limit);
            if (start >= 0) part.corners[part.count++] = from;
            if ((start >= 0) != (end >= 0)) {
                part.corners[part.count++] = from + (to - from) * (start / (start - end));
            }
        }
        return part;
    }

    [[nodiscard]] Extent extent() const {
        Extent extent;
        for (std::size_t at = 0; at < count; ++at) extent.add({corners[at], corners[at]});
        return extent;
    }
};

/// The first cell that the interval touches, and the one after the last.
std::pair<int, int> cells_between(double low, double high, int count) {
    const auto within = [&](double cell) {
        return static_cast<int>(std::clamp<double>(cell, 0, count));
    };
    return {within(std::floor(low)), within(std::floor(high) + 1)};
}

/// Calls `visit` with the polygon's part in each layer of cells along the axis.
template <typename Visit>
void slice(const Polygon& polygon, int axis, int count, const Visit& visit) {
    const Extent extent = polygon.extent();
    const auto [first, end] = cells_between(extent.min[axis], extent.max[axis], count);
    for (int layer = first; layer < end; ++layer) {
        visit(polygon.beyond(axis, layer, 1).beyond(axis, layer + 1, -1), layer);
    }
}

/// The normal need not have unit length.
Voxels::Bits bits_for(const Point& normal, bool two_sided) {
    constexpr double floor_cosine = 0.999;
    constexpr double ceiling_cosine = 0.4;  // A roof may be steep.
    constexpr double wall_cosine = 0.5;
    const double length = glm::length(normal);
    const auto bit_if = [&](double toward, double cosine, int bit) {
        return (two_sided ? std::abs(toward) : toward) > cosine * length ? bit : 0;
    };
    return static_cast<Voxels::Bits>(Voxels::filled |
                                     bit_if(normal.y, floor_cosine, Voxels::floor) |
                                     bit_if(-normal.y, ceiling_cosine, Voxels::ceiling) |
                                     bit_if(-normal.x, wall_cosine, Voxels::wall) |
                                     bit_if(normal.x, wall_cosine, Voxels::wall << 1) |
                                     bit_if(-normal.z, wall_cosine, Voxels::wall << 2) |
                                     bit_if(normal.z, wall_cosine, Voxels::wall << 3));
}

}  // namespace

Voxels::Voxels(const Extent& box)
    : cell_size_(cell_size_for(box)),
      corner_(box.min - 1.25 * cell_size_),
      counts_(counts_for(box, cell_size_)),
      cells_(index_of(0, 0, counts_.z)) {}

void Voxels::add(const Placed& placed, bool two_sided) {
    const Extent world = placed.extent();
    if (world.diagonal() < 2 * cell_size_) {
        // Floors, ceilings and walls may be built of such small parts.
        return fill(Extent{to_grid(world.min), to_grid(world.max)}, 0xFFFF);
    }
    const double facing = placed.is_mirrored() ? -1 : 1;
    for (std::size_t index = 0; index < placed.count(); ++index) {
        Corners corners = placed.primitive(index);
        for (Point& corner : corners) corner = to_grid(corner);
        const Point normal = facing * normal_of(corners);
        if (!std::isfinite(glm::length(normal))) continue;
        fill(corners, static_cast<Bits>(bits_for(normal, two_sided) | bits_for(normal, false)
                                                                          << front_shift));
    }
}

void Voxels::fill(const Extent& box, Bits bits) {
    const auto [first_x, end_x] = cells_between(box.min.x, box.max.x, counts_.x);
    const auto [first_y, end_y] = cells_between(box.min.y, box.max.y, counts_.y);
    const auto [first_z, end_z] = cells_between(box.min.z, box.max.z, counts_.z);
    for (int z = first_z; z < end_z; ++z) {
        for (int x = first_x; x < end_x; ++x) {
            for (int y = first_y; y < end_y; ++y) cells_[index_of(x, y, z)] |= bits;
        }
    }
}

void Voxels::fill(const Corners& triangle, Bits bits) {
    const Extent extent = extent_of(triangle);
    const Point size = extent.size();
    std::array axes{0, 1, 2};
    std::ranges::sort(axes, std::greater(), [&](int axis) { return size[axis]; });
    // It is no more than two cells thick, in two directions.
    if (size[axes[1]] < 1) return fill(extent, bits);

    const Polygon polygon{{triangle[0], triangle[1], triangle[2]}, 3};
    slice(polygon, axes[0], counts_[axes[0]], [&](const Polygon& strip, int row) {
        slice(strip, axes[1], counts_[axes[1]], [&](const Polygon& part, int column) {
            Extent cells = part.extent();
            cells.min[axes[0]] = cells.max[axes[0]] = row;
            cells.min[axes[1]] = cells.max[axes[1]] = column;
            fill(cells, bits);
        });
    });
}

}  // namespace sightline::tools
