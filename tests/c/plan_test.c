// A back end in C, on OpenGL. It passes the conformance kit, and then culls the world.

#include "context.h"

enum { MOST_PROGRAMS = 256, MOST_BUFFERS = 512 };

typedef struct Runner {
    SlPlanPrograms programs;
    GLuint pipelines[MOST_PROGRAMS];
    SlBufferId ids[MOST_BUFFERS];  // 0 for a free place.
    GLuint names[MOST_BUFFERS];
    GLuint constants;
    bool skips_uploads;
    bool skips_read_backs;
} Runner;

static size_t place_of(const Runner* runner, SlBufferId id) {
    size_t place = 0;
    while (runner->ids[place] != id) CHECK(++place < MOST_BUFFERS);
    return place;
}

static GLuint name_of(const Runner* runner, SlBufferId id) {
    return runner->names[place_of(runner, id)];
}

static SlStatus create_buffer(void* user, const SlBufferDesc* desc, void** mapped) {
    Runner* runner = user;
    const size_t place = place_of(runner, 0);
    CHECK(*mapped == NULL);
    runner->ids[place] = desc->id;
    glCreateBuffers(1, &runner->names[place]);
    glNamedBufferData(runner->names[place], (GLsizeiptr)desc->bytes, NULL, GL_DYNAMIC_COPY);
    return SL_OK;
}

static void destroy_buffer(void* user, SlBufferId id) {
    Runner* runner = user;
    const size_t place = place_of(runner, id);
    glDeleteBuffers(1, &runner->names[place]);
    runner->ids[place] = 0;
}

static SlStatus start(void* user, SlPlanPrograms programs) {
    Runner* runner = user;
    CHECK(programs.count <= MOST_PROGRAMS);
    runner->programs = programs;
    memset(runner->pipelines, 0, sizeof runner->pipelines);
    return SL_OK;
}

static void dispatch(Runner* runner, const SlDispatch* step, const SlConformanceDepth* depths) {
    const SlPlanProgram* program = &runner->programs.data[step->program];
    if (runner->pipelines[step->program] == 0) {
        SlShaderCode* code;
        OK(sl_shader_code(program, SL_SHADER_GLSL, &code, &last_error));
        const char* text = sl_shader_code_data(code);
        CHECK(strlen(text) == sl_shader_code_size(code));
        runner->pipelines[step->program] = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &text);
        sl_shader_code_destroy(code);
    }
    glUseProgram(runner->pipelines[step->program]);
    for (GLuint i = 0; i < program->read_only_count + program->writable_count; ++i) {
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, i, name_of(runner, step->buffers[i]));
    }
    glNamedBufferData(runner->constants, SL_CONSTANT_BYTES, step->constants, GL_STREAM_DRAW);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, runner->constants);
    if (step->depth_view != SL_NO_DEPTH) {
        const SlConformanceDepth* depth = &depths[step->depth_view];
        glTexImage2D(GL_TEXTURE_2D, 0, GL_R32F, (GLsizei)depth->width, (GLsizei)depth->height, 0,
                     GL_RED, GL_FLOAT, depth->texels);
    }
    glDispatchCompute(step->workgroups[0], step->workgroups[1], step->workgroups[2]);
}

