#include "world.h"

#include <stdio.h>
#include <stdlib.h>

SlError last_error;

const float places[INSTANCE_COUNT][3] = {{0, 0, -3}, {0, 0, -10}, {6, 0, -10}, {0, 0, 10}};
const float square_positions[12] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};
const uint32_t square_indices[6] = {0, 1, 2, 0, 2, 3};

void check(bool holds, const char* text, const char* file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: failed: %s\nThe last error: %s\n", file, line, text,
                last_error.message);
        exit(EXIT_FAILURE);
    }
    memset(&last_error, 0, sizeof last_error);
}

World make_world(void) {
    World world;
    const SlSceneDesc scene = sl_default_scene_desc();
    OK(sl_scene_create(&scene, &world.scene, &last_error));

    SlMeshDesc mesh = sl_default_mesh_desc();
    mesh.triangles = (SlTriangles){square_positions, 12, square_indices, 6, 3};
    mesh.range.count = 6;
    OK(sl_scene_add_mesh(world.scene, &mesh, &world.square, &last_error));

    SlInstanceDesc instance = sl_default_instance_desc();
    instance.mesh = world.square;
    for (instance.id = 0; instance.id < INSTANCE_COUNT; ++instance.id) {
        for (int i = 0; i < 3; ++i) instance.transform.position[i] = places[instance.id][i];
        OK(sl_scene_add(world.scene, &instance, &world.instances[instance.id], &last_error));
    }
    SlLight lights[3] = {sl_default_light(), sl_default_light(), sl_default_light()};
    lights[1].range = lights[2].range = 0.5F;
    lights[1].position[2] = -2;
    lights[2].position[2] = 10;
    OK(sl_scene_set_lights(world.scene, lights, 3, &last_error));
    OK(sl_scene_commit(world.scene, &last_error));

    const float projection[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -1, 0, 0, -1, 0};
    world.view = sl_default_view();
    memcpy(world.view.projection, projection, sizeof projection);
    world.view.viewport = (SlViewport){0, 0, SIDE, SIDE};
    return world;
}

uint32_t bits_of(const uint32_t* ids, size_t count) {
    uint32_t bits = 0;
    for (size_t i = 0; i < count; ++i) bits |= 1U << ids[i];
    return bits;
}
