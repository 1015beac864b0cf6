#include "cpu/occlusion/polygon_batch.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <utility>

#include "frustum/leaf_walk.hpp"

namespace sightline {
namespace {

/// Rises as the nearness falls from 1, in 2,048 steps for each halving.
std::uint16_t depth_key(float nearness) {
    constexpr std::uint32_t one = 0x3F800000;
    const auto bits = bits_as<std::uint32_t>(nearness);
    return static_cast<std::uint16_t>(std::min((one - std::min(bits, one)) >> 12, 0xFFFFU));
}

/// One pass of a radix sort.
template <typename Byte>
void sort_by_byte(std::span<const std::uint16_t> from, std::uint16_t* to, Byte byte_of) {
    std::array<std::uint16_t, 256> places{};
    for (const std::uint16_t index : from) ++places[byte_of(index)];
    std::uint16_t place = 0;
    for (std::uint16_t& count : places) {
        place = static_cast<std::uint16_t>(place + std::exchange(count, place));
    }
    for (const std::uint16_t index : from) to[places[byte_of(index)]++] = index;
}

/// Those that it or the patches at its corners may reach.
Band strips_of(const ScreenPolygon& polygon, int height) {
    float inset = 0;
    if (polygon.doubtful_corners != 0) {
        for (const PolygonEdge& edge : std::span(polygon.edges, polygon.edge_count)) {
            inset = pick_max(inset, edge.inset);
        }
    }
    const auto reach = static_cast<int>(std::ceil(inset * patch_insets));
    return {std::max(polygon.rect.top - reach, 0) / block_side,
            std::min(polygon.rect.bottom + reach, height - 1) / block_side + 1};
}

}  // namespace

PolygonBatch::PolygonBatch(std::uint32_t threads)
    : storage_(new Storage),
      bands_(threads == 1 ? 1 : std::min(2 * threads, 32U)),
      improved_(bands_.size() * words_in_part),
      seams_(capacity * ScreenPolygon::max_edges) {}

void PolygonBatch::start_view() noexcept {
    restart();
    work_left_ = std::numeric_limits<std::int64_t>::max();
}

void PolygonBatch::limit_overdraw(const DepthBuffer& buffer) noexcept {
    constexpr std::int64_t work_for_each_block = 96;
    constexpr std::int64_t least_blocks = 2048;
    const std::int64_t blocks = std::ssize(buffer.strips) * (buffer.width / block_side);
    work_left_ = std::max(blocks, least_blocks) * work_for_each_block;
}

void PolygonBatch::restart() noexcept {
    used_ = 0;
    seams_.clear();
}

void PolygonBatch::draw(const FrameView& frame, std::span<const PolygonName> names,
                        const PolygonFilter& filter, DepthBuffer& buffer,
                        std::span<std::uint8_t> useful, Work& work) noexcept {
    std::fill(useful.begin(), useful.end(), std::uint8_t{0});
    for (std::size_t first = 0; first < names.size() && !is_exhausted(); first += part_size) {
        const auto part = names.subspan(first, std::min(part_size, names.size() - first));
        if (used_ + part.size() > capacity) restart();
        frame.workers.for_each_run(part.size(), names_in_job,
                                   [&](std::size_t name, std::size_t end) {
                                       set_up(frame, part.first(end), name, filter);
                                   });
        const std::size_t jobs = (part.size() + names_in_job - 1) / names_in_job;
        std::size_t count = 0;
        std::span<const Band> bands;
        const auto step = [&](std::uint32_t index) {
            if (index == 0) return pair_edges(jobs);
            count = sort(jobs, work);
            bands = split_rows(count, static_cast<int>(buffer.strips.size()));
        };
        constexpr std::size_t least_jobs_to_share = 8;
        if (jobs < least_jobs_to_share) {
            step(0);
            step(1);
        } else {
            frame.workers.for_each(2, step);
        }
        rasterise(frame.workers, filter, count, bands, buffer, useful.subspan(first));
        used_ += part.size();
    }
}

/// One job: the names from `first` on.
void PolygonBatch::set_up(const FrameView& frame, std::span<const PolygonName> names,
                          std::size_t first, const PolygonFilter& filter) noexcept {
    // Each polygon is at the end of a chain of loads. In loops of their own, those overlap.
    std::array<PlacedOccluder, names_in_job> occluders;
    std::array<std::uint64_t, names_in_job> seeds;
    std::array<std::size_t, names_in_job> owners;
    std::size_t count = 0;
    for (std::size_t name = first; name < names.size(); ++name) {
        if (name == first || names[name].occluder != names[name - 1].occluder) {
            std::construct_at(&occluders[count], frame, names[name].occluder);
            seeds[count] = joint_seed(frame, occluders[count]);
            ++count;
        }
        owners[name - first] = count - 1;
    }
    for (std::size_t name = first; name < names.size(); ++name) {
        occluders[owners[name - first]].prefetch_polygon(names[name].polygon);
    }

    Job& job = storage_->jobs[first / names_in_job];
    job.polygon_count = job.edge_count = 0;
    ScreenPolygon* polygons = &storage_->polygons[used_ + first];
    PolygonEdge* edges = &storage_->edges[(used_ + first) * ScreenPolygon::max_edges];
    std::uint64_t* keys = &storage_->keys[first * ScreenPolygon::max_edges];
    for (std::size_t name = first; name < names.size(); ++name) {
        const std::size_t owner = owners[name - first];
        ScreenPolygon& polygon = polygons[job.polygon_count];
        if (!set_up_polygon(frame, occluders[owner], seeds[owner], names[name].polygon, filter,
                            polygon, edges + job.edge_count, keys + job.edge_count)) {
            continue;
        }
        // Work is counted in blocks of a polygon's rectangle.
        constexpr int least_row_work = 12;
        const Band rows = strips_of(polygon, frame.screen.height);
        const auto narrow = [](auto value) { return static_cast<std::uint16_t>(value); };
        job.polygons[job.polygon_count++] = {
            narrow(name), depth_key(polygon.nearest), narrow(rows.first), narrow(rows.end),
            narrow(least_row_work + (polygon.rect.right - polygon.rect.left) / (2 * block_side))};
        job.edge_count += polygon.edge_count;
    }
}

void PolygonBatch::pair_edges(std::size_t jobs) noexcept {
    constexpr std::size_t edges_in_job = names_in_job * ScreenPolygon::max_edges;
    const auto keys_of = [&](std::size_t job) {
        return std::span(&storage_->keys[job * edges_in_job], storage_->jobs[job].edge_count);
    };
    for (std::size_t job = 0; job < jobs; ++job) {
        // Other cores have just written them.
        if (job + 2 < jobs) prefetch(storage_->jobs[job + 2].edge_count);
        if (job + 1 < jobs) {
            const auto next = keys_of(job + 1);
            for (std::size_t key = 0; key < next.size(); key += 8) prefetch(next[key]);
        }
        seams_.add(
            static_cast<std::uint32_t>(used_ * ScreenPolygon::max_edges + job * edges_in_job),
            keys_of(job));
    }
}

std::size_t PolygonBatch::sort(std::size_t jobs, Work& work) noexcept {
    Storage& storage = *storage_;
    std::size_t count = 0;
    for (std::size_t job = 0; job < jobs; ++job) {
        for (std::size_t index = 0; index < storage.jobs[job].polygon_count; ++index) {
            storage.order[count++] = static_cast<std::uint16_t>(job * names_in_job + index);
        }
    }
    sort_by_byte({storage.order.data(), count}, storage.unsorted.data(),
                 [&](std::size_t place) { return summary(place).depth_key & 0xFF; });
    sort_by_byte({storage.unsorted.data(), count}, storage.order.data(),
                 [&](std::size_t place) { return summary(place).depth_key >> 8; });
    for (std::size_t rank = 0; rank < count; ++rank) {
        const std::size_t place = storage.order[rank];
        storage.sorted[rank] = {&storage.polygons[used_ + place],
                                {summary(place).first_row, summary(place).end_row}};
        const int strips = summary(place).end_row - summary(place).first_row;
        work.strips += strips;
        // Small polygons are limited by their number.
        work_left_ -= std::int64_t{summary(place).row_work} * std::max(strips - 2, 0);
        if (is_exhausted()) count = rank + 1;
    }
    work.polygons += static_cast<std::uint32_t>(count);
    return count;
}

/// Into bands of about equal work. Whole runs of rows keep most polygons to one thread.
std::span<const Band> PolygonBatch::split_rows(std::size_t count, int strips) noexcept {
    bands_[0] = {0, strips};
    if (bands_.size() == 1) return bands_;

    constexpr std::int64_t least_band_work = 1024;
    std::array<std::int64_t, limits::pixels / block_side + 1> changes{};
    std::int64_t total = 0;
    for (const std::uint16_t place : std::span(storage_->order).first(count)) {
        const Summary& polygon = summary(place);
        changes[polygon.first_row] += polygon.row_work;
        changes[polygon.end_row] -= polygon.row_work;
        total += std::int64_t{polygon.row_work} * (polygon.end_row - polygon.first_row);
    }
    const auto wanted = std::clamp<std::int64_t>(total / least_band_work, 1, std::ssize(bands_));
    int last = 0;
    std::int64_t in_row = 0;
    std::int64_t above = 0;
    for (int row = 0; row < strips; ++row) {
        in_row += changes[row];
        if (last + 1 < wanted && (above + in_row / 2) * wanted > total * (last + 1)) {
            bands_[last].end = row;
            bands_[++last] = {row, strips};
        }
        above += in_row;
    }
    return std::span(bands_).first(static_cast<std::size_t>(last) + 1);
}

void PolygonBatch::rasterise(const Workers& workers, const PolygonFilter& filter, std::size_t count,
                             std::span<const Band> bands, DepthBuffer& buffer,
                             std::span<std::uint8_t> useful) noexcept {
    if (count == 0) return;
    const EdgeTable table{storage_->edges.data(), seams_.partners()};
    workers.for_each(static_cast<std::uint32_t>(bands.size()), [&](std::uint32_t band) {
        draw_polygons(buffer, {storage_->sorted.data(), count}, table, bands[band],
                      filter.least_gain, &improved_[band * words_in_part]);
    });
    for (std::size_t word = 0; word * 64 < count; ++word) {
        std::uint64_t improved = 0;
        for (std::size_t band = 0; band < bands.size(); ++band) {
            improved |= improved_[band * words_in_part + word];
        }
        for_each_lane(improved, [&](std::uint32_t bit) {
            useful[summary(storage_->order[word * 64 + bit]).name] = 1;
        });
    }
}

}  // namespace sightline
