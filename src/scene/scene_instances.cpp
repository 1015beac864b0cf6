#include <cmath>
#include <utility>

#include "scene/editing.hpp"
#include "sightline/limits.hpp"
#include "sightline/scene.hpp"
#include "support/huge_pages.hpp"
#include "support/prefetch.hpp"
#include "support/vectors.hpp"

namespace sightline {
namespace {

bool is_live(const SceneData& scene, InstanceHandle handle) noexcept {
    if (handle.slot >= scene.instances.size()) return false;
    const InstanceRecord& instance = scene.instances[handle.slot];
    return instance.generation == handle.generation && instance.mesh != no_index;
}

InstanceRecord& find_instance(SceneData& scene, InstanceHandle handle) {
    if (is_live(scene, handle)) return scene.instances[handle.slot];
    throw make_error(ErrorCode::stale_handle, "instance %u (generation %u) is not in the scene: %s",
                     handle.slot, handle.generation, stale_handle_causes);
}

void look_ahead(const SceneData& scene, std::span<const InstanceHandle> handles,
                std::size_t index) noexcept {
    const std::size_t ahead = index + 16;
    if (ahead < handles.size() && handles[ahead].slot < scene.instances.size()) {
        prefetch(scene.instances[handles[ahead].slot]);
    }
}

/// Checks a batch, and makes room to list it as edited.
void prepare_batch(SceneData& scene, std::span<const InstanceHandle> handles) {
    for (std::size_t index = 0; index < handles.size(); ++index) {
        look_ahead(scene, handles, index);
        if (is_live(scene, handles[index])) continue;
        throw make_error(ErrorCode::stale_handle,
                         "instance %u (generation %u), at index %zu, is not in the scene: %s",
                         handles[index].slot, handles[index].generation, index,
                         stale_handle_causes);
    }
    make_room(scene.edited_instances, handles.size());
}

void check_bucket(std::uint32_t bucket) {
    if (bucket < limits::buckets) return;
    throw make_error(ErrorCode::limit, "bucket %u is past the limit of %u buckets", bucket,
                     limits::buckets);
}

Error too_many_instances() noexcept {
    return make_error(ErrorCode::limit, "a scene is limited to %u instances", limits::instances);
}

/// Checks an instance's own bounds and makes room, so that `assign_bounds` cannot fail.
void prepare_bounds(SceneData& scene, const Bounds& bounds) {
    make_room(scene.edited_instances, 1);
    if (std::holds_alternative<std::monostate>(bounds)) return;
    checked_box(bounds);
    if (scene.first_free_bounds == no_index) make_room(scene.own_bounds, 1);
}

void assign_bounds(SceneData& scene, InstanceRecord& instance, const Bounds& bounds) {
    if (instance.own_bounds != no_index) {
        scene.own_bounds[instance.own_bounds].next_free = scene.first_free_bounds;
        scene.first_free_bounds = std::exchange(instance.own_bounds, no_index);
    }
    if (std::holds_alternative<std::monostate>(bounds)) return;
    if (scene.first_free_bounds == no_index) {
        scene.first_free_bounds = static_cast<std::uint32_t>(scene.own_bounds.size());
        scene.own_bounds.emplace_back();
    }
    OwnBounds& own = scene.own_bounds[scene.first_free_bounds];
    instance.own_bounds = std::exchange(scene.first_free_bounds, own.next_free);
    own.box = checked_box(bounds);
}

/// Checks a description and makes room, so that `assign` cannot fail.
void prepare(SceneData& scene, const InstanceDesc& desc) {
    find_mesh(scene, desc.mesh);
    check_bucket(desc.bucket);
    if (!std::isfinite(desc.margin_pixels) || desc.margin_pixels < 0) {
        throw Error(ErrorCode::invalid_argument, "margin_pixels must be finite, and 0 or more");
    }
    prepare_bounds(scene, desc.bounds);
}

void assign_transform(InstanceRecord& instance, const Transform& transform) noexcept {
    const auto at = [&](int index) { return double{transform.basis[index]}; };
    const double determinant = at(0) * (at(4) * at(8) - at(5) * at(7)) -
                               at(3) * (at(1) * at(8) - at(2) * at(7)) +
                               at(6) * (at(1) * at(5) - at(2) * at(4));
    instance.transform = transform;
    instance.mirrored = determinant < 0;
}

void assign(SceneData& scene, std::uint32_t slot, const InstanceDesc& desc) {
    InstanceRecord& instance = scene.instances[slot];
    if (instance.mesh != no_index) --scene.meshes[instance.mesh].instance_count;
    instance.mesh = desc.mesh.slot;
    ++scene.meshes[instance.mesh].instance_count;
    instance.id = desc.id;
    instance.layers = desc.layers;
    instance.margin_pixels = desc.margin_pixels;
    instance.bucket = static_cast<std::uint16_t>(desc.bucket);
    instance.flags = desc.flags;
    assign_transform(instance, desc.transform);
    assign_bounds(scene, instance, desc.bounds);
    mark_edited(scene, slot, Edit::changed);
}

/// The slot keeps its item until the commit, even if it is used again before then.
void free_instance(SceneData& scene, std::uint32_t slot) {
    InstanceRecord& instance = scene.instances[slot];
    assign_bounds(scene, instance, {});
    --scene.meshes[instance.mesh].instance_count;
    --scene.instance_count;
    instance.mesh = no_index;
    instance.id = std::exchange(scene.first_free_instance, slot);
    mark_edited(scene, slot, Edit::changed);
}

}  // namespace

Result<void> Scene::set_bucket(std::uint32_t bucket, const BucketDesc& desc) noexcept {
    return with_data(data_, [&](SceneData& scene) -> Result<void> {
        check_bucket(bucket);
        if (desc.order > BucketOrder::by_id) {
            return Error(ErrorCode::invalid_argument, "the bucket's order is not a BucketOrder");
        }
        if (scene.bucket(bucket) == desc) return {};
        if (bucket >= scene.buckets.size()) scene.buckets.resize(bucket + 1);
        scene.buckets[bucket] = desc;
        scene.buckets_edited = true;
        return {};
    });
}

Result<void> Scene::reserve(std::uint32_t instances) noexcept {
    return with_data(data_, [&](SceneData& scene) -> Result<void> {
        if (instances > limits::instances) return too_many_instances();
        reserve_large(scene.instances, instances);
        if (instances > scene.instance_count) {
            make_room(scene.edited_instances, instances - scene.instance_count);
        }
        scene.reserved_instances = instances;
        return {};
    });
}

Result<InstanceHandle> Scene::add(const InstanceDesc& desc) noexcept {
    return with_data(data_, [&](SceneData& scene) -> Result<InstanceHandle> {
        if (scene.instance_count == limits::instances) return too_many_instances();
        prepare(scene, desc);
        std::uint32_t slot = scene.first_free_instance;
        if (slot == no_index) {
            slot = static_cast<std::uint32_t>(scene.instances.size());
            if (slot == scene.instances.capacity())
                reserve_large(scene.instances, std::size_t{2} * slot);
            scene.instances.emplace_back().generation = scene.first_generation & last_generation;
        } else {
            scene.first_free_instance = scene.instances[slot].id;
        }
        InstanceRecord& instance = scene.instances[slot];
        instance.generation = next_generation(instance.generation) & last_generation;
        assign(scene, slot, desc);
        ++scene.instance_count;
        ++scene.additions;
        return InstanceHandle{slot, instance.generation};
    });
}

Result<void> Scene::set(InstanceHandle instance, const InstanceDesc& desc) noexcept {
    return with_data(data_, [&](SceneData& scene) -> Result<void> {
        find_instance(scene, instance);
        prepare(scene, desc);
        assign(scene, instance.slot, desc);
        return {};
    });
}

Result<InstanceDesc> Scene::get(InstanceHandle instance) const noexcept {
    return with_data(data_, [&](SceneData& scene) -> Result<InstanceDesc> {
        const InstanceRecord& record = find_instance(scene, instance);
        return InstanceDesc{
            .mesh = {record.mesh, scene.meshes[record.mesh].generation},
            .transform = record.transform,
            .id = record.id,
            .bucket = record.bucket,
            .layers = record.layers,
            .flags = record.flags,
            .bounds = record.own_bounds == no_index ? Bounds{} : Bounds{scene.local_box(record)},
            .margin_pixels = record.margin_pixels};
    });
}

Result<void> Scene::move(InstanceHandle instance, const Transform& transform) noexcept {
    return with_data(data_, [&](SceneData& scene) -> Result<void> {
        InstanceRecord& record = find_instance(scene, instance);
        mark_edited(scene, instance.slot, Edit::moved);
        assign_transform(record, transform);
        return {};
    });
}

Result<void> Scene::move(std::span<const InstanceHandle> instances,
                         std::span<const Transform> transforms) noexcept {
    return with_data(data_, [&](SceneData& scene) -> Result<void> {
        if (instances.size() != transforms.size()) {
            return make_error(ErrorCode::invalid_argument, "%zu instances have %zu transforms",
                              instances.size(), transforms.size());
        }
        prepare_batch(scene, instances);
        for (std::size_t index = 0; index < instances.size(); ++index) {
            look_ahead(scene, instances, index);
            mark_edited(scene, instances[index].slot, Edit::moved);
            assign_transform(scene.instances[instances[index].slot], transforms[index]);
        }
        return {};
    });
}

Result<void> Scene::set_hidden(InstanceHandle instance, bool hidden) noexcept {
    return with_data(data_, [&](SceneData& scene) -> Result<void> {
        InstanceRecord& record = find_instance(scene, instance);
        if (record.flags.hidden == hidden) return {};
        mark_edited(scene, instance.slot, Edit::changed);
        record.flags.hidden = hidden;
        return {};
    });
}

Result<void> Scene::set_bounds(InstanceHandle instance, const Bounds& bounds) noexcept {
    return with_data(data_, [&](SceneData& scene) -> Result<void> {
        InstanceRecord& record = find_instance(scene, instance);
        prepare_bounds(scene, bounds);
        assign_bounds(scene, record, bounds);
        mark_edited(scene, instance.slot, Edit::moved);
        return {};
    });
}

Result<void> Scene::remove(InstanceHandle instance) noexcept {
    return with_data(data_, [&](SceneData& scene) -> Result<void> {
        find_instance(scene, instance);
        make_room(scene.edited_instances, 1);
        free_instance(scene, instance.slot);
        return {};
    });
}

Result<void> Scene::remove(std::span<const InstanceHandle> instances) noexcept {
    return with_data(data_, [&](SceneData& scene) -> Result<void> {
        prepare_batch(scene, instances);
        for (const InstanceHandle instance : instances) {
            if (is_live(scene, instance)) free_instance(scene, instance.slot);  // It may repeat.
        }
        return {};
    });
}

}  // namespace sightline
