#pragma once

#include <cstdint>
#include <vector>

#include "sightline/cpu.hpp"
#include "support.hpp"

namespace sightline::test {

struct Shape {
    std::vector<float> positions;
    std::vector<std::uint32_t> indices;

    [[nodiscard]] Triangles triangles() const { return {positions, indices}; }
};

/// A unit square around the origin that faces +Z, as `cells` by `cells` quads. With `bumps`, its
/// vertices leave the plane by up to that much.
Shape grid(std::uint32_t cells, float bumps = 0);
Shape cube();

Transform scaled(const Vec3& scale, const DVec3& position);

/// The target of a desktop GPU, with occlusion always on.
inline constexpr CpuOptions desktop{.back_off = false, .depth_bits = 24, .subpixel_bits = 8};

/// A scene whose meshes have triangles, with a plain record of it. An id is an index.
class World {
public:
    struct Entry {
        InstanceHandle handle;
        InstanceDesc desc;
        Shape shape;
    };

    /// Each shape gets a mesh of its own.
    std::uint32_t add(const Shape& shape, const Transform& transform, InstanceDesc desc = {});
    std::uint32_t add_cube(const DVec3& centre, float side = 1);
    /// Faces +Z.
    std::uint32_t add_wall(const DVec3& centre, float width = 40, float height = 40,
                           const InstanceDesc& desc = {});
    void move(std::uint32_t id, const Transform& transform);

    CpuCuller culler(const CpuOptions& options = desktop);

    /// Commits, and culls one frame. Sorted.
    Ids drawn(CpuCuller& culler, const View& view);
    /// The fourth frame of a new culler.
    Ids settled(const View& view, const CpuOptions& options = desktop);

    Scene scene = require(Scene::create());
    std::vector<Entry> entries;
};

/// Walls, bumpy sheets and boxes of all sizes and kinds around `site`.
World random_world(Random& random, const DVec3& site, std::uint32_t count);

std::vector<float> depths_of(const CpuCuller& culler, const View& view);

}  // namespace sightline::test
