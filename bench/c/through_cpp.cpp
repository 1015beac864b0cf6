#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <vector>

#include "sightline/cpu.hpp"
#include "work.h"

using namespace sightline;

namespace {

struct State {
    Scene scene;
    std::vector<InstanceHandle> handles;
    std::vector<Transform> transforms;
    std::optional<CpuCuller> culler{};
    View view{.viewport = {0, 0, 1024, 1024}};
};

template <typename Value>
Value checked(Result<Value>&& result) {
    if (!result) {
        std::fprintf(stderr, "%s\n", result.error().message());
        std::exit(EXIT_FAILURE);
    }
    if constexpr (!std::is_void_v<Value>) return *std::move(result);
}

void* cpp_build(const Input* input) {
    auto* state = new State{checked(Scene::create()), std::vector<InstanceHandle>(input->count),
                            std::vector<Transform>(input->count)};
    InstanceDesc desc{.mesh = checked(state->scene.add_mesh(
                          {.triangles = {{input->positions, 24}, {input->indices, 36}}}))};
    for (std::size_t i = 0; i < input->count; ++i) {
        desc.id = static_cast<std::uint32_t>(i);
        std::copy_n(input->places + 3 * i, 3, desc.transform.position.begin());
        state->transforms[i] = desc.transform;
        state->handles[i] = checked(state->scene.add(desc));
    }
    checked(state->scene.commit());

    state->culler = checked(CpuCuller::create(state->scene));
    std::copy_n(input->projection, 16, state->view.projection.begin());
    return state;
}

void cpp_move_singly(void* opaque, double height) {
    State& state = *static_cast<State*>(opaque);
    const std::span<Transform> transforms = state.transforms;
    for (std::size_t i = 0; i < transforms.size(); ++i) {
        transforms[i].position[1] = height;
        checked(state.scene.move(state.handles[i], transforms[i]));
    }
    checked(state.scene.commit());
}

void cpp_move_together(void* opaque, double height) {
    State& state = *static_cast<State*>(opaque);
    for (Transform& transform : state.transforms) transform.position[1] = height;
    checked(state.scene.move(state.handles, state.transforms));
    checked(state.scene.commit());
}

std::size_t cpp_cull(void* opaque, double height) {
    State& state = *static_cast<State*>(opaque);
    state.view.origin[1] = height;
    return checked(state.culler->cull(state.view)).size();
}

void cpp_destroy(void* opaque) {
    delete static_cast<State*>(opaque);
}

}  // namespace

const Work through_cpp{cpp_build, cpp_move_singly, cpp_move_together, cpp_cull, cpp_destroy};
