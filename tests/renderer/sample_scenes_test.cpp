#include <gmock/gmock.h>

#include <algorithm>
#include <iterator>
#include <map>

#include "renderer/renderer.hpp"
#include "renderer/sample_paths.hpp"
#include "support/full_run.hpp"
#include "support/shared_files.hpp"

namespace sightline::tests {
namespace {

using namespace tools;
using testing::IsEmpty;
using Ids = std::vector<std::uint32_t>;

Ids missing_from(const Ids& drawn, const Ids& wanted) {
    Ids missing;
    std::ranges::set_difference(wanted, drawn, std::back_inserter(missing));
    return missing;
}

class SampleScene : public testing::Test {
protected:
    void SetUp() override { SIGHTLINE_REQUIRE_SHARED(); }

    /// Checks each method as it arrives at each of `frames`, by a cut or with `walk_up` through the
    /// frame before. The GPU's lists take two more frames to settle, and are then checked again.
    void expect_nothing_lost(const SamplePath& path, const std::vector<std::size_t>& frames,
                             bool walk_up = false) {
        Stage stage(path.model);
        std::vector<Renderer> renderers;
        renderers.reserve(methods.size());
        for (const Method method : methods) {
            // A method that had backed off would pass without culling.
            renderers.emplace_back(
                api_of(method) == Api::opengl ? *opengl : *device, stage,
                RendererOptions{
                    method, {.back_off = false}, {.back_off = false}, {.weigh_costs = false}});
        }
        for (const std::size_t index : frames) {
            const View view = path.view(index);
            std::map<Api, IdPicture> references;
            std::map<Method, Ids> settled;
            for (std::size_t at = 0; at < methods.size(); ++at) {
                SCOPED_TRACE(testing::Message() << "frame " << index << ", method " << at);
                Renderer& renderer = renderers[at];
                IdPicture& reference = references[api_of(methods[at]).value_or(Api::vulkan)];
                if (reference.ids.empty()) reference = renderer.draw_unculled(view).picture;
                if (walk_up && index != frames.front()) {
                    renderer.draw(path.view(index - 1), Picture::none);
                }
                expect_complete(renderer.draw(view), reference, path, index);
                if (!culls_in_shaders(methods[at])) continue;
                renderer.draw(view, Picture::none);
                const Frame frame = renderer.draw(view);
                expect_complete(frame, reference, path, index);
                settled[methods[at]] = frame.lists.ids();
            }
            SCOPED_TRACE(testing::Message() << "frame " << index);
            expect_alike(settled[Method::opengl], settled[Method::vulkan]);
        }
    }

    /// Mesa's two drivers share a rasteriser and a compiler. A GPU's two may round differently.
    void expect_alike(const Ids& by_opengl, const Ids& by_vulkan) const {
        const std::size_t differing =
            missing_from(by_opengl, by_vulkan).size() + missing_from(by_vulkan, by_opengl).size();
        EXPECT_LE(differing, device->is_software() ? 0 : by_vulkan.size() / 100)
            << "OpenGL lacks " << testing::PrintToString(missing_from(by_opengl, by_vulkan))
            << ", and Vulkan " << testing::PrintToString(missing_from(by_vulkan, by_opengl));
    }

    static void expect_complete(const Frame& frame, const IdPicture& reference,
                                const SamplePath& path, std::size_t index) {
        const Difference difference = compare(frame.picture, reference);
        EXPECT_EQ(difference.pixels, 0) << "lost " << testing::PrintToString(difference.lost);
        if (path.lens.width == 1920 && path.lens.height == 1080 && path.truth.contains(index)) {
            EXPECT_THAT(missing_from(frame.lists.ids(), path.truth.at(index).visible), IsEmpty());
        }
    }

