#include "gpu/tables/draw_order.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace sightline::gpu {
namespace {

constexpr std::uint32_t least_key_shift = 8;
constexpr std::uint32_t most_key_shift = std::countr_zero(most_block_vectors * keys_per_vector);

const BatchKey& key_of(const BatchState* batch) {
    return batch->key;
}

double load_of(const Segment& segment, BlockSize size) {
    double load = 0;
    for (const BatchState* batch : segment.batches) load += size.load_of(*batch);
    return load;
}

}  // namespace

void DrawOrder::restart() {
    segments_.clear();
    changed_.clear();
    free_batches_.clear();
    ranges_.clear();
    renumber_from_ = RangeKey{};
    keys_ = {};
    key_count_ = 0;
    room_ = {};
    block_rows_ = {};
    for (BatchState& batch : batches_) {
        batch.segment = nullptr;
        batch.parts = 0;
    }
    for (BatchState& batch : batches_) {
        if (batch.free_places.size() == batch.places) {
            batch = {.index = batch.index};
            free_batches_.push_back(batch.index);
        } else {
            file(batch);
        }
    }
}

void DrawOrder::make_room(const SceneData& scene) {
    // By capacity, so that a scene that has reserved room never makes these grow.
    seats_.reserve(scene.instances.capacity());
    seats_.resize(std::max(seats_.size(), scene.instances.size()));
    last_batch_of_mesh_.reserve(scene.meshes.capacity());
    last_batch_of_mesh_.resize(scene.meshes.size(), no_index);
}

Seat DrawOrder::seat(const SceneData& scene, std::uint32_t slot, bool clustered) {
    const InstanceRecord& instance = scene.instances[slot];
    const BucketDesc bucket = scene.bucket(instance.bucket);
    const BatchKey key{.range = {.see_through = instance.flags.see_through,
                                 .bucket = instance.bucket,
                                 .mirrored = instance.mirrored && bucket.separate_mirrored},
                       .id = bucket.order == BucketOrder::by_id ? instance.id : 0,
                       .mesh = instance.mesh,
                       .clustered = clustered};
    HeldSeat& seat = seats_[slot];
    if (seat.batch == no_index || batches_[seat.batch].key != key) {
        // Marks and reused lists name instances by their seats.
        if (seat.batch != no_index) ++revision_;
        unseat(slot);
        BatchState& batch = batches_[find_or_add_batch(key)];
        if (batch.free_places.empty()) {
            seat = {batch.index, batch.places++};
        } else {
            seat = {batch.index, batch.free_places.back()};
            batch.free_places.pop_back();
        }
    }
    const BatchState& batch = batches_[seat.batch];
    if (batch.places > batch.capacity ||
        batch.mesh_revision != scene.meshes[instance.mesh].revision) {
        note_change(*batch.segment);
    }
    return {batch.row.first, seat.place};
}

void DrawOrder::unseat(std::uint32_t slot) {
    HeldSeat& seat = seats_[slot];
    if (seat.batch == no_index) return;
    BatchState& batch = batches_[seat.batch];
    batch.free_places.push_back(seat.place);
    seat = {};
    if (batch.free_places.size() == batch.places) note_change(*batch.segment);
}

std::uint32_t DrawOrder::find_or_add_batch(const BatchKey& key) {
    std::uint32_t& last = last_batch_of_mesh_[key.mesh];
    if (last != no_index && batches_[last].segment != nullptr && batches_[last].key == key) {
        return last;
    }
    const std::vector<BatchState*>& near = segment_for(key).batches;
    if (const auto found = std::ranges::lower_bound(near, key, {}, key_of);
        found != near.end() && (*found)->key == key) {
        return last = (*found)->index;
    }
    if (free_batches_.empty()) {
        batches_.push_back({.index = static_cast<std::uint32_t>(batches_.size())});
        free_batches_.push_back(batches_.back().index);
    }
    BatchState& batch = batches_[free_batches_.back()];
    free_batches_.pop_back();
    batch.key = key;
    file(batch);
    return last = batch.index;
}

