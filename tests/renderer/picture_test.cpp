#include <gmock/gmock.h>

#include <algorithm>
#include <map>

#include "renderer/camera.hpp"
#include "renderer/renderer.hpp"

namespace sightline::tests {
namespace {

using namespace tools;
using testing::ElementsAre;
using testing::IsEmpty;

enum Finish : std::uint8_t { paint, glass, two_sided_paint };

/// With a height of 10 units on 40 pixels, a square of side 2 covers 8 by 8 of them.
constexpr Lens lens{.width = 40, .height = 40, .ortho_height = 10, .far_distance = 100};
constexpr Pose forward{.target = {0, 0, -1}};
constexpr std::size_t square_pixels = 64;

Geometry square_geometry(float reach = 1) {
    return {.positions = {{-reach, -reach, 0},
                          {reach, -reach, 0},
                          {reach, reach, 0},
                          {-reach, reach, 0}},
            .indices = {0, 1, 2, 0, 2, 3},
            .bounds = {{-reach, -reach, 0}, {reach, reach, 0}}};
}

Model without_instances() {
    return {.geometries = {square_geometry()},
            .materials = {{}, {{0.2F, 0.5F, 0.9F, 0.4F}, Opacity::blended}, {.two_sided = true}}};
}

std::size_t samples_of(const Frame& frame, std::uint32_t id) {
    return std::ranges::count(frame.picture.ids, id);
}

struct Rendering {
    const char* name;
    Method method;
    Api api;
    bool only_opengl_3_3 = false;

    friend void PrintTo(const Rendering& rendering, std::ostream* stream) {
        *stream << rendering.name;
    }
};

class EveryMethod : public testing::TestWithParam<Rendering> {
protected:
    void TearDown() override { EXPECT_THAT(device().take_validation_messages(), IsEmpty()); }

    static Device& device() {
        const auto [name, method, api, only_3_3] = GetParam();
        std::unique_ptr<Device>& device = devices[{api, only_3_3}];
        if (!device) device = open_device(api, {.validate = true, .only_opengl_3_3 = only_3_3});
        return *device;
    }
    static void TearDownTestSuite() { devices.clear(); }

    /// It faces +Z.
    std::uint32_t add_square(const DVec3& centre, Finish finish = paint) {
        return stage.add({.transform = {.position = centre}, .material = finish});
    }

    Renderer make_renderer(RendererOptions options = {}) {
        options.method = GetParam().method;
        return {device(), stage, options};
    }

    Difference difference_without(std::uint32_t id) {
        Renderer renderer = make_renderer({.lose_id = id});
        return compare(renderer.draw(view).picture, renderer.draw_unculled(view).picture);
    }

