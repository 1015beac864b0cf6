#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "cpu/occlusion/kernels.hpp"
#include "cpu/occlusion/polygon_setup.hpp"
#include "cpu/occlusion/seam_finder.hpp"

namespace sightline {

/// One polygon of one occluder.
struct PolygonName {
    std::uint32_t occluder = 0;
    std::uint32_t polygon = 0;

    auto operator<=>(const PolygonName&) const = default;
};

/// Draws lists of polygons, nearest first, on all threads. It is working memory that the views
/// take turns to use.
class PolygonBatch {
public:
    explicit PolygonBatch(std::uint32_t threads);

    /// Starts a view: its polygons share no seams with those drawn before.
    void restart() noexcept;

    /// Sets each polygon's entry of `useful` to whether it was, as the filter has it, and returns
    /// how many were rasterised. Polygons of one occluder are best kept together.
    std::uint32_t draw(const FrameView& frame, std::span<const PolygonName> names,
                       const PolygonFilter& filter, DepthBuffer& buffer,
                       std::span<std::uint8_t> useful) noexcept;

private:
    /// Longer lists are drawn in parts of this many.
    static constexpr std::size_t part_size = 8192;
    static constexpr std::size_t capacity = 2 * part_size;

    /// Left uninitialised, so that only what is used of it is ever touched.
    struct Storage {
        std::array<ScreenPolygon, capacity> polygons;
        std::array<PolygonEdge, capacity * ScreenPolygon::max_edges> edges;
        /// For each name of a part: its place in `polygons`, or `no_index`, and its sort key.
        std::array<std::uint32_t, part_size> places;
        std::array<std::uint16_t, part_size> depth_keys;
        std::array<std::uint16_t, part_size> unsorted;
        std::array<std::uint16_t, part_size> order;  ///< Of names, nearest first.
        std::array<QueuedPolygon, part_size> sorted;
    };

    void set_up(const FrameView& frame, std::span<const PolygonName> names,
                const PolygonFilter& filter) noexcept;
    std::size_t sort(std::size_t name_count) noexcept;
    std::span<const Band> split_rows(std::size_t count, int block_rows) noexcept;
    void rasterise(const Workers& workers, const PolygonFilter& filter, std::size_t count,
                   DepthBuffer& buffer, std::span<std::uint8_t> useful) noexcept;

    std::unique_ptr<Storage> storage_;
    std::size_t used_ = 0;
    std::vector<Band> bands_;             ///< One for each thread, at most.
    std::vector<std::uint8_t> improved_;  ///< `part_size` for each band.
    SeamFinder seams_;
};

}  // namespace sightline