Segment& DrawOrder::segment_for(const BatchKey& key) {
    const auto next = segments_.upper_bound(key);
    if (next != segments_.begin() && std::prev(next)->first.range == key.range) {
        return std::prev(next)->second;
    }
    Segment& segment = add_segment({key.range});
    note_change(segment);
    return segment;
}

// Gives the batch a row and a segment.
void DrawOrder::file(BatchState& batch) {
    Segment& segment = segment_for(batch.key);
    std::vector<BatchState*>& batches = segment.batches;
    batches.insert(std::ranges::lower_bound(batches, batch.key, {}, key_of), &batch);
    batch.segment = &segment;
    batch.row = tables_.allocate<Batch>();
    note_change(segment);

    // Long before it is laid out, so that loading a scene does not insert into one long array.
    if (batches.size() <= 2 * std::size_t{most_block_draws}) return;
    const auto half = batches.begin() + most_block_draws;
    Segment& upper = add_segment((*half)->key);
    upper.batches.assign(half, batches.end());
    batches.erase(half, batches.end());
    for (BatchState* moved : upper.batches) moved->segment = &upper;
    note_change(upper);
}

Segment& DrawOrder::add_segment(const BatchKey& fence) {
    note_new_blocks(fence.range);
    return segments_.try_emplace(fence, Segment{.fence = fence}).first->second;
}

void DrawOrder::note_change(Segment& segment) {
    if (!std::exchange(segment.changed, true)) changed_.push_back(segment.fence);
}

void DrawOrder::note_new_blocks(const RangeKey& range) {
    renumber_from_ = std::min(renumber_from_.value_or(range), range);
}

void DrawOrder::update(const SceneData& scene) {
    if (changed_.empty() && !renumber_from_) return;
    ++revision_;
    std::ranges::sort(changed_);
    for (const BatchKey& fence : changed_) settle_batches(scene, segments_.at(fence));

    const auto shift = static_cast<std::uint32_t>(std::bit_width(key_count_ / desc_.wanted_blocks));
    const BlockSize size{std::clamp(shift, least_key_shift, most_key_shift)};
    laid_out_.clear();
    for (const BatchKey& fence : changed_) {
        const auto at = segments_.find(fence);
        if (at != segments_.end() && at->second.changed) lay_out(scene, at, size);
    }
    changed_.clear();

    // Numbering may move the table, and then writes all of it.
    const std::uint32_t table = block_rows_.count;
    const std::optional<RangeKey> from = std::exchange(renumber_from_, std::nullopt);
    if (from) number_blocks(scene, *from);
    for (const BatchKey& fence : laid_out_) {
        if (table == block_rows_.count && (!from || fence.range < *from)) {
            write_blocks(segments_.at(fence));
        }
    }
}

// Drops empty batches, and grows full ones.
void DrawOrder::settle_batches(const SceneData& scene, Segment& segment) {
    std::erase_if(segment.batches, [&](BatchState* batch) {
        key_count_ -= batch->keys();
        if (batch->free_places.size() == batch->places) {
            tables_.release(batch->row);
            *batch = {.index = batch->index};
            free_batches_.push_back(batch->index);
            return true;
        }
        // A batch that has grown once is likely to grow again.
        if (batch->places > batch->capacity) {
            batch->capacity = batch->places + (batch->capacity == 0 ? 0 : batch->places / 4 + 1);
        }
        const MeshRecord& mesh = scene.meshes[batch->key.mesh];
        batch->parts = parts_of(mesh, batch->key.clustered);
        batch->mesh_revision = mesh.revision;
        key_count_ += batch->keys();
        return false;
    });
}

void DrawOrder::release(Segment& segment) {
    room_ -= segment.room;
    if (segment.range != no_index) ranges_[segment.range].room -= segment.room;
    keys_.release(segment, tables_);
}

