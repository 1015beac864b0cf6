// The check inside the host, on real scenes and a real driver.

#include "sightline/check.hpp"

#include <gmock/gmock.h>

#include <map>

#include "renderer/errors.hpp"
#include "renderer/renderer.hpp"
#include "renderer/sample_paths.hpp"
#include "support/full_run.hpp"
#include "support/shared_files.hpp"

namespace sightline::tests {
namespace {

using namespace tools;

/// How a host describes its model, where that is not the whole truth.
struct Description {
    bool by_bounds = false;
    std::uint32_t leaves_out_every = ~0U;
    std::uint32_t shrunk = ~0U;  ///< This instance has bounds of its own, half as wide as it is.
};

Scene describe(const Model& model, const Description& description) {
    Scene scene = or_throw(Scene::create());
    std::vector<MeshHandle> meshes;
    for (const Geometry& geometry : model.geometries) {
        MeshDesc desc{.bounds = geometry.bounds};
        if (!description.by_bounds && geometry.topology == tools::Topology::triangles &&
            !geometry.indices.empty()) {
            desc.triangles = {{geometry.positions[0].data(), 3 * geometry.positions.size()},
                              geometry.indices};
        }
        meshes.push_back(or_throw(scene.add_mesh(desc)));
    }
    for (std::uint32_t id = 0; id < model.instances.size(); ++id) {
        if ((id + 1) % description.leaves_out_every == 0) continue;
        const ModelInstance& instance = model.instances[id];
        const Material& material = model.materials[instance.material];
        InstanceDesc desc{.mesh = meshes[instance.geometry],
                          .transform = instance.transform,
                          .id = id,
                          .flags = {.see_through = material.opacity != Opacity::opaque,
                                    .two_sided = material.two_sided}};
        if (id == description.shrunk) {
            Box box = model.geometries[instance.geometry].bounds;
            for (int axis = 0; axis < 3; ++axis) {
                const float quarter = (box.max[axis] - box.min[axis]) / 4;
                box.min[axis] += quarter;
                box.max[axis] -= quarter;
            }
            desc.bounds = box;
        }
        or_throw(scene.add(desc));
    }
    or_throw(scene.commit());
    return scene;
}

HostReport check(const Scene& scene, const View& told, const Frame& frame, const Lens& lens) {
    std::vector<float> first_samples;
    for (std::size_t at = 0; at < frame.depths.size(); at += frame.picture.samples_per_pixel) {
        first_samples.push_back(frame.depths[at]);
    }
    return or_throw(check_host(scene, told, {first_samples, lens.width, lens.height}));
}

MATCHER(HasNoMistake, "") {
    *result_listener << arg.text;
    return arg.mistakes.empty();
}

MATCHER_P2(NamesOnly, fact, id, "") {
    *result_listener << arg.text;
    return arg.mistakes.size() == 1 && arg.mistakes[0].fact == fact && arg.mistakes[0].id == id;
}

class RealHost : public testing::TestWithParam<std::string> {
protected:
    void SetUp() override {
        SIGHTLINE_REQUIRE_SHARED();
        path.emplace(GetParam());
        path->lens.width = 640;
        path->lens.height = 360;
        stage.emplace(path->model);
        renderer.emplace(*device, *stage, RendererOptions{.method = Method::frustum});
    }

    Frame draw(const View& view) { return renderer->draw(view, Picture::ids, ReadBack::surfaces); }

