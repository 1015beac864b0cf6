#pragma once

#include <cstdint>
#include <memory>

#include "scene/scene_data.hpp"
#include "support/errors.hpp"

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
    if (instance.edit != Edit::changed) instance.edit = edit;
}

/// `bounds` must hold a box.
OrientedBox checked_box(const Bounds& bounds);

}  // namespace sightline
