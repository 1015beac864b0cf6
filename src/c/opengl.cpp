#include "sightline/c/opengl.h"

#include "c/gpu.hpp"
#include "c/queries.hpp"
#include "c/scene.hpp"
#include "c/view.hpp"
#include "sightline/opengl.hpp"
#include "sightline/opengl_queries.hpp"

struct SlOpenGlCuller {
    sightline::OpenGlCuller culler;
    sightline::c::ViewBuffer views{};
};

struct SlOpenGlQueryCuller {
    sightline::OpenGlQueryCuller culler;
};

namespace sightline::c {

SIGHTLINE_TWINS(OpenGlHost, get_proc_address, features, frames_in_flight, restore_state,
                max_workgroups);
SIGHTLINE_TWINS(OpenGlDepth, texture, layer);
SIGHTLINE_TWINS(OpenGlTransforms, buffer, offset, count, stride, rows, origin);
SIGHTLINE_TWINS(OpenGlBuffers, commands, counts, ids, command_bytes, count_bytes, id_bytes);
SIGHTLINE_TWINS(OpenGlPrimitives, mode, index_type);

}  // namespace sightline::c

using namespace sightline;
using namespace sightline::c;

SlOpenGlHost sl_default_opengl_host() {
    return twin(OpenGlHost{});
}

SlOpenGlTransforms sl_default_opengl_transforms() {
    return twin(OpenGlTransforms{});
}

SlOpenGlPrimitives sl_default_opengl_primitives() {
    return twin(OpenGlPrimitives{});
}

SlStatus sl_opengl_create(const SlOpenGlHost* host, const SlScene* scene,
                          const SlGpuOptions* options, SlOpenGlCuller** culler, SlError* error) {
    return create(culler, error, [&] {
        return OpenGlCuller::create(twin_at(host, "host"), of(scene), twin_at(options, "options"));
    });
}

void sl_opengl_destroy(SlOpenGlCuller* culler) {
    delete culler;
}

SlStatus sl_opengl_record_early(SlOpenGlCuller* culler, const SlView* views, size_t count,
                                const SlOpenGlTransforms* transforms, SlError* error) {
    return call(error, [&] {
        return culler_of(culler).record_early(culler->views.convert(views, count),
                                              twin_or_defaults(transforms));
    });
}

SlStatus sl_opengl_record_late(SlOpenGlCuller* culler, const SlOpenGlDepth* depths, size_t count,
                               SlError* error) {
    return call(error,
                [&] { return culler_of(culler).record_late(twin_array(depths, count, "depths")); });
}

SlStatus sl_opengl_record_lights(SlOpenGlCuller* culler, uint32_t view, const SlLightGridDesc* grid,
                                 uint32_t* buffer, SlError* error) {
    return call(error, [&] {
        uint32_t& lights = required(buffer, "buffer");
        lights =
            value_or_throw(culler_of(culler).record_lights(view, from_c(required(grid, "grid"))));
    });
}

void sl_opengl_discard_frame(SlOpenGlCuller* culler) {
    if (culler != nullptr) culler->culler.discard_frame();
}

SlBucketRanges sl_opengl_ranges(const SlOpenGlCuller* culler, SlDrawList list, uint32_t view) {
    return culler != nullptr ? to_c(culler->culler.ranges(DrawList{list}, view)) : SlBucketRanges{};
}

void sl_opengl_draw(const SlOpenGlCuller* culler, const SlBucketRange* range, uint32_t id_binding,
                    const SlOpenGlPrimitives* primitives) {
    if (culler == nullptr || range == nullptr) return;
    culler->culler.draw(*twin_pointer(range), id_binding, twin_or_defaults(primitives));
}

SlOpenGlBuffers sl_opengl_buffers(const SlOpenGlCuller* culler) {
    return culler != nullptr ? twin(culler->culler.buffers()) : SlOpenGlBuffers{};
}

SlGpuFeatures sl_opengl_features(const SlOpenGlCuller* culler) {
    return culler != nullptr ? twin(culler->culler.features()) : SlGpuFeatures{};
}

SlGpuReport sl_opengl_report(const SlOpenGlCuller* culler) {
    return culler != nullptr ? to_c(culler->culler.report()) : SlGpuReport{};
}

SlLightReport sl_opengl_light_report(const SlOpenGlCuller* culler, uint32_t view) {
    return culler != nullptr ? twin(culler->culler.light_report(view)) : SlLightReport{};
}

uint64_t sl_opengl_device_bytes(const SlOpenGlCuller* culler) {
    return culler != nullptr ? culler->culler.device_bytes() : 0;
}

SlStatus sl_opengl_queries_create(SlOpenGlLoader get_proc_address, const SlScene* scene,
                                  const SlQueryOptions* options, SlOpenGlQueryCuller** culler,
                                  SlError* error) {
    return create(culler, error, [&] {
        return OpenGlQueryCuller::create(get_proc_address, of(scene), twin_at(options, "options"));
    });
}

void sl_opengl_queries_destroy(SlOpenGlQueryCuller* culler) {
    delete culler;
}

SlStatus sl_opengl_queries_draw(SlOpenGlQueryCuller* culler, const SlView* view,
                                SlDrawCallback draw, void* user, uint32_t index, SlError* error) {
    return call(error, [&] {
        if (draw == nullptr) refuse_null("draw");
        const auto callback = [&](DrawStage stage, const InstanceList& list) {
            draw_through(draw, user, stage, list);
        };
        return culler_of(culler).draw(from_c(required(view, "view")), callback, index);
    });
}

SlInstanceList sl_opengl_queries_drawn(const SlOpenGlQueryCuller* culler, uint32_t index) {
    return culler != nullptr ? to_c(culler->culler.drawn(index)) : SlInstanceList{};
}

SlInstanceList sl_opengl_queries_drawn_in_stage(const SlOpenGlQueryCuller* culler,
                                                SlDrawStage stage, uint32_t index) {
    return culler != nullptr ? to_c(culler->culler.drawn(DrawStage{stage}, index))
                             : SlInstanceList{};
}

SlInstanceList sl_opengl_queries_opaque_by_id(const SlOpenGlQueryCuller* culler, uint32_t index) {
    return culler != nullptr ? to_c(culler->culler.opaque_by_id(index)) : SlInstanceList{};
}

SlQueryCounters sl_opengl_queries_counters(const SlOpenGlQueryCuller* culler, uint32_t index) {
    return culler != nullptr ? twin(culler->culler.counters(index)) : SlQueryCounters{};
}
