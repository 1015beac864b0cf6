// The program of docs/cpu.md: it culls a frame on the CPU, and checks it.

#include <cstdio>
#include <sightline/check.hpp>
#include <sightline/cpu.hpp>

#include "host.hpp"

using namespace sightline;

Scene describe(const Host& host) {
    Scene scene = *Scene::create();
    const MeshHandle mesh = *scene.add_mesh({.triangles = {Host::positions, Host::indices}});
    for (std::uint32_t id = 0; const Matrix& matrix : host.model_matrices) {
        *scene.add({.mesh = mesh, .transform = *Transform::from_matrix(matrix.data()), .id = id++});
    }
    return scene;
}

int main() {
    const Host host;
    Scene scene = describe(host);
    CpuCuller culler = *CpuCuller::create(scene);

    // On each frame:
    *scene.commit();
    const View view{.view = Host::view_matrix,
                    .projection = Host::projection,
                    .viewport = {0, 0, Host::size, Host::size}};
    const std::span<const std::uint32_t> visible = *culler.cull(view);
    const Picture culled = host.draw(visible);

    const Picture all = host.draw_all();
    const HostReport report = *check_host(scene, view, {all.depths, Host::size, Host::size});
    for (const Finding& mistake : report.mistakes) std::puts(mistake.message.c_str());
    if (!report.mistakes.empty() || culled.pixels != all.pixels) return 1;
    std::printf("The same picture, from %zu of %u\n", visible.size(), scene.instance_count());
}
