#pragma once

#include <cstdint>
#include <vector>

#include "tour/placed.hpp"

namespace sightline::tools {

/// Which cubes of a box hold a surface, in a grid of about two million.
class Voxels {
public:
    /// The bits of a cell.
    static constexpr std::uint8_t filled = 1;
    static constexpr std::uint8_t floor = 2;    ///< It is level, and is seen from above.
    static constexpr std::uint8_t ceiling = 4;  ///< It is seen from below.
    /// It is steep, and is seen from -X. The next three bits stand for +X, -Z and +Z.
    static constexpr std::uint8_t wall = 8;

    /// The box must have some size.
    explicit Voxels(const Extent& box);

    void add(const Placed& placed, bool two_sided);

    [[nodiscard]] const glm::ivec3& counts() const { return counts_; }
    [[nodiscard]] std::uint8_t at(int x, int y, int z) const { return cells_[index_of(x, y, z)]; }
    /// A cell reaches from its whole-numbered place to the next.
    [[nodiscard]] Point to_world(const Point& place) const { return corner_ + place * cell_size_; }

private:
    [[nodiscard]] std::size_t index_of(int x, int y, int z) const {
        return (static_cast<std::size_t>(z) * counts_.x + x) * counts_.y + y;
    }
    [[nodiscard]] Point to_grid(const Point& point) const { return (point - corner_) / cell_size_; }
    /// These two take places in the grid, which may reach outside it.
    void fill(const Extent& box, std::uint8_t bits);
    void fill(const Corners& triangle, std::uint8_t bits);

    double cell_size_;
    Point corner_;
    glm::ivec3 counts_;
    std::vector<std::uint8_t> cells_;
};

}  // namespace sightline::tools
