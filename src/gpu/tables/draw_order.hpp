#pragma once

#include <deque>
#include <map>
#include <optional>

#include "gpu/tables/key_layout.hpp"
#include "support/prefetch.hpp"

namespace sightline::gpu {

/// An instance's place in the order of drawing, as shaders name it.
struct Seat {
    std::uint32_t batch_row = 0;
    std::uint32_t place = 0;
};

struct SceneRange {
    RangeKey key;
    BucketDesc bucket;
    ListRoom room;
    std::uint32_t first_block = 0;
    std::uint32_t blocks = 0;
};

struct OrderDesc {
    bool separate = false;  ///< Each instance is a draw.
    bool separate_see_through = false;
    /// More blocks spread the compaction wider, but each sums the counts of those before it.
    std::uint32_t wanted_blocks = 0;
};

/// Gives everything that can be drawn a key. Blocks of keys are in the order of drawing: by bucket
/// range, mesh (or id), part and place. Segments are the leaves of a B-tree of batches, so an edit
/// costs one segment, and a seat stays put, so it never uploads another instance.
class DrawOrder {
public:
    DrawOrder(const OrderDesc& desc, DeviceTables& tables) : desc_(desc), tables_(tables) {}

    /// After the tables have started afresh, or a function has thrown. Instances keep their places.
    void restart();

    /// Call it before seating any of the scene's instances.
    void make_room(const SceneData& scene);

    /// Seats the instance, or leaves it seated if its batch is the same.
    Seat seat(const SceneData& scene, std::uint32_t slot, bool clustered);
    void unseat(std::uint32_t slot);

    /// Lays out the segments that changed.
    void update(const SceneData& scene);

    [[nodiscard]] Seat seat_of(std::uint32_t slot) const {
        return {batches_[seats_[slot].batch].row.first, seats_[slot].place};
    }
    void prefetch_seat(std::uint32_t slot) const { prefetch(seats_[slot]); }
    [[nodiscard]] std::uint32_t range_of(std::uint32_t slot) const {
        return batches_[seats_[slot].batch].segment->range;
    }
    [[nodiscard]] bool uses_bucket(std::uint32_t bucket) const;

    /// The see-through ones are last.
    [[nodiscard]] std::span<const SceneRange> ranges() const { return ranges_; }
    [[nodiscard]] const ListRoom& room() const { return room_; }  ///< Of all ranges.
    [[nodiscard]] KeySizes sizes() const { return keys_.sizes(); }
    [[nodiscard]] std::uint32_t block_count() const;
    [[nodiscard]] std::uint32_t block_rows() const { return block_rows_.first; }

    /// It rises whenever a key may have changed its meaning.
    [[nodiscard]] std::uint64_t revision() const { return revision_; }

private:
    using Segments = std::map<BatchKey, Segment>;
    struct HeldSeat {
        std::uint32_t batch = no_index;
        std::uint32_t place = 0;
    };

    std::uint32_t find_or_add_batch(const BatchKey& key);
    Segment& segment_for(const BatchKey& key);
    void file(BatchState& batch);
    Segment& add_segment(const BatchKey& fence);
    void note_change(Segment& segment);
    void note_new_blocks(const RangeKey& range);
    void settle_batches(const SceneData& scene, Segment& segment);
    void release(Segment& segment);
    void lay_out(const SceneData& scene, Segments::iterator at, BlockSize size);
    void write_blocks(const Segment& segment);
    void number_blocks(const SceneData& scene, const RangeKey& from);

    OrderDesc desc_;
    DeviceTables& tables_;
    std::vector<HeldSeat> seats_;  // By instance slot.
    std::deque<BatchState> batches_;
    std::vector<std::uint32_t> free_batches_;
    std::vector<std::uint32_t> last_batch_of_mesh_;

    Segments segments_;
    std::vector<BatchKey> changed_;          // The fences of segments.
    std::vector<BatchKey> laid_out_;         // Likewise, of those that keep their blocks.
    std::optional<RangeKey> renumber_from_;  // The first range that gains or loses blocks.
    KeyLayout keys_;
    std::uint64_t key_count_ = 0;
    std::vector<SceneRange> ranges_;
    ListRoom room_;
    Span block_rows_;
    std::uint64_t revision_ = 0;
};

}  // namespace sightline::gpu
