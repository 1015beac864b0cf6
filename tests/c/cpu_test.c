#include "world.h"

static uint32_t visible(const SlCpuCuller* culler, uint32_t view) {
    const SlInstanceList list = sl_cpu_visible(culler, view);
    return bits_of(list.ids, list.count);
}

static void run_jobs(void* calls, uint32_t count, SlJob job, void* data) {
    ++*(int*)calls;
    for (uint32_t index = 0; index < count; ++index) job(data, index);
}

static void each_view_has_its_own_settings(const World* world, SlCpuCuller* culler) {
    enum { PLAIN, NO_OCCLUSION, CUT, MASKED, MOVED, FRONT_CULLED, LOSSY, COUNT };
    SlView views[COUNT];
    for (int i = 0; i < COUNT; ++i) views[i] = world->view;
    views[NO_OCCLUSION].occlusion = false;
    views[CUT].clip_planes = &(SlPlane){{0, 0, -1}, -5};
    views[CUT].clip_plane_count = 1;
    views[MASKED].layers = 0;
    views[MOVED].origin[2] = 20;
    views[MOVED].occlusion = false;
    views[FRONT_CULLED].culled_faces = SL_CULL_FRONT_FACES;
    views[LOSSY].min_pixels = 12;
    OK(sl_cpu_cull(culler, views, COUNT, &last_error));

    CHECK(visible(culler, PLAIN) == (1 << WALL | 1 << SIGN));
    CHECK(visible(culler, NO_OCCLUSION) == (1 << WALL | 1 << CRATE | 1 << SIGN));
    CHECK(visible(culler, CUT) == (1 << CRATE | 1 << SIGN));
    CHECK(visible(culler, MASKED) == 0);
    CHECK(visible(culler, MOVED) == (1 << INSTANCE_COUNT) - 1);
    CHECK((visible(culler, FRONT_CULLED) & 1 << CRATE) != 0);
    CHECK(visible(culler, LOSSY) == 1 << WALL);
    CHECK(sl_cpu_counters(culler, PLAIN).polygons > 0);
    CHECK(sl_cpu_counters(culler, NO_OCCLUSION).polygons == 0);
}

static void the_depth_answers_questions(const World* world, SlCpuCuller* culler) {
    OK(sl_cpu_cull(culler, &world->view, 1, &last_error));
    uint8_t answers[2];
    const SlBox boxes[2] = {{{0, 0, -9}, {1, 1, -8}}, {{5, 0, -9}, {6, 1, -8}}};
    OK(sl_cpu_test_boxes(culler, boxes, answers, 2, 0, &last_error));
    CHECK(answers[0] == 0 && answers[1] == 1);
    const SlSphere spheres[2] = {{{5, 0, -9}, 1}, {{0, 0, -9}, 1}};
    OK(sl_cpu_test_spheres(culler, spheres, answers, 2, 0, &last_error));
    CHECK(answers[0] == 1 && answers[1] == 0);

    float depths[SIDE][SIDE];
    OK(sl_cpu_read_depth(culler, depths[0], sizeof depths / sizeof(float), 0, &last_error));
    CHECK(depths[0][0] == 1 && depths[SIDE / 2][SIDE / 2] > 0.66F &&
          depths[SIDE / 2][SIDE / 2] < 0.68F);
}

static void volumes_find_what_they_touch(const World* world, SlCpuCuller* culler) {
    SlWords ids;
    const SlSphereVolume sphere = {{6, 0, -10}, 2};
    OK(sl_cpu_cull_sphere(culler, &sphere, world->view.layers, &ids, &last_error));
    CHECK(bits_of(ids.data, ids.count) == 1 << SIGN);
    const SlConeVolume cone = {{0, 0, 0}, {0, 0, 1}, 20, 0.1F};
    OK(sl_cpu_cull_cone(culler, &cone, world->view.layers, &ids, &last_error));
    CHECK(bits_of(ids.data, ids.count) == 1 << TREE);
}

