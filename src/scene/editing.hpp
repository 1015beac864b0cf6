#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "scene/scene_data.hpp"
#include "support/errors.hpp"
#include "support/prefetch.hpp"

// What the methods of Scene share. Checks throw an Error, which `with_data` turns into a result.

namespace sightline {

/// Runs the body of a method of Scene.
template <typename Body>
auto with_data(const std::shared_ptr<SceneData>& data, Body&& body) noexcept
    -> decltype(body(*data)) {
    if (!data) return Error(ErrorCode::invalid_argument, "the scene was moved from");
    return guarded([&] { return body(*data); });
}

inline constexpr const char* stale_handle_causes =
    "it was removed, or it is another scene's; use the handles that this scene gave";

inline MeshRecord& find_mesh(SceneData& scene, MeshHandle handle) {
    if (handle.slot < scene.meshes.size()) {
        MeshRecord& mesh = scene.meshes[handle.slot];
        if (mesh.generation == handle.generation && !mesh.levels.empty()) return mesh;
    }
    throw make_error(ErrorCode::stale_handle, "mesh %u (generation %u) is not in the scene: %s",
                     handle.slot, handle.generation, stale_handle_causes);
}

inline constexpr std::uint32_t last_generation = (1U << generation_bits) - 1;

/// Never 0, which is the generation of the handle that names nothing.
inline std::uint32_t next_generation(std::uint32_t generation) noexcept {
    return generation % last_generation + 1;
}

/// Lists an instance for the next commit. It cannot fail once that list has room.
inline void mark_edited(SceneData& scene, std::uint32_t slot, Edit edit) {
    InstanceRecord& instance = scene.instances[slot];
    if (instance.edit == Edit::none) scene.edited_instances.push_back(slot);
    if (edit > instance.edit) instance.edit = edit;
    if (edit == Edit::changed) scene.redescribed = true;
}

inline bool is_live(const SceneData& scene, InstanceHandle handle) noexcept {
    if (handle.slot >= scene.instances.size()) return false;
    const InstanceRecord& instance = scene.instances[handle.slot];
    return instance.generation == handle.generation && instance.mesh != no_index;
}

[[noreturn]] void refuse_instance(InstanceHandle handle);
[[noreturn]] void refuse_instance(std::span<const InstanceHandle> handles, std::size_t index);

inline InstanceRecord& find_instance(SceneData& scene, InstanceHandle handle) {
    if (!is_live(scene, handle)) refuse_instance(handle);
    return scene.instances[handle.slot];
}

/// Asks for the record that a loop over a batch will soon need.
inline void look_ahead(const SceneData& scene, std::span<const InstanceHandle> handles,
                       std::size_t index) noexcept {
    const std::size_t ahead = index + 16;
    if (ahead < handles.size() && handles[ahead].slot < scene.instances.size()) {
        prefetch(scene.instances[handles[ahead].slot]);
    }
}

inline bool is_mirrored(const Transform& transform) noexcept {
    const auto at = [&](int index) { return double{transform.basis[index]}; };
    return at(0) * (at(4) * at(8) - at(5) * at(7)) - at(3) * (at(1) * at(8) - at(2) * at(7)) +
               at(6) * (at(1) * at(5) - at(2) * at(4)) <
           0;
}

/// It cannot fail once the list of edited instances has room.
inline void move_instance(SceneData& scene, std::uint32_t slot, const Transform& transform) {
    InstanceRecord& instance = scene.instances[slot];
    if (instance.moving) {
        *instance.place.mover.transform = transform;
        scene.movers.note_moves(instance.place.mover.index, 1);
        return;
    }
    const bool mirrored = is_mirrored(transform);
    mark_edited(scene, slot, mirrored == instance.mirrored ? Edit::moved : Edit::changed);
    instance.place.still = transform;
    instance.mirrored = mirrored;
}

/// `bounds` must hold a box.
OrientedBox checked_box(const Bounds& bounds);

}  // namespace sightline
