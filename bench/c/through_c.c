#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sightline/sightline.h"
#include "work.h"

typedef struct State {
    uint32_t count;
    SlScene* scene;
    SlCpuCuller* culler;
    SlInstanceHandle* handles;
    SlTransform* transforms;
    SlView view;
} State;

static SlError error;

static void check(SlStatus status) {
    if (status == SL_OK) return;
    fprintf(stderr, "%s\n", error.message);
    exit(EXIT_FAILURE);
}

static void* allocate(size_t bytes) {
    void* memory = calloc(bytes, 1);
    if (memory == NULL) abort();
    return memory;
}

static void* c_build(const Input* input) {
    State* state = allocate(sizeof *state);
    state->count = input->count;
    state->handles = allocate(input->count * sizeof *state->handles);
    state->transforms = allocate(input->count * sizeof *state->transforms);
    const SlSceneDesc scene = sl_default_scene_desc();
    check(sl_scene_create(&scene, &state->scene, &error));

    SlMeshDesc mesh = sl_default_mesh_desc();
    mesh.triangles = (SlTriangles){input->positions, 24, input->indices, 36, 3};
    SlInstanceDesc desc = sl_default_instance_desc();
    check(sl_scene_add_mesh(state->scene, &mesh, &desc.mesh, &error));
    for (size_t i = 0; i < input->count; ++i) {
        desc.id = (uint32_t)i;
        memcpy(desc.transform.position, input->places + 3 * i, sizeof desc.transform.position);
        state->transforms[i] = desc.transform;
        check(sl_scene_add(state->scene, &desc, &state->handles[i], &error));
    }
    check(sl_scene_commit(state->scene, &error));

    const SlCpuOptions options = sl_default_cpu_options();
    check(sl_cpu_create(state->scene, &options, &state->culler, &error));
    state->view = sl_default_view();
    memcpy(state->view.projection, input->projection, sizeof state->view.projection);
    state->view.viewport = (SlViewport){0, 0, 1024, 1024};
    return state;
}

static void c_move_singly(void* opaque, double height) {
    const State state = *(State*)opaque;
    for (size_t i = 0; i < state.count; ++i) {
        state.transforms[i].position[1] = height;
        check(sl_scene_move(state.scene, state.handles[i], &state.transforms[i], &error));
    }
    check(sl_scene_commit(state.scene, &error));
}

static void c_move_together(void* opaque, double height) {
    const State state = *(State*)opaque;
    for (size_t i = 0; i < state.count; ++i) state.transforms[i].position[1] = height;
    check(sl_scene_move_many(state.scene, state.handles, state.transforms, state.count, &error));
    check(sl_scene_commit(state.scene, &error));
}

static size_t c_cull(void* opaque, double height) {
    State* state = opaque;
    state->view.origin[1] = height;
    check(sl_cpu_cull(state->culler, &state->view, 1, &error));
    return sl_cpu_visible(state->culler, 0).count;
}

static void c_destroy(void* opaque) {
    State* state = opaque;
    sl_cpu_destroy(state->culler);
    sl_scene_destroy(state->scene);
    free(state->handles);
    free(state->transforms);
    free(state);
}

const Work through_c = {c_build, c_move_singly, c_move_together, c_cull, c_destroy};
