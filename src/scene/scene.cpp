#include "sightline/scene.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "scene/editing.hpp"
#include "scene/hierarchy_build.hpp"
#include "scene/hierarchy_update.hpp"
#include "scene/mover_update.hpp"
#include "support/huge_pages.hpp"
#include "support/vectors.hpp"

namespace sightline {
namespace {

/// The address tells live scenes apart, and the time those that had one address in turn.
std::uint32_t pick_first_generation(const SceneData& scene) noexcept {
    constexpr std::uint64_t mixer = 0x9E3779B97F4A7C15U;
    const std::uint64_t address = reinterpret_cast<std::uintptr_t>(&scene);
    const auto time =
        static_cast<std::uint64_t>(std::chrono::steady_clock::now().time_since_epoch().count());
    return static_cast<std::uint32_t>((address * mixer + time) * mixer >> (64 - generation_bits));
}

/// Whether removals have left so many leaves empty that the cullers would pay for them.
bool is_mostly_empty(const SceneData& scene) noexcept {
    return scene.hierarchy.leaf_count > scene.instance_count / (leaf_size / 8) + node_size;
}

/// Gives back what only loading needed, and keeps a little room for the edits that follow.
void settle_after_loading(SceneData& scene) {
    release(scene.edited_instances);
    scene.scratch = {};
    const std::size_t needed =
        std::max<std::size_t>(scene.instances.size(), scene.reserved_instances);
    if (scene.instances.capacity() <= needed + needed / 16 + 1024) return;
    try {
        std::vector<InstanceRecord> fitted;
        reserve_large(fitted, needed + needed / 32);
        fitted.assign(scene.instances.begin(), scene.instances.end());
        scene.instances.swap(fitted);
    } catch (const std::bad_alloc&) {
        // The commit is complete, and the roomier array serves as well.
    }
}

/// Returns false if a fresh build is the better way.
bool update_and_log(SceneData& scene) {
    const std::size_t edits = scene.edited_instances.size();
    ChangeLog& log = scene.log;
    log.open(scene.instance_count, edits);
    log.meshes.insert(log.meshes.end(), scene.edited_meshes.begin(), scene.edited_meshes.end());
    log.buckets.insert(log.buckets.end(), scene.edited_buckets.begin(), scene.edited_buckets.end());
    if (edits == 0) return true;
    scene.scratch.homeless.clear();
    scene.scratch.worn_leaves.clear();
    make_room(scene.scratch.homeless, edits + leaf_size);
    make_room(scene.scratch.worn_leaves, edits);
    return update_hierarchy(scene);
}

void commit_edits(SceneData& scene) {
    const bool loading = scene.version() == 0 || scene.is_bulk(scene.additions);
    const bool recovering = std::exchange(scene.hierarchy_broken, true);
    bool rebuild = loading || recovering || is_mostly_empty(scene);
    if (!rebuild || scene.movers.count != 0) {
        for (const std::uint32_t mesh : scene.edited_meshes)
            scene.mesh_users.mark_instances(scene, mesh);
        sort_out_movers(scene, recovering);
    }
    rebuild = rebuild || !update_and_log(scene);
    if (rebuild) build_hierarchy(scene);
    hang_movers(scene, rebuild);
    scene.hierarchy_broken = false;

    if (rebuild) {
        scene.log.close_and_forget();
    } else {
        scene.log.close();
    }
    if (scene.redescribed) scene.described_at = scene.version();
    scene.order_is_held.store(false, std::memory_order_relaxed);
    for (const std::uint32_t mesh : scene.edited_meshes) scene.meshes[mesh].edited = false;
    scene.edited_meshes.clear();
    scene.edited_instances.clear();
    scene.edited_buckets.clear();
    scene.redescribed = false;
    scene.additions = 0;
    if (loading) settle_after_loading(scene);
}

}  // namespace

Scene::Scene(std::shared_ptr<SceneData> data) noexcept : data_(std::move(data)) {}

Result<Scene> Scene::create(const SceneDesc& desc) noexcept {
    return guarded([&]() -> Result<Scene> {
        if (desc.split_rule > SplitRule::median) {
            return Error(ErrorCode::invalid_argument, "split_rule is not a SplitRule");
        }
        auto data = std::make_shared<SceneData>();
        data->desc = desc;
        data->first_generation = pick_first_generation(*data);
        return Scene(std::move(data));
    });
}

Result<void> Scene::commit() noexcept {
    return with_data(data_, [](SceneData& scene) -> Result<void> {
        scene.movers.recent.age(++scene.movers.commits);
        if (scene.movers.any_changed) check_moves(scene);
        review_movers(scene,
                      scene.has_edits() || !scene.order_is_held.load(std::memory_order_relaxed));
        if (scene.has_edits()) commit_edits(scene);
        return {};
    });
}

std::uint32_t Scene::instance_count() const noexcept {
    return data_ ? data_->instance_count : 0;
}

std::size_t Scene::bytes() const noexcept {
    if (!data_) return 0;
    const SceneData& scene = *data_;
    const Hierarchy& tree = scene.hierarchy;
    std::size_t sum =
        sizeof(SceneData) + tree.nodes.bytes() + tree.leaves.bytes() + tree.lanes.bytes() +
        tree.ids.bytes() + scene.movers.bytes() + scene.mesh_users.bytes() + scene.log.bytes() +
        bytes_of(tree.unbounded_leaves, scene.meshes, scene.instances, scene.buckets,
                 scene.own_bounds, scene.free_meshes, scene.edited_instances, scene.edited_meshes,
                 scene.details, scene.edited_buckets, scene.scratch.runs, scene.scratch.keys,
                 scene.scratch.homeless, scene.scratch.worn_leaves, scene.light_table.lights,
                 scene.light_table.edits);
    for (const MeshRecord& mesh : scene.meshes) {
        sum += bytes_of(mesh.levels, mesh.clusters);
        for (const LevelRecord& level : mesh.levels)
            sum += bytes_of(level.positions, level.indices, level.host_indices);
    }
    return sum;
}

std::shared_ptr<const SceneData> share_data(const Scene& scene) noexcept {
    return scene.data_;
}

}  // namespace sightline
