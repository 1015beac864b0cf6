#include "world.h"

/// A device on which the wall, once drawn, hides what lies straight behind it.
typedef struct Device {
    const char* failure;
    uint32_t drawn;
    bool results[64];
    int frames_ended;
} Device;

static const char* begin(void* user, const SlView* view, SlTargetPrecision* precision) {
    Device* device = user;
    CHECK(view->viewport.width == SIDE && precision->depth_bits == 16);
    device->drawn = 0;
    return device->failure;
}

static void draw(void* user, SlDrawStage stage, const SlInstanceList* list) {
    CHECK(stage == SL_STAGE_OCCLUDERS);
    ((Device*)user)->drawn |= bits_of(list->ids, list->count);
}

static void draw_in_query(void* user, uint32_t query, const SlInstanceList* list) {
    Device* device = user;
    device->results[query] = bits_of(list->ids, list->count) != 1 << CRATE;
    draw(user, SL_STAGE_OCCLUDERS, list);
}

static bool is_behind_wall(const SlProxyBox* proxy) {
    for (int i = 0; i < 7; ++i) {
        const float* corner = proxy->corners[i];
        if (corner[3] < 4 || corner[0] > corner[3] / 3) return false;
    }
    return true;
}

static void query(void* user, const SlProxyQuery* queries, size_t query_count,
                  const SlProxyBox* proxies, size_t proxy_count) {
    Device* device = user;
    for (const SlProxyQuery* each = queries; each < queries + query_count; ++each) {
        CHECK(each->query < 64 && each->first_proxy + each->proxy_count <= proxy_count);
        bool shows = (device->drawn & 1 << WALL) == 0;
        for (uint32_t i = 0; i < each->proxy_count; ++i) {
            shows = shows || !is_behind_wall(&proxies[each->first_proxy + i]);
        }
        device->results[each->query] = shows;
    }
}

static bool is_ready(void* user, uint32_t number) {
    return user != NULL && number < 64;
}

static bool passed(void* user, uint32_t number) {
    return ((Device*)user)->results[number];
}

static void end(void* user) {
    ++((Device*)user)->frames_ended;
}

static void a_device_in_c_culls_the_crate(const World* world, SlQueryAlgorithm algorithm) {
    Device device = {0};
    SlQueryDevice callbacks = {&device, begin, draw, draw_in_query, query, is_ready,
                               passed,  NULL,  end};
    SlQueryOptions options = sl_default_query_options();
    options.algorithm = algorithm;
    options.weigh_costs = false;
    SlQueryCuller* culler;
    OK(sl_queries_create(world->scene, &callbacks, &options, &culler, &last_error));

    for (int frame = 0; frame < 3; ++frame)
        OK(sl_queries_draw(culler, &world->view, 1, &last_error));
    const SlInstanceList list = sl_queries_drawn(culler, 1);
    CHECK(device.drawn == (1 << WALL | 1 << SIGN) && bits_of(list.ids, list.count) == device.drawn);
    CHECK(sl_queries_drawn_in_stage(culler, SL_STAGE_OCCLUDERS, 1).count == 2);
    CHECK(sl_queries_drawn_in_stage(culler, SL_STAGE_SEE_THROUGH, 1).count == 0);
    CHECK(sl_queries_counters(culler, 1).queries > 0 && device.frames_ended == 3);

    device.failure = "no target is bound";
    FAILS(sl_queries_draw(culler, &world->view, 1, &last_error), SL_ERROR_DEVICE, device.failure);
    REFUSES_NULL(sl_queries_draw(culler, NULL, 1, &last_error));
    sl_queries_destroy(culler);

    callbacks.passed = NULL;
    REFUSES_NULL(sl_queries_create(world->scene, &callbacks, &options, &culler, &last_error));
}

void test_queries(void) {
    const World world = make_world();
    a_device_in_c_culls_the_crate(&world, SL_QUERIES_IMPROVED);
    a_device_in_c_culls_the_crate(&world, SL_QUERIES_CLASSIC);
    sl_scene_destroy(world.scene);
}
