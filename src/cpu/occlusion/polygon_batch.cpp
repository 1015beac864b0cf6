#include "cpu/occlusion/polygon_batch.hpp"

#include <algorithm>
#include <utility>

namespace sightline {
namespace {

/// Rises as the nearness falls from 1, in 2,048 steps for each halving.
std::uint16_t depth_key(float nearness) {
    constexpr std::uint32_t one = 0x3F800000;
    const auto bits = bits_as<std::uint32_t>(nearness);
    return static_cast<std::uint16_t>(std::min((one - std::min(bits, one)) >> 12, 0xFFFFU));
}

/// One pass of a radix sort.
void sort_by_byte(std::span<const std::uint16_t> from, const std::uint16_t* keys, int shift,
                  std::uint16_t* to) {
    std::array<std::uint16_t, 256> places{};
    for (const std::uint16_t index : from) ++places[keys[index] >> shift & 0xFF];
    std::uint16_t place = 0;
    for (std::uint16_t& count : places) {
        place = static_cast<std::uint16_t>(place + std::exchange(count, place));
    }
    for (const std::uint16_t index : from) to[places[keys[index] >> shift & 0xFF]++] = index;
}

}  // namespace

PolygonBatch::PolygonBatch(std::uint32_t threads)
    : storage_(new Storage),
      bands_(std::min(threads, 32U)),
      improved_(bands_.size() * part_size),
      seams_(capacity) {}

void PolygonBatch::restart() noexcept {
    used_ = 0;
    seams_.clear();
}

std::uint32_t PolygonBatch::draw(const FrameView& frame, std::span<const PolygonName> names,
                                 const PolygonFilter& filter, DepthBuffer& buffer,
                                 std::span<std::uint8_t> useful) noexcept {
    std::fill(useful.begin(), useful.end(), std::uint8_t{0});
    std::size_t drawn = 0;
    for (std::size_t first = 0; first < names.size(); first += part_size) {
        const auto part = names.subspan(first, std::min(part_size, names.size() - first));
        if (used_ + part.size() > capacity) restart();
        set_up(frame, part, filter);
        used_ += part.size();
        const std::size_t count = sort(part.size());
        rasterise(frame.workers, filter, count, buffer, useful.subspan(first));
        drawn += count;
    }
    return static_cast<std::uint32_t>(drawn);
}

void PolygonBatch::set_up(const FrameView& frame, std::span<const PolygonName> names,
                          const PolygonFilter& filter) noexcept {
    constexpr std::size_t names_in_job = 32;
    Storage& storage = *storage_;
    frame.workers.for_each_run(names.size(), names_in_job, [&](std::size_t name, std::size_t end) {
        std::size_t place = used_ + name;
        PolygonEdge* edges = &storage.edges[place * ScreenPolygon::max_edges];
        while (name < end) {
            const std::uint32_t current = names[name].occluder;
            const PlacedOccluder occluder(frame, current);
            for (; name < end && names[name].occluder == current; ++name) {
                ScreenPolygon& polygon = storage.polygons[place];
                if (set_up_polygon(frame, occluder, names[name].polygon, filter, polygon, edges)) {
                    storage.places[name] = static_cast<std::uint32_t>(place++);
                    storage.depth_keys[name] = depth_key(polygon.nearest);
                    edges += polygon.edge_count;
                } else {
                    storage.places[name] = no_index;
                }
            }
        }
    });
}

std::size_t PolygonBatch::sort(std::size_t name_count) noexcept {
    Storage& storage = *storage_;
    std::size_t count = 0;
    for (std::size_t name = 0; name < name_count; ++name) {
        storage.order[count] = static_cast<std::uint16_t>(name);
        count += storage.places[name] != no_index ? 1 : 0;
    }
    const std::uint16_t* keys = storage.depth_keys.data();
    sort_by_byte({storage.order.data(), count}, keys, 0, storage.unsorted.data());
    sort_by_byte({storage.unsorted.data(), count}, keys, 8, storage.order.data());
    const auto ranked = [&](std::size_t rank) -> ScreenPolygon& {
        return storage.polygons[storage.places[storage.order[std::min(rank, count - 1)]]];
    };
    for (std::size_t rank = 0; rank < count; ++rank) {
        prefetch(ranked(rank + 16));
        prefetch_outline(ranked(rank + 8));
        ScreenPolygon& polygon = ranked(rank);
        seams_.add(polygon);
        storage.sorted[rank] = {
            &polygon, {polygon.rect.top / block_side, polygon.rect.bottom / block_side + 1}};
    }
    return count;
}

/// Into bands of about equal work. Whole runs of rows keep most polygons to one thread.
std::span<const Band> PolygonBatch::split_rows(std::size_t count, int block_rows) noexcept {
    bands_[0] = {0, block_rows};
    if (bands_.size() == 1) return bands_;

    // Work is counted in blocks of a polygon's rectangle.
    constexpr std::int64_t row_work = 12;
    constexpr std::int64_t least_band_work = 2048;
    std::array<std::int64_t, limits::pixels / block_side + 1> changes{};
    std::int64_t total = 0;
    for (const auto& [polygon, rows] : std::span(storage_->sorted).first(count)) {
        const std::int64_t work =
            row_work + (polygon->rect.right - polygon->rect.left) / block_side;
        changes[rows.first] += work;
        changes[rows.end] -= work;
        total += work * (rows.end - rows.first);
    }
    const auto wanted = std::clamp<std::int64_t>(total / least_band_work, 1, std::ssize(bands_));
    std::int64_t last = 0;
    std::int64_t in_row = 0;
    std::int64_t above = 0;
    for (int row = 0; row < block_rows; ++row) {
        in_row += changes[row];
        if (last + 1 < wanted && (above + in_row / 2) * wanted > total * (last + 1)) {
            bands_[last].end = row;
            bands_[++last] = {row, block_rows};
        }
        above += in_row;
    }
    return std::span(bands_).first(static_cast<std::size_t>(last + 1));
}

void PolygonBatch::rasterise(const Workers& workers, const PolygonFilter& filter, std::size_t count,
                             DepthBuffer& buffer, std::span<std::uint8_t> useful) noexcept {
    if (count == 0) return;
    const std::span<const Band> bands = split_rows(count, buffer.block_rows);
    workers.for_each(static_cast<std::uint32_t>(bands.size()), [&](std::uint32_t band) {
        draw_polygons(buffer, {storage_->sorted.data(), count}, bands[band], filter.least_gain,
                      &improved_[band * part_size]);
    });
    for (std::size_t band = 0; band < bands.size(); ++band) {
        for (std::size_t rank = 0; rank < count; ++rank) {
            useful[storage_->order[rank]] |= improved_[band * part_size + rank];
        }
    }
}

}  // namespace sightline