    static constexpr std::array methods{Method::vulkan, Method::cpu, Method::frustum,
                                        Method::opengl, Method::queries};
    std::unique_ptr<Device> device = open_device(Api::vulkan);
    std::unique_ptr<Device> opengl = open_device(Api::opengl);
};

class EveryPath : public SampleScene, public testing::WithParamInterface<std::string> {};

TEST_P(EveryPath, KeepsEveryTrueIdAndEveryPixel) {
    const SamplePath path(GetParam());
    std::vector<std::size_t> frames{40, 130};
    if (GetParam() == "godot_rooms_walk") frames.pop_back();  // 65 million triangles a frame.
    if (full_run()) {
        frames.clear();
        for (const auto& [frame, truth] : path.truth) frames.push_back(frame);
    }
    expect_nothing_lost(path, frames, true);
}

INSTANTIATE_TEST_SUITE_P(Samples, EveryPath,
                         testing::Values("clinic_walk", "schependomlaan_walk",
                                         "ldraw_townhall_walk", "castle_walk", "oa_sanctuary_walk",
                                         "godot_rooms_walk", "city_delft_walk",
                                         "apartment_meshopt_walk", "clinic_orbit",
                                         "schependomlaan_orbit", "lhcb_draco_orbit",
                                         "ldraw_townhall_orbit", "city_delft_orbit"),
                         [](const auto& path) { return path.param; });

// The rounding of a division decides one box of the first frame, and the order in which a matrix
// product is added up one of the second.
TEST_F(SampleScene, ABoxThatOnlyJustShowsGetsOneAnswerFromBothApis) {
    expect_nothing_lost(SamplePath("lhcb_draco_orbit"), {110, 160});
}

TEST_F(SampleScene, CameraCutsLoseNothing) {
    expect_nothing_lost(SamplePath("oa_sanctuary_walk"), {0, 100, 10, 190});
}

TEST_F(SampleScene, OddAndExtremeSizesLoseNothing) {
    SamplePath path("schependomlaan_walk");
    for (const auto& [width, height] : {std::pair(1023, 767), {2047, 17}, {1, 1}}) {
        SCOPED_TRACE(testing::Message() << width << "x" << height);
        path.lens.width = width;
        path.lens.height = height;
        expect_nothing_lost(path, {0, 60, 61});
    }
}

TEST_F(SampleScene, FiveThousandKilometresOutLosesNothing) {
    SamplePath path("clinic_walk");
    path.shift({5e6, 0, -5e6});
    expect_nothing_lost(path, {20, 150});
}

// On lavapipe these frames have a hidden triangle with no area, and one that is seen edge-on,
// whose depths would poke through a wall.
TEST_F(SampleScene, SliversStayBehindWalls) {
    expect_nothing_lost(SamplePath("schependomlaan_orbit"), {3, 126, 176});
    expect_nothing_lost(SamplePath("clinic_orbit"), {103});
}

// Every other test trusts the unculled picture, so this one checks it against the ray tracer.
TEST_F(SampleScene, TheUnculledPictureShowsWhatRaysSee) {
    const SamplePath path("city_delft_walk");
    Stage stage(path.model);
    Renderer renderer(*device, stage, {.method = Method::none});
    const Ids shown = renderer.draw(path.view(50)).picture.visible_ids();
    const Ids& seen = path.truth.at(50).visible;

    // They may differ in a sliver, or in which of two coplanar faces they name.
    EXPECT_LE(missing_from(shown, seen).size(), seen.size() / 10);
    EXPECT_LE(missing_from(seen, shown).size(), seen.size() / 10);
}

TEST_F(SampleScene, TheCombinedListKeepsCoplanarFacesSteadyWithAPlainDepthTest) {
    SamplePath path("clinic_walk");
    path.lens.width = 960;
    path.lens.height = 540;
    Stage stage(path.model);
    Renderer renderer(*device, stage, {.gpu = {.back_off = false}, .ties = Ties::first_drawn});
    for (const std::size_t index : {0, 1, 70, 71, 140, 145}) {
        const Frame frame = renderer.draw(path.view(index));
        EXPECT_EQ(compare(frame, renderer.draw_unculled(path.view(index))).pixels, 0)
            << "frame " << index;
        EXPECT_LT(frame.lists.combined.size(), path.model.instances.size() / 4);
    }

    const Frame frame = renderer.draw(path.view(0));
    DrawnLists backwards{.early = frame.lists.combined, .see_through = frame.lists.see_through};
    std::ranges::reverse(backwards.early);
    renderer.submit_lists(path.view(0), backwards, Picture::ids);
    EXPECT_GT(compare(frame, renderer.collect()).pixels, 0) << "order must matter";
}

TEST_F(SampleScene, TheClinicAsOneMeshDrawsAtMostAQuarterOfItsTrianglesInTheFrustum) {
    SamplePath path("clinic_walk");
    path.merge_into_one_mesh();
    Stage stage(std::move(path.model));
    Renderer renderer(*device, stage, {.gpu = {.back_off = false}});

    double drawn = 0;
    double in_frustum = 0;
    for (const auto& [index, truth] : path.truth) {
        renderer.draw(path.view(index == 0 ? 0 : index - 1), Picture::none);
        drawn +=
            static_cast<double>(renderer.draw(path.view(index), Picture::none).lists.triangles);
        in_frustum += truth.triangles_in_frustum;
    }
    RecordProperty("share_drawn", std::to_string(drawn / in_frustum));
    EXPECT_LE(drawn, in_frustum / 4);

    // Ids cannot tell the clusters of one instance apart, but shading can.
    path.lens.width = 640;
    path.lens.height = 360;
    for (const std::size_t index : {30, 120}) {
        const View view = path.view(index);
        EXPECT_TRUE(renderer.draw(view, Picture::shaded).rgba ==
                    renderer.draw_unculled(view, Picture::shaded).rgba)
            << "frame " << index;
    }
}

}  // namespace
}  // namespace sightline::tests
