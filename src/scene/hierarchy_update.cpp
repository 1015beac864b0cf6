#include "scene/hierarchy_update.hpp"

#include <algorithm>
#include <span>

#include "scene/hierarchy_build.hpp"
#include "scene/lane_split.hpp"
#include "scene/leaves.hpp"
#include "scene/tree.hpp"
#include "support/prefetch.hpp"

namespace sightline {
namespace {

/// A leaf is made tight again after this many edits, which spreads that work over the frames.
constexpr std::uint32_t worn_out = 48;

/// A leaf with fewer instances hands them to its neighbours, if it has any.
constexpr std::uint32_t sparse_leaf = 24;

/// The most girth that a group of arrivals may have to become a leaf, beside its neighbour's.
constexpr double widest_new_leaf = 1.25;

/// How many edits one stage of a pipeline runs ahead of the next.
constexpr std::size_t lookahead = 8;

/// Passes each index below `count` through the stages in turn. Edits land all over memory, so the
/// early stages ask for what the later ones will need.
template <typename... Stages>
void pipeline(std::size_t count, const Stages&... stages) {
    for (std::size_t lead = 0; lead < count + (sizeof...(stages) - 1) * lookahead; ++lead) {
        std::size_t index = lead + lookahead;  // Below zero it wraps, and so is past `count`.
        (((index -= lookahead) < count ? stages(index) : void()), ...);
    }
}

class Update {
public:
    explicit Update(SceneData& scene) noexcept
        : scene_(scene),
          tree_(scene.hierarchy),
          homeless_(scene.scratch.homeless),
          worn_(scene.scratch.worn_leaves) {}

    bool run() {
        const std::span<const std::uint32_t> edited = scene_.edited_instances;
        pipeline(
            edited.size(), [&](std::size_t at) { prefetch(scene_.instances[edited[at]]); },
            [&](std::size_t at) { prefetch_box(scene_.instances[edited[at]].item); },
            [&](std::size_t at) {
                InstanceRecord& instance = scene_.instances[edited[at]];
                const bool has_lane = instance.item != no_index;
                if (instance.moving) {
                    if (has_lane && !tree_.leaves[instance.item / leaf_size].moving)
                        homeless_.push_back(edited[at]);
                    return;
                }
                const bool may_stay = instance.mesh != no_index && has_lane;
                if (!may_stay || !update_in_place(edited[at])) homeless_.push_back(edited[at]);
                instance.edit = Edit::none;
            });
        if (scene_.is_bulk(homeless_.size())) return false;
        vacate_the_homeless();
        scene_.log.instances.insert(scene_.log.instances.end(), edited.begin(), edited.end());
        if (homeless_.size() >= std::size_t{2} * leaf_size) house_in_groups();
        house_the_homeless();
        for (std::size_t index = 0; index < worn_.size(); ++index) {
            if (index + 1 < worn_.size()) prefetch(tree_.lanes[worn_[index + 1]].boxes);
            tighten(worn_[index]);
        }
        return true;
    }

private:
    void prefetch_box(std::uint32_t item) const noexcept {
        if (item == no_index) return;
        prefetch(tree_.leaves[item / leaf_size]);
        const BoxLanes<leaf_size>& boxes = tree_.lanes[item / leaf_size].boxes;
        for (int axis = 0; axis < 3; ++axis) {
            prefetch(boxes.centre[axis][item % leaf_size]);
            prefetch(boxes.half[axis][item % leaf_size]);
        }
    }

    void prefetch_lane(std::uint32_t item) const noexcept {
        if (item == no_index) return;
        prefetch_box(item);
        prefetch(tree_.lanes[item / leaf_size].slots[item % leaf_size]);
        prefetch(tree_.lanes[item / leaf_size].layers[item % leaf_size]);
        prefetch(tree_.ids[item / leaf_size][item % leaf_size]);
    }

