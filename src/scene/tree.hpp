#pragma once

#include <cstdint>
#include <span>

#include "scene/hierarchy.hpp"

// The nodes of a Hierarchy, and how leaves hang from them. It is kept as an R-tree is (Guttman,
// "R-Trees: A Dynamic Index Structure for Spatial Searching", 1984). Each summary covers those of
// its children.

namespace sightline {

/// Forgets every node and leaf, and keeps their memory.
void clear_tree(Hierarchy& tree) noexcept;

/// Makes room for this many leaves in all.
void reserve_leaves(Hierarchy& tree, std::size_t count);

/// An empty leaf that hangs nowhere.
std::uint32_t allocate_leaf(Hierarchy& tree);

/// A node over these children, which hangs nowhere.
Child make_node(Hierarchy& tree, std::span<const Child> children);

/// Gives a node these children, a tight summary and a new origin.
void fill_node(Hierarchy& tree, std::uint32_t index, std::span<const Child> children) noexcept;

void free_node(Hierarchy& tree, std::uint32_t index) noexcept;

/// Sets `root`, at the end of a commit. `moving_root` may be `no_index`.
void join_roots(Hierarchy& tree, std::uint32_t moving_root);

/// Hangs a leaf from a node, or with `no_index` from its tree's root. Full nodes are split.
void attach_leaf(Hierarchy& tree, std::uint32_t leaf, std::uint32_t node);

/// Takes a leaf out of its tree and the unbounded ones, and frees it. The movers see to their own
/// nodes.
void free_leaf(Hierarchy& tree, std::uint32_t leaf) noexcept;

/// Tells a leaf's parent how many instances it holds.
void note_count(Hierarchy& tree, std::uint32_t index) noexcept;

/// Makes the summaries of a child and its ancestors cover `added`.
void widen(Hierarchy& tree, Child child, const Summary& added) noexcept;

/// Passes a tighter summary of `child` up the tree. Layers and margins cost more to gather, so say
/// whether they changed.
void tighten_ancestors(Hierarchy& tree, Child child, bool traits_changed) noexcept;

struct LeafChoice {
    std::uint32_t leaf = no_index;
    float growth = 0;  ///< Of its girth.
};

/// The leaf that suits a box best: one that grows little, is small and has room. None if the tree
/// has no leaf but `except`.
LeafChoice choose_leaf(const Hierarchy& tree, bool on_gpu, const Extent& box,
                       std::uint32_t except = no_index) noexcept;

}  // namespace sightline
