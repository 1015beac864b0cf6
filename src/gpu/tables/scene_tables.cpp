#include "gpu/tables/scene_tables.hpp"

#include <algorithm>

#include "gpu/tables/scene_rows.hpp"
#include "support/prefetch.hpp"

namespace sightline::gpu {
namespace {

// Changed instances are scattered, so each would otherwise wait for memory.
constexpr std::size_t prefetch_distance = 12;

static_assert(group_size == leaf_size);

bool is_drawn_by_clusters(const SceneData& scene, const InstanceRecord& instance) {
    return !scene.meshes[instance.mesh].clusters.empty() && instance.own_bounds == no_index &&
           !instance.flags.transform_on_gpu && is_testable(scene.world_box(instance)) &&
           scene.bucket(instance.bucket).indexed;
}

bool detail_follows_position(const SceneData& scene, const InstanceRecord& instance) {
    const DetailRecord& detail = scene.detail_of(instance);
    return detail.ranged || (detail.level == no_level && scene.meshes_with_levels != 0 &&
                             scene.meshes[instance.mesh].levels.size() > 1);
}

// A scene that has reserved room for more instances gets it here too, so that no frame has to.
std::size_t leaves_to_reserve(const SceneData& scene) {
    const std::uint32_t spare =
        std::max(scene.reserved_instances, scene.instance_count) - scene.instance_count;
    return std::size_t{scene.leaf_count()} + spare / leaf_size;
}

}  // namespace

SceneTables::SceneTables(const OrderDesc& order, PlanBuilder& builder)
    : device_(builder), order_(order, device_), clustered_(device_), placed_(builder, device_) {}

void SceneTables::update(const SceneData& scene) {
    placed_.forget_moves();
    unsettled_.clear();
    redescribed_ = false;
    if (version_ == scene.version()) return;

    const std::uint64_t since = version_.value_or(0);
    const std::optional<SceneChanges> changes =
        version_ ? scene.changes_since(since) : std::nullopt;
    const bool edits = changes && can_edit(scene, *changes);
    redescribed_ = !edits || scene.described_at > since;
    leaf_count_ = scene.leaf_count();
    instance_count_ = scene.instance_count;
    device_.begin(leaf_count_, leaves_to_reserve(scene), !edits);
    slots_.reserve(scene.instances.capacity());
    slots_.resize(std::max(slots_.size(), scene.instances.size()));
    order_.make_room(scene);
    if (edits) {
        upload_changes(scene, *changes);
        placed_.send_moves(scene, since);
    } else {
        upload_all(scene);
    }
    clustered_.update();
    order_.update(scene);
    device_.end();
    version_ = scene.version();
}

// Past a quarter of the instances, writing the tables whole costs less.
bool SceneTables::can_edit(const SceneData& scene, const SceneChanges& changes) const {
    const auto is_used = [&](std::uint32_t bucket) { return order_.uses_bucket(bucket); };
    return changes.instances.size() <= std::size_t{scene.leaf_count()} * leaf_size / 4 + 1024 &&
           std::ranges::none_of(changes.buckets, is_used);
}

void SceneTables::upload_all(const SceneData& scene) {
    std::ranges::fill(slots_, SlotState{});
    transforms_on_gpu_ = 0;
    distances_.clear();
    order_.restart();
    clustered_.restart();
    placed_.restart();

    // In slot order, so that instances are seated in the order that they were added.
    for (std::uint32_t slot = 0; slot < slots_.size(); ++slot) {
        if (slot < scene.instances.size() && scene.instances[slot].mesh != no_index) {
            update_instance(scene, slot);
        } else {
            drop_instance(slot);
        }
    }
    write_all_rows(scene);
}

// In ascending order, since scattered writes to upload memory cost far more than scattered reads.
void SceneTables::write_all_rows(const SceneData& scene) {
    const std::span<Item> items = device_.all_items(std::size_t{leaf_count_} * leaf_size);
    const std::span<Leaf> leaves = device_.all_leaves(leaf_count_);
    for (std::uint32_t leaf = 0; leaf < leaf_count_; ++leaf) {
        const std::span<const std::uint32_t> slots = scene.leaf_slots(leaf);
        const std::span<const std::uint32_t> ahead = scene.leaf_slots((leaf + 1) % leaf_count_);
        for (std::size_t lane = 0; lane < std::max(slots.size(), ahead.size()); ++lane) {
            if (lane < ahead.size()) {
                prefetch(scene.instances[ahead[lane]]);
                order_.prefetch_seat(ahead[lane]);
            }
            if (lane >= slots.size()) continue;
            items[std::size_t{leaf} * leaf_size + lane] =
                item_of(scene, slots[lane], order_.seat_of(slots[lane]));
        }
        leaves[leaf] = leaf_row(scene.leaf(leaf));
    }
}

void SceneTables::upload_changes(const SceneData& scene, const SceneChanges& changes) {
    for (const std::uint32_t mesh : changes.meshes) clustered_.forget_mesh(mesh);
    for (const std::uint32_t leaf : changes.leaves) {
        if (leaf >= leaf_count_) continue;
        placed_.review(scene, leaf);
        device_.write(leaf, leaf_row(scene.leaf(leaf)));
    }
    for (std::size_t i = 0; i < changes.instances.size(); ++i) {
        if (i + prefetch_distance < changes.instances.size()) {
            const std::uint32_t ahead = changes.instances[i + prefetch_distance];
            prefetch(scene.instances[ahead]);
            prefetch(slots_[ahead]);
            order_.prefetch_seat(ahead);
        }
        const std::uint32_t slot = changes.instances[i];
        const InstanceRecord& instance = scene.instances[slot];
        if (instance.mesh == no_index) {
            drop_instance(slot);
            continue;
        }
        const bool may_be_listed = !redescribed_ && !slots_[slot].moving;
        const Seat seat = update_instance(scene, slot);
        device_.write(instance.item, item_of(scene, slot, seat));
        if (may_be_listed && detail_follows_position(scene, instance)) unsettled_.push_back(seat);
    }
}

Item SceneTables::item_of(const SceneData& scene, std::uint32_t slot, Seat seat) const {
    const bool ranged = scene.detail_of(scene.instances[slot]).ranged;
    return item_row(scene, slot, seat, ranged ? distances_.at(slot).first : 0);
}

Seat SceneTables::update_instance(const SceneData& scene, std::uint32_t slot) {
    const InstanceRecord& instance = scene.instances[slot];
    require_draw_ranges(scene, instance);
    const SlotState state{.transform_on_gpu = instance.flags.transform_on_gpu,
                          .clustered = is_drawn_by_clusters(scene, instance),
                          .ranged = scene.detail_of(instance).ranged,
                          .moving = instance.moving};
    set_state(slot, state);
    if (state.transform_on_gpu || instance.moving) placed_.set(scene, instance);
    if (state.clustered) clustered_.set(scene, slot);
    if (state.ranged) device_.write(distances_.at(slot), 0, distances_row(scene, instance));
    return order_.seat(scene, slot, state.clustered);
}

void SceneTables::drop_instance(std::uint32_t slot) {
    set_state(slot, {});
    order_.unseat(slot);
}

void SceneTables::set_state(std::uint32_t slot, SlotState state) {
    const SlotState old = std::exchange(slots_[slot], state);
    if (old.clustered && !state.clustered) clustered_.drop(slot);
    if (state.ranged && !old.ranged) distances_[slot] = device_.allocate<Distances>();
    if (old.ranged && !state.ranged) {
        device_.release(distances_.at(slot));
        distances_.erase(slot);
    }
    transforms_on_gpu_ += (state.transform_on_gpu ? 1 : 0) - (old.transform_on_gpu ? 1 : 0);
}

}  // namespace sightline::gpu
