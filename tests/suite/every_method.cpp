#include "every_method.hpp"

#include <hwy/highway.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "loader/primitives.hpp"
#include "loader/shapes.hpp"

namespace sightline::tests {

using namespace tools;

namespace {

Model empty_model() {
    constexpr std::array<Vec3, 2> line{{{-0.5, 0, 0}, {0.5, 0, 0}}};
    return {
        .geometries = {shapes::cube(), shapes::square(), shapes::sphere(16),
                       make_geometry(PrimitiveMode::lines, line, {0, 1}), shapes::cube()},
        .materials = {
            {}, {.two_sided = true}, {.opacity = Opacity::blended}, {.opacity = Opacity::masked}}};
}

}  // namespace

struct Rig {
    Rig(const Device& device, const RendererOptions& options) : renderer(device, stage, options) {}

    Stage stage{empty_model()};
    Renderer renderer;
};

namespace {

/// Released before `main` ends, while the driver and the layers are still whole.
struct SharedObjects : testing::Environment {
    void TearDown() override {
        rigs.clear();
        for (auto& [key, device] : devices) {
            EXPECT_THAT(device->take_validation_messages(), testing::IsEmpty());
        }
        devices.clear();
    }

    std::map<std::tuple<Api, bool, bool, bool, bool, bool>, std::unique_ptr<Device>> devices;
    std::map<std::string, std::shared_ptr<Rig>> rigs;
};

SharedObjects& shared =
    *static_cast<SharedObjects*>(testing::AddGlobalTestEnvironment(new SharedObjects));

void expect_same_picture(const Frame& frame, const Frame& reference) {
    const Difference difference = compare(frame.picture, reference.picture);
    EXPECT_EQ(difference.pixels, 0U) << "lost " << testing::PrintToString(difference.lost);
}

/// Those of `ids` whose presence in `sorted` is as given.
Ids filter(Ids ids, const Ids& sorted, bool present) {
    std::erase_if(ids, [&](Id id) { return std::ranges::binary_search(sorted, id) != present; });
    return ids;
}

}  // namespace

INSTANTIATE_TEST_SUITE_P(, EveryMethod, testing::ValuesIn(all_variants()),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(, EveryGpuMethod, testing::ValuesIn(gpu_variants()),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(, EveryCpuMethod, testing::ValuesIn(cpu_variants()),
                         testing::PrintToStringParamName());

void EveryMethod::SetUp() {
    hwy::SetSupportedTargetsForTest(GetParam().simd_target);
    std::shared_ptr<Rig>& rig = shared.rigs[GetParam().name];
    if (!rig) rig = std::make_shared<Rig>(device(), GetParam().options);
    rig_ = rig;
}

void EveryMethod::TearDown() {
    if (rig_) {
        clear();
        stage().set_lights({});
        renderer().set_lighting({});
        tell_culler({});
        renderer().set_polygon_offset(0);
        stage().set_geometry(static_cast<std::uint32_t>(Shape::custom), shapes::cube());
        // Lets the culler release the room of a large case, which fallbacks pay for in draws.
        renderer().draw(camera(), Picture::none);
    }
    rig_.reset();
    EXPECT_THAT(device().take_validation_messages(), testing::IsEmpty());
    if (HasFailure()) shared.rigs.erase(GetParam().name);  // So that it fails no other case.
}

void EveryMethod::start_afresh(const std::function<void(RendererOptions&)>& change_options) {
    clear();
    RendererOptions options = GetParam().options;
    if (change_options) change_options(options);
    rig_ = std::make_shared<Rig>(device(), options);
}

Id EveryMethod::add(Shape shape, const Transform& transform, Look look) {
    return added_.emplace_back(stage().add(
        {transform, static_cast<std::uint32_t>(shape), static_cast<std::uint32_t>(look)}));
}

Id EveryMethod::add_cube(const DVec3& centre, double side) {
    return add(Shape::cube, at({centre, {side, side, side}}));
}

Id EveryMethod::add_wall(const Place& place, Look look) {
    return add(Shape::square, at(place), look);
}

Ids EveryMethod::add_grid(const DVec3& centre, int columns, int rows, double spacing) {
    Ids ids;
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            ids.push_back(add_cube({centre[0] + (column - (columns - 1) / 2.0) * spacing,
                                    centre[1] + (row - (rows - 1) / 2.0) * spacing, centre[2]},
                                   spacing / 3));
        }
    }
    return ids;
}

void EveryMethod::clear() {
    for (const Id id : added_) {
        if (stage().placements()[id].handle != InstanceHandle{}) stage().remove(id);
    }
    added_.clear();
}

Frame EveryMethod::draw(const View& view) {
    return expect(view, {.frames = 1});
}

std::vector<Frame> EveryMethod::play(std::uint32_t frames,
                                     const std::function<View(std::uint32_t)>& prepare_frame) {
    std::vector<Frame> played;
    for (std::uint32_t frame = 0; frame < frames; ++frame) {
        if (renderer().frames_in_flight() == GetParam().options.frames_in_flight) {
            played.push_back(renderer().collect());
        }
        renderer().submit(prepare_frame(frame), Picture::ids);
    }
    while (played.size() < frames) played.push_back(renderer().collect());
    return played;
}

Frame EveryMethod::expect(const View& view, const Expected& expected) {
    std::vector<Frame> frames = play(expected.frames, [&](std::uint32_t) { return view; });
    const Frame reference = renderer().draw_unculled(view, Picture::ids, frames[0].lists.levels);
    const Ids none;
    if (!expected.shown.empty()) {
        EXPECT_EQ(filter(expected.shown, reference.picture.visible_ids(), false), none)
            << "are not in the unculled picture";
    }
    Ids drawn;
    for (const Frame& frame : frames) {
        SCOPED_TRACE("still frame " + std::to_string(&frame - frames.data()));
        expect_same_picture(frame, reference);
        drawn = frame.lists.ids();
        EXPECT_EQ(filter(expected.shown, drawn, false), none) << "show, but were culled";
        EXPECT_EQ(filter(expected.kept, drawn, false), none) << "were culled";
        EXPECT_EQ(filter(expected.outside, drawn, true), none) << "are outside, but were drawn";
    }
    if (always_occludes()) {
        EXPECT_EQ(filter(expected.occluded, drawn, true), none) << "are occluded, but were drawn";
    } else if (GetParam().options.method == Method::frustum) {
        EXPECT_EQ(filter(expected.occluded, drawn, false), none) << "are not in the frustum";
    }
    return std::move(frames.back());
}

void EveryMethod::expect_one_sample_of_four_to_show() {
    View view = camera();
    view.samples = 4;
    // The standard pattern has one sample in each quarter of a pixel's width.
    for (const double edge : {96.0, 96.25, 96.5, 96.75}) {
        SCOPED_TRACE(edge);
        clear();
        add(Shape::square, covering({-9, -9, edge, 120}, 10));
        add(Shape::square, covering({edge + 0.25, -9, 200, 120}, 10));
        expect(view, {.shown = {add_cube({0, 0, -15})}, .occluded = {add_cube({-7, 0, -15})}});
    }
}

bool EveryMethod::always_occludes() {
    const RendererOptions& options = GetParam().options;
    if (culls_in_shaders(options.method)) return !options.gpu.back_off;
    if (options.method == Method::queries) return !options.queries.weigh_costs;
    return options.method == Method::cpu && !options.cpu.back_off;
}

Device& EveryMethod::device() {
    const DeviceOptions& options = GetParam().device;
    const auto [draw_count, multi_draw, first_instance] = options.features;
    std::unique_ptr<Device>& device =
        shared.devices[{GetParam().api, draw_count, multi_draw, first_instance,
                        options.clip_control, options.only_opengl_3_3}];
    if (!device) device = open_device(GetParam().api, options);
    return *device;
}

Stage& EveryMethod::stage() {
    return rig_->stage;
}

Renderer& EveryMethod::renderer() {
    return rig_->renderer;
}

bool contains(const Ids& ids, Id id) {
    return std::ranges::find(ids, id) != ids.end();
}

}  // namespace sightline::tests
