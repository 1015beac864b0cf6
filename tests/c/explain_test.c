#include "world.h"

static SlExplanation explain(const World* world, const SlExplainer* explainer, uint32_t id) {
    SlExplanation explanation;
    OK(sl_explainer_explain(explainer, world->instances[id], &explanation, &last_error));
    CHECK(explanation.id == id);
    return explanation;
}

static void reasons_follow_the_list(const World* world, SlExplainer* explainer) {
    OK(sl_explainer_set_view(explainer, &world->view, 1, 0, NULL, &last_error));
    CHECK(explain(world, explainer, CRATE).reason == SL_REASON_IN_VIEW);
    const SlExplanation tree = explain(world, explainer, TREE);
    CHECK(tree.reason == SL_REASON_OUTSIDE_PLANE && !tree.has_overruled && tree.distance > 10);
    CHECK(tree.plane == SL_PLANE_NEAR && strstr(sl_view_plane_name(tree.plane), "near") != NULL);

    const SlWords bits = {(uint32_t[]){1U << world->instances[TREE].slot}, 1};
    OK(sl_explainer_set_view(explainer, &world->view, 1, 0, &(SlListed){.visible_bits = &bits},
                             &last_error));
    const SlExplanation listed = explain(world, explainer, TREE);
    CHECK(listed.has_overruled && listed.overruled == SL_REASON_OUTSIDE_PLANE);

    const SlWords ids = {(uint32_t[]){WALL, SIGN}, 2};
    OK(sl_explainer_set_view(explainer, &world->view, 1, 0, &(SlListed){.ids = &ids}, &last_error));
    CHECK(sl_reason_is_kept(explain(world, explainer, SIGN).reason));
    const SlReason crate = explain(world, explainer, CRATE).reason;
    CHECK(!sl_reason_is_kept(crate) && strcmp(sl_reason_name(crate), "occluded") == 0);
    CHECK(strstr(sl_reason_describe(SL_REASON_MASKED), "layer") != NULL);
    REFUSES_NULL(sl_explainer_explain(explainer, world->instances[WALL], NULL, &last_error));
}

static void the_wall_covers_the_crate(const World* world, SlExplainer* explainer) {
    SlCovering covering;
    OK(sl_explainer_find_covers(explainer, world->instances[CRATE], &covering, &last_error));
    CHECK(covering.points > 0 && covering.uncovered == 0 && covering.cover_count == 1);
    CHECK(covering.covers[0].id == WALL && covering.covers[0].points == covering.points);
}

/// A bit for each instance that has lines. It then clears them.
static uint32_t take_owners(SlDebugLines* lines) {
    const SlWords owners = sl_lines_owners(lines);
    const uint32_t bits = bits_of(owners.data, owners.count);
    sl_lines_clear(lines, (double[]){0, 0, 0});
    return bits;
}

static void lines_show_the_boxes(const World* world, const SlExplainer* explainer) {
    const SlColour red = {{255, 0, 0, 255}};
    SlDebugLines* lines;
    OK(sl_lines_create(&lines, &last_error));

    OK(sl_lines_add_bounds(lines, world->scene, &world->instances[SIGN], 1, red, &last_error));
    CHECK(take_owners(lines) == 1 << SIGN);
    SlLineLimit limit = sl_default_line_limit();
    const SlReasonColours colours = sl_default_reason_colours();
    OK(sl_lines_add_reasons(lines, explainer, &colours, &limit, &last_error));
    CHECK(!sl_lines_truncated(lines) && take_owners(lines) == (1 << CRATE | 1 << TREE));
    limit.view = &world->view;
    OK(sl_lines_add_all_bounds(lines, world->scene, red, &limit, &last_error));
    CHECK(take_owners(lines) == (1 << WALL | 1 << CRATE | 1 << SIGN));

    sl_lines_clear(lines, (double[]){1, 0, 0});
    OK(sl_lines_add_line(lines, (double[]){0, 0, 0}, (double[]){4, 5, 6}, red, &last_error));
    const SlLineVertices line = sl_lines_vertices(lines);
    CHECK(line.count == 2 && line.data[1].position[0] == 3 && line.data[1].position[2] == 6);
    CHECK(line.data[1].colour.rgba[0] == 255 && line.data[1].colour.rgba[1] == 0);
    OK(sl_lines_add_frustum(lines, &world->view, red, 10, &last_error));
    CHECK(sl_lines_vertices(lines).count == 2 + 24);
    OK(sl_lines_add_hierarchy(lines, world->scene, 0, red, &limit, &last_error));
    CHECK(sl_lines_vertices(lines).count == 2 + 24 + 24);
    uint32_t levels = 0;
    OK(sl_count_hierarchy_levels(world->scene, &levels, &last_error));
    CHECK(levels > 0);

    REFUSES_NULL(sl_lines_add_line(lines, NULL, NULL, red, &last_error));
    sl_lines_destroy(lines);
}

void test_explain(void) {
    const World world = make_world();
    SlExplainer* explainer;
    OK(sl_explainer_create(world.scene, &explainer, &last_error));
    reasons_follow_the_list(&world, explainer);
    the_wall_covers_the_crate(&world, explainer);
    lines_show_the_boxes(&world, explainer);
    sl_explainer_destroy(explainer);
    sl_scene_destroy(world.scene);
}
