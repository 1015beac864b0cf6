#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "cpu/occlusion/bits.hpp"
#include "cpu/occlusion/screen_shapes.hpp"

namespace sightline {

/// Where on screen the kept instances lie, and so where even a small occluder may pay.
class DemandMap {
public:
    /// Cells from the first to the last, inclusive.
    struct Cells {
        std::uint8_t left, top, right, bottom;
    };

    /// What hiding one instance is worth.
    struct Demand {
        Cells cells;
        std::uint16_t worth;     ///< In each cell. This and
        std::uint16_t nearness;  ///< this are the upper halves of floats.
    };

    void clear(int width, int height) noexcept {
        per_x_ = (columns << 16) / width;
        per_y_ = (rows << 16) / height;
        cells_.fill({0, HalfPlane::unbounded});
    }

    /// Worth that is small, or would be spread too thinly, stays in the middle.
    [[nodiscard]] Demand demand_of(const PixelRect& rect, float nearness,
                                   float worth) const noexcept {
        constexpr float least_spread_worth = 3;
        constexpr float least_cell_worth = 0.25F;
        if (worth >= least_spread_worth) {
            const Cells all = cells_of(rect);
            const float each = worth / static_cast<float>(count_of(all));
            if (each >= least_cell_worth) return {all, upper_half(each), upper_half(nearness)};
        }
        const int x = (rect.left + rect.right) / 2;
        const int y = (rect.top + rect.bottom) / 2;
        return {cells_of({x, y, x, y}), upper_half(pick_min(worth, least_spread_worth)),
                upper_half(nearness)};
    }

    void add(const Demand& demand) noexcept {
        for_each_cell(demand.cells, [&](int index) {
            cells_[index].worth += from_upper_half(demand.worth);
            cells_[index].farthest =
                pick_min(cells_[index].farthest, from_upper_half(demand.nearness));
        });
    }

    /// About the worth of what lies behind a rectangle, for each of its cells.
    [[nodiscard]] float behind(const PixelRect& rect, float nearness) const noexcept {
        const Cells cells = cells_of(rect);
        float sum = 0;
        for_each_cell(cells, [&](int index) {
            sum += cells_[index].worth * static_cast<float>(cells_[index].farthest < nearness);
        });
        return sum / static_cast<float>(count_of(cells));
    }

private:
    static constexpr int columns = 40;
    static constexpr int rows = 24;

    struct Cell {
        float worth, farthest;
    };

    [[nodiscard]] Cells cells_of(const PixelRect& rect) const noexcept {
        const auto cell = [](int pixel, int scale) {
            return static_cast<std::uint8_t>(pixel * scale >> 16);
        };
        return {cell(rect.left, per_x_), cell(rect.top, per_y_), cell(rect.right, per_x_),
                cell(rect.bottom, per_y_)};
    }

    static int count_of(Cells cells) noexcept {
        return (cells.right - cells.left + 1) * (cells.bottom - cells.top + 1);
    }

    template <typename Visit>
    static void for_each_cell(Cells cells, Visit visit) noexcept {
        for (int row = cells.top; row <= cells.bottom; ++row) {
            for (int column = cells.left; column <= cells.right; ++column)
                visit(row * columns + column);
        }
    }

    int per_x_ = 0;
    int per_y_ = 0;
    std::array<Cell, std::size_t{columns} * rows> cells_;
};

}  // namespace sightline
