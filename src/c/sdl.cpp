#include "sightline/c/sdl.h"

#include "c/gpu.hpp"
#include "c/plan.hpp"
#include "c/scene.hpp"
#include "c/view.hpp"
#include "sightline/sdl.hpp"

struct SlSdlCuller {
    sightline::SdlCuller culler;
    sightline::c::ViewBuffer views{};
};

namespace sightline::c {

SIGHTLINE_TWINS(SdlHost, device, frames_in_flight, first_instance, limits, create_from_hlsl, user);
SIGHTLINE_TWINS(SdlDepth, texture, format, width, height);
SIGHTLINE_TWINS(SdlTransforms, buffer, layout);
SIGHTLINE_TWINS(SdlBuffers, commands, counts, ids, command_bytes, count_bytes, id_bytes);

}  // namespace sightline::c

using namespace sightline;
using namespace sightline::c;

SlSdlHost sl_default_sdl_host() {
    return twin(SdlHost{});
}

SlSdlDepth sl_default_sdl_depth() {
    return twin(SdlDepth{});
}

SlSdlTransforms sl_default_sdl_transforms() {
    return twin(SdlTransforms{});
}

SlStatus sl_sdl_create(const SlSdlHost* host, const SlScene* scene, const SlGpuOptions* options,
                       SlSdlCuller** culler, SlError* error) {
    return create(culler, error, [&] {
        return SdlCuller::create(twin_at(host, "host"), of(scene), twin_at(options, "options"));
    });
}

void sl_sdl_destroy(SlSdlCuller* culler) {
    delete culler;
}

SlStatus sl_sdl_record_early(SlSdlCuller* culler, SDL_GPUCommandBuffer* commands,
                             const SlView* views, size_t count, const SlSdlTransforms* transforms,
                             SlError* error) {
    return call(error, [&] {
        return culler_of(culler).record_early(commands, culler->views.convert(views, count),
                                              twin_or_defaults(transforms));
    });
}

SlStatus sl_sdl_record_late(SlSdlCuller* culler, SDL_GPUCommandBuffer* commands,
                            const SlSdlDepth* depths, size_t count, SlError* error) {
    return call(error, [&] {
        return culler_of(culler).record_late(commands, twin_array(depths, count, "depths"));
    });
}

SlStatus sl_sdl_record_lights(SlSdlCuller* culler, SDL_GPUCommandBuffer* commands, uint32_t view,
                              const SlLightGridDesc* grid, SDL_GPUBuffer** buffer, SlError* error) {
    return call(error, [&] {
        SDL_GPUBuffer*& lights = required(buffer, "buffer");
        lights = value_or_throw(
            culler_of(culler).record_lights(commands, view, from_c(required(grid, "grid"))));
    });
}

void sl_sdl_discard_frame(SlSdlCuller* culler) {
    if (culler != nullptr) culler->culler.discard_frame();
}

SlBucketRanges sl_sdl_ranges(const SlSdlCuller* culler, SlDrawList list, uint32_t view) {
    return culler != nullptr ? to_c(culler->culler.ranges(DrawList{list}, view)) : SlBucketRanges{};
}

void sl_sdl_draw(const SlSdlCuller* culler, SDL_GPURenderPass* pass, const SlBucketRange* range,
                 uint32_t id_slot) {
    if (culler == nullptr || pass == nullptr || range == nullptr) return;
    culler->culler.draw(pass, *twin_pointer(range), id_slot);
}

SlSdlBuffers sl_sdl_buffers(const SlSdlCuller* culler) {
    return culler != nullptr ? twin(culler->culler.buffers()) : SlSdlBuffers{};
}

SlGpuReport sl_sdl_report(const SlSdlCuller* culler) {
    return culler != nullptr ? to_c(culler->culler.report()) : SlGpuReport{};
}

SlLightReport sl_sdl_light_report(const SlSdlCuller* culler, uint32_t view) {
    return culler != nullptr ? twin(culler->culler.light_report(view)) : SlLightReport{};
}

uint64_t sl_sdl_device_bytes(const SlSdlCuller* culler) {
    return culler != nullptr ? culler->culler.device_bytes() : 0;
}
