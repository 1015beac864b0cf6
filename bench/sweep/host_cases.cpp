#include <malloc.h>

#include <cstring>
#include <ctime>
#include <optional>

#include "cases.hpp"
#include "renderer/errors.hpp"
#include "sightline/cpu.hpp"
#include "sightline/debug_lines.hpp"
#include "sightline/shadows.hpp"
#include "sightline/sightline.h"

namespace sightline::sweep {
namespace {

using tools::or_throw;

double heap_bytes() {
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd);
}

Triangles triangles_of(const Site& site) {
    const tools::Geometry& geometry = site.model.geometries[0];
    return {{geometry.positions[0].data(), 3 * geometry.positions.size()}, geometry.indices};
}

std::vector<View> with_shadows(const View& camera, const Site& site) {
    static constexpr std::array<std::uint32_t, 1> readers{0};
    const ShadowMapDesc map{.shadow = {.readers = readers, .filter_texels = 2}};
    std::array<Cascade, 4> cascades;
    or_throw(fit_cascades(camera, {.direction = {1, -2, 1}}, map, cascades));
    std::vector<View> views{camera};
    views[0].occlusion = false;
    for (const Cascade& cascade : cascades) views.push_back(cascade.view);
    for (const View& face : or_throw(fit_cube_views(SphereVolume{site.pose.target, 20}, map))) {
        views.push_back(face);
    }
    return views;
}

template <typename To, typename From>
void copy_array(To& to, const From& from) {
    static_assert(sizeof(To) == sizeof(From));
    std::memcpy(&to, &from, sizeof(To));
}

SlView to_c(const View& view) {
    SlView result = sl_default_view();
    copy_array(result.view, view.view);
    copy_array(result.projection, view.projection);
    copy_array(result.origin, view.origin);
    copy_array(result.viewport, view.viewport);
    copy_array(result.clip, view.clip);
    return result;
}

// Between two calls a host does its own work. Without this, small sizes would be timed from caches.
void evict_caches() {
    static std::array<volatile std::uint8_t, std::size_t{96} << 20> ballast;
    for (std::size_t i = 0; i < ballast.size(); i += 64) ballast[i] = 1;
}

/// The processor time of `work`, and how much more of the heap is in use after its last run.
Cost measure(
    const std::function<void()>& work, const std::function<void()>& undo = [] {}) {
    const double before = heap_bytes();
    const double ms = least_ms([&] {
        undo();
        evict_caches();
        const std::clock_t start = std::clock();
        work();
        return 1000 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    });
    return {ms, std::max(0.0, heap_bytes() - before)};
}

/// The first two moves take instances out of the tree.
Cost measure_once_moving(const std::function<void()>& move) {
    move();
    move();
    return measure(move);
}

}  // namespace

void sweep_cpp(const Site& site, const Report& report) {
    std::optional<Scene> scene;
    std::vector<InstanceHandle> handles(site.model.instances.size());
    const auto build = [&] {
        scene = or_throw(Scene::create());
        const MeshHandle mesh = or_throw(scene->add_mesh({.triangles = triangles_of(site)}));
        for (std::uint32_t id = 0; id < handles.size(); ++id) {
            handles[id] = or_throw(scene->add({mesh, site.model.instances[id].transform, id}));
        }
        or_throw(scene->commit());
    };
    report("C++ build", measure(build, [&] { scene.reset(); }));

    std::optional<CpuCuller> culler;
    std::uint32_t frame = 0;
    const auto first_cull = [&] {
        culler = or_throw(CpuCuller::create(*scene));
        or_throw(culler->cull(site.view_at(frame)));
    };
    report("C++ first cull", measure(first_cull, [&] { culler.reset(); }));
    if (site.moves) {
        report("C++ move", measure_once_moving([&] {
                   ++frame;
                   for (std::uint32_t id = 0; id < handles.size(); ++id) {
                       or_throw(scene->move(handles[id], site.transform_at(id, frame)));
                   }
                   or_throw(scene->commit());
               }));
    }
    for (const bool occlusion : {false, true}) {
        culler.reset();
        const double without = heap_bytes();
        culler = or_throw(CpuCuller::create(*scene, {.back_off = false}));
        const Cost cost = measure([&] {
            View view = site.view_at(++frame);
            view.occlusion = occlusion;
            or_throw(culler->cull(view));
        });
        report(occlusion ? "C++ cpu" : "C++ frustum", {cost.ms, heap_bytes() - without});
    }

    Explainer explainer = or_throw(Explainer::create(*scene));
    report("C++ explain", measure([&] {
               or_throw(explainer.set_view(site.view_at(frame), {.ids = culler->visible()}));
               for (const std::uint32_t id : culler->visible())
                   or_throw(explainer.explain(handles[id]));
           }));
    const InstanceHandle in_view =
        handles[culler->visible().empty() ? 0 : culler->visible().back()];
    report("C++ covers", measure([&] { or_throw(explainer.find_covers(in_view)); }));
    DebugLines lines = or_throw(DebugLines::create());
    report("C++ debug lines", measure([&] {
               lines.clear(site.pose.eye);
               or_throw(lines.add_reasons(explainer, default_reason_colours()));
           }));
    report("C++ shadows",
           measure([&] { or_throw(culler->cull(with_shadows(site.view_at(++frame), site))); }));
}

void sweep_c(const Site& site, const Report& report) {
    SlError error{};
    const auto check = [&](SlStatus status) {
        if (status != SL_OK) throw std::runtime_error(error.message);
    };
    SlScene* scene = nullptr;
    std::vector<SlInstanceHandle> handles(site.model.instances.size());
    const auto build = [&] {
        const SlSceneDesc desc = sl_default_scene_desc();
        check(sl_scene_create(&desc, &scene, &error));
        const Triangles triangles = triangles_of(site);
        SlMeshDesc mesh = sl_default_mesh_desc();
        mesh.triangles = {triangles.positions.data(), triangles.positions.size(),
                          triangles.indices.data(), triangles.indices.size(), triangles.stride};
        SlInstanceDesc instance = sl_default_instance_desc();
        check(sl_scene_add_mesh(scene, &mesh, &instance.mesh, &error));
        for (; instance.id < handles.size(); ++instance.id) {
            copy_array(instance.transform, site.model.instances[instance.id].transform);
            check(sl_scene_add(scene, &instance, &handles[instance.id], &error));
        }
        check(sl_scene_commit(scene, &error));
    };
    report("C build", measure(build, [&] { sl_scene_destroy(scene); }));

    std::uint32_t frame = 0;
    if (site.moves) {
        report("C move", measure_once_moving([&] {
                   ++frame;
                   for (std::uint32_t id = 0; id < handles.size(); ++id) {
                       SlTransform transform;
                       copy_array(transform, site.transform_at(id, frame));
                       check(sl_scene_move(scene, handles[id], &transform, &error));
                   }
                   check(sl_scene_commit(scene, &error));
               }));
    }
    for (const bool occlusion : {false, true}) {
        const double without = heap_bytes();
        SlCpuOptions options = sl_default_cpu_options();
        options.back_off = false;
        SlCpuCuller* culler = nullptr;
        check(sl_cpu_create(scene, &options, &culler, &error));
        const Cost cost = measure([&] {
            SlView view = to_c(site.view_at(++frame));
            view.occlusion = occlusion;
            check(sl_cpu_cull(culler, &view, 1, &error));
        });
        report(occlusion ? "C cpu" : "C frustum", {cost.ms, heap_bytes() - without});
        sl_cpu_destroy(culler);
    }
    sl_scene_destroy(scene);
}

}  // namespace sightline::sweep
