#include "world.h"

static uint32_t casters(const World* world, const SlView* shadow_view) {
    const SlCpuOptions options = sl_default_cpu_options();
    const SlView views[2] = {world->view, *shadow_view};
    SlCpuCuller* culler;
    OK(sl_cpu_create(world->scene, &options, &culler, &last_error));
    OK(sl_cpu_cull(culler, views, 2, &last_error));
    const SlInstanceList list = sl_cpu_visible(culler, 1);
    const uint32_t bits = bits_of(list.ids, list.count);
    sl_cpu_destroy(culler);
    return bits;
}

static void a_cascade_lists_what_shades_the_camera(const World* world) {
    const uint32_t camera = 0;
    SlShadowMapDesc map = sl_default_shadow_map_desc();
    map.texels = 256;
    map.shadow.readers = &camera;
    map.shadow.reader_count = 1;
    map.shadow.filter_texels = 2;
    SlCascadeDesc desc = sl_default_cascade_desc();
    CHECK(desc.direction[1] == -1);
    desc.direction[1] = 0;
    desc.direction[2] = -1;
    desc.ends = (float[]){5, 12};
    desc.end_count = 2;

    SlCascade cascades[12];
    OK(sl_fit_cascades(&world->view, &desc, &map, cascades, 2, &last_error));
    const SlView* first = &cascades[0].view;
    CHECK(cascades[0].end == 5 && cascades[1].end == 12);
    CHECK(cascades[0].texel_width > 0 && cascades[1].texel_width > cascades[0].texel_width);
    CHECK(first->viewport.width == 256 && first->has_shadow && !first->near_plane);
    CHECK(first->shadow.readers == &camera && first->shadow.filter_texels == 2);
    CHECK(first->has_levels_from && first->shadow.receiver_planes[1].normal[2] != 0);
    CHECK(casters(world, first) == (1 << WALL | 1 << TREE));

    desc.end_count = 0;
    desc.distance = 100;
    OK(sl_fit_cascades(&world->view, &desc, &map, cascades, 12, &last_error));
    CHECK(cascades[10].end < 100 && cascades[11].end == 100);
    REFUSES_NULL(sl_fit_cascades(&world->view, &desc, &map, NULL, 2, &last_error));
}

static void a_lights_views_list_what_it_reaches(const World* world) {
    SlShadowMapDesc map = sl_default_shadow_map_desc();
    const SlLightMapDesc desc = sl_default_light_map_desc();
    enum { PLUS_Z = 4, MINUS_Z = 5 };
    SlView views[6];

    const SlSphereVolume bulb = {{0, 0, 3}, 8};
    OK(sl_fit_cube_views(&bulb, &map, &desc, views, &last_error));
    CHECK(views[0].origin[2] == 3 && views[0].shadow.reach.kind == SL_REACH_SPHERE);
    CHECK(casters(world, &views[PLUS_Z]) == 1 << TREE);
    CHECK(casters(world, &views[MINUS_Z]) == 1 << WALL);

    const SlConeVolume spot = {{0, 0, 3}, {0, 0, -1}, 20, 0.1F};
    OK(sl_fit_spot_cube_views(&spot, &map, &desc, views, &last_error));
    CHECK(casters(world, &views[PLUS_Z]) == 0);
    CHECK(casters(world, &views[MINUS_Z]) == (1 << WALL | 1 << CRATE));

    map.has_origin = true;
    map.origin[0] = 2;
    OK(sl_fit_spot_view(&spot, &map, &desc, views, &last_error));
    CHECK(views[0].origin[0] == 2 && views[0].shadow.reach.as.cone.range == 20);
    CHECK(casters(world, views) == (1 << WALL | 1 << CRATE));

    REFUSES_NULL(sl_fit_cube_views(&bulb, &map, &desc, NULL, &last_error));
    map.shadow.reach.kind = 3;
    FAILS(sl_fit_spot_view(&spot, &map, &desc, views, &last_error), SL_ERROR_INVALID_ARGUMENT,
          "reach");
}

void test_shadows(void) {
    const World world = make_world();
    a_cascade_lists_what_shades_the_camera(&world);
    a_lights_views_list_what_it_reaches(&world);
    sl_scene_destroy(world.scene);
}