static SlStatus run(void* user, const SlPlan* plan, const SlConformanceDepth* depths,
                    size_t depth_count) {
    Runner* runner = user;
    void* mapped = NULL;
    for (size_t i = 0; i < plan->retired_count; ++i) destroy_buffer(runner, plan->retired[i]);
    for (size_t i = 0; i < plan->created_count; ++i)
        create_buffer(runner, &plan->created[i], &mapped);
    for (size_t i = runner->skips_uploads ? 1 : 0; i < plan->upload_count; ++i) {
        const SlUpload* own = &plan->uploads[i];
        glNamedBufferSubData(name_of(runner, own->buffer), 0, (GLsizeiptr)own->byte_count,
                             own->bytes);
    }
    for (size_t i = 0; i < plan->step_count; ++i) {
        const SlStep* step = &plan->steps[i];
        if (step->kind == SL_STEP_DISPATCH) {
            CHECK(step->as.dispatch.depth_view == SL_NO_DEPTH ||
                  step->as.dispatch.depth_view < depth_count);
            dispatch(runner, &step->as.dispatch, depths);
        } else if (step->kind == SL_STEP_COPY) {
            const SlCopy* copy = &step->as.copy;
            glCopyNamedBufferSubData(name_of(runner, copy->source), name_of(runner, copy->target),
                                     0, (GLintptr)copy->target_offset, (GLsizeiptr)copy->bytes);
        } else if (step->kind == SL_STEP_CLEAR) {
            glClearNamedBufferData(name_of(runner, step->as.clear.buffer), GL_R32UI, GL_RED_INTEGER,
                                   GL_UNSIGNED_INT, NULL);
        } else {
            glMemoryBarrier(GL_ALL_BARRIER_BITS);
        }
    }
    for (size_t i = 0; i < plan->read_back_count && !runner->skips_read_backs; ++i) {
        const SlReadBack* own = &plan->read_backs[i];
        glGetNamedBufferSubData(name_of(runner, own->buffer), 0, (GLsizeiptr)own->byte_count,
                                own->bytes);
    }
    return glGetError() == GL_NO_ERROR ? SL_OK : SL_ERROR_DEVICE;
}

static void test_conformance(Runner* runner, const SlPlanHost* host) {
    SlConformanceRunner callbacks = {start, run, runner};
    SlConformanceReport report;
    OK(sl_check_conformance(host, &callbacks, &report, &last_error));
    check(report.passed, report.message, __FILE__, __LINE__);

    runner->skips_uploads = true;
    OK(sl_check_conformance(host, &callbacks, &report, &last_error));
    CHECK(!report.passed && report.pass[0] != 0 && strstr(report.message, "upload 0") != NULL);
    runner->skips_uploads = false;

    callbacks.run = NULL;
    REFUSES_NULL(sl_check_conformance(host, &callbacks, &report, &last_error));
}

/// A bit for each id that the combined list draws.
static uint32_t drawn(const Runner* runner, const SlPlanCuller* culler) {
    const SlPlanBuffers lists = sl_plan_buffers(culler);
    const SlBucketRanges ranges = sl_plan_ranges(culler, SL_LIST_COMBINED, 0);
    uint32_t bits = 0;
    CHECK(ranges.count == 1);
    for (uint32_t i = 0; i < sl_plan_draw_count(culler, ranges.data); ++i) {
        const SlIndirectDraw draw = sl_plan_draw(culler, ranges.data, i);
        SlDrawCommand command;
        uint32_t id;
        glGetNamedBufferSubData(name_of(runner, lists.commands), (GLintptr)draw.command_offset,
                                sizeof command, &command);
        glGetNamedBufferSubData(name_of(runner, lists.ids), (GLintptr)draw.id_offset, sizeof id,
                                &id);
        if (command.instance_count != 0) bits |= bits_of(&id, 1);
    }
    return bits;
}

