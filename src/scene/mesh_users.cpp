#include "scene/mesh_users.hpp"

#include "scene/editing.hpp"
#include "support/vectors.hpp"

namespace sightline {

void MeshUsers::reserve(std::size_t slots) {
    if (linked_ && links_.size() < slots) links_.resize(slots);
}

void MeshUsers::join(SceneData& scene, std::uint32_t slot) noexcept {
    MeshRecord& mesh = scene.meshes[scene.instances[slot].mesh];
    if (!linked_) {
        mesh.users ^= slot;
    } else if (mesh.instance_count == 0) {
        links_[slot] = {slot, slot};
        mesh.users = slot;
    } else {
        const std::uint32_t last = links_[mesh.users].previous;
        links_[slot] = {last, mesh.users};
        links_[last].next = links_[mesh.users].previous = slot;
    }
    ++mesh.instance_count;
}

void MeshUsers::leave(SceneData& scene, std::uint32_t slot) noexcept {
    MeshRecord& mesh = scene.meshes[scene.instances[slot].mesh];
    if (linked_) {
        const auto [previous, next] = links_[slot];
        links_[previous].next = next;
        links_[next].previous = previous;
        mesh.users = next;
    } else {
        mesh.users ^= slot;
    }
    --mesh.instance_count;
}

void MeshUsers::link(SceneData& scene) {
    if (linked_) return;
    links_.resize(scene.instances.capacity());
    linked_ = true;
    for (MeshRecord& mesh : scene.meshes) mesh.instance_count = 0;
    for (std::uint32_t slot = 0; slot < scene.instances.size(); ++slot) {
        if (scene.instances[slot].mesh != no_index) join(scene, slot);
    }
}

void MeshUsers::mark_instances(SceneData& scene, std::uint32_t mesh) {
    const MeshRecord& record = scene.meshes[mesh];
    if (record.instance_count > 1) link(scene);
    std::uint32_t slot = record.users;
    for (std::uint32_t left = record.instance_count; left > 0; --left) {
        mark_edited(scene, slot, Edit::refitted);
        if (linked_) slot = links_[slot].next;
    }
}

std::size_t MeshUsers::bytes() const noexcept {
    return bytes_of(links_);
}

}  // namespace sightline
