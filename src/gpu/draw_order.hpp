#pragma once

#include <compare>
#include <map>

#include "gpu/buffer_set.hpp"
#include "scene/scene_data.hpp"
#include "sightline/gpu.hpp"
#include "support/prefetch.hpp"

namespace sightline::gpu {

/// An instance's place in the order of drawing.
struct Seat {
    std::uint32_t batch = no_index;
    std::uint32_t place = 0;
};

/// The instances that need one pipeline and one winding, and the room that all of them need.
struct SceneRange {
    std::uint32_t bucket = 0;
    bool see_through = false;
    bool mirrored = false;
    bool indexed = true;
    std::uint32_t commands = 0;
    std::uint32_t ids = 0;
    std::uint32_t first_block = 0;
};

/// The room that marking the keys of one list needs.
struct ListSizes {
    std::uint32_t members = 0;
    std::uint32_t draws = 0;
    std::uint32_t blocks = 0;
    std::uint32_t block_shift = min_block_shift;
};

/// Gives everything that can be drawn a key, such that ascending keys are the order of drawing:
/// by bucket range, mesh (or id), part and place. A seat stays put when other batches grow, so an
/// edit never uploads another instance.
class DrawOrder {
public:
    /// `variant` has the `with_` bits that shape the lists.
    DrawOrder(std::uint32_t variant, const DeviceLimits& limits);

    /// Seats the instance, or leaves it seated if its batch is the same.
    void seat(const SceneData& scene, std::uint32_t slot, bool clustered);
    [[nodiscard]] Seat seat_of(std::uint32_t slot) const { return seats_[slot]; }
    void unseat(std::uint32_t slot);
    void prefetch_seat(std::uint32_t slot) const {
        if (slot < seats_.size()) prefetch(seats_[slot]);
    }

    /// For a change that no seat shows, such as a mesh's draw range.
    void invalidate() { laid_out_ = false; }

    /// For when the device's tables cannot be trusted.
    void forget_uploads();

    /// Lays the keys out again if that is needed, and uploads the rows that differ.
    void update(const SceneData& scene, BufferSet& buffers);

    [[nodiscard]] const ListSizes& sizes() const { return sizes_; }

    /// The see-through ones are last.
    [[nodiscard]] std::span<const SceneRange> ranges() const { return ranges_; }

    /// The mean of `Batch::weight`.
    [[nodiscard]] double mean_weight() const { return mean_weight_; }

private:
    struct RangeKey {
        bool see_through = false;
        std::uint16_t bucket = 0;
        bool mirrored = false;
        std::strong_ordering operator<=>(const RangeKey&) const = default;
    };
    struct BatchKey {
        RangeKey range;
        std::uint32_t id = 0;  // In a bucket that is ordered by id.
        std::uint32_t mesh = 0;
        bool clustered = false;
        std::strong_ordering operator<=>(const BatchKey&) const = default;
    };
    struct BatchState {
        BatchKey key;
        std::uint32_t places = 0;
        std::uint32_t capacity = 0;
        std::vector<std::uint32_t> free_places;
    };
    struct Tables {
        std::vector<Batch> batches;
        std::vector<Draw> draws;
        std::vector<Block> blocks;
    };

    std::uint32_t find_or_add_batch(const BatchKey& key);
    std::uint64_t settle_batches(const SceneData& scene);
    void lay_out(const SceneData& scene);
    void add_batch(const SceneData& scene, std::uint32_t index, std::uint64_t& next_key);
    void end_range(std::uint32_t first_draw, std::uint64_t& next_key);

    std::uint32_t variant_;
    DeviceLimits limits_;
    std::vector<Seat> seats_;  // By instance slot.
    std::vector<BatchState> batches_;
    std::vector<std::uint32_t> free_batches_;
    std::vector<std::uint32_t> last_batch_of_mesh_;
    std::map<BatchKey, std::uint32_t> order_;

    bool laid_out_ = false;
    Tables tables_;
    Tables uploaded_;
    ListSizes sizes_;
    std::vector<SceneRange> ranges_;
    double mean_weight_ = 0;
};

}  // namespace sightline::gpu
