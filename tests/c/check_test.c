#include "world.h"

static void an_empty_picture_lacks_the_wall(const World* world) {
    static uint16_t depths[SIDE * SIDE];
    memset(depths, 0xff, sizeof depths);
    SlDepthPicture picture = {.depths16 = depths,
                              .depth_count = sizeof depths / sizeof *depths,
                              .width = SIDE,
                              .height = SIDE};
    SlHostReport* report;
    OK(sl_check_host(world->scene, &world->view, &picture, &report, &last_error));
    const SlFindings mistakes = sl_host_report_mistakes(report);
    CHECK(mistakes.count >= 1 && mistakes.data[0].fact == SL_FACT_OCCLUDER);
    CHECK(mistakes.data[0].id == WALL &&
          mistakes.data[0].instance.slot == world->instances[WALL].slot);
    CHECK(strstr(sl_host_report_text(report), mistakes.data[0].message) != NULL);
    CHECK(strcmp(sl_fact_name(sl_host_report_doubts(report).data[0].fact), "matrices") == 0);
    sl_host_report_destroy(report);

    picture.depths16 = NULL;
    FAILS(sl_check_host(world->scene, &world->view, &picture, &report, &last_error),
          SL_ERROR_INVALID_ARGUMENT, "0 depths");
    CHECK(report == NULL && sl_host_report_mistakes(report).count == 0);
    REFUSES_NULL(sl_check_host(world->scene, &world->view, NULL, &report, &last_error));
}

static void hosts_data_crosses(const World* world) {
    const float rows[16] = {2, 0, 0, 5, 0, 1, 0, 6, 0, 0, 1, 7, 0, 0, 0, 1};
    SlTransform transform;
    OK(sl_transform_from_floats(rows, SL_MATRIX_ROWS, &transform, &last_error));
    CHECK(transform.basis[0] == 2 && transform.position[2] == 7);
    FAILS(sl_transform_from_floats(rows, SL_MATRIX_COLUMNS, &transform, &last_error),
          SL_ERROR_INVALID_ARGUMENT, "transposed");

    const uint16_t fan[4] = {1, 2, 3, 4};
    SlMeshDesc desc = sl_default_mesh_desc();
    desc.triangles = (SlTriangles){.vertices = square_positions,
                                   .vertex_bytes = sizeof square_positions,
                                   .stride_bytes = 12,
                                   .indices16 = fan,
                                   .index_count = 4,
                                   .base_vertex = -1,
                                   .topology = SL_TOPOLOGY_FAN};
    SlMeshHandle mesh;
    OK(sl_scene_add_mesh(world->scene, &desc, &mesh, &last_error));
    desc.triangles.base_vertex = 0;
    FAILS(sl_scene_add_mesh(world->scene, &desc, &mesh, &last_error), SL_ERROR_INVALID_ARGUMENT,
          "index 4 is past its 4 vertices");

    CHECK(sl_convention_opengl().depth_range == SL_DEPTH_MINUS_ONE_TO_ONE);
    CHECK(sl_convention_metal().flipped_y && !sl_convention_vulkan().flipped_y);
    CHECK(strchr(sl_version(), '.') != NULL);
}

void test_check(void) {
    const World world = make_world();
    an_empty_picture_lacks_the_wall(&world);
    hosts_data_crosses(&world);
    sl_scene_destroy(world.scene);
}