static void the_hosts_occluder_hides(const World* world, SlCpuCuller* culler) {
    SlOccluder occluder = sl_default_occluder();
    occluder.mesh = world->square;
    occluder.transform.position[0] = 1.8;
    occluder.transform.position[2] = -3;
    OK(sl_cpu_set_occluders(culler, &occluder, 1, &last_error));
    OK(sl_cpu_cull(culler, &world->view, 1, &last_error));
    CHECK(visible(culler, 0) == 1 << WALL);
}

static void far_instances_get_a_coarser_level(const World* world, SlCpuCuller* culler) {
    SlLevel level = sl_default_level();
    level.error = 0.2F;
    SlMeshDesc mesh = sl_default_mesh_desc();
    mesh.bounds = (SlBounds){SL_BOUNDS_BOX, {.box = {{-1, -1, 0}, {1, 1, 0}}}};
    mesh.coarser_levels = &level;
    mesh.coarser_level_count = 1;
    OK(sl_scene_set_mesh(world->scene, world->square, &mesh, &last_error));
    FAILS(sl_cpu_cull(culler, &world->view, 1, &last_error), SL_ERROR_OUT_OF_ORDER, "commit");
    OK(sl_scene_commit(world->scene, &last_error));

    SlView views[2] = {world->view, world->view};
    views[1].level_error_pixels = 100;
    for (int shared = 0; shared < 2; ++shared) {
        views[1].has_levels_from = shared == 1;
        OK(sl_cpu_cull(culler, views, 2, &last_error));
        const SlInstanceList list = sl_cpu_visible(culler, 1);
        CHECK(list.count == 3);
        for (size_t i = 0; i < list.count; ++i) {
            CHECK(list.levels[i] == (shared && list.ids[i] == WALL ? 0 : 1));
        }
    }
}

static void mistakes_of_c_are_refused(const World* world, SlCpuCuller* culler) {
    FAILS(sl_cpu_cull(culler, &(SlView){.viewport = {0, 0, 8, 8}}, 1, &last_error),
          SL_ERROR_INVALID_ARGUMENT, "");
    FAILS(sl_cpu_cull(culler, &world->view, 257, &last_error), SL_ERROR_LIMIT, "limit of 256");
    SlView view = world->view;
    view.clip_plane_count = 1;
    REFUSES_NULL(sl_cpu_cull(culler, &view, 1, &last_error));
    REFUSES_NULL(sl_cpu_cull(culler, NULL, 1, &last_error));
    REFUSES_NULL(sl_cpu_cull(NULL, &world->view, 1, &last_error));
    REFUSES_NULL(sl_cpu_test_boxes(culler, &(SlBox){0}, NULL, 1, 0, &last_error));
    REFUSES_NULL(sl_cpu_cull_sphere(culler, NULL, 1, &(SlWords){0}, &last_error));
    SlCpuCuller* other;
    REFUSES_NULL(sl_cpu_create(NULL, &(SlCpuOptions){0}, &other, &last_error));
    REFUSES_NULL(sl_cpu_create(world->scene, NULL, &other, &last_error));
    CHECK(sl_cpu_visible(NULL, 0).count == 0);

    OK(sl_cpu_cull(culler, &world->view, 1, &last_error));
    CHECK(visible(culler, 0) == (1 << WALL | 1 << SIGN));
}

void test_cpu(void) {
    void (*const cases[])(const World*, SlCpuCuller*) = {
        each_view_has_its_own_settings,    the_depth_answers_questions,
        volumes_find_what_they_touch,      the_hosts_occluder_hides,
        far_instances_get_a_coarser_level, mistakes_of_c_are_refused};
    int job_calls = 0;
    SlCpuOptions options = sl_default_cpu_options();
    options.jobs = (SlJobSystem){run_jobs, &job_calls, 4};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; ++i) {
        const World world = make_world();
        SlCpuCuller* culler;
        OK(sl_cpu_create(world.scene, &options, &culler, &last_error));
        cases[i](&world, culler);
        sl_scene_destroy(world.scene);
        sl_cpu_destroy(culler);
    }
    CHECK(job_calls > 0);
}
