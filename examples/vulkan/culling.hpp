// All that concerns Sightline.
#pragma once

#include <sightline/vulkan.hpp>

#include "host.hpp"

using namespace sightline;

template <typename Value>
Value must(Result<Value> result) {
    if (!result) throw std::runtime_error(result.error().message());
    if constexpr (!std::is_void_v<Value>) return *std::move(result);
}

inline Scene describe(std::span<const Cube> cubes) {
    Scene scene = must(Scene::create());
    const MeshDesc cube{.bounds = Box{{-1, -1, -1}, {1, 1, 1}}, .range = {0, 36}};
    const MeshHandle mesh = must(scene.add_mesh(cube));
    for (std::uint32_t id = 0; const auto& [x, y, z, half] : cubes) {
        const Transform transform{{half, 0, 0, 0, half, 0, 0, 0, half}, {x, y, z}};
        must(scene.add({.mesh = mesh, .transform = transform, .id = id++}));
    }
    must(scene.commit());
    return scene;
}

inline VulkanCuller create_culler(const Gpu& gpu, const Scene& scene) {
    const GpuFeatures enabled{.draw_count = true, .multi_draw = true, .first_instance = true};
    const VulkanHost host{gpu.instance, gpu.physical, gpu.device, vkGetInstanceProcAddr, enabled};
    return must(VulkanCuller::create(host, scene));
}

// The exact frame. The host tests with LESS, so its colour pass clears the early depth; with
// LESS_OR_EQUAL it could keep that.
inline void record_culled(VulkanCuller& culler, Host& host, const Camera& camera) {
    const auto draw = [&](DrawList list) {
        for (const BucketRange& range : culler.ranges(list)) culler.draw(host.commands, range, 0);
    };
    must(culler.record_early(
        host.commands, {camera.view, camera.projection, {0, 0, side, side}, conventions::vulkan}));
    host.begin_pass(camera, Pass::depth);
    draw(DrawList::early);
    host.end_pass();

    const auto& [image, view, format, usage] = host.depth;
    must(culler.record_late(host.commands, {image, view, format, {side, side}, usage}));
    host.begin_pass(camera, Pass::colour);
    draw(DrawList::combined);
    draw(DrawList::see_through);
    host.end_pass();
}
