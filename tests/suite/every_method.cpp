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
    Rig(const VulkanDevice& device, const RendererOptions& options)
        : renderer(device, stage, options) {}

    Stage stage{empty_model()};
    Renderer renderer;
};

namespace {

/// Released before `main` ends, while the driver and the layers are still whole.
struct SharedObjects : testing::Environment {
    void TearDown() override {
        rigs.clear();
        for (auto& [features, device] : devices) {
            EXPECT_THAT(device.take_validation_messages(), testing::IsEmpty());
        }
        devices.clear();
    }

    std::map<std::tuple<bool, bool, bool>, VulkanDevice> devices;
    std::map<std::string, std::shared_ptr<Rig>> rigs;
};

SharedObjects& shared =
    *static_cast<SharedObjects*>(testing::AddGlobalTestEnvironment(new SharedObjects));

Variant variant(std::string name, const std::function<void(Variant&)>& change) {
    Variant result{std::move(name)};
    change(result);
    return result;
}

std::vector<Variant> gpu_variants() {
    return {
        {"vulkan"},
        variant("vulkan_backing_off", [](Variant& v) { v.options.gpu.back_off = true; }),
        variant("vulkan_no_draw_count", [](Variant& v) { v.features.draw_count = false; }),
        variant("vulkan_no_multi_draw", [](Variant& v) { v.features.multi_draw = false; }),
        variant("vulkan_no_first_instance", [](Variant& v) { v.features.first_instance = false; }),
        variant("vulkan_no_features", [](Variant& v) { v.features = {}; }),
        variant("vulkan_separate", [](Variant& v) { v.options.gpu.layout = DrawLayout::separate; }),
        variant("vulkan_unordered",
                [](Variant& v) { v.options.gpu.layout = DrawLayout::unordered; }),
        variant("vulkan_no_tight_tests", [](Variant& v) { v.options.gpu.tight_tests = false; }),
        variant("vulkan_3_in_flight", [](Variant& v) { v.options.frames_in_flight = 3; }),
        variant("vulkan_16_workgroups", [](Variant& v) { v.options.max_workgroups = 16; })};
}

std::vector<Variant> cpu_variants() {
    std::vector<Variant> variants;
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        variants.push_back(variant(std::string("cpu_") + hwy::TargetName(target), [&](Variant& v) {
            v.options.method = Method::cpu;
            v.simd_target = target;
        }));
    }
    return variants;
}

std::vector<Variant> all_variants() {
    std::vector<Variant> variants = gpu_variants();
    std::ranges::copy(cpu_variants(), std::back_inserter(variants));
    variants.push_back(
        {"cpu_backing_off_2_threads", {.method = Method::cpu, .cpu = {.threads = 2}}});
    variants.push_back({"frustum", {.method = Method::frustum}});
    return variants;
}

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

bool EveryMethod::always_occludes() {
    const RendererOptions& options = GetParam().options;
    if (is_vulkan()) return !options.gpu.back_off;
    return options.method == Method::cpu && !options.cpu.back_off;
}

bool EveryMethod::is_vulkan() {
    return GetParam().options.method == Method::vulkan;
}

VulkanDevice& EveryMethod::device() {
    const GpuFeatures& features = GetParam().features;
    const std::tuple key{features.draw_count, features.multi_draw, features.first_instance};
    return shared.devices.try_emplace(key, DeviceOptions{features, true}).first->second;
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
