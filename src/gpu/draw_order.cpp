#include "gpu/draw_order.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "support/errors.hpp"

namespace sightline::gpu {
namespace {

constexpr std::uint64_t max_keys = 1U << 31;

// More blocks spread the compaction wider, but each sums the counts of those before it.
constexpr std::uint32_t wanted_blocks = 256;
constexpr std::uint32_t wanted_software_blocks = 32;

std::uint32_t finest_parts(const MeshRecord& mesh, bool clustered) {
    return clustered ? static_cast<std::uint32_t>(mesh.clusters.size()) : 1;
}

std::uint32_t all_parts(const MeshRecord& mesh, bool clustered) {
    return finest_parts(mesh, clustered) + static_cast<std::uint32_t>(mesh.levels.size()) - 1;
}

Draw draw_of_part(const MeshRecord& mesh, bool clustered, std::uint32_t part) {
    const std::uint32_t finest = finest_parts(mesh, clustered);
    const std::uint32_t level = part < finest ? 0 : part - finest + 1;
    const DrawRange& range = mesh.levels[level].range;
    Draw draw{.count = range.count,
              .first = range.first,
              .vertex_offset = static_cast<uint>(range.vertex_offset),
              .part = level};
    if (clustered && level == 0) {
        draw.first += mesh.clusters[part].first_index;
        draw.count = mesh.clusters[part].index_count;
        draw.part = DrawCommand::cluster_part + part;
    }
    return draw;
}

template <typename Row>
void upload_differences(BufferSet& buffers, uint table, const std::vector<Row>& rows,
                        const std::vector<Row>& uploaded) {
    const auto differs = [&](std::size_t i) {
        using Words = std::array<uint, sizeof(Row) / sizeof(uint)>;
        return i >= uploaded.size() ||
               std::bit_cast<Words>(rows[i]) != std::bit_cast<Words>(uploaded[i]);
    };
    std::size_t changed = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) changed += differs(i) ? 1 : 0;

    buffers.reserve(table, rows.size() * sizeof(Row), BufferSet::Contents::kept);
    if (!BufferSet::prefers_edits(changed, rows.size())) {
        std::ranges::copy(rows, buffers.write_rows<Row>(table, 0, rows.size()).begin());
        return;
    }
    for (std::size_t i = 0; i < rows.size(); ++i) {
        if (differs(i)) buffers.edit_row(table, i, rows[i]);
    }
}

}  // namespace

DrawOrder::DrawOrder(std::uint32_t variant, const DeviceLimits& limits)
    : variant_(variant), limits_(limits) {}

void DrawOrder::seat(const SceneData& scene, std::uint32_t slot, bool clustered) {
    const InstanceRecord& instance = scene.instances[slot];
    const BucketDesc bucket = scene.bucket(instance.bucket);
    const BatchKey key{.range = {.see_through = instance.flags.see_through,
                                 .bucket = instance.bucket,
                                 .mirrored = instance.mirrored && bucket.separate_mirrored},
                       .id = bucket.order == BucketOrder::by_id ? instance.id : 0,
                       .mesh = instance.mesh,
                       .clustered = clustered};
    if (slot >= seats_.size()) seats_.resize(scene.instances.size());
    Seat& seat = seats_[slot];
    if (seat.batch != no_index && batches_[seat.batch].key == key) return;

    unseat(slot);
    const std::uint32_t index = find_or_add_batch(key);
    BatchState& batch = batches_[index];
    if (batch.free_places.empty()) {
        seat = {index, batch.places++};
        if (batch.places > batch.capacity) laid_out_ = false;
    } else {
        seat = {index, batch.free_places.back()};
        batch.free_places.pop_back();
    }
}

void DrawOrder::unseat(std::uint32_t slot) {
    if (slot >= seats_.size() || seats_[slot].batch == no_index) return;
    batches_[seats_[slot].batch].free_places.push_back(seats_[slot].place);
    seats_[slot] = {};
}

