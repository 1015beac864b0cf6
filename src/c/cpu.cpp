#include "sightline/c/cpu.h"

#include "c/costs.hpp"
#include "c/scene.hpp"
#include "c/view.hpp"
#include "sightline/cpu.hpp"

struct SlCpuCuller {
    sightline::CpuCuller culler;
    sightline::c::ViewBuffer views{};
};

namespace sightline::c {

SIGHTLINE_TWINS(JobSystem, run, context, threads);
SIGHTLINE_TWINS(CpuOptions, order, back_off, automatic_occluders, occluder_share, seal_joints,
                depth_bits, subpixel_bits, threads, jobs, costs);
SIGHTLINE_TWINS(Occluder, mesh, transform, layers, two_sided);
SIGHTLINE_TWINS(CpuCounters, boxes_tested, occluders, polygons, backed_off);
static_assert(numbered_alike({SL_ORDER_STABLE, SL_ORDER_FRONT_TO_BACK, SL_ORDER_BACK_TO_FRONT},
                             {ResultOrder::stable, ResultOrder::front_to_back,
                              ResultOrder::back_to_front}));

namespace {

template <typename Volume>
SlStatus cull_volume(SlCpuCuller* culler, const Volume* volume, std::uint32_t layers, SlWords* ids,
                     SlError* error) noexcept {
    return call(error, [&] {
        SlWords& found = required(ids, "ids");
        found =
            words(value_or_throw(culler_of(culler).cull(twin_at(volume, "the volume"), layers)));
    });
}

template <typename Shape>
SlStatus test_shapes(const SlCpuCuller* culler, const Shape* shapes, std::uint8_t* answers,
                     std::size_t count, std::uint32_t view, SlError* error) noexcept {
    return call(error, [&] {
        return culler_of(culler).test(twin_array(shapes, count, "the array of shapes"),
                                      array(answers, count, "answers"), view);
    });
}

}  // namespace
}  // namespace sightline::c

using namespace sightline;
using namespace sightline::c;

SlCpuOptions sl_default_cpu_options() {
    return twin(CpuOptions{});
}

SlOccluder sl_default_occluder() {
    return twin(Occluder{});
}

SlStatus sl_cpu_create(const SlScene* scene, const SlCpuOptions* options, SlCpuCuller** culler,
                       SlError* error) {
    return create(culler, error,
                  [&] { return CpuCuller::create(of(scene), twin_at(options, "options")); });
}

void sl_cpu_destroy(SlCpuCuller* culler) {
    delete culler;
}

SlStatus sl_cpu_cull(SlCpuCuller* culler, const SlView* views, size_t count, SlError* error) {
    return call(error, [&] { return culler_of(culler).cull(culler->views.convert(views, count)); });
}

SlInstanceList sl_cpu_visible(const SlCpuCuller* culler, uint32_t view) {
    if (culler == nullptr) return {};
    const std::span<const std::uint32_t> ids = culler->culler.visible(view);
    return {ids.data(), culler->culler.levels(view).data(), ids.size()};
}

SlCpuCounters sl_cpu_counters(const SlCpuCuller* culler, uint32_t view) {
    return culler != nullptr ? twin(culler->culler.counters(view)) : SlCpuCounters{};
}

SlStatus sl_cpu_cull_sphere(SlCpuCuller* culler, const SlSphereVolume* sphere, uint32_t layers,
                            SlWords* ids, SlError* error) {
    return cull_volume(culler, sphere, layers, ids, error);
}

SlStatus sl_cpu_cull_cone(SlCpuCuller* culler, const SlConeVolume* cone, uint32_t layers,
                          SlWords* ids, SlError* error) {
    return cull_volume(culler, cone, layers, ids, error);
}

SlStatus sl_cpu_set_occluders(SlCpuCuller* culler, const SlOccluder* occluders, size_t count,
                              SlError* error) {
    return call(error, [&] {
        return culler_of(culler).set_occluders(twin_array(occluders, count, "occluders"));
    });
}

SlStatus sl_cpu_test_boxes(const SlCpuCuller* culler, const SlBox* boxes, uint8_t* answers,
                           size_t count, uint32_t view, SlError* error) {
    return test_shapes(culler, boxes, answers, count, view, error);
}

SlStatus sl_cpu_test_spheres(const SlCpuCuller* culler, const SlSphere* spheres, uint8_t* answers,
                             size_t count, uint32_t view, SlError* error) {
    return test_shapes(culler, spheres, answers, count, view, error);
}

SlStatus sl_cpu_read_depth(const SlCpuCuller* culler, float* depths, size_t count, uint32_t view,
                           SlError* error) {
    return call(error,
                [&] { return culler_of(culler).read_depth(array(depths, count, "depths"), view); });
}