static void test_culling(Runner* runner, SlPlanHost host) {
    const World world = make_world();
    SlGpuOptions options = sl_default_gpu_options();
    options.back_off = false;
    // The kit's programs, which the driver may have kept.
    options.see_through_back_to_front = true;
    const SlPlanAllocator allocator = {create_buffer, destroy_buffer, runner};
    host.allocator = allocator;
    SlPlanCuller* culler;
    OK(sl_plan_create(&host, world.scene, &options, &culler, &last_error));
    start(runner, sl_plan_programs(culler));
    CHECK(!sl_plan_features(culler).multi_draw);

    // The wall is in the middle of the view, and nothing is around it.
    static float texels[SIDE * SIDE];
    for (int y = 0; y < SIDE; ++y) {
        for (int x = 0; x < SIDE; ++x) {
            const bool middle = x >= 24 && x < 40 && y >= 24 && y < 40;
            texels[y * SIDE + x] = middle ? 1 + 1 / places[WALL][2] : 1;
        }
    }
    const SlConformanceDepth image = {SIDE, SIDE, texels};
    SlDepthSource depth = sl_default_depth_source();
    depth.width = depth.height = SIDE;
    const SlLightGridDesc grid = sl_default_light_grid_desc();
    SlPlan plan;
    OK(sl_plan_early(culler, &world.view, 1, NULL, &plan, &last_error));
    sl_plan_discard_plan(culler);
    for (uint64_t frame = 1; frame <= 6; ++frame) {
        CHECK(sl_plan_next_frame(culler) == frame);
        OK(sl_plan_early(culler, &world.view, 1, NULL, &plan, &last_error));
        OK(run(runner, &plan, NULL, 0));
        CHECK(sl_plan_needs_depth(culler, 0));
        OK(sl_plan_late(culler, &depth, 1, &plan, &last_error));
        OK(run(runner, &plan, &image, 1));
        OK(sl_plan_lights(culler, 0, &grid, &plan, &last_error));
        OK(run(runner, &plan, NULL, 0));
    }
    CHECK(drawn(runner, culler) == (1U << WALL | 1U << SIGN));
    CHECK(sl_plan_report(culler).frame == 4);
    CHECK(sl_plan_report(culler).counters[0].drawn_early == (runner->skips_read_backs ? 0 : 2));
    CHECK(sl_plan_light_buffer(culler, 0) != 0 &&
          sl_plan_light_report(culler, 0).global_lights == 1);
    CHECK(sl_plan_device_bytes(culler) > sl_plan_buffers(culler).command_bytes);

    SlShaderCode* code;
    OK(sl_push_constant_spirv(runner->programs.data, &code, &last_error));
    CHECK(*(const uint32_t*)sl_shader_code_data(code) == 0x07230203);
    sl_shader_code_destroy(code);
    OK(sl_plain_uniform_glsl(runner->programs.data, &code, &last_error));
    CHECK(strstr(sl_shader_code_data(code), "pass_words") != NULL);
    sl_shader_code_destroy(code);

    const SlPlanTransforms no_count = sl_default_plan_transforms();
    FAILS(sl_plan_early(culler, &world.view, 1, &no_count, &plan, &last_error),
          SL_ERROR_INVALID_ARGUMENT, "count");
    REFUSES_NULL(sl_plan_early(culler, &world.view, 1, NULL, NULL, &last_error));
    REFUSES_NULL(sl_plan_late(NULL, &depth, 1, &plan, &last_error));
    REFUSES_NULL(sl_shader_code(NULL, SL_SHADER_MSL, &code, &last_error));
    sl_plan_discard_frame(culler);
    CHECK(sl_plan_next_frame(culler) == 7);  // The frame before a failed one is in flight.
    OK(sl_plan_early(culler, &world.view, 1, NULL, &plan, &last_error));
    CHECK(sl_plan_next_frame(culler) == 8);
    sl_plan_discard_frame(culler);
    CHECK(sl_plan_next_frame(culler) == 7);
    sl_plan_destroy(culler);
    sl_scene_destroy(world.scene);
}

int main(void) {
    EGLDisplay display = open_context();
    static Runner runner;
    glCreateBuffers(1, &runner.constants);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    SlPlanHost host = sl_default_plan_host();
    host.copies = host.clears = true;
    test_conformance(&runner, &host);
    test_culling(&runner, host);
    runner.skips_read_backs = true;
    test_culling(&runner, host);
    for (size_t i = 0; i < MOST_BUFFERS; ++i) CHECK(runner.ids[i] == 0);
    eglTerminate(display);
    return 0;
}
