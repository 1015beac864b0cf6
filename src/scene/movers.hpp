#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "scene/hierarchy.hpp"
#include "sightline/instance.hpp"
#include "support/chunked_array.hpp"

// Keeping a tree right for what moves on every frame costs more than testing it all. So movers lie
// in one dense array, in the order in which they began to move, which is mostly the order of the
// host's own arrays. Each block of them has a leaf, so the cullers need not tell them from the
// rest.

namespace sightline {

/// Coordinates past this make a mover doubtful. It is well within what is trusted.
inline constexpr float farthest_mover = 1e27F;

struct alignas(64) MoverBlock {
    std::array<Transform, leaf_size> transforms;
    std::array<float, leaf_size> radii;  ///< Of spheres about the centres of the leaf's boxes.
    OrientedBox shared_box;
    BoxLanes<leaf_size> local_boxes;  ///< Aligned, in each mesh's space.
};

/// How many boxes, in their meshes' space, a block's movers have had between them.
enum class LocalBoxes : std::uint8_t { none, shared, several };

/// What is known of a block without reading it.
struct MoverState {
    std::uint64_t moved_at = 0;     ///< The last version that changed it.
    std::uint64_t reviewed_at = 0;  ///< By `Movers::commits`.
    LaneMask moved_lately = 0;      ///< Since it was reviewed.
    LaneMask mirrored = 0;
    LaneMask removed = 0;   ///< Since the last commit, so that their handles are stale.
    LaneMask doubtful = 0;  ///< They may have turned inside out, or left the finite world.
    std::uint32_t leaf = no_index;
    bool changed = false;      ///< Since the last commit.
    bool stale_boxes = false;  ///< Its leaf's boxes are behind its transforms.
    bool new_members = false;  ///< Since the last commit, or they were edited.
    LocalBoxes local_boxes = LocalBoxes::none;
};

/// Neighbours in a batch of moves that are neighbours in a block too.
struct MoverRun {
    std::size_t first_in_batch;
    std::uint32_t first_mover;
    std::uint32_t count;
};

/// Which slots moved in the last few commits.
class RecentMoves {
public:
    /// Notes a move, and returns whether the slot keeps moving: it moved in the last commit too, or
    /// twice in the last few. One move now and then is cheaper in the tree.
    bool repeats(std::uint32_t slot, std::size_t slots);

    void age(std::uint64_t commits) noexcept;
    [[nodiscard]] std::size_t bytes() const noexcept;

private:
    struct Period {
        std::vector<std::uint64_t> bits;
        bool any = false;
    };
    struct Window {
        void turn() noexcept;

        Period current;
        Period last;
    };
    Window commit_;
    Window few_commits_;
};

struct Movers {
    ChunkedArray<MoverBlock, 4> blocks;
    std::vector<InstanceHandle> handles;  ///< Of each mover.
    std::vector<MoverState> states;       ///< One for each block in use.
    std::vector<std::uint32_t> nodes;     ///< Over the blocks' leaves, level by level up to a root.
    std::uint32_t count = 0;
    std::uint64_t commits = 0;  ///< Those without edits count too.
    bool any_changed = false;
    RecentMoves recent;

    [[nodiscard]] std::uint32_t count_in(std::uint32_t block) const noexcept {
        return std::min(count - std::min(count, block * leaf_size), leaf_size);
    }

    /// Call it for transforms that were written, all in one block.
    void note_moves(std::uint32_t first, std::uint32_t moved) noexcept {
        MoverState& state = states[first / leaf_size];
        state.moved_lately |= first_lanes(moved) << first % leaf_size;
        state.changed = state.stale_boxes = any_changed = true;
    }

    [[nodiscard]] std::size_t bytes() const noexcept;
};

}  // namespace sightline
