#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "cpu/occlusion/kernels.hpp"
#include "cpu/occlusion/polygon_setup.hpp"
#include "cpu/occlusion/seam_finder.hpp"
#include "cpu/occlusion/work.hpp"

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
    void start_view() noexcept;

    /// From here on, the view draws only until its polygons have crossed the picture many times.
    /// Copies of one instance in one place would otherwise go on without end.
    void limit_overdraw(const DepthBuffer& buffer) noexcept;
    [[nodiscard]] bool is_exhausted() const noexcept { return work_left_ < 0; }

    /// Sets each polygon's entry of `useful` to whether it was, as the filter has it. Polygons of
    /// one occluder are best kept together.
    void draw(const FrameView& frame, std::span<const PolygonName> names,
              const PolygonFilter& filter, DepthBuffer& buffer, std::span<std::uint8_t> useful,
              Work& work) noexcept;

private:
    /// Longer lists are drawn in parts of this many.
    static constexpr std::size_t part_size = 8192;
    static constexpr std::size_t capacity = 2 * part_size;
    static constexpr std::size_t words_in_part = part_size / 64;
    static constexpr std::size_t names_in_job = 32;

    /// What the steps on one thread need of a polygon, so that they load little from other cores.
    struct Summary {
        std::uint16_t name;  ///< In its part.
        std::uint16_t depth_key;
        std::uint16_t first_row, end_row;
        std::uint16_t row_work;
    };

    /// A job packs its polygons and their edges from the place of its first name on.
    struct alignas(64) Job {
        std::array<Summary, names_in_job> polygons;
        std::uint32_t polygon_count, edge_count;
    };

    /// Left uninitialised, so that only what is used of it is ever touched.
    struct Storage {
        std::array<ScreenPolygon, capacity> polygons;
        std::array<PolygonEdge, capacity * ScreenPolygon::max_edges> edges;
        std::array<std::uint64_t, part_size * ScreenPolygon::max_edges> keys;
        std::array<Job, part_size / names_in_job> jobs;
        /// Of a part's polygons: their places in it. The last ends up nearest first.
        std::array<std::uint16_t, part_size> unsorted, order;
        std::array<QueuedPolygon, part_size> sorted;
    };

    [[nodiscard]] const Summary& summary(std::size_t place) const noexcept {
        return storage_->jobs[place / names_in_job].polygons[place % names_in_job];
    }

    void set_up(const FrameView& frame, std::span<const PolygonName> names, std::size_t first,
                const PolygonFilter& filter) noexcept;
    void restart() noexcept;
    void pair_edges(std::size_t jobs) noexcept;
    std::size_t sort(std::size_t jobs, Work& work) noexcept;
    std::span<const Band> split_rows(std::size_t count, int strips) noexcept;
    void rasterise(const Workers& workers, const PolygonFilter& filter, std::size_t count,
                   std::span<const Band> bands, DepthBuffer& buffer,
                   std::span<std::uint8_t> useful) noexcept;

    std::unique_ptr<Storage> storage_;
    std::size_t used_ = 0;
    std::int64_t work_left_ = 0;
    std::vector<Band> bands_;              ///< A few for each thread, at most.
    std::vector<std::uint64_t> improved_;  ///< For each band, a bit for each polygon.
    SeamFinder seams_;
};

}  // namespace sightline
