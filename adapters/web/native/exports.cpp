// The functions that ../src/runtime.ts declares. One that can fail returns 0, or its ErrorCode
// plus 1. Numbers that are not integers arrive in `numbers`, and results leave in `words`.

#include <malloc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <new>
#include <optional>
#include <span>

#include "sightline/cpu.hpp"
#include "sightline/explain.hpp"
#include "sightline/scene.hpp"

#define EXPORT(name) __attribute__((export_name(#name))) auto name

using namespace sightline;
using std::uint32_t;

/// A culler, with the view that its results are for.
struct ViewedCuller {
    CpuCuller culler;
    View view{};
    std::array<Plane, limits::clip_planes> clip_planes{};
};

namespace {

std::array<double, 80> numbers;
std::array<uint32_t, 8> words;
std::optional<Error> last_error;

int fail(const Error& error) {
    last_error = error;
    return static_cast<int>(error.code()) + 1;
}

int status_of(const Result<void>& result) {
    return result ? 0 : fail(result.error());
}

template <typename Handle>
int hand_back(const Result<Handle>& handle) {
    if (!handle) return fail(handle.error());
    words = {handle->slot, handle->generation};
    return 0;
}

template <typename Object, typename Value>
int hand_back_new(Result<Value> value) {
    if (!value) return fail(value.error());
    const auto* object = new (std::nothrow) Object{*std::move(value)};
    if (object == nullptr) return fail({ErrorCode::out_of_memory, "out of host memory"});
    words = {reinterpret_cast<uint32_t>(object)};
    return 0;
}

/// Takes `numbers` in order.
class Reader {
public:
    template <typename Number>
    Number take() {
        return static_cast<Number>(numbers[next_++]);
    }

    template <typename Number, std::size_t Count>
    std::array<Number, Count> take() {
        std::array<Number, Count> values;
        for (Number& value : values) value = take<Number>();
        return values;
    }

    Bounds take_bounds() {
        const bool given = take<bool>();
        const Box box{take<float, 3>(), take<float, 3>()};
        return given ? Bounds(box) : Bounds();
    }

    Result<Transform> take_transform() { return Transform::from_matrix(take<double, 16>().data()); }

private:
    std::size_t next_ = 0;
};

}  // namespace

EXPORT(numbersAddress)() {
    return numbers.data();
}

EXPORT(wordsAddress)() {
    return words.data();
}

EXPORT(errorMessage)() {
    return last_error ? last_error->message() : "";
}

EXPORT(allocate)(std::size_t bytes) {
    return std::malloc(bytes);
}

EXPORT(release)(void* memory) {
    std::free(memory);
}

EXPORT(bytesInUse)() {
    return mallinfo().uordblks;
}

EXPORT(createScene)() {
    return hand_back_new<Scene>(Scene::create());
}

EXPORT(destroyScene)(Scene* scene) {
    delete scene;
}

/// Adds the mesh, unless `replace`.
EXPORT(putMesh)
(Scene* scene, bool replace, uint32_t slot, uint32_t generation, const float* positions,
 uint32_t floats, uint32_t stride, const void* indices, uint32_t index_count, bool short_indices,
 std::int32_t base_vertex, uint32_t drawn_corners) {
    MeshDesc desc{.bounds = Reader().take_bounds(),
                  .triangles = {.positions = {positions, floats},
                                .stride = stride,
                                .base_vertex = base_vertex},
                  .range = {.count = drawn_corners}};
    if (short_indices) {
        desc.triangles.indices16 = {static_cast<const std::uint16_t*>(indices), index_count};
    } else {
        desc.triangles.indices = {static_cast<const uint32_t*>(indices), index_count};
    }
    return replace ? status_of(scene->set_mesh({slot, generation}, desc))
                   : hand_back(scene->add_mesh(desc));
}

EXPORT(removeMesh)(Scene* scene, uint32_t slot, uint32_t generation) {
    return status_of(scene->remove_mesh({slot, generation}));
}

