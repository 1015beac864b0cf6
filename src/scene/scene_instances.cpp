#include <algorithm>
#include <cmath>
#include <utility>

#include "scene/editing.hpp"
#include "sightline/limits.hpp"
#include "sightline/scene.hpp"
#include "support/huge_pages.hpp"
#include "support/vectors.hpp"

namespace sightline {
namespace {

/// Checks a batch, and makes room to list it as edited.
void prepare_batch(SceneData& scene, std::span<const InstanceHandle> handles) {
    for (std::size_t index = 0; index < handles.size(); ++index) {
        look_ahead(scene, handles, index);
        if (!is_live(scene, handles[index])) refuse_instance(handles, index);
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

bool has_detail(const InstanceDesc& desc) noexcept {
    return desc.level || desc.distances != DistanceRange{};
}

void check_level(std::optional<std::uint32_t> level) {
    if (level.value_or(0) < limits::levels) return;
    throw make_error(ErrorCode::limit, "level %u is past the limit of %u levels of detail",
                     level.value_or(0), limits::levels);
}

void check_distances(const DistanceRange& range) {
    if (!(range.from >= 0 && range.from <= range.to)) {
        throw bad_argument(
            "distances run from %g to %g: `from` must be 0 or more, and no more than `to`",
            double{range.from}, double{range.to});
    }
    const auto [x, y, z] = range.anchor;
    if (!(range.fade_in >= 0 && range.fade_out >= 0 &&
          std::isfinite(double{range.fade_in} + range.fade_out + x + y + z))) {
        throw Error(ErrorCode::invalid_argument,
                    "the fades of distances must be finite and 0 or more, and their anchor finite");
    }
}

/// What some edits need room for.
struct Needs {
    std::size_t edits = 0;
    std::size_t additions = 0;
    std::size_t own_bounds = 0;
    bool details = false;

    void include(const Bounds& bounds) {
        if (std::holds_alternative<std::monostate>(bounds)) return;
        checked_box(bounds);
        ++own_bounds;
    }

    /// Checks the description too.
    void include(SceneData& scene, const InstanceDesc& desc) {
        find_mesh(scene, desc.mesh);
        check_bucket(desc.bucket);
        if (!std::isfinite(desc.margin_pixels) || desc.margin_pixels < 0) {
            throw Error(ErrorCode::invalid_argument, "margin_pixels must be finite, and 0 or more");
        }
        if (has_detail(desc)) {
            check_level(desc.level);
            check_distances(desc.distances);
            details = true;
        }
        include(desc.bounds);
    }
};

void reserve_slots(SceneData& scene, std::size_t slots) {
    scene.mesh_users.reserve(slots);
    if (scene.details.capacity() != 0) scene.details.reserve(slots);
    reserve_large(scene.instances, slots);
}

/// After this, the edits cannot fail.
void make_room_for(SceneData& scene, const Needs& needs) {
    if (needs.additions > limits::instances - scene.instance_count) throw too_many_instances();
    const std::size_t slots = scene.instance_count + needs.additions;
    if (slots > scene.instances.capacity())
        reserve_slots(scene, std::max(slots, 2 * scene.instances.capacity()));
    make_room(scene.edited_instances, needs.edits);
    if (needs.own_bounds > (scene.first_free_bounds == no_index ? 0 : 1))
        make_room(scene.own_bounds, needs.own_bounds);
    if (needs.details) scene.details.reserve(scene.instances.capacity());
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

void assign_detail(SceneData& scene, std::uint32_t slot, std::optional<std::uint32_t> level,
                   DistanceRange range) {
    if (slot >= scene.details.size()) scene.details.resize(slot + 1);
    const bool ranged = range.from > 0 || range.fade_in > 0 || std::isfinite(range.to);
    scene.details[slot] = {range, static_cast<std::uint8_t>(level.value_or(no_level)), ranged};
    scene.instances[slot].has_detail = true;
}

std::optional<std::uint32_t> pinned_level(const DetailRecord& detail) noexcept {
    return detail.level == no_level ? std::nullopt : std::optional<std::uint32_t>(detail.level);
}

/// Whether the description differs from the instance in its transform at most.
bool only_moves(const InstanceRecord& instance, const InstanceDesc& desc) noexcept {
    return instance.mesh == desc.mesh.slot && instance.id == desc.id &&
           instance.bucket == desc.bucket && instance.layers == desc.layers &&
           instance.flags == desc.flags && instance.margin_pixels == desc.margin_pixels &&
           instance.own_bounds == no_index && std::holds_alternative<std::monostate>(desc.bounds) &&
           !instance.has_detail && !has_detail(desc);
}

void assign(SceneData& scene, std::uint32_t slot, const InstanceDesc& desc) {
    InstanceRecord& instance = scene.instances[slot];
    if (instance.mesh != desc.mesh.slot) {
        if (instance.mesh != no_index) scene.mesh_users.leave(scene, slot);
        instance.mesh = desc.mesh.slot;
        scene.mesh_users.join(scene, slot);
    }
    instance.id = desc.id;
    instance.layers = desc.layers;
    instance.margin_pixels = desc.margin_pixels;
    instance.bucket = static_cast<std::uint16_t>(desc.bucket);
    instance.flags = desc.flags;
    instance.has_detail = false;
    if (has_detail(desc)) assign_detail(scene, slot, desc.level, desc.distances);
    assign_bounds(scene, instance, desc.bounds);
    mark_edited(scene, slot, Edit::changed);
    move_instance(scene, slot, desc.transform);
}

InstanceHandle add_instance(SceneData& scene, const InstanceDesc& desc) {
    std::uint32_t slot = scene.first_free_instance;
    if (slot == no_index) {
        slot = static_cast<std::uint32_t>(scene.instances.size());
        scene.instances.emplace_back().generation = scene.first_generation & last_generation;
    } else {
        scene.first_free_instance = scene.instances[slot].id;
    }
    InstanceRecord& instance = scene.instances[slot];
    instance.generation = next_generation(instance.generation) & last_generation;
    assign(scene, slot, desc);
    ++scene.instance_count;
    ++scene.additions;
    return {slot, instance.generation};
}

void hide_instance(SceneData& scene, std::uint32_t slot, bool hidden) {
    if (scene.instances[slot].flags.hidden == hidden) return;
    mark_edited(scene, slot, Edit::changed);
    scene.instances[slot].flags.hidden = hidden;
}

/// The slot keeps its item until the commit, even if it is used again before then.
void free_instance(SceneData& scene, std::uint32_t slot) {
    InstanceRecord& instance = scene.instances[slot];
    assign_bounds(scene, instance, {});
    if (instance.moving) {
        const std::uint32_t index = instance.place.mover.index;
        scene.movers.states[index / leaf_size].removed |= LaneMask{1} << index % leaf_size;
    }
    scene.mesh_users.leave(scene, slot);
    --scene.instance_count;
    instance.mesh = no_index;
    instance.id = std::exchange(scene.first_free_instance, slot);
    mark_edited(scene, slot, Edit::changed);
}

}  // namespace

void refuse_instance(InstanceHandle handle) {
    throw make_error(ErrorCode::stale_handle, "instance %u (generation %u) is not in the scene: %s",
                     handle.slot, handle.generation, stale_handle_causes);
}

void refuse_instance(std::span<const InstanceHandle> handles, std::size_t index) {
    throw make_error(ErrorCode::stale_handle,
                     "instance %u (generation %u), at index %zu, is not in the scene: %s",
                     handles[index].slot, handles[index].generation, index, stale_handle_causes);
}

Result<void> Scene::set_bucket(std::uint32_t bucket, const BucketDesc& desc) noexcept {
    return with_data(data_, [&](SceneData& scene) -> Result<void> {
        check_bucket(bucket);
        if (desc.order > BucketOrder::by_id) {
            return Error(ErrorCode::invalid_argument, "the bucket's order is not a BucketOrder");
        }
        if (scene.bucket(bucket) == desc) return {};
        if (bucket >= scene.buckets.size()) scene.buckets.resize(bucket + 1);
        scene.edited_buckets.push_back(bucket);
        scene.buckets[bucket] = desc;
        scene.redescribed = true;
        return {};
    });
}

Result<void> Scene::reserve(std::uint32_t instances) noexcept {
    return with_data(data_, [&](SceneData& scene) -> Result<void> {
        if (instances > limits::instances) return too_many_instances();
        reserve_slots(scene, instances);
        if (instances > scene.instance_count) {
            make_room(scene.edited_instances, instances - scene.instance_count);
        }
        scene.reserved_instances = instances;
        return {};
    });
}

Result<InstanceHandle> Scene::add(const InstanceDesc& desc) noexcept {
    return with_data(data_, [&](SceneData& scene) -> Result<InstanceHandle> {
        Needs needs{.edits = 1, .additions = 1};
        needs.include(scene, desc);
        make_room_for(scene, needs);
        return add_instance(scene, desc);
    });
}

Result<void> Scene::add(std::span<const InstanceDesc> descs,
                        std::span<InstanceHandle> handles) noexcept {
    return with_data(data_, [&](SceneData& scene) -> Result<void> {
        if (!handles.empty() && handles.size() != descs.size()) {
            return bad_argument("%zu instances have room for %zu handles", descs.size(),
                                handles.size());
        }
        Needs needs{.edits = descs.size(), .additions = descs.size()};
        for (std::size_t index = 0; index < descs.size(); ++index) {
            try {
                needs.include(scene, descs[index]);
            } catch (const Error& error) {
                return make_error(error.code(), "at index %zu: %.200s", index, error.message());
            }
        }
        make_room_for(scene, needs);
        for (std::size_t index = 0; index < descs.size(); ++index) {
            const InstanceHandle handle = add_instance(scene, descs[index]);
            if (!handles.empty()) handles[index] = handle;
        }
        return {};
    });
}

Result<void> Scene::set(InstanceHandle instance, const InstanceDesc& desc) noexcept {
    return with_data(data_, [&](SceneData& scene) -> Result<void> {
        const InstanceRecord& record = find_instance(scene, instance);
        Needs needs{.edits = 1};
        needs.include(scene, desc);
        make_room_for(scene, needs);
        if (only_moves(record, desc)) {
            move_instance(scene, instance.slot, desc.transform);
        } else {
            assign(scene, instance.slot, desc);
        }
        return {};
    });
}

Result<InstanceDesc> Scene::get(InstanceHandle instance) const noexcept {
    return with_data(data_, [&](SceneData& scene) -> Result<InstanceDesc> {
        const InstanceRecord& record = find_instance(scene, instance);
        return InstanceDesc{
            .mesh = {record.mesh, scene.meshes[record.mesh].generation},
            .transform = record.transform(),
            .id = record.id,
            .bucket = record.bucket,
            .layers = record.layers,
            .flags = record.flags,
            .bounds = record.own_bounds == no_index ? Bounds{} : Bounds{scene.local_box(record)},
            .margin_pixels = record.margin_pixels,
            .level = pinned_level(scene.detail_of(record)),
            .distances = scene.detail_of(record).distances};
    });
}

Result<void> Scene::set_hidden(InstanceHandle instance, bool hidden) noexcept {
    return with_data(data_, [&](SceneData& scene) -> Result<void> {
        find_instance(scene, instance);
        hide_instance(scene, instance.slot, hidden);
        return {};
    });
}

Result<void> Scene::set_hidden(std::span<const InstanceHandle> instances, bool hidden) noexcept {
    return with_data(data_, [&](SceneData& scene) -> Result<void> {
        prepare_batch(scene, instances);
        for (const InstanceHandle instance : instances) hide_instance(scene, instance.slot, hidden);
        return {};
    });
}

Result<void> Scene::set_level(InstanceHandle instance,
                              std::optional<std::uint32_t> level) noexcept {
    return with_data(data_, [&](SceneData& scene) -> Result<void> {
        const DetailRecord detail = scene.detail_of(find_instance(scene, instance));
        check_level(level);
        if (level == pinned_level(detail)) return {};
        make_room_for(scene, {.edits = 1, .details = true});
        assign_detail(scene, instance.slot, level, detail.distances);
        mark_edited(scene, instance.slot, Edit::changed);
        return {};
    });
}

Result<void> Scene::set_bounds(InstanceHandle instance, const Bounds& bounds) noexcept {
    return with_data(data_, [&](SceneData& scene) -> Result<void> {
        InstanceRecord& record = find_instance(scene, instance);
        Needs needs{.edits = 1};
        needs.include(bounds);
        make_room_for(scene, needs);
        const bool was_deformed = record.own_bounds != no_index;
        assign_bounds(scene, record, bounds);
        mark_edited(
            scene, instance.slot,
            was_deformed == (record.own_bounds != no_index) ? Edit::refitted : Edit::changed);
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
