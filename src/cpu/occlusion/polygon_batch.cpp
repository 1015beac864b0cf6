#include "cpu/occlusion/polygon_batch.hpp"

#include <algorithm>
#include <utility>

#include "cpu/occlusion/kernels.hpp"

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
      max_bands_(std::min(threads, 32U)),
      improved_(max_bands_ * part_size),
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
    for (std::size_t rank = 0; rank < count; ++rank) {
        ScreenPolygon& polygon = storage.polygons[storage.places[storage.order[rank]]];
        seams_.add(polygon);
        storage.sorted[rank] = &polygon;
    }
    return count;
}

void PolygonBatch::rasterise(const Workers& workers, const PolygonFilter& filter, std::size_t count,
                             DepthBuffer& buffer, std::span<std::uint8_t> useful) noexcept {
    if (count == 0) return;
    const std::uint32_t bands = std::min(max_bands_, static_cast<std::uint32_t>(buffer.block_rows));
    workers.for_each(bands, [&](std::uint32_t band) {
        draw_polygons(buffer, {storage_->sorted.data(), count},
                      {static_cast<int>(band), static_cast<int>(bands)}, filter.least_gain,
                      &improved_[band * part_size]);
    });
    for (std::uint32_t band = 0; band < bands; ++band) {
        for (std::size_t rank = 0; rank < count; ++rank) {
            useful[storage_->order[rank]] |= improved_[band * part_size + rank];
        }
    }
}

}  // namespace sightline
