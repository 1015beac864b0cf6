#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <vector>

#include "geometry/layer_mask.hpp"
#include "sightline/geometry.hpp"
#include "support/chunked_array.hpp"

namespace sightline {

inline constexpr std::uint32_t no_index = ~0U;

/// The most instances in a leaf of the hierarchy. An item is `leaf * leaf_size + lane`.
inline constexpr std::uint32_t leaf_size = 64;

/// The most children of a node.
inline constexpr std::uint32_t node_size = 16;

/// One bit for each lane of a leaf.
using LaneMask = std::uint64_t;

inline constexpr LaneMask first_lanes(std::uint32_t count) noexcept {
    return count < leaf_size ? (LaneMask{1} << count) - 1 : ~LaneMask{0};
}

/// An axis-aligned box in the world. It starts empty.
struct Extent {
    static constexpr double infinity = std::numeric_limits<double>::infinity();
    DVec3 min{infinity, infinity, infinity};
    DVec3 max{-infinity, -infinity, -infinity};
};

/// Axis-aligned boxes as `[axis][lane]`, relative to their owner's origin. Each holds its
/// instances with their slack, and is wider by the rounding of a float test at its distance from
/// that origin. Lanes that are not in use hold finite values that mean nothing.
template <std::uint32_t lanes>
struct alignas(64) BoxLanes {
    std::array<std::array<float, lanes>, 3> centre;
    std::array<std::array<float, lanes>, 3> half;
};

/// A node or a leaf.
struct Child {
    static constexpr std::uint32_t leaf_bit = 1U << 31;
    std::uint32_t bits = no_index;

    static Child node(std::uint32_t index) noexcept { return {index}; }
    static Child leaf(std::uint32_t index) noexcept { return {index | leaf_bit}; }
    [[nodiscard]] bool is_leaf() const noexcept { return (bits & leaf_bit) != 0; }
    [[nodiscard]] std::uint32_t index() const noexcept { return bits & ~leaf_bit; }
    bool operator==(const Child&) const = default;
};

/// What holds for every instance below a node or in a leaf. It may be looser than it must be.
struct Summary {
    Extent extent{};
    LayerMask any_layers = 0;              ///< The union. A hidden instance has no layers.
    LayerMask all_layers = ~LayerMask{0};  ///< The intersection.
    float margin_pixels = 0;               ///< The greatest.
    bool ranged = false;                   ///< One may have a range of distances.
};

/// What nodes and leaves have in common.
struct Group {
    Summary summary{};
    DVec3 origin{};                   ///< Of its boxes, in the world.
    std::uint32_t count = 0;          ///< The first lanes are the ones in use.
    std::uint32_t parent = no_index;  ///< A node.
    std::uint32_t lane_in_parent = 0;
};

struct Node : Group {
    std::array<std::uint8_t, node_size> leaf_counts{};  ///< Of the children that are leaves.
    std::array<Child, node_size> children{};            ///< Nodes and leaves may be mixed.
    BoxLanes<node_size> boxes{};
};

struct alignas(64) Leaf : Group {
    union {
        std::uint32_t wear = 0;  ///< Edits since the summary was last made tight.
        std::uint32_t block;     ///< If it is `moving`: into `Movers::blocks`.
    };
    /// The lanes whose box is as tight as the instance's own, so that a second test adds nothing.
    LaneMask exact = 0;
    /// How far an instance may stray outside the extent before it looks for another leaf.
    float leeway = 0;
    /// The host cannot trust its instances' bounds, so it does not hang below `Hierarchy::root`.
    bool unbounded = false;
    /// It is unbounded, but its instances are grouped by their stale transforms for the GPU.
    bool on_gpu = false;
    /// Its instances are movers, and need not lie near each other.
    bool moving = false;

    [[nodiscard]] bool has_boxes() const noexcept { return !unbounded || on_gpu; }
};

struct alignas(64) LeafWords : std::array<std::uint32_t, leaf_size> {};

struct LeafLanes {
    BoxLanes<leaf_size> boxes;
    LeafWords slots;  ///< Into `SceneData::instances`.
    std::array<LayerMask, leaf_size> layers;
};

/// A bounding-volume tree over the committed instances. It is about 16-way balanced, so walking it
/// by recursion is safe.
struct Hierarchy {
    /// A node, unless no instance has trusted bounds. It is the still instances' root, the movers'
    /// root, or a node over both.
    std::uint32_t root = no_index;
    std::vector<std::uint32_t> unbounded_leaves;  ///< Those that are `on_gpu` come first.

    // Edits keep up each of these trees by itself, so their roots have no parent.
    std::uint32_t still_root = no_index;
    std::uint32_t on_gpu_root = no_index;
    std::uint32_t joint_root = no_index;

    ChunkedArray<Node> nodes;
    // Apart, since accepting a whole leaf reads only the first and the last of these.
    ChunkedArray<Leaf> leaves;
    ChunkedArray<LeafLanes> lanes;
    ChunkedArray<LeafWords> ids;  ///< The host's.

    std::uint32_t node_count = 0;  ///< Free ones count too.
    std::uint32_t leaf_count = 0;
    std::uint32_t first_free_node = no_index;  ///< The free ones are linked through `parent`.
    std::uint32_t first_free_leaf = no_index;

    [[nodiscard]] const Group& group(Child child) const noexcept {
        if (child.is_leaf()) return leaves[child.index()];
        return nodes[child.index()];
    }
    Group& group(Child child) noexcept {
        if (child.is_leaf()) return leaves[child.index()];
        return nodes[child.index()];
    }
};

}  // namespace sightline
