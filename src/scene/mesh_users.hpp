#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace sightline {

struct SceneData;

/// Finds the instances of a mesh, at no cost in memory until a mesh with several is changed. Until
/// then `MeshRecord::users` is the exclusive or of their slots, which names a lone instance. From
/// then on it starts a ring of them.
class MeshUsers {
public:
    /// Makes sure that `join` cannot fail for a slot below this.
    void reserve(std::size_t slots);

    /// Counts an instance among those of its mesh, or no longer.
    void join(SceneData& scene, std::uint32_t slot) noexcept;
    void leave(SceneData& scene, std::uint32_t slot) noexcept;

    /// Starts the rings, unless there are some.
    void link(SceneData& scene);

    /// Lists the mesh's instances as edited.
    void mark_instances(SceneData& scene, std::uint32_t mesh);

    [[nodiscard]] std::size_t bytes() const noexcept;

private:
    struct Links {
        std::uint32_t previous;
        std::uint32_t next;
    };

    std::vector<Links> links_;
    bool linked_ = false;
};

}  // namespace sightline