    std::unique_ptr<Device> device = open_device(Api::vulkan);
    std::optional<SamplePath> path;
    std::optional<Stage> stage;
    std::optional<Renderer> renderer;
};

TEST_P(RealHost, ThatIsRightHearsOfNoMistakeHoweverLittleItDescribes) {
    std::vector<Scene> scenes;
    for (const Description& description :
         {Description{}, {.by_bounds = true}, {.leaves_out_every = 5}, {true, 5}}) {
        scenes.push_back(describe(stage->model(), description));
    }
    for (std::size_t index = 40; index < path->poses.size(); index += full_run() ? 50 : 500) {
        const View view = path->view(index);
        const Frame frame = draw(view);
        for (std::size_t scene = 0; scene < scenes.size(); ++scene) {
            HostReport report = check(scenes[scene], view, frame, path->lens);
            if (scene == 3) {
                // From bounds alone, a wall whose neighbour is left out is a wall that is too long.
                std::erase_if(report.mistakes,
                              [](const Finding& found) { return found.fact == Fact::bounds; });
            }
            EXPECT_THAT(report, HasNoMistake()) << "frame " << index << ", description " << scene;
        }
    }
}

TEST_P(RealHost, HearsOfEachMistakeThatItMakesOnPurpose) {
    const View view = path->view(40);
    const Frame frame = draw(view);
    const auto telling = [&](const Scene& scene, auto mistake) {
        View told = view;
        mistake(told);
        return check(scene, told, frame, path->lens);
    };
    for (const bool by_bounds : {false, true}) {
        SCOPED_TRACE(by_bounds ? "by bounds" : "by triangles");
        const Scene scene = describe(stage->model(), {by_bounds});
        EXPECT_THAT(
            telling(scene,
                    [](View& told) { told.clip.depth_range = DepthRange::minus_one_to_one; }),
            NamesOnly(Fact::depth_range, 0U));
        EXPECT_THAT(telling(scene,
                            [](View& told) {
                                told.clip.reversed_depth = false;
                                for (std::size_t z = 2; z < 16; z += 4) {
                                    told.projection[z] =
                                        told.projection[z + 1] - told.projection[z];
                                }
                            }),
                    NamesOnly(Fact::reversed_depth, 0U));
        EXPECT_THAT(telling(scene, [](View& told) { told.clip.flipped_y ^= true; }),
                    NamesOnly(Fact::flipped_y, 0U));
        HostReport report = telling(scene, [](View& told) { told.viewport = {0, 0, 512, 288}; });
        // From inside large bounds, any viewport fits. The check must then say so.
        if (by_bounds && report.mistakes.empty()) report.mistakes = {report.doubts.at(0)};
        EXPECT_THAT(report, NamesOnly(Fact::viewport, 0U));
    }

    View multisampled = view;
    multisampled.samples = 4;
    EXPECT_THAT(check(stage->scene(), view, draw(multisampled), path->lens),
                NamesOnly(Fact::samples, 0U));

    std::map<std::uint32_t, std::uint32_t> pixels;
    std::size_t one_sided = 0;
    for (const std::uint32_t id : frame.picture.ids) {
        if (id == IdPicture::background) continue;
        ++pixels[id];
        one_sided += kind_of(stage->placements()[id].bucket) == Bucket::one_sided ? 1 : 0;
    }
    if (one_sided > frame.picture.ids.size() / 100) {
        EXPECT_THAT(
            telling(stage->scene(), [](View& told) { told.culled_faces = CulledFaces::front; }),
            NamesOnly(Fact::winding, 0U));
    }

    // The largest of those that have no twin in the same place.
    const Scene whole = describe(stage->model(), {});
    for (;;) {
        const auto [largest, area] =
            *std::ranges::max_element(pixels, {}, [](const auto& entry) { return entry.second; });
        stage->set_hidden(largest, true);
        const Frame without = draw(view);
        stage->set_hidden(largest, false);
        pixels.erase(largest);
        std::size_t uncovered = 0;
        for (std::size_t at = 0; at < frame.depths.size(); ++at) {
            uncovered += without.depths[at] < 0.99F * frame.depths[at] ? 1 : 0;
        }
        if (uncovered < area / 2) continue;
        EXPECT_THAT(check(whole, view, without, path->lens), NamesOnly(Fact::occluder, largest));
        EXPECT_THAT(check(describe(stage->model(), {.shrunk = largest}), view, frame, path->lens),
                    NamesOnly(Fact::bounds, largest));
        return;
    }
}

std::vector<std::string> path_names() {
    if (!full_run()) return {"oa_sanctuary_walk", "castle_walk", "schependomlaan_orbit"};
    return {"clinic_walk",          "schependomlaan_walk",    "ldraw_townhall_walk",
            "castle_walk",          "oa_sanctuary_walk",      "godot_rooms_walk",
            "city_delft_walk",      "apartment_meshopt_walk", "clinic_orbit",
            "schependomlaan_orbit", "lhcb_draco_orbit",       "ldraw_townhall_orbit",
            "city_delft_orbit"};
}

INSTANTIATE_TEST_SUITE_P(Samples, RealHost, testing::ValuesIn(path_names()),
                         [](const auto& path) { return path.param; });

}  // namespace
}  // namespace sightline::tests