std::uint32_t DrawOrder::find_or_add_batch(const BatchKey& key) {
    if (key.mesh >= last_batch_of_mesh_.size()) last_batch_of_mesh_.resize(key.mesh + 1, no_index);
    std::uint32_t& last = last_batch_of_mesh_[key.mesh];
    if (last != no_index && batches_[last].places != 0 && batches_[last].key == key) return last;

    auto found = order_.lower_bound(key);
    if (found == order_.end() || found->first != key) {
        if (free_batches_.empty()) {
            batches_.emplace_back();
            free_batches_.push_back(static_cast<std::uint32_t>(batches_.size() - 1));
        }
        found = order_.emplace_hint(found, key, free_batches_.back());
        free_batches_.pop_back();
        batches_[found->second] = {.key = key};
    }
    last = found->second;
    return last;
}

void DrawOrder::forget_uploads() {
    uploaded_ = {};
    laid_out_ = false;
}

void DrawOrder::update(const SceneData& scene, BufferSet& buffers) {
    if (laid_out_) return;
    lay_out(scene);
    upload_differences(buffers, bind_batches, tables_.batches, uploaded_.batches);
    upload_differences(buffers, bind_draws, tables_.draws, uploaded_.draws);
    upload_differences(buffers, bind_blocks, tables_.blocks, uploaded_.blocks);
    std::swap(tables_, uploaded_);
    laid_out_ = true;
}

// Drops empty batches, grows full ones, and returns the number of keys.
std::uint64_t DrawOrder::settle_batches(const SceneData& scene) {
    std::uint64_t keys = 0;
    for (auto entry = order_.begin(); entry != order_.end();) {
        BatchState& batch = batches_[entry->second];
        if (batch.free_places.size() == batch.places) {
            free_batches_.push_back(entry->second);
            batch = {};
            entry = order_.erase(entry);
            continue;
        }
        // A batch that has grown once is likely to grow again.
        if (batch.places > batch.capacity) {
            batch.capacity = batch.places + (batch.capacity == 0 ? 0 : batch.places / 4 + 1);
        }
        keys += std::uint64_t{batch.capacity} *
                all_parts(scene.meshes[batch.key.mesh], batch.key.clustered);
        ++entry;
    }
    return keys;
}

void DrawOrder::lay_out(const SceneData& scene) {
    const std::uint64_t keys = settle_batches(scene);
    const std::uint64_t key_limit =
        (variant_ & with_separate_draws) != 0
            ? std::min(max_keys, limits_.max_buffer_bytes / sizeof(Draw))
            : max_keys;
    if (keys > key_limit) {
        throw make_error(ErrorCode::limit,
                         "the instances have %llu levels and clusters in all, past the limit of "
                         "%llu for this device and layout",
                         static_cast<unsigned long long>(keys),
                         static_cast<unsigned long long>(key_limit));
    }
    const std::uint32_t blocks = limits_.software ? wanted_software_blocks : wanted_blocks;
    sizes_ = {.block_shift = std::clamp(static_cast<uint>(std::bit_width(keys / blocks)),
                                        min_block_shift, max_block_shift)};
    tables_.batches.assign(batches_.size(), Batch{});
    tables_.draws.clear();
    tables_.blocks.clear();
    ranges_.clear();
    mean_weight_ = 0;

    std::uint64_t next_key = 0;
    std::uint32_t ids = 0;
    for (auto entry = order_.begin(); entry != order_.end();) {
        const RangeKey range = entry->first.range;
        const auto first_draw = static_cast<std::uint32_t>(tables_.draws.size());
        ranges_.push_back({.bucket = range.bucket,
                           .see_through = range.see_through,
                           .mirrored = range.mirrored,
                           .indexed = scene.bucket(range.bucket).indexed,
                           .first_block = static_cast<std::uint32_t>(tables_.blocks.size())});
        for (; entry != order_.end() && entry->first.range == range; ++entry) {
            add_batch(scene, entry->second, next_key);
        }
        end_range(first_draw, next_key);
        ids += ranges_.back().ids;
    }
    sizes_.draws = static_cast<std::uint32_t>(tables_.draws.size());
    sizes_.blocks = static_cast<std::uint32_t>(tables_.blocks.size());
    mean_weight_ /= std::max(ids, 1U);
}

