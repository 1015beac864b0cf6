// Draws the world's depth with each of the two OpenGL cullers.

#include "context.h"

enum { ID_ATTRIBUTE = 1 };

static const char* const vertex_shader =
    "#version 450\n"
    "layout(location = 0) in vec3 position;\n"
    "layout(location = 1) in uint id;\n"
    "layout(location = 0) uniform mat4 projection;\n"
    "layout(location = 1) uniform vec3 places[4];\n"
    "void main() { gl_Position = projection * vec4(position + places[id], 1); }\n";

/// Binds a target, a program and the square. Returns the depth texture.
static GLuint set_up_drawing(const World* world) {
    GLuint depth;
    GLuint target;
    glCreateTextures(GL_TEXTURE_2D, 1, &depth);
    glTextureStorage2D(depth, 1, GL_DEPTH_COMPONENT32F, SIDE, SIDE);
    glCreateFramebuffers(1, &target);
    glNamedFramebufferTexture(target, GL_DEPTH_ATTACHMENT, depth, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, target);
    glViewport(0, 0, SIDE, SIDE);
    glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    glEnable(GL_DEPTH_TEST);

    const GLuint shader = glCreateShader(GL_VERTEX_SHADER);
    const GLuint program = glCreateProgram();
    glShaderSource(shader, 1, &vertex_shader, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glLinkProgram(program);
    glUseProgram(program);
    glUniformMatrix4fv(0, 1, GL_FALSE, world->view.projection);
    glUniform3fv(1, INSTANCE_COUNT, places[0]);

    GLuint buffers[2];
    GLuint array;
    glCreateBuffers(2, buffers);
    glNamedBufferStorage(buffers[0], sizeof square_positions, square_positions, 0);
    glNamedBufferStorage(buffers[1], sizeof square_indices, square_indices, 0);
    glCreateVertexArrays(1, &array);
    glBindVertexArray(array);
    glBindVertexBuffer(0, buffers[0], 0, 3 * sizeof(float));
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
    glVertexAttribFormat(0, 3, GL_FLOAT, GL_FALSE, 0);
    glVertexAttribIFormat(ID_ATTRIBUTE, 1, GL_UNSIGNED_INT, 0);
    glVertexBindingDivisor(ID_ATTRIBUTE, 1);
    glEnableVertexAttribArray(0);
    return depth;
}

static void draw_list(const SlOpenGlCuller* culler, SlDrawList list) {
    const SlBucketRanges ranges = sl_opengl_ranges(culler, list, 0);
    const SlOpenGlPrimitives primitives = sl_default_opengl_primitives();
    for (size_t i = 0; i < ranges.count; ++i) {
        sl_opengl_draw(culler, &ranges.data[i], ID_ATTRIBUTE,
                       list == SL_LIST_EARLY ? NULL : &primitives);
    }
}

static void compute_shaders_cull_the_crate(const World* world, GLuint texture) {
    SlOpenGlHost host = sl_default_opengl_host();
    host.get_proc_address = eglGetProcAddress;
    host.frames_in_flight = 1;
    host.features.draw_count = false;
    SlGpuOptions options = sl_default_gpu_options();
    options.visible_bits = true;
    options.back_off = false;
    SlOpenGlCuller* culler;
    OK(sl_opengl_create(&host, world->scene, &options, &culler, &last_error));
    CHECK(sl_opengl_features(culler).multi_draw && !sl_opengl_features(culler).draw_count);

    const SlOpenGlDepth depth = {texture, 0};
    SlLightGridDesc grid = sl_default_light_grid_desc();
    grid.has_depths = true;
    grid.depths = (SlSliceDepths){1, 20};
    grid.list_capacity = 4096;
    GLuint lights = 0;
    glEnableVertexAttribArray(ID_ATTRIBUTE);
    for (int frame = 0; frame < 4; ++frame) {
        glClear(GL_DEPTH_BUFFER_BIT);
        OK(sl_opengl_record_early(culler, &world->view, 1, NULL, &last_error));
        draw_list(culler, SL_LIST_EARLY);
        OK(sl_opengl_record_late(culler, &depth, 1, &last_error));
        draw_list(culler, SL_LIST_LATE);
        OK(sl_opengl_record_lights(culler, 0, &grid, &lights, &last_error));
    }
    const SlLightReport lit = sl_opengl_light_report(culler, 0);
    CHECK(glIsBuffer(lights) && lit.kept_lights == 1 && lit.list_capacity == grid.list_capacity);
    glDisableVertexAttribArray(ID_ATTRIBUTE);
    const SlGpuReport report = sl_opengl_report(culler);
    CHECK(report.frame == 3 && report.visible_bits.count > 0);
    CHECK(report.visible_bits.data[0] ==
          (1U << world->instances[WALL].slot | 1U << world->instances[SIGN].slot));
    CHECK(glIsBuffer(sl_opengl_buffers(culler).ids) && sl_opengl_device_bytes(culler) > 0);

    const SlOpenGlTransforms transforms = sl_default_opengl_transforms();
    OK(sl_opengl_record_early(culler, &world->view, 1, &transforms, &last_error));
    REFUSES_NULL(sl_opengl_record_late(culler, NULL, 1, &last_error));
    sl_opengl_discard_frame(culler);
    FAILS(sl_opengl_record_late(culler, &depth, 1, &last_error), SL_ERROR_OUT_OF_ORDER, "early");
    sl_opengl_destroy(culler);
}

static void draw_instances(void* drawn, SlDrawStage stage, const SlInstanceList* list) {
    CHECK(stage == SL_STAGE_OCCLUDERS);
    *(uint32_t*)drawn |= bits_of(list->ids, list->count);
    for (size_t i = 0; i < list->count; ++i) {
        glVertexAttribI1ui(ID_ATTRIBUTE, list->ids[i]);
        glDrawElements(GL_TRIANGLES, 6, GL_UNSIGNED_INT, NULL);
    }
}

static void queries_cull_the_crate(const World* world) {
    SlQueryOptions options = sl_default_query_options();
    options.weigh_costs = false;
    SlOpenGlQueryCuller* culler;
    CHECK(sl_opengl_queries_create(NULL, world->scene, &options, &culler, NULL) ==
          SL_ERROR_INVALID_ARGUMENT);
    OK(sl_opengl_queries_create(eglGetProcAddress, world->scene, &options, &culler, &last_error));

    uint32_t drawn = 0;
    for (int frame = 0; frame < 3; ++frame) {
        drawn = 0;
        glClear(GL_DEPTH_BUFFER_BIT);
        OK(sl_opengl_queries_draw(culler, &world->view, draw_instances, &drawn, 0, &last_error));
    }
    CHECK(drawn == (1 << WALL | 1 << SIGN) && sl_opengl_queries_drawn(culler, 0).count == 2);
    CHECK(sl_opengl_queries_drawn_in_stage(culler, SL_STAGE_SEE_THROUGH, 0).count == 0);
    CHECK(sl_opengl_queries_counters(culler, 0).queries > 0);
    REFUSES_NULL(sl_opengl_queries_draw(culler, &world->view, NULL, NULL, 0, &last_error));
    sl_opengl_queries_destroy(culler);
}

int main(void) {
    const World world = make_world();
    EGLDisplay display = open_context();
    const GLuint depth = set_up_drawing(&world);
    compute_shaders_cull_the_crate(&world, depth);
    queries_cull_the_crate(&world);
    CHECK(glGetError() == GL_NO_ERROR);
    eglTerminate(display);
    sl_scene_destroy(world.scene);
    return 0;
}
