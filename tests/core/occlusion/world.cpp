#include "world.hpp"

#include <algorithm>

namespace sightline::test {

Shape grid(std::uint32_t cells, float bumps) {
    Shape shape;
    Random random(cells);
    const auto along = [&](std::uint32_t step) {
        return static_cast<float>(step) / static_cast<float>(cells) - 0.5F;
    };
    for (std::uint32_t row = 0; row <= cells; ++row) {
        for (std::uint32_t column = 0; column <= cells; ++column) {
            shape.positions.insert(shape.positions.end(),
                                   {along(column), along(row), bumps * random.between(-1, 1)});
            if (row == cells || column == cells) continue;
            const std::uint32_t low = row * (cells + 1) + column;
            const std::uint32_t high = low + cells + 1;
            shape.indices.insert(shape.indices.end(),
                                 {low, low + 1, high + 1, low, high + 1, high});
        }
    }
    return shape;
}

Shape cube() {
    Shape shape{.indices = {0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                            2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5}};
    for (int corner = 0; corner < 8; ++corner) {
        for (int axis = 0; axis < 3; ++axis) {
            shape.positions.push_back((corner >> axis & 1) != 0 ? 0.5F : -0.5F);
        }
    }
    return shape;
}

Transform scaled(const Vec3& scale, const DVec3& position) {
    return {{scale[0], 0, 0, 0, scale[1], 0, 0, 0, scale[2]}, position};
}

std::uint32_t World::add(const Shape& shape, const Transform& transform, InstanceDesc desc) {
    desc.mesh = require(scene.add_mesh({.triangles = shape.triangles()}));
    desc.transform = transform;
    desc.id = static_cast<std::uint32_t>(entries.size());
    entries.push_back({require(scene.add(desc)), desc, shape});
    return desc.id;
}

std::uint32_t World::add_cube(const DVec3& centre, float side) {
    return add(cube(), scaled({side, side, side}, centre));
}

std::uint32_t World::add_wall(const DVec3& centre, float width, float height,
                              const InstanceDesc& desc) {
    return add(grid(1), scaled({width, height, 1}, centre), desc);
}

void World::move(std::uint32_t id, const Transform& transform) {
    entries[id].desc.transform = transform;
    require(scene.move(entries[id].handle, transform));
}

CpuCuller World::culler(const CpuOptions& options) {
    return require(CpuCuller::create(scene, options));
}

Ids World::drawn(CpuCuller& culler, const View& view) {
    require(scene.commit());
    const auto visible = require(culler.cull(view));
    Ids ids(visible.begin(), visible.end());
    std::sort(ids.begin(), ids.end());
    return ids;
}

Ids World::settled(const View& view, const CpuOptions& options) {
    CpuCuller fresh = culler(options);
    for (int frame = 0; frame < 3; ++frame) drawn(fresh, view);
    return drawn(fresh, view);
}

World random_world(Random& random, const DVec3& site, std::uint32_t count) {
    const std::vector<Shape> shapes{grid(1), grid(3), grid(4, 0.2F), cube()};
    World world;
    for (std::uint32_t index = 0; index < count; ++index) {
        Transform transform = random.transform(site, 20);
        const float size = random.one_in(6) ? random.between(2, 12) : random.between(0.02F, 1);
        for (float& element : transform.basis) element *= size;
        InstanceDesc desc{.layers = random.one_in(10) ? 2U : 1U};
        desc.flags.two_sided = random.one_in(2);
        desc.flags.see_through = random.one_in(10);
        desc.flags.hidden = random.one_in(20);
        world.add(shapes[random.below(shapes.size())], transform, desc);
    }
    return world;
}

std::vector<float> depths_of(const CpuCuller& culler, const View& view) {
    std::vector<float> depths(std::size_t{view.viewport.width} * view.viewport.height);
    require(culler.read_depth(depths));
    return depths;
}

}  // namespace sightline::test