// Joins the segment to the next if both are small, or cuts it into even pieces if it is too large.
void DrawOrder::lay_out(const SceneData& scene, Segments::iterator at, BlockSize size) {
    Segment* segment = &at->second;
    const RangeKey range = segment->fence.range;
    const std::uint32_t old_blocks = segment->blocks;
    segment->changed = false;
    release(*segment);
    double load = load_of(*segment, size);
    if (const auto next = std::next(at); next != segments_.end() && next->first.range == range &&
                                         load + load_of(next->second, size) <= 0.5) {
        load += load_of(next->second, size);
        std::ranges::copy(next->second.batches, std::back_inserter(segment->batches));
        release(next->second);
        segments_.erase(next);
        note_new_blocks(range);
    }
    if (segment->batches.empty()) {
        segments_.erase(at);
        return note_new_blocks(range);
    }

    const bool separate = desc_.separate || (desc_.separate_see_through && range.see_through);
    const std::uint32_t flags =
        (scene.bucket(range.bucket).indexed ? batch_indexed : 0) | (separate ? batch_separate : 0);
    const double even_load = load / std::ceil(load);
    std::vector<BatchState*> batches = std::move(segment->batches);
    for (auto first = batches.begin(); first != batches.end();) {
        if (first != batches.begin()) segment = &add_segment((*first)->key);
        auto end = first;
        double filled = 0;
        do {
            filled += size.load_of(**end++);
        } while (end != batches.end() && filled + size.load_of(**end) <= 1 &&
                 (filled < even_load || load <= 1));
        segment->batches.assign(first, end);
        segment->flags = flags;
        keys_.lay_out(scene, *segment, size, tables_);
        room_ += segment->room;
        first = end;
    }
    if (segment->range == no_index || segment->blocks != old_blocks) {
        return note_new_blocks(range);
    }
    ranges_[segment->range].room += segment->room;
    laid_out_.push_back(segment->fence);
}

void DrawOrder::write_blocks(const Segment& segment) {
    const SceneRange& range = ranges_[segment.range];
    tables_.write(segment.first_block_row, 0, uvec4(segment.first_block));
    for (std::uint32_t i = 0; i < segment.blocks; ++i) {
        tables_.write(block_rows_, segment.first_block + i,
                      block_row(segment, i, {range.first_block, range.blocks}));
    }
}

void DrawOrder::number_blocks(const SceneData& scene, const RangeKey& from) {
    ranges_.erase(std::ranges::lower_bound(ranges_, from, {}, &SceneRange::key), ranges_.end());
    auto first = segments_.lower_bound({from});
    for (auto next = first; next != segments_.end(); ++next) {
        auto& [fence, segment] = *next;
        if (ranges_.empty() || ranges_.back().key != fence.range) {
            ranges_.push_back({fence.range, scene.bucket(fence.range.bucket), {}, block_count()});
        }
        segment.range = static_cast<std::uint32_t>(ranges_.size() - 1);
        segment.first_block = block_count();
        ranges_.back().blocks += segment.blocks;
        ranges_.back().room += segment.room;
    }
    if (block_count() * block_vectors > block_rows_.count) {
        tables_.release(block_rows_);
        block_rows_ = tables_.allocate<Block>(block_count() + block_count() / 4 + 16);
        first = segments_.begin();
    }
    for (; first != segments_.end(); ++first) write_blocks(first->second);
}

std::uint32_t DrawOrder::block_count() const {
    return ranges_.empty() ? 0 : ranges_.back().first_block + ranges_.back().blocks;
}

bool DrawOrder::uses_bucket(std::uint32_t bucket) const {
    return std::ranges::any_of(std::array{false, true}, [&](bool see_through) {
        const RangeKey key{see_through, static_cast<std::uint16_t>(bucket)};
        const auto found = std::ranges::lower_bound(ranges_, key, {}, &SceneRange::key);
        return found != ranges_.end() && found->key.bucket == bucket;
    });
}

}  // namespace sightline::gpu
