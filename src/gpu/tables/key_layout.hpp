#pragma once

#include <compare>

#include "gpu/tables/device_tables.hpp"
#include "scene/scene_data.hpp"

// Gives one run of batches its keys, and writes its rows.
namespace sightline::gpu {

/// The instances that need one pipeline and one winding.
struct RangeKey {
    bool see_through = false;
    std::uint16_t bucket = 0;
    bool mirrored = false;
    std::strong_ordering operator<=>(const RangeKey&) const = default;
};

/// It ascends in the order of drawing.
struct BatchKey {
    RangeKey range;
    std::uint32_t id = 0;  ///< In a bucket that is ordered by id.
    std::uint32_t mesh = 0;
    bool clustered = false;
    std::strong_ordering operator<=>(const BatchKey&) const = default;
};

/// What a list needs if it draws all of something.
struct ListRoom {
    std::uint64_t commands = 0;
    std::uint64_t ids = 0;
    std::uint64_t cluster_ids = 0;  ///< Those among them that are clusters'.
    std::uint64_t weight = 0;       ///< Of them all. See `Batch::weight`.

    ListRoom& operator+=(const ListRoom& other);
    ListRoom& operator-=(const ListRoom& other);
};

struct Segment;

struct BatchState {
    BatchKey key;
    Segment* segment = nullptr;  ///< Null while the batch is free.
    std::uint32_t index = 0;
    Span row;
    std::uint32_t places = 0;
    std::uint32_t capacity = 0;
    std::uint32_t parts = 0;
    std::uint64_t mesh_revision = 0;
    std::vector<std::uint32_t> free_places;

    [[nodiscard]] std::uint64_t keys() const { return std::uint64_t{capacity} * parts; }
};

/// Neighbouring batches of one range that fit in one block, or else one batch and all its blocks.
/// An edit lays out only its segment again.
struct Segment {
    BatchKey fence;  ///< No batch of it comes before this, and none of the last segment after.
    std::vector<BatchState*> batches;
    bool changed = false;

    Span key_span;
    Span members;
    Span draws;
    Span draw_rows;
    /// Its batches find `first_block` there, so that blocks can come and go before it.
    Span first_block_row;
    std::uint32_t blocks = 0;
    std::uint32_t keys = 0;
    std::uint32_t block_shift = 0;
    std::uint32_t flags = 0;  ///< Of its batches.
    ListRoom room;

    std::uint32_t range = no_index;  ///< Until it has a place among the blocks.
    std::uint32_t first_block = 0;
};

/// The most that one workgroup compacts.
struct BlockSize {
    std::uint32_t key_shift = 0;

    /// The share of a block that a batch fills.
    [[nodiscard]] double load_of(const BatchState& batch) const;
};

/// How much of each kind of number is in use.
struct KeySizes {
    std::uint32_t key_words = 0;
    std::uint32_t members = 0;
    std::uint32_t draws = 0;
    bool operator==(const KeySizes&) const = default;
};

/// Its clusters or its finest level, and then its coarser levels.
std::uint32_t parts_of(const MeshRecord& mesh, bool clustered);

class KeyLayout {
public:
    /// `segment.flags` must be set.
    void lay_out(const SceneData& scene, Segment& segment, BlockSize size, DeviceTables& tables);
    void release(Segment& segment, DeviceTables& tables);

    [[nodiscard]] KeySizes sizes() const;

private:
    SpanAllocator key_span_;
    SpanAllocator members_;
    SpanAllocator draws_;
};

/// Of a segment that is laid out and has its place.
Block block_row(const Segment& segment, std::uint32_t index, const Span& range_blocks);

}  // namespace sightline::gpu
