// A host with fast maths and no exceptions. The library must still see what is not a number, and
// still return its errors.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdio>

#include <sightline/cpu.hpp>

#if !defined(__FAST_MATH__) || defined(__cpp_exceptions)
#error "The host must keep its own flags."
#endif

using namespace sightline;

namespace {

int failures = 0;

void expect(bool holds, const char* rule) {
    if (holds) return;
    std::printf("Failed: %s\n", rule);
    ++failures;
}

}  // namespace

int main(int count, char** /*arguments*/) {
    // These give the linker the host's own copies, which take every number as finite.
    expect(std::isfinite(static_cast<float>(count)) && std::isfinite(static_cast<double>(count)) &&
               !std::isnan(static_cast<float>(count)) && !std::isnan(static_cast<double>(count)),
           "a count is a number");
    const auto not_a_number = std::bit_cast<float>(0x7FC00000U + static_cast<unsigned>(count));

    constexpr std::array<float, 12> corners{-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};
    constexpr std::array<std::uint32_t, 6> indices{0, 1, 2, 0, 2, 3};
    Scene scene = *Scene::create();
    const MeshHandle square = *scene.add_mesh({.triangles = {corners, indices}});
    const auto add = [&](std::uint32_t id, float size, const DVec3& position) {
        const Transform transform{{size, 0, 0, 0, size, 0, 0, 0, 1}, position};
        expect(static_cast<bool>(scene.add({.mesh = square, .transform = transform, .id = id})),
               "an instance is added");
    };
    add(0, 50, {0, 0, -10});
    add(1, 1, {0, 0, -30});
    add(2, 1, {0, 0, -5});
    add(3, 1, {0, 0, 30});
    add(4, not_a_number, {0, 0, 30});
    expect(static_cast<bool>(scene.commit()), "the scene is committed");

    View view{.projection = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -1, 0, 0, -2, 0},
              .viewport = {0, 0, 256, 256}};
    CpuCuller culler = *CpuCuller::create(scene, {.back_off = false});
    expect(std::ranges::is_permutation(*culler.cull(view), std::array<std::uint32_t, 3>{0, 2, 4}),
           "what is hidden or behind is culled, and what has no place is kept");

    view.view[12] = not_a_number;
    expect(!culler.cull(view), "a view that is not a number is refused");
    const Light light{.range = not_a_number};
    expect(!scene.set_lights({&light, 1}), "a range that is not a number is refused");
    return failures;
}