void DrawOrder::add_batch(const SceneData& scene, std::uint32_t index, std::uint64_t& next_key) {
    const BatchState& batch = batches_[index];
    const MeshRecord& mesh = scene.meshes[batch.key.mesh];
    const bool clustered = batch.key.clustered;
    const std::uint32_t finest = finest_parts(mesh, clustered);
    const std::uint32_t parts = all_parts(mesh, clustered);
    SceneRange& range = ranges_.back();

    std::array<float, 7> errors{};
    errors.fill(std::numeric_limits<float>::max());
    for (std::size_t level = 1; level < mesh.levels.size(); ++level) {
        errors[level - 1] = mesh.levels[level].error;
    }
    Batch& row = tables_.batches[index];
    row = {.first_key = static_cast<uint>(next_key),
           .capacity = batch.capacity,
           .first_draw = static_cast<uint>(tables_.draws.size()),
           .first_member = sizes_.members,
           .flags_range = static_cast<uint>(ranges_.size() - 1) << batch_range_shift |
                          (range.indexed ? batch_indexed : 0) | (clustered ? batch_clustered : 0),
           .last_cluster = finest - 1,
           .weight = (mesh.levels[0].range.count / 3 / finest >> weight_shift) + 1,
           .errors_1_to_4 = {errors[0], errors[1], errors[2], errors[3]},
           .errors_5_to_7 = {errors[4], errors[5], errors[6]}};

    const std::uint32_t draws_per_part = (variant_ & with_separate_draws) != 0 ? batch.capacity : 1;
    for (std::uint32_t part = 0; part < parts; ++part) {
        Draw draw = draw_of_part(mesh, clustered, part);
        draw.mesh = batch.key.mesh;
        for (std::uint32_t place = 0; place < draws_per_part; ++place) {
            draw.first_key = row.first_key + part * batch.capacity + place;
            draw.first_member = row.first_member + place;
            tables_.draws.push_back(draw);
        }
    }
    const std::uint32_t ids = batch.capacity * ((variant_ & with_static_ids) != 0 ? parts : finest);
    next_key += std::uint64_t{batch.capacity} * parts;
    sizes_.members += batch.capacity;
    range.ids += ids;
    mean_weight_ += static_cast<double>(row.weight) * ids;
}

void DrawOrder::end_range(std::uint32_t first_draw, std::uint64_t& next_key) {
    SceneRange& range = ranges_.back();
    const auto end_draw = static_cast<std::uint32_t>(tables_.draws.size());
    const bool unordered = (variant_ & with_unordered_draws) != 0;
    range.commands = unordered ? range.ids : end_draw - first_draw;
    if (unordered) return;

    std::uint64_t end_key = std::uint64_t{range.first_block} << sizes_.block_shift;
    for (std::uint32_t draw = first_draw; end_key < next_key;) {
        end_key += 1U << sizes_.block_shift;
        Block block{.first_draw = draw,
                    .range = static_cast<uint>(ranges_.size() - 1),
                    .range_first_block = range.first_block,
                    .range_first_draw = first_draw,
                    .indexed = range.indexed ? 1U : 0U};
        while (draw < end_draw && tables_.draws[draw].first_key < end_key) ++draw;
        block.draw_count = draw - block.first_draw;
        tables_.blocks.push_back(block);
    }
    next_key = end_key;
    if (next_key > max_keys)
        throw Error(ErrorCode::limit, "too many buckets for so many instances");
}

}  // namespace sightline::gpu
