#include <math.h>

#include "world.h"

static void an_instance_comes_back_as_it_was_set(const World* world) {
    SlInstanceDesc desc = sl_default_instance_desc();
    CHECK(desc.layers == UINT32_MAX && desc.transform.basis[4] == 1 && desc.flags == 0);
    desc.mesh = world->square;
    desc.transform.position[1] = 5e6;
    desc.id = 70;
    desc.bucket = 3;
    desc.layers = 6;
    desc.margin_pixels = 2;
    desc.bounds = (SlBounds){SL_BOUNDS_BOX, {.box = {{0, 0, 0}, {2, 4, 6}}}};

    SlInstanceDesc got;
    for (desc.flags = 1; desc.flags <= SL_INSTANCE_ONLY_CASTS; desc.flags *= 2) {
        OK(sl_scene_set(world->scene, world->instances[TREE], &desc, &last_error));
        OK(sl_scene_get(world->scene, world->instances[TREE], &got, &last_error));
        CHECK(got.flags == desc.flags);
    }
    CHECK(got.id == 70 && got.bucket == 3 && got.layers == 6 && got.margin_pixels == 2);
    CHECK(got.transform.position[1] == 5e6 && got.mesh.generation == world->square.generation);
    CHECK(got.bounds.kind == SL_BOUNDS_ORIENTED_BOX && got.bounds.as.oriented_box.centre[2] == 3);
    OK(sl_scene_set(world->scene, world->instances[TREE], &got, &last_error));

    OK(sl_scene_set_bounds(world->scene, world->instances[TREE], &(SlBounds){0}, &last_error));
    OK(sl_scene_set_hidden(world->scene, world->instances[TREE], true, &last_error));
    OK(sl_scene_get(world->scene, world->instances[TREE], &got, &last_error));
    CHECK(got.bounds.kind == SL_BOUNDS_NONE && (got.flags & SL_INSTANCE_HIDDEN) != 0);
}

static void instances_move_and_go_singly_or_together(const World* world) {
    SlTransform transforms[2] = {sl_default_transform(), sl_default_transform()};
    transforms[1].position[0] = 9;
    OK(sl_scene_move_many(world->scene, &world->instances[WALL], transforms, 2, &last_error));
    OK(sl_scene_move(world->scene, world->instances[SIGN], &transforms[1], &last_error));
    for (int id = WALL; id <= SIGN; ++id) {
        SlInstanceDesc got;
        OK(sl_scene_get(world->scene, world->instances[id], &got, &last_error));
        CHECK(got.transform.position[0] == (id == WALL ? 0 : 9));
    }

    OK(sl_scene_remove(world->scene, world->instances[TREE], &last_error));
    FAILS(sl_scene_remove_many(world->scene, world->instances, 4, &last_error),
          SL_ERROR_STALE_HANDLE, "instance");
    CHECK(sl_scene_instance_count(world->scene) == 3);
    OK(sl_scene_remove_many(world->scene, world->instances, 3, &last_error));
    OK(sl_scene_remove_mesh(world->scene, world->square, &last_error));
    CHECK(sl_scene_remove_mesh(world->scene, world->square, NULL) == SL_ERROR_STALE_HANDLE);
}

static void a_mesh_splits_into_clusters(const World* world) {
    SlWords indices;
    SlClusters clusters;
    OK(sl_scene_build_clusters(world->scene, world->square, &indices, &last_error));
    OK(sl_scene_clusters(world->scene, world->square, &clusters, &last_error));
    CHECK(indices.count == 6 && bits_of(indices.data, indices.count) == 0xF);
    CHECK(clusters.count == 1 && clusters.data[0].index_count == 6);
    CHECK(clusters.data[0].bounds.max[1] == 1 && clusters.data[0].cone_axis[2] > 0.9F);
}

static void lights_are_set_and_updated(const World* world) {
    SlLight lights[2] = {sl_default_light(), sl_default_light()};
    OK(sl_scene_set_lights(world->scene, lights, 2, &last_error));
    lights[0].range = 4;
    OK(sl_scene_update_lights(world->scene, 1, lights, 1, &last_error));
    const SlLights got = sl_scene_lights(world->scene);
    CHECK(got.count == 2 && isinf(got.data[0].range) && got.data[1].range == 4);
    OK(sl_scene_set_lights(world->scene, NULL, 0, &last_error));
    CHECK(sl_scene_lights(world->scene).count == 0);
}

