// The smallest use of Sightline. Of four squares, the wall hides one and another is out of view.
// `*` ends the program with the message of a failed result; an engine would test each first.

#include <array>
#include <cstdint>
#include <cstdio>

#include <sightline/cpu.hpp>

using namespace sightline;

namespace {

constexpr std::array<float, 12> positions{-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};
constexpr std::array<std::uint32_t, 6> indices{0, 1, 2, 0, 2, 3};
constexpr std::array names{"wall", "crate behind the wall", "sign", "tree behind the eye"};
constexpr std::array<DVec3, 4> places{{{0, 0, -3}, {0, 0, -10}, {6, 0, -10}, {0, 0, 10}}};

// The eye is at zero and looks along -z, with 90 degrees of view and a near plane at 0.1.
constexpr Matrix4 view_matrix = identity_matrix;
constexpr Matrix4 projection{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -1, 0, 0, -0.1F, 0};

void draw(std::uint32_t id) {
    std::printf("draw %s\n", names.at(id));
}

}  // namespace

int main() {
    Scene scene = *Scene::create();
    const MeshHandle square = *scene.add_mesh({.triangles = {positions, indices}});
    for (std::uint32_t id = 0; id < places.size(); ++id)
        *scene.add({.mesh = square, .transform = {.position = places[id]}, .id = id});
    CpuCuller culler = *CpuCuller::create(scene);

    // Each frame:
    if (const Result<void> done = scene.commit(); !done) std::puts(done.error().message());
    const View view{.view = view_matrix, .projection = projection, .viewport = {0, 0, 512, 512}};
    for (const std::uint32_t id : *culler.cull(view)) draw(id);
}