    bool update_in_place(std::uint32_t slot) {
        const InstanceRecord& instance = scene_.instances[slot];
        const std::uint32_t index = instance.item / leaf_size;
        const std::uint32_t lane = instance.item % leaf_size;
        Leaf& leaf = tree_.leaves[index];
        AlignedBox box;
        find_aligned_box(scene_, instance, box);
        if (box.bounded != leaf.has_boxes() || box.on_gpu != leaf.on_gpu) return false;

        const Summary summary = summary_of(scene_, instance, box);
        const double growth = box.bounded ? overhang(leaf.summary.extent, summary.extent) : 0;
        if (growth > leaf.leeway) return false;
        const auto& half = tree_.lanes[index].boxes.half;
        const bool shrank = half[0][lane] + half[1][lane] + half[2][lane] >
                            2 * (box.half[0] + box.half[1] + box.half[2]) + leaf.leeway;
        const bool only_moved = instance.edit != Edit::changed && box.bounded;
        if (only_moved) {
            write_box(tree_, instance.item, box);
        } else {
            write_lane(scene_, instance.item, slot, box);
        }
        if (growth > 0 || !only_moved) {
            leaf.leeway -= static_cast<float>(growth);
            widen(tree_, Child::leaf(index), summary);
            scene_.log.leaves.push_back(index);
        }
        wear(index, shrank || !only_moved ? worn_out : 1);
        return true;
    }

    void wear(std::uint32_t leaf, std::uint32_t amount) {
        std::uint32_t& total = tree_.leaves[leaf].wear;
        if (total >= worn_out) return;
        total += amount;
        if (total >= worn_out) worn_.push_back(leaf);
    }

    /// Leaves on the list only the instances that need another leaf.
    void vacate_the_homeless() {
        std::size_t remaining = 0;
        const auto instance = [&](std::size_t at) -> InstanceRecord& {
            return scene_.instances[homeless_[at]];
        };
        pipeline(
            homeless_.size(), [&](std::size_t at) { prefetch(instance(at)); },
            [&](std::size_t at) { prefetch_lane(instance(at).item); },
            [&](std::size_t at) {
                if (instance(at).item == no_index) return;
                const std::uint32_t leaf = instance(at).item / leaf_size;
                prefetch_lane(leaf * leaf_size + tree_.leaves[leaf].count - 1);
            },
            [&](std::size_t at) {
                if (instance(at).item != no_index) vacate(instance(at));
                if (instance(at).mesh != no_index && !instance(at).moving)
                    homeless_[remaining++] = homeless_[at];
            });
        homeless_.resize(remaining);
    }

    /// Takes an instance out of its leaf, whose last lane fills the hole.
    void vacate(InstanceRecord& instance) {
        const std::uint32_t index = instance.item / leaf_size;
        const std::uint32_t lane = instance.item % leaf_size;
        Leaf& leaf = tree_.leaves[index];
        LeafLanes& lanes = tree_.lanes[index];
        const bool on_the_edge =
            overhang(leaf.summary.extent, extent_of_lanes(lanes.boxes, leaf.origin, lane, 1)) > 0;

        const std::uint32_t last = --leaf.count;
        note_count(tree_, index);
        if (lane != last) {
            for (int axis = 0; axis < 3; ++axis) {
                lanes.boxes.centre[axis][lane] = lanes.boxes.centre[axis][last];
                lanes.boxes.half[axis][lane] = lanes.boxes.half[axis][last];
            }
            lanes.slots[lane] = lanes.slots[last];
            lanes.layers[lane] = lanes.layers[last];
            tree_.ids[index][lane] = tree_.ids[index][last];
            leaf.exact = (leaf.exact & ~(LaneMask{1} << lane)) | (leaf.exact >> last & 1) << lane;
            scene_.instances[lanes.slots[lane]].item = instance.item;
            scene_.log.instances.push_back(lanes.slots[lane]);
        }
        instance.item = no_index;
        scene_.log.leaves.push_back(index);
        wear(index, on_the_edge || leaf.count < sparse_leaf ? worn_out : 1);
    }

    /// Gives whole leaves to the homeless that lie as close together as the tree's own instances,
    /// as those of a tile do. That is faster than housing them singly, and leaves fuller leaves.
    void house_in_groups() {
        group_neighbours(scene_, homeless_, [this](std::span<const std::uint32_t> group) {
            if (group.size() >= sparse_leaf) house_as_leaf(group);
        });
        // The rest keep their order, since neighbours that came in a row would crowd one leaf.
        std::erase_if(homeless_,
                      [&](std::uint32_t slot) { return scene_.instances[slot].item != no_index; });
    }

