#pragma once

#include <cstdint>
#include <vector>

#include "tour/placed.hpp"

namespace sightline::tools {

/// Which cubes of a box hold a surface, in a grid of about two million.
class Voxels {
public:
    /// Of a cell.
    using Bits = std::uint16_t;
    static constexpr Bits filled = 1;
    static constexpr Bits floor = 2;    ///< It is level, and is seen from above.
    static constexpr Bits ceiling = 4;  ///< It is seen from below.
    /// It is steep, and is seen from -X. The next three bits stand for +X, -Z and +Z.
    static constexpr Bits wall = 8;
    /// Moved up by this, each bit holds for a front face, and not only the back of a two-sided one.
    static constexpr int front_shift = 8;

    /// The box must have some size.
    explicit Voxels(const Extent& box);

    void add(const Placed& placed, bool two_sided);

    [[nodiscard]] const glm::ivec3& counts() const { return counts_; }
    [[nodiscard]] Bits at(int x, int y, int z) const { return cells_[index_of(x, y, z)]; }
    /// A cell reaches from its whole-numbered place to the next.
    [[nodiscard]] Point to_world(const Point& place) const { return corner_ + place * cell_size_; }

private:
    [[nodiscard]] std::size_t index_of(int x, int y, int z) const {
        return (static_cast<std::size_t>(z) * counts_.x + x) * counts_.y + y;
    }
    [[nodiscard]] Point to_grid(const Point& point) const { return (point - corner_) / cell_size_; }
    /// These two take places in the grid, which may reach outside it.
    void fill(const Extent& box, Bits bits);
    void fill(const Corners& triangle, Bits bits);

    double cell_size_;
    Point corner_;
    glm::ivec3 counts_;
    std::vector<Bits> cells_;
};

}  // namespace sightline::tools