static void a_tile_is_added_moved_and_hidden_in_batches(const World* world) {
    SlScene* const scene = world->scene;
    SlInstanceDesc descs[2] = {sl_default_instance_desc(), sl_default_instance_desc()};
    descs[0].mesh = world->square;
    descs[1].distances.to = 30;
    SlInstanceHandle tile[2];
    FAILS(sl_scene_add_many(scene, descs, tile, 2, &last_error), SL_ERROR_STALE_HANDLE, "index 1");
    descs[1].mesh = world->square;
    OK(sl_scene_reserve_meshes(scene, 10, &last_error));
    OK(sl_scene_add_many(scene, descs, tile, 2, &last_error));
    CHECK(sl_scene_instance_count(scene) == INSTANCE_COUNT + 2);

    const float rows[2][12] = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0},
                               {1, 2, 0, 7, 0, 1, 0, 8, 0, 0, 1, 9}};
    const SlMatrixArray matrices = {rows, sizeof rows, SL_MATRIX_ROWS_3X4, .origin = {0, 0, 100}};
    OK(sl_scene_move_matrices(scene, tile, 2, &matrices, &last_error));
    OK(sl_scene_set_hidden_many(scene, tile, 2, true, &last_error));
    OK(sl_scene_set_level(scene, tile[1], 2, &last_error));
    SlInstanceDesc got;
    OK(sl_scene_get(scene, tile[1], &got, &last_error));
    CHECK(got.transform.basis[3] == 2 && got.transform.position[2] == 109);
    CHECK(got.flags == SL_INSTANCE_HIDDEN && got.level == 2 && got.distances.to == 30);
    OK(sl_scene_get(scene, tile[0], &got, &last_error));
    CHECK(got.level == SL_ANY_LEVEL && isinf(got.distances.to));
    REFUSES_NULL(sl_scene_move_matrices(scene, tile, 2, NULL, &last_error));
}

static void room_is_reserved_up_to_the_limit(const World* world) {
    const size_t before = sl_scene_bytes(world->scene);
    OK(sl_scene_reserve(world->scene, 100000, &last_error));
    CHECK(sl_scene_bytes(world->scene) > before);
    FAILS(sl_scene_reserve(world->scene, UINT32_MAX, &last_error), SL_ERROR_LIMIT, "instances");
    const SlBucketDesc bucket = sl_default_bucket_desc();
    OK(sl_scene_set_bucket(world->scene, 1, &bucket, &last_error));
    FAILS(sl_scene_set_bucket(world->scene, UINT32_MAX, &bucket, &last_error), SL_ERROR_LIMIT,
          "bucket");
}

static void mistakes_of_c_are_refused(const World* world) {
    SlScene* const scene = world->scene;
    const SlInstanceHandle wall = world->instances[WALL];
    const size_t bytes = sl_scene_bytes(scene);

    SlInstanceDesc desc = {.mesh = world->square};
    FAILS(sl_scene_add(scene, &desc, NULL, &last_error), SL_ERROR_INVALID_ARGUMENT, "sl_default_");
    desc = sl_default_instance_desc();
    desc.mesh = world->square;
    desc.flags = 2 * SL_INSTANCE_ONLY_CASTS;
    FAILS(sl_scene_add(scene, &desc, NULL, &last_error), SL_ERROR_INVALID_ARGUMENT, "unknown bit");
    FAILS(sl_scene_set_bounds(scene, wall, &(SlBounds){.kind = 3}, &last_error),
          SL_ERROR_INVALID_ARGUMENT, "kind of bounds");

    SlMeshHandle handle;
    SlMeshDesc mesh = sl_default_mesh_desc();
    REFUSES_NULL(sl_scene_add_mesh(scene, &mesh, NULL, &last_error));
    mesh.coarser_level_count = SIZE_MAX;
    FAILS(sl_scene_add_mesh(scene, &mesh, &handle, &last_error), SL_ERROR_LIMIT, "coarser_levels");
    mesh.coarser_level_count = 1;
    REFUSES_NULL(sl_scene_add_mesh(scene, &mesh, &handle, &last_error));
    mesh.coarser_level_count = 0;
    mesh.triangles.float_count = 9;
    REFUSES_NULL(sl_scene_set_mesh(scene, world->square, &mesh, &last_error));

    SlScene* made = scene;
    REFUSES_NULL(sl_scene_create(NULL, &made, &last_error));
    CHECK(made == NULL);
    REFUSES_NULL(sl_scene_create(&(SlSceneDesc){0}, NULL, &last_error));
    REFUSES_NULL(sl_scene_commit(NULL, &last_error));
    REFUSES_NULL(sl_scene_add(scene, NULL, NULL, &last_error));
    REFUSES_NULL(sl_scene_get(scene, wall, NULL, &last_error));
    REFUSES_NULL(sl_scene_move(scene, wall, NULL, &last_error));
    REFUSES_NULL(sl_scene_move_many(scene, &wall, NULL, 1, &last_error));
    REFUSES_NULL(sl_scene_remove_many(scene, NULL, 1, &last_error));
    REFUSES_NULL(sl_scene_build_clusters(scene, world->square, NULL, &last_error));
    REFUSES_NULL(sl_scene_set_lights(scene, NULL, 1, &last_error));
    CHECK(sl_scene_instance_count(NULL) == 0 && sl_scene_lights(NULL).count == 0);
    sl_scene_destroy(NULL);

    CHECK(sl_scene_instance_count(scene) == INSTANCE_COUNT && sl_scene_bytes(scene) == bytes);
}

void test_scene(void) {
    void (*const cases[])(const World*) = {an_instance_comes_back_as_it_was_set,
                                           instances_move_and_go_singly_or_together,
                                           a_mesh_splits_into_clusters,
                                           lights_are_set_and_updated,
                                           room_is_reserved_up_to_the_limit,
                                           mistakes_of_c_are_refused,
                                           a_tile_is_added_moved_and_hidden_in_batches};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; ++i) {
        const World world = make_world();
        cases[i](&world);
        sl_scene_destroy(world.scene);
    }
}