/// Adds the instance, unless `replace`.
EXPORT(putInstance)
(Scene* scene, bool replace, uint32_t slot, uint32_t generation, uint32_t mesh_slot,
 uint32_t mesh_generation, uint32_t id, uint32_t layers) {
    Reader reader;
    const Result<Transform> transform = reader.take_transform();
    if (!transform) return fail(transform.error());
    const InstanceDesc desc{.mesh = {mesh_slot, mesh_generation},
                            .transform = *transform,
                            .id = id,
                            .layers = layers,
                            .flags = {.hidden = reader.take<bool>(),
                                      .see_through = reader.take<bool>(),
                                      .two_sided = reader.take<bool>(),
                                      .always_drawn = reader.take<bool>(),
                                      .keep_when_small = reader.take<bool>()},
                            .bounds = reader.take_bounds(),
                            .margin_pixels = reader.take<float>()};
    return replace ? status_of(scene->set({slot, generation}, desc)) : hand_back(scene->add(desc));
}

EXPORT(moveInstance)(Scene* scene, uint32_t slot, uint32_t generation) {
    const Result<Transform> transform = Reader().take_transform();
    if (!transform) return fail(transform.error());
    return status_of(scene->move({slot, generation}, *transform));
}

EXPORT(moveAll)
(Scene* scene, const InstanceHandle* instances, uint32_t count, const std::byte* matrices,
 uint32_t bytes, bool doubles) {
    return status_of(scene->move({instances, count},
                                 MatrixArray{.bytes = {matrices, bytes}, .doubles = doubles}));
}

EXPORT(setHidden)(Scene* scene, uint32_t slot, uint32_t generation, bool hidden) {
    return status_of(scene->set_hidden(InstanceHandle{slot, generation}, hidden));
}

EXPORT(removeInstance)(Scene* scene, uint32_t slot, uint32_t generation) {
    return status_of(scene->remove(InstanceHandle{slot, generation}));
}

EXPORT(commit)(Scene* scene) {
    return status_of(scene->commit());
}

EXPORT(instanceCount)(const Scene* scene) {
    return scene->instance_count();
}

EXPORT(createCuller)
(const Scene* scene, ResultOrder order, bool back_off, uint32_t depth_bits,
 uint32_t subpixel_bits) {
    CpuOptions options{.order = order,
                       .back_off = back_off,
                       .depth_bits = depth_bits,
                       .subpixel_bits = subpixel_bits};
    Reader reader;
    options.costs.draw_ns = reader.take<float>();
    options.costs.triangle_ns = reader.take<float>();
    return hand_back_new<ViewedCuller>(CpuCuller::create(*scene, options));
}

EXPORT(destroyCuller)(ViewedCuller* viewed) {
    delete viewed;
}

EXPORT(cull)
(ViewedCuller* viewed, uint32_t width, uint32_t height, uint32_t layers, uint32_t samples,
 DepthRange depth_range, CulledFaces culled_faces, uint32_t plane_count) {
    Reader reader;
    View& view = viewed->view;
    view.view = reader.take<float, 16>();
    view.projection = reader.take<float, 16>();
    view.origin = reader.take<double, 3>();
    view.viewport = {.width = width, .height = height};
    view.clip = {depth_range, reader.take<bool>(), reader.take<bool>()};
    view.layers = layers;
    view.samples = samples;
    view.culled_faces = culled_faces;
    view.occlusion = reader.take<bool>();
    view.depth_tolerance = reader.take<float>();
    view.min_pixels = reader.take<float>();
    const std::span planes = std::span(viewed->clip_planes).first(plane_count);
    for (Plane& plane : planes) plane = {reader.take<double, 3>(), reader.take<double>()};
    view.clip_planes = planes;

    const Result<std::span<const uint32_t>> ids = viewed->culler.cull(view);
    if (!ids) return fail(ids.error());
    const CpuCounters counters = viewed->culler.counters();
    words = {reinterpret_cast<uint32_t>(ids->data()),
             ids->size(),
             counters.boxes_tested,
             counters.occluders,
             counters.polygons,
             counters.backed_off};
    return 0;
}

EXPORT(explain)
(const Scene* scene, const ViewedCuller* viewed, uint32_t slot, uint32_t generation) {
    Result<Explainer> explainer = Explainer::create(*scene);
    if (!explainer) return fail(explainer.error());
    const Result<void> aimed = explainer->set_view(viewed->view, {.ids = viewed->culler.visible()});
    if (!aimed) return fail(aimed.error());
    const Result<Explanation> found = explainer->explain(InstanceHandle{slot, generation});
    if (!found) return fail(found.error());
    words = {is_kept(found->reason), reinterpret_cast<uint32_t>(name_of(found->reason)),
             reinterpret_cast<uint32_t>(describe(found->reason))};
    return 0;
}
