// The program of docs/vulkan.md: it culls with compute shaders, and checks each frame.

#include <cstdio>
#include <sightline/vulkan.hpp>

#include "host.hpp"

using namespace sightline;

Scene describe(const Host& host) {
    Scene scene = *Scene::create();
    const MeshHandle mesh = *scene.add_mesh(
        {.bounds = Box{{-1, -1, -1}, {1, 1, 1}}, .range = {.first = 0, .count = 36}});
    for (std::uint32_t id = 0; const Matrix& matrix : host.model_matrices) {
        *scene.add({.mesh = mesh, .transform = *Transform::from_matrix(matrix.data()), .id = id++});
    }
    return scene;
}

VulkanCuller create_culler(const Gpu& gpu, const Scene& scene) {
    const GpuFeatures enabled{.draw_count = true, .multi_draw = true, .first_instance = true};
    const VulkanHost host{gpu.instance, gpu.physical, gpu.device, vkGetInstanceProcAddr, enabled};
    return *VulkanCuller::create(host, scene, {.early_depth_only = true});
}

void record_culled(VulkanCuller& culler, Host& host) {
    const auto draw = [&](DrawList list) {
        for (const BucketRange& range : culler.ranges(list)) {
            culler.draw(host.commands, range, Host::id_binding);
        }
    };
    const View view{
        host.camera.view, host.camera.projection, {0, 0, side, side}, conventions::vulkan};
    *culler.record_early(host.commands, view);
    host.begin_pass(Pass::depth);
    draw(DrawList::early);
    host.end_pass();

    const auto& [image, image_view, format, usage] = host.depth;
    *culler.record_late(host.commands, {image, image_view, format, {side, side}, usage});
    host.begin_pass(Pass::colour);
    draw(DrawList::combined);
    draw(DrawList::see_through);
    host.end_pass();
}

int main() {
    Gpu gpu;
    Host host(gpu);
    Scene scene = describe(host);
    VulkanCuller culler = create_culler(gpu, scene);

    for (int frame = 0; frame < 4; ++frame, host.step_sideways()) {
        *scene.commit();
        host.begin_frame();
        record_culled(culler, host);
        const std::vector culled = host.end_frame();

        host.begin_frame();
        host.record_unculled();
        if (host.end_frame() != culled) return 1;
    }
    const CullCounters counters = culler.report().counters[0];
    std::printf("The same picture, from %u of %u\n", counters.drawn_early + counters.drawn_late,
                scene.instance_count());
}
