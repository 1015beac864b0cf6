// All that concerns Sightline.
#pragma once

#include <sightline/sdl.hpp>
#include <stdexcept>

#include "world.hpp"

template <typename Value>
Value must(sightline::Result<Value> result) {
    if (!result) throw std::runtime_error(result.error().message());
    if constexpr (!std::is_void_v<Value>) return *std::move(result);
}

inline sightline::Scene describe(const World& world) {
    using namespace sightline;
    Scene scene = must(Scene::create());
    std::vector<MeshHandle> meshes;
    meshes.reserve(world.meshes.size());
    for (const World::Mesh& mesh : world.meshes) {
        meshes.push_back(must(
            scene.add_mesh({.bounds = Box{mesh.low, mesh.high},
                            .range = {mesh.first_index, mesh.index_count, mesh.first_vertex}})));
    }
    for (std::uint32_t id = 0; id < world.instances.size(); ++id) {
        const std::uint32_t mesh = world.instances[id].mesh;
        const Material material = world.meshes[mesh].material;
        const Matrix& m = world.placements[id];
        must(scene.add({.mesh = meshes[mesh],
                        .transform = {{m[0], m[1], m[2], m[4], m[5], m[6], m[8], m[9], m[10]},
                                      {m[12], m[13], m[14]}},
                        .id = id,
                        .bucket = static_cast<std::uint32_t>(material)}));
    }
    must(scene.commit());
    return scene;
}

// The exact frame. The host's depth test lets no tie pass, so its colour pass clears the early
// depth; if ties passed, it could keep that.
inline void record_culled(sightline::SdlCuller& culler, Host& host, const Camera& camera) {
    using namespace sightline;
    const auto draw = [&](DrawList list) {
        for (const BucketRange& range : culler.ranges(list)) {
            host.bind(static_cast<Material>(range.bucket), range.mirrored);
            culler.draw(host.pass, range, Host::id_slot);
        }
    };
    const View view{.view = camera.view,
                    .projection = camera.projection,
                    .viewport = {0, 0, host.width, host.height},
                    .origin = {camera.eye[0], camera.eye[1], camera.eye[2]}};
    const SdlDepth depth{host.depth, Host::depth_format, host.width, host.height};

    must(culler.record_early(host.commands, view));
    host.begin_pass(camera, Pass::depth);
    draw(DrawList::early);
    host.end_pass();

    must(culler.record_late(host.commands, depth));
    host.begin_pass(camera, Pass::colour);
    draw(DrawList::combined);
    draw(DrawList::see_through);
    host.end_pass();
}