    void house_as_leaf(std::span<const std::uint32_t> slots) {
        // A few are enough to show how far they spread.
        Extent extent;
        AlignedBox box{};
        for (std::size_t at = 0; at < slots.size(); at += 4) {
            find_aligned_box(scene_, scene_.instances[slots[at]], box);
            include(extent, extent_around(box.centre, box.half));
        }
        // The best leaf for one of them: that for all would be the largest nearby.
        const LeafChoice choice = choose_leaf(tree_, false, extent_around(box.centre, box.half));
        if (choice.leaf == no_index) return;
        const Leaf& neighbour = tree_.leaves[choice.leaf];
        if (girth(extent) > widest_new_leaf * girth(neighbour.summary.extent)) return;
        add_leaf(slots, false,
                 nearest_node_of_like_size(neighbour, overhang(neighbour.summary.extent, extent)));
    }

    void house_the_homeless() {
        struct Plan {
            AlignedBox box;
            LeafChoice choice;
            std::size_t leaves_added;  ///< If there are more by now, one of those may suit better.
        };
        std::array<Plan, 4 * lookahead> plans;
        const auto choose = [&](Plan& plan) {
            plan.leaves_added = leaves_added_;
            plan.choice = plan.box.bounded
                              ? choose_leaf(tree_, plan.box.on_gpu,
                                            extent_around(plan.box.centre, plan.box.half))
                              : LeafChoice{};
        };
        pipeline(
            homeless_.size(), [&](std::size_t at) { prefetch(scene_.instances[homeless_[at]]); },
            [&](std::size_t at) {
                Plan& plan = plans[at % plans.size()];
                find_aligned_box(scene_, scene_.instances[homeless_[at]], plan.box);
                choose(plan);
                if (plan.choice.leaf != no_index) prefetch(tree_.leaves[plan.choice.leaf]);
            },
            [&](std::size_t at) {
                const std::uint32_t leaf = plans[at % plans.size()].choice.leaf;
                if (leaf == no_index) return;
                prefetch_lane(leaf * leaf_size + tree_.leaves[leaf].count % leaf_size);
            },
            [&](std::size_t at) {
                Plan& plan = plans[at % plans.size()];
                if (plan.leaves_added != leaves_added_) choose(plan);
                house(homeless_[at], plan.box, plan.choice);
            });
        homeless_.clear();
    }

    void house(std::uint32_t slot, const AlignedBox& box, const LeafChoice& choice) {
        const Summary summary = summary_of(scene_, scene_.instances[slot], box);
        if (!box.bounded) {
            append(unbounded_leaf_with_room(), slot, box, summary);
            return;
        }
        if (choice.leaf == no_index) {
            add_leaf(std::span(&slot, 1), box.on_gpu, no_index);
            return;
        }
        const Leaf& leaf = tree_.leaves[choice.leaf];
        if (leaf.count >= sparse_leaf && is_far(choice)) {
            add_leaf(std::span(&slot, 1), box.on_gpu,
                     nearest_node_of_like_size(leaf, choice.growth));
        } else if (leaf.count < leaf_size) {
            append(choice.leaf, slot, box, summary);
        } else {
            const std::uint32_t sibling = split(choice.leaf);
            const bool stays = overhang(leaf.summary.extent, summary.extent) <=
                               overhang(tree_.leaves[sibling].summary.extent, summary.extent);
            append(stays ? choice.leaf : sibling, slot, box, summary);
        }
    }

    [[nodiscard]] bool is_far(const LeafChoice& choice) const noexcept {
        return choice.growth > 2 * girth(tree_.leaves[choice.leaf].summary.extent);
    }

    /// The lowest ancestor that would not be stretched out of shape by growing this much.
    [[nodiscard]] std::uint32_t nearest_node_of_like_size(const Leaf& leaf,
                                                          double growth) const noexcept {
        std::uint32_t node = leaf.parent;
        while (node != no_index && girth(tree_.nodes[node].summary.extent) < growth) {
            node = tree_.nodes[node].parent;
        }
        return node;
    }

