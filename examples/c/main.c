// Sightline from C. Of four squares, the wall hides the crate, and the tree is behind the eye.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <sightline/sightline.h>

enum { WALL, CRATE, SIGN, TREE, COUNT };

static const char* const names[COUNT] = {"wall", "crate", "sign", "tree"};
static const double places[COUNT][3] = {{0, 0, -3}, {0, 0, -10}, {6, 0, -10}, {0, 0, 10}};
static const float positions[12] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};
static const uint32_t indices[6] = {0, 1, 2, 0, 2, 3};

// The eye is at zero and looks along -z, with 90 degrees of view and a near plane at 0.1.
static const float projection[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -1, 0, 0, -0.1F, 0};

static SlError error;

static void check(SlStatus status) {
    if (status == SL_OK) return;
    fprintf(stderr, "%s\n", error.message);
    exit(EXIT_FAILURE);
}

int main(void) {
    SlScene* scene;
    const SlSceneDesc scene_desc = sl_default_scene_desc();
    check(sl_scene_create(&scene_desc, &scene, &error));

    SlMeshDesc square = sl_default_mesh_desc();
    square.triangles = (SlTriangles){positions, 12, indices, 6, .stride = 3};
    SlInstanceDesc instance = sl_default_instance_desc();
    check(sl_scene_add_mesh(scene, &square, &instance.mesh, &error));

    SlInstanceHandle handles[COUNT];
    for (instance.id = 0; instance.id < COUNT; ++instance.id) {
        memcpy(instance.transform.position, places[instance.id], sizeof places[0]);
        check(sl_scene_add(scene, &instance, &handles[instance.id], &error));
    }

    SlCpuCuller* culler;
    const SlCpuOptions options = sl_default_cpu_options();
    check(sl_cpu_create(scene, &options, &culler, &error));

    // Each frame:
    SlView view = sl_default_view();
    memcpy(view.projection, projection, sizeof view.projection);
    view.viewport = (SlViewport){0, 0, 512, 512};
    check(sl_scene_commit(scene, &error));
    check(sl_cpu_cull(culler, &view, 1, &error));
    const SlInstanceList visible = sl_cpu_visible(culler, 0);
    for (size_t i = 0; i < visible.count; ++i) printf("draw %s\n", names[visible.ids[i]]);

    // Why was the crate left out?
    SlExplainer* explainer;
    SlExplanation why;
    const SlWords ids = {visible.ids, visible.count};
    check(sl_explainer_create(scene, &explainer, &error));
    check(sl_explainer_set_view(explainer, &view, 1, 0, &(SlListed){.ids = &ids}, &error));
    check(sl_explainer_explain(explainer, handles[CRATE], &why, &error));
    printf("%s: %s\n", names[why.id], sl_reason_name(why.reason));

    sl_explainer_destroy(explainer);
    sl_cpu_destroy(culler);
    sl_scene_destroy(scene);
    return EXIT_SUCCESS;
}
