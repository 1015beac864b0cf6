#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "frustum/traversal.hpp"
#include "sightline/queries.hpp"

// Queries need a finer hierarchy than the scene's, whose nodes have 16 children and whose leaves
// hold 64 instances. So each group that a view opens gets a binary tree over its lanes, which also
// holds the view's history. History decides only the order of work: it may be stale or misplaced.

namespace sightline::queries {

/// The cost of a part that holds other groups, which are not looked at until it is opened.
inline constexpr float unknown_cost = 1e15F;

/// What drawing an instance at one level costs, in triangles.
float cost_of(const LevelRecord& level, const QueryOptions& options) noexcept;

struct History {
    std::uint32_t visited = 0;  ///< The last frame that reached it, or that will coast over it.
    std::uint32_t checked = 0;  ///< The last frame that had a reason to keep it open.
    std::uint8_t age = 0;       ///< For how many frames it is known to have been as it is.
    std::uint8_t coasting = 0;  ///< For how many more frames it is drawn without a look inside.
    bool open = false;          ///< Taken to be visible, and entered without a query.
    bool confirmed = false;     ///< Its own box showed when it was last queried.
};

/// Some lanes of a group: a node of its binary tree. Its first child comes right after it.
struct Part {
    LaneMask lanes = 0;
    Vec3 min{};  ///< Relative to the group's origin.
    Vec3 max{};
    float cost = 0;
    std::uint8_t parent = 0;
    std::uint8_t second_child = 0;  ///< 0 if it has no children.
    /// Its instances are drawn or culled together. Its children only give it tighter boxes.
    bool whole = false;
    History history{};
};

class GroupTree;

struct Place {
    GroupTree* tree = nullptr;
    Part* part = nullptr;
};

class GroupTree {
public:
    /// Catches up with the group, which may have changed in any way.
    void update(const SceneData& scene, const QueryOptions& options);

    Child group{};
    std::vector<Part> parts;
    std::uint32_t builds = 0;  ///< Rises whenever the parts are renumbered.
    /// The lanes of a leaf that need more than their id to be drawn.
    LaneMask special_lanes = 0;

    // Of the last frame that entered it.
    std::uint32_t entered = 0;
    Place parent{};
    LaneMask in_view = 0;
    std::array<PlaneMask, node_size> crossed{};
    glm::dvec3 offset{};  ///< The group's origin, relative to the view's.

private:
    friend class Forest;
    struct Lanes;

    void rebuild(const SceneData& scene, const QueryOptions& options, const Lanes& lanes);
    void add_parts(std::span<SplitKey> keys, std::uint8_t above, int spare_levels, SplitRule rule,
                   const QueryOptions& options, const Lanes& lanes);
    /// Returns the sum of the parts' girths.
    float refit(const Lanes& lanes) noexcept;

    std::uint64_t version_ = 0;
    std::vector<std::uint32_t> members_;  ///< Instance slots, or children.
    float built_girth_ = 0;
    float built_cost_ = 0;
};

/// The trees of one view. They never move, and one that has long been unused serves another group.
class Forest {
public:
    /// Its tree, which may need an `update`.
    GroupTree& tree_of(Child group, std::uint32_t frame);

private:
    GroupTree*& entry_of(Child group);
    GroupTree& take_tree(std::uint32_t frame);

    std::vector<std::unique_ptr<GroupTree>> trees_;
    std::vector<GroupTree*> of_nodes_;
    std::vector<GroupTree*> of_leaves_;
    std::size_t next_to_reuse_ = 0;
};

}  // namespace sightline::queries
