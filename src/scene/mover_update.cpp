#include "scene/mover_update.hpp"

#include <bit>
#include <cmath>
#include <span>
#include <utility>

#include "scene/editing.hpp"
#include "scene/leaves.hpp"
#include "scene/tree.hpp"
#include "support/prefetch.hpp"
#include "support/vectors.hpp"

namespace sightline {
namespace {

/// A mover goes back once it has rested for one to two times this many commits.
constexpr std::uint64_t resting_commits = 32;

/// How many go back in one commit: about as costly as testing all the movers once.
std::uint32_t most_to_release(const Movers& movers) noexcept {
    return 128 + movers.count / 256;
}

/// Memory for fewer blocks is kept when the last mover has gone.
constexpr std::size_t kept_blocks = 64;

constexpr std::size_t lookahead = 8;

LaneMask bit_of(std::uint32_t mover) noexcept {
    return LaneMask{1} << mover % leaf_size;
}

void set_lane(LaneMask& mask, std::uint32_t mover, bool value) noexcept {
    mask = (mask & ~bit_of(mover)) | (value ? bit_of(mover) : 0);
}

bool may_be_mover(const SceneData& scene, const InstanceRecord& instance) noexcept {
    // The GPU cullers place a mesh's clusters on the host.
    if (instance.mesh == no_index || !scene.meshes[instance.mesh].clusters.empty()) return false;
    const WorldBox box = place_box(scene.local_box(instance), instance);
    const DVec3& position = instance.transform().position;
    const double size = std::abs(position[0]) + std::abs(position[1]) + std::abs(position[2]) +
                        box.slack / host_rounding;
    return box.trusted && size < farthest_mover / 16;
}

void seat(SceneData& scene, std::uint32_t slot, std::uint32_t index,
          const Transform& transform) noexcept {
    MoverBlock& block = scene.movers.blocks[index / leaf_size];
    InstanceRecord& instance = scene.instances[slot];
    block.transforms[index % leaf_size] = transform;
    scene.movers.handles[index] = {slot, instance.generation};
    set_lane(scene.movers.states[index / leaf_size].removed, index, instance.mesh == no_index);
    instance.place = {.mover = {&block.transforms[index % leaf_size], index}};
    instance.moving = true;
    scene.movers.note_moves(index, 1);
}

void take_in(SceneData& scene, std::span<const std::uint32_t> slots) {
    Movers& movers = scene.movers;
    const std::size_t blocks = (movers.count + slots.size() + leaf_size - 1) / leaf_size;
    if (blocks > movers.states.size()) {
        movers.blocks.grow_to(blocks);
        movers.handles.resize(blocks * leaf_size);
        movers.states.resize(blocks, {.reviewed_at = movers.commits});
    }
    for (const std::uint32_t slot : slots)
        seat(scene, slot, movers.count++, scene.instances[slot].place.still);
}

/// The last mover fills the hole. Both are listed as edited.
void take_out(SceneData& scene, std::uint32_t slot) {
    Movers& movers = scene.movers;
    InstanceRecord& instance = scene.instances[slot];
    const std::uint32_t last = movers.count - 1;
    const MoverBlock& last_block = movers.blocks[last / leaf_size];
    const std::uint32_t filler = movers.handles[last].slot;
    mark_edited(scene, slot, Edit::refitted);
    mark_edited(scene, filler, Edit::refitted);

    const std::uint32_t index = instance.place.mover.index;
    instance.place = {.still = instance.transform()};
    instance.moving = false;
    instance.item = no_index;
    if (index != last) seat(scene, filler, index, last_block.transforms[last % leaf_size]);
    movers.note_moves(last, 1);
    movers.states[last / leaf_size].new_members = true;
    movers.count = last;
}

void update_handedness(SceneData& scene, std::uint32_t slot) {
    InstanceRecord& instance = scene.instances[slot];
    if (is_mirrored(instance.transform()) == instance.mirrored) return;
    mark_edited(scene, slot, Edit::changed);
    instance.mirrored = !instance.mirrored;
}

void write_mover(SceneData& scene, std::uint32_t slot) noexcept {
    const InstanceRecord& instance = scene.instances[slot];
    const std::uint32_t index = instance.place.mover.index;
    const std::uint32_t lane = index % leaf_size;
    MoverBlock& block = scene.movers.blocks[index / leaf_size];
    MoverState& state = scene.movers.states[index / leaf_size];
    const OrientedBox& local = scene.local_box(instance);
    const Vec3 half = half_of_aligned_box(local);
    for (int axis = 0; axis < 3; ++axis) {
        block.local_boxes.centre[axis][lane] = local.centre[axis];
        block.local_boxes.half[axis][lane] = half[axis];
    }
    if (state.local_boxes == LocalBoxes::none) {
        block.shared_box = local;
        state.local_boxes = LocalBoxes::shared;
    } else if (local.centre != block.shared_box.centre ||
               local.half_axes != block.shared_box.half_axes) {
        state.local_boxes = LocalBoxes::several;
    }
    scene.movers.handles[index] = {slot, instance.generation};
    set_lane(state.mirrored, index, instance.mirrored);
    state.changed = state.stale_boxes = state.new_members = scene.movers.any_changed = true;
    write_member(scene, state.leaf * leaf_size + lane, slot);
    include(scene.hierarchy.leaves[state.leaf].summary, traits_of(scene, instance));
}

/// Gives each block in use a leaf, and drops the others. Returns whether that changed anything.
bool match_leaves_to_blocks(SceneData& scene) {
    Movers& movers = scene.movers;
    bool changed = false;
    for (; movers.states.size() * leaf_size >= movers.count + leaf_size; movers.states.pop_back()) {
        if (const std::uint32_t leaf = movers.states.back().leaf; leaf != no_index) {
            free_leaf(scene.hierarchy, leaf);
            scene.log.leaves.push_back(leaf);
            changed = true;
        }
    }
    auto block = static_cast<std::uint32_t>(movers.states.size());
    while (block > 0 && movers.states[block - 1].leaf == no_index) --block;
    for (Hierarchy& tree = scene.hierarchy; block < movers.states.size(); ++block) {
        if (tree.first_free_leaf == no_index)
            reserve_leaves(tree, tree.leaf_count + movers.states.size() - block);
        const std::uint32_t leaf = movers.states[block].leaf = allocate_leaf(tree);
        tree.leaves[leaf].moving = true;
        tree.leaves[leaf].block = block;
        changed = true;
    }
    return changed;
}

void refresh_leaves(SceneData& scene) {
    Movers& movers = scene.movers;
    for (std::uint32_t block = 0; block < movers.states.size(); ++block) {
        MoverState& state = movers.states[block];
        if (!state.changed) continue;
        if (state.new_members) {
            scene.hierarchy.leaves[state.leaf].count = movers.count_in(block);
            gather_traits(scene, state.leaf);
            scene.log.leaves.push_back(state.leaf);
        }
        if (state.stale_boxes) refresh_mover_boxes(scene, block);
        state.moved_at = scene.version() + 1;
        state.removed = state.doubtful = 0;
        state.changed = state.new_members = false;
    }
}

/// Each node takes the next `node_size` leaves, or nodes of the level below.
void refresh_nodes(SceneData& scene, bool reshaped) {
    Movers& movers = scene.movers;
    Hierarchy& tree = scene.hierarchy;
    std::size_t used = 0;
    std::size_t level_start = 0;
    std::size_t below = movers.states.size();
    for (bool lowest = true; below > (lowest ? 0 : 1); lowest = false) {
        const std::size_t start_below = std::exchange(level_start, used);
        for (std::size_t first = 0; first < below; first += node_size, ++used) {
            const std::size_t count = std::min<std::size_t>(node_size, below - first);
            std::array<Child, node_size> children;
            bool changed = reshaped || !lowest;
            for (std::size_t lane = 0; lane < count; ++lane) {
                children[lane] = lowest ? Child::leaf(movers.states[first + lane].leaf)
                                        : Child::node(movers.nodes[start_below + first + lane]);
                changed = changed || movers.states[first + lane].moved_at > scene.version();
            }
            if (used == movers.nodes.size()) {
                movers.nodes.push_back(make_node(tree, std::span(children).first(count)).index());
            } else if (changed) {
                fill_node(tree, movers.nodes[used], std::span(children).first(count));
            }
        }
        below = used - level_start;
    }
    for (; movers.nodes.size() > used; movers.nodes.pop_back())
        free_node(tree, movers.nodes.back());
    if (used != 0) tree.nodes[movers.nodes.back()].parent = no_index;
}

}  // namespace

void check_moves(SceneData& scene) {
    Movers& movers = scene.movers;
    for (std::uint32_t block = 0; block < movers.states.size(); ++block) {
        MoverState& state = movers.states[block];
        if (!state.changed) continue;
        if (scene.hierarchy_broken) {
            state.doubtful = ~LaneMask{0};
        } else if (state.stale_boxes) {
            refresh_mover_boxes(scene, block);
        }
        for (LaneMask rest = state.doubtful & first_lanes(movers.count_in(block)); rest != 0;
             rest &= rest - 1) {
            const std::uint32_t slot =
                movers.handles[block * leaf_size + std::countr_zero(rest)].slot;
            update_handedness(scene, slot);
            if (!may_be_mover(scene, scene.instances[slot]))
                mark_edited(scene, slot, Edit::refitted);
        }
    }
}

void review_movers(SceneData& scene, bool may_release) {
    Movers& movers = scene.movers;
    std::uint32_t left = may_release ? most_to_release(movers) : 0;
    // From the end, so that the movers that fill the holes have not rested.
    for (auto block = static_cast<std::uint32_t>(movers.states.size()); block-- > 0;) {
        MoverState& state = movers.states[block];
        if (movers.commits - state.reviewed_at < resting_commits) continue;
        LaneMask rested = first_lanes(movers.count_in(block)) & ~state.moved_lately;
        for (; rested != 0 && left != 0; --left) {
            const auto lane = static_cast<std::uint32_t>(std::bit_width(rested)) - 1;
            rested ^= bit_of(lane);
            take_out(scene, movers.handles[block * leaf_size + lane].slot);
        }
        if (rested != 0) continue;
        state.reviewed_at = movers.commits;
        state.moved_lately = 0;
    }
}

void sort_out_movers(SceneData& scene, bool recovering) {
    Movers& movers = scene.movers;
    const std::vector<std::uint32_t>& edited = scene.edited_instances;
    std::vector<std::uint32_t>& arrivals = scene.scratch.homeless;
    arrivals.clear();
    // The list grows as holes are filled.
    for (std::size_t at = 0; at < edited.size(); ++at) {
        if (at + lookahead < edited.size()) prefetch(scene.instances[edited[at + lookahead]]);
        const std::uint32_t slot = edited[at];
        const InstanceRecord& instance = scene.instances[slot];
        if (instance.moving) {
            update_handedness(scene, slot);
            if (!may_be_mover(scene, instance)) take_out(scene, slot);
        } else if (!recovering && instance.edit == Edit::moved && instance.item != no_index &&
                   movers.recent.repeats(slot, scene.instances.capacity()) &&
                   may_be_mover(scene, instance)) {
            arrivals.push_back(slot);
        }
    }
    take_in(scene, arrivals);
}

void hang_movers(SceneData& scene, bool rebuilt) {
    Movers& movers = scene.movers;
    if (rebuilt) {
        for (MoverState& state : movers.states) state.leaf = no_index;
        movers.nodes.clear();
    }
    const bool reshaped = match_leaves_to_blocks(scene);
    if (rebuilt) {
        for (std::uint32_t index = 0; index < movers.count; ++index) {
            write_mover(scene, movers.handles[index].slot);
        }
    } else if (movers.count != 0) {
        for (const std::uint32_t slot : scene.edited_instances) {
            if (scene.instances[slot].moving) write_mover(scene, slot);
        }
    }
    if (movers.any_changed) {
        refresh_leaves(scene);
        refresh_nodes(scene, reshaped);
    }
    join_roots(scene.hierarchy, movers.nodes.empty() ? no_index : movers.nodes.back());
    movers.any_changed = false;
    if (movers.count == 0 && movers.states.capacity() > kept_blocks) {
        movers.blocks = {};
        release(movers.handles);
        release(movers.states);
    }
}

}  // namespace sightline