    static inline std::map<std::pair<Api, bool>, std::unique_ptr<Device>> devices;
    Stage stage{without_instances()};
    View view = make_view(forward, lens);
};

TEST_P(EveryMethod, ATieInDepthGoesToTheLowestIdWhicheverIsDrawnFirst) {
    const auto lowest = add_square({0, 0, -5}, two_sided_paint);
    const auto middle = add_square({0, 0, -5});
    add_square({0, 0, -5}, two_sided_paint);
    Renderer renderer = make_renderer();

    stage.set_hidden(lowest, true);
    EXPECT_EQ(samples_of(renderer.draw(view), middle), square_pixels);
    stage.set_hidden(lowest, false);
    EXPECT_EQ(samples_of(renderer.draw(view), lowest), square_pixels) << "newly visible";
    EXPECT_EQ(samples_of(renderer.draw(view), lowest), square_pixels) << "settled";
}

TEST_P(EveryMethod, APlainDepthTestGivesATieToTheFirstDrawOrTheLast) {
    const auto first = add_square({0, 0, -5});
    const auto last = add_square({0, 0, -5});
    for (const auto& [ties, winner] :
         {std::pair(Ties::first_drawn, first), std::pair(Ties::last_drawn, last)}) {
        Renderer renderer = make_renderer({.ties = ties});
        EXPECT_EQ(samples_of(renderer.draw(view), winner), square_pixels) << "newly visible";
        EXPECT_EQ(samples_of(renderer.draw(view), winner), square_pixels) << "settled";
        EXPECT_EQ(samples_of(renderer.draw_unculled(view), winner), square_pixels);
    }
}

TEST_P(EveryMethod, WithAPlainDepthTestTheOrderOfPanesShows) {
    const auto front = add_square({0, 0, -5}, glass);
    const auto back = add_square({0, 0, -6}, glass);
    Renderer renderer = make_renderer({.ties = Ties::last_drawn});
    renderer.submit_lists(view, {.see_through = {front, back}}, Picture::ids);
    renderer.submit_lists(view, {.see_through = {back, front}}, Picture::ids);
    const Frame one_way = renderer.collect();
    EXPECT_EQ(compare(one_way, renderer.collect()).pixels, square_pixels);
}

TEST_P(EveryMethod, TheCullerCanBeToldSomethingOtherThanWhatIsDrawn) {
    const auto square = add_square({0, 0, -5});
    Renderer renderer = make_renderer();
    renderer.set_statement([](View& told) { told.layers = 0; });
    EXPECT_EQ(samples_of(renderer.draw(view), square), 0);
    EXPECT_EQ(samples_of(renderer.draw_unculled(view), square), square_pixels);
}

TEST_P(EveryMethod, DepthsComeBackFromEachFormatAndSample) {
    add_square({0, 0, -5});
    const float depth =
        std::ranges::max(make_renderer().draw(view, Picture::ids, ReadBack::surfaces).depths);
    Renderer renderer = make_renderer({.depth_format = DepthFormat::unorm16});
    for (const std::uint32_t samples : {1U, 4U}) {
        view.samples = samples;
        const std::vector<float> depths =
            renderer.draw(view, Picture::ids, ReadBack::surfaces).depths;
        EXPECT_EQ(std::ranges::count_if(depths,
                                        [&](float each) { return std::abs(each - depth) < 2e-5F; }),
                  square_pixels * samples);
    }
}

TEST_P(EveryMethod, ALostInstanceIsCountedAndNamed) {
    const auto front = add_square({0, 0, -5});
    const auto hidden = add_square({0, 0, -6});

    EXPECT_EQ(difference_without(front).pixels, square_pixels);
    EXPECT_THAT(difference_without(front).lost, ElementsAre(front));
    EXPECT_EQ(difference_without(hidden).pixels, 0);
}

TEST_P(EveryMethod, ALostPaneIsNamedEvenBehindAnother) {
    add_square({0, 0, -4}, glass);
    const auto behind_pane = add_square({0, 0, -5}, glass);
    add_square({0, 0, -6});
    const auto behind_wall = add_square({0, 0, -7}, glass);

    EXPECT_EQ(difference_without(behind_pane).pixels, square_pixels);
    EXPECT_THAT(difference_without(behind_pane).lost, ElementsAre(behind_pane));
    EXPECT_EQ(difference_without(behind_wall).pixels, 0);
}

TEST_P(EveryMethod, FrontsShowAndBacksDoNotInEveryConvention) {
    const auto facing = add_square({-3, 0, -5});
    const auto mirrored = stage.add({.transform = {{-1, 0, 0, 0, 1, 0, 0, 0, 1}, {0, 0, -5}}});
    const auto away = stage.add({.transform = {{-1, 0, 0, 0, 1, 0, 0, 0, -1}, {3, 0, -5}}});
    Renderer renderer = make_renderer();

    for (int bits = 0; bits < 16; ++bits) {
        View changed = view;
        changed.clip.flipped_y = (bits & 1) != 0;
        if ((bits & 2) != 0) changed.view[0] = -1;
        float& scale = changed.projection[10];
        float& offset = changed.projection[14];
        if ((bits & 4) != 0) {
            changed.clip.reversed_depth = false;
            scale = -scale;
            offset = 1 - offset;
        }
        if ((bits & 8) != 0) {
            changed.clip.depth_range = DepthRange::minus_one_to_one;
            scale *= 2;
            offset = 2 * offset - 1;
        }
        EXPECT_THAT(renderer.draw(changed).picture.visible_ids(), ElementsAre(facing, mirrored))
            << "convention " << bits;
    }
    view.culled_faces = CulledFaces::front;
    EXPECT_THAT(renderer.draw(view).picture.visible_ids(), ElementsAre(away));
}

TEST_P(EveryMethod, RowZeroIsTheTopAndMultisamplingGivesEverySample) {
    const auto top_left = add_square({-4, 4, -5});
    const auto pane = add_square({0, 0, -5}, glass);
    view.viewport.x = 7;
    view.viewport.y = 3;
    Renderer renderer = make_renderer({.least_target_size = {64, 64}});

    for (const std::uint32_t samples : {1, 4}) {
        view.samples = samples;
        const Frame frame = renderer.draw(view);
        EXPECT_EQ(frame.picture.ids.at(0), top_left);
        EXPECT_EQ(samples_of(frame, top_left), square_pixels * samples);
        EXPECT_EQ(std::ranges::count_if(frame.picture.see_through_sums, std::identity()),
                  square_pixels * samples);
        EXPECT_THAT(frame.picture.see_through_ids, ElementsAre(pane));
    }
}

TEST_P(EveryMethod, AClipPlaneCutsAtTheSamePixelFarFromZero) {
    constexpr double far_out = 5e6 + 0.1;
    const auto square = add_square({far_out, 0, -5});
    const std::array<Plane, 1> keep_right_quarter{{{{2, 0, 0}, -2 * (far_out + 0.5)}}};
    view = make_view({{far_out + 0.25, 0, 0}, {far_out + 0.25, 0, -1}}, lens);
    view.clip_planes = keep_right_quarter;

    EXPECT_EQ(samples_of(make_renderer().draw(view), square), square_pixels / 4);
}

TEST_P(EveryMethod, EachFrameInFlightShowsItsOwnEdits) {
    const auto first = add_square({0, 0, -5});
    Renderer renderer = make_renderer({.frames_in_flight = 3});
    renderer.submit(view, Picture::ids);
    stage.move(first, {.position = {5, 0, -5}});
    renderer.submit(view, Picture::ids);
    stage.remove(first);
    const auto second = add_square({0, 0, -5});
    stage.set_geometry(0, square_geometry(2));
    renderer.submit(view, Picture::ids);

    EXPECT_EQ(samples_of(renderer.collect(), first), square_pixels);
    EXPECT_EQ(samples_of(renderer.collect(), first), square_pixels / 2);
    const Frame last = renderer.collect();
    EXPECT_EQ(samples_of(last, second), square_pixels * 4);
    EXPECT_THAT(last.lists.ids(), ElementsAre(second));
    EXPECT_EQ(last.lists.triangles, 2);
}

TEST_P(EveryMethod, PointsAndLinesShowButHideNothing) {
    Model model = without_instances();
    for (const tools::Topology topology : {tools::Topology::lines, tools::Topology::points}) {
        model.geometries.push_back(square_geometry());
        model.geometries.back().topology = topology;
    }
    model.instances = {{.transform = {.position = {0.1, 0.1, -9}}},
                       {.transform = {.position = {0.1, 0.1, -5}}, .geometry = 1},
                       {.transform = {.position = {0.1, 0.1, -5}}, .geometry = 2}};
    stage = Stage(model);

    const Frame frame = make_renderer().draw(view);
    EXPECT_EQ(samples_of(frame, 0), square_pixels);
    EXPECT_THAT(frame.picture.see_through_ids, ElementsAre(1, 2));
    EXPECT_EQ(frame.lists.triangles, 2);
}

TEST_P(EveryMethod, SurfacesComeBackWithTheShadedPictureAndGlassCanBePicked) {
    const auto square = add_square({0, 0, -50});
    const auto pane = add_square({1, 0, -5}, glass);
    Renderer renderer = make_renderer();
    for (const std::uint32_t samples : {1, 4}) {
        view.samples = samples;
        const Frame frame = renderer.draw(view, Picture::shaded, ReadBack::surfaces);
        EXPECT_EQ(frame.rgba.size(), 40 * 40 * 4);
        EXPECT_EQ(samples_of(frame, square), square_pixels * samples);
        EXPECT_NEAR(frame.depths.at(std::size_t{20 * 40 + 20} * samples), 50 / 99.9, 1e-6);
        EXPECT_EQ(frame.depths.front(), 0);
        EXPECT_EQ(renderer.pick(view, frame.lists, 18, 20), square);
        EXPECT_EQ(renderer.pick(view, frame.lists, 22, 20), pane);
        EXPECT_EQ(renderer.pick(view, frame.lists, 0, 0), std::nullopt);
    }
}

TEST_P(EveryMethod, PaintThatIsMadeSeeThroughShowsMostOfWhatIsBehindIt) {
    const auto square = add_square({0, 0, -5});
    Renderer renderer = make_renderer();
    const auto blue = [&] {
        return renderer.draw(view, Picture::shaded).rgba.at((20 * 40 + 20) * 4 + 2);
    };
    const int paint_blue = blue();
    stage.edit(square, [](InstanceDesc& desc) { desc.flags.see_through = true; });
    const int mixed_blue = blue();
    stage.remove(square);
    const int sky_blue = blue();
    EXPECT_THAT(mixed_blue,
                testing::AllOf(testing::Gt((paint_blue + sky_blue) / 2), testing::Lt(sky_blue)));
}

TEST_P(EveryMethod, OneViewsListsCanBeSeenFromAnother) {
    const auto inside = add_square({0, 0, -5});
    add_square({8, 0, -5});
    Renderer renderer = make_renderer();
    const DrawnLists frozen = renderer.draw(view, Picture::none).lists;
    renderer.submit_lists(make_view({{4, 0, 0}, {4, 0, -1}}, lens), frozen, Picture::ids);
    const std::vector<std::uint32_t> shown = renderer.collect().picture.visible_ids();
    EXPECT_EQ(shown.size(), GetParam().method == Method::none ? 2 : 1);
    EXPECT_EQ(shown.at(0), inside);
}

TEST_P(EveryMethod, ALostCasterChangesTheShadedPictureAlone) {
    add_square({0, 0, -5});
    const auto behind_eye = add_square({0, 0, 5});
    stage.set_lights({{.kind = LightKind::directional}});
    Renderer renderer = make_renderer(
        {.lighting = {.shadows = true}, .shadow_map_size = 256, .lose_id = behind_eye});
    const Frame frame = renderer.draw(view, Picture::ids_and_shaded);
    const Frame reference = renderer.draw_unculled(view, Picture::ids_and_shaded);
    EXPECT_EQ(compare(frame.picture, reference.picture).pixels, 0);
    EXPECT_EQ(compare(frame, reference).pixels, square_pixels);
}

INSTANTIATE_TEST_SUITE_P(Methods, EveryMethod,
                         testing::Values(Rendering{"vulkan", Method::vulkan, Api::vulkan},
                                         Rendering{"opengl", Method::opengl, Api::opengl},
                                         Rendering{"queries_3_3", Method::queries, Api::opengl,
                                                   true},
                                         Rendering{"cpu_on_opengl", Method::cpu, Api::opengl},
                                         Rendering{"none", Method::none, Api::vulkan}),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace sightline::tests