    std::uint32_t unbounded_leaf_with_room() {
        // Holes in older leaves are left, since looking for them would be a scan.
        if (!tree_.unbounded_leaves.empty()) {
            const std::uint32_t last = tree_.unbounded_leaves.back();
            if (!tree_.leaves[last].on_gpu && tree_.leaves[last].count < leaf_size) return last;
        }
        return add_unbounded_leaf(tree_);
    }

    void append(std::uint32_t leaf, std::uint32_t slot, const AlignedBox& box,
                const Summary& summary) {
        write_lane(scene_, leaf * leaf_size + tree_.leaves[leaf].count++, slot, box);
        note_count(tree_, leaf);
        widen(tree_, Child::leaf(leaf), summary);
        scene_.log.leaves.push_back(leaf);
    }

    void refill(std::uint32_t leaf, std::span<const std::uint32_t> slots) {
        fill_leaf(scene_, leaf, slots);
        scene_.log.instances.insert(scene_.log.instances.end(), slots.begin(), slots.end());
        scene_.log.leaves.push_back(leaf);
    }

    std::uint32_t add_leaf(std::span<const std::uint32_t> slots, bool on_gpu, std::uint32_t node) {
        const std::uint32_t leaf = add_bounded_leaf(tree_, on_gpu);
        refill(leaf, slots);
        attach_leaf(tree_, leaf, node);
        ++leaves_added_;
        return leaf;
    }

    /// Moves about half of a full leaf to a new one, and returns that.
    std::uint32_t split(std::uint32_t leaf) {
        const LeafLanes& lanes = tree_.lanes[leaf];
        const LaneSplit<leaf_size> parts = split_lanes(lanes.boxes);
        LeafWords slots;
        std::ranges::transform(parts.order, slots.begin(),
                               [&](std::uint8_t lane) { return lanes.slots[lane]; });
        refill(leaf, std::span(slots).first(parts.first_count));
        note_count(tree_, leaf);
        tighten_ancestors(tree_, Child::leaf(leaf), false);
        return add_leaf(std::span(slots).subspan(parts.first_count), tree_.leaves[leaf].on_gpu,
                        tree_.leaves[leaf].parent);
    }

    void tighten(std::uint32_t index) {
        Leaf& leaf = tree_.leaves[index];
        if (leaf.wear < worn_out) return;  // It was split or freed since it was listed.
        scene_.log.leaves.push_back(index);
        if (leaf.count == 0) {
            free_leaf(tree_, index);
            return;
        }

        const Summary before = leaf.summary;
        leaf.wear = 0;
        gather_traits(scene_, index);
        if (!leaf.has_boxes()) return;
        intersect(leaf.summary.extent,
                  extent_of_lanes(tree_.lanes[index].boxes, leaf.origin, 0, leaf.count));
        // Only what it shrank comes back as leeway, or a leaf could creep outward without end.
        const double size = girth(leaf.summary.extent);
        leaf.leeway = static_cast<float>(
            std::min(size * leeway_share, leaf.leeway + girth(before.extent) - size));
        if (origin_is_far(leaf)) fill_leaf(scene_, index, scene_.leaf_slots(index));
        tighten_ancestors(tree_, Child::leaf(index), !covers_traits(leaf.summary, before));
        if (leaf.count < sparse_leaf) dissolve_into_neighbours(index);
    }

    void dissolve_into_neighbours(std::uint32_t leaf) {
        const LeafChoice neighbour =
            choose_leaf(tree_, tree_.leaves[leaf].on_gpu, tree_.leaves[leaf].summary.extent, leaf);
        if (neighbour.leaf == no_index || is_far(neighbour)) return;
        const std::span<const std::uint32_t> slots = scene_.leaf_slots(leaf);
        homeless_.assign(slots.begin(), slots.end());
        scene_.log.instances.insert(scene_.log.instances.end(), slots.begin(), slots.end());
        free_leaf(tree_, leaf);
        house_the_homeless();
    }

    SceneData& scene_;
    Hierarchy& tree_;
    std::vector<std::uint32_t>& homeless_;
    std::vector<std::uint32_t>& worn_;
    std::size_t leaves_added_ = 0;
};

}  // namespace

bool update_hierarchy(SceneData& scene) {
    return Update(scene).run();
}

}  // namespace sightline
