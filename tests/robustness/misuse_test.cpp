// Each misuse is tried on everything that it can be tried on.

#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <string>

#include "yard.hpp"

namespace sightline::yard {
namespace {

using testing::IsSupersetOf;

constexpr std::uint32_t crates = 100;
constexpr float nan = std::numeric_limits<float>::quiet_NaN();
constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr std::array wild_numbers{nan, infinity, -infinity, 3e38F, -3e38F, 1e-44F, 0.0F, -1.0F};
constexpr std::array<Light, 1> lamp{{{.position = {0, 0, -5}, .range = 2}}};

template <typename Value>
std::optional<ErrorCode> error_of(const Result<Value>& result) {
    return result ? std::nullopt : std::optional(result.error().code());
}

class Misuse : public testing::Test {
protected:
    using Outcomes = std::map<std::string, std::optional<ErrorCode>>;

    Outcomes use_with_the_scene(const View& view) {
        return {{"CpuCuller", error_of(cpu.cull(view))},
                {"QueryCuller", error_of(queries.draw(view))},
                {"Explainer", error_of(explain(view))}};
    }

    Outcomes use_everywhere(const View& view) {
        std::array<Cascade, 2> cascades;
        Outcomes outcomes = use_with_the_scene(view);
        outcomes["Frustum"] = error_of(Frustum::from_view(view));
        outcomes["DebugLines"] = error_of(lines.add_frustum(view, {}, 100));
        outcomes["fit_cascades"] = error_of(fit_cascades(view, {.distance = 50}, {}, cascades));
        const Result<LightGrid> grid = LightGrid::create(lamp, view, {0, 2});
        outcomes["LightGrid"] = grid ? error_of(grid->count(lamp)) : error_of(grid);
        return outcomes;
    }

    Result<void> explain(const View& view) {
        if (auto set = explainer.set_view(view); !set) return set;
        const Result<Covering> covering = explainer.find_covers(yard.last);
        return covering ? lines.add_reasons(explainer, default_reason_colours()) : covering.error();
    }

    static void expect_all(const Outcomes& outcomes, ErrorCode code) {
        for (const auto& [user, outcome] : outcomes) EXPECT_EQ(outcome, code) << user;
    }

    void expect_no_harm() {
        EXPECT_THAT(sorted(require(cpu.cull(camera()))), IsSupersetOf(in_sight(crates)));
        require(queries.draw(camera()));
        EXPECT_THAT(sorted(queries.drawn().ids), IsSupersetOf(in_sight(crates)));
        lines.clear();
    }

    Yard yard{crates};
    OpenDevice device;
    CpuCuller cpu = require(CpuCuller::create(yard.scene, {.back_off = false}));
    QueryCuller queries = require(QueryCuller::create(yard.scene, device));
    Explainer explainer = require(Explainer::create(yard.scene));
    DebugLines lines = require(DebugLines::create());
};

TEST_F(Misuse, ABadViewIsRefusedByAllThatTakeOne) {
    static constexpr std::array<Plane, limits::clip_planes + 1> planes{};
    static constexpr std::array<Plane, 1> nan_plane{{{{0, 1, 0}, nan}}};
    using Spoil = std::function<void(View&)>;
    const std::vector<std::tuple<const char*, ErrorCode, Spoil>> cases{
        {"singular projection", ErrorCode::invalid_argument, [](View& v) { v.projection = {}; }},
        {"singular view", ErrorCode::invalid_argument, [](View& v) { v.view[5] = 0; }},
        {"NaN matrix", ErrorCode::invalid_argument, [](View& v) { v.view[12] = nan; }},
        {"infinite origin", ErrorCode::invalid_argument, [](View& v) { v.origin[1] = HUGE_VAL; }},
        {"NaN plane", ErrorCode::invalid_argument, [](View& v) { v.clip_planes = nan_plane; }},
        {"wide viewport", ErrorCode::limit, [](View& v) { v.viewport.width = limits::pixels + 1; }},
        {"seven planes", ErrorCode::limit, [](View& v) { v.clip_planes = planes; }}};
    for (const auto& [name, code, spoil] : cases) {
        SCOPED_TRACE(name);
        View view = camera();
        spoil(view);
        expect_all(use_everywhere(view), code);
        expect_no_harm();
    }
}

TEST_F(Misuse, AnEmptyViewportSeesNothing) {
    for (const Viewport viewport : {Viewport{}, {0, 0, 100, 0}, {~0U, ~0U, 0, 100}}) {
        View view = camera();
        view.viewport = viewport;
        use_everywhere(view);
        EXPECT_TRUE(cpu.visible().empty());
        EXPECT_TRUE(queries.drawn().ids.empty());
        expect_no_harm();
    }
}

TEST_F(Misuse, AWildNumberAnywhereInAViewDoesNoHarm) {
    View view;
    std::vector<float*> numbers{&view.depth_tolerance, &view.level_error_pixels, &view.min_pixels};
    for (std::size_t i = 0; i < 16; ++i)
        numbers.insert(numbers.end(), {&view.view[i], &view.projection[i]});
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        for (const float wild : wild_numbers) {
            SCOPED_TRACE(testing::Message() << "number " << i << " is " << wild);
            view = camera();
            *numbers[i] = wild;
            const Outcomes outcomes = use_everywhere(view);
            if (std::isnan(wild)) expect_all(outcomes, ErrorCode::invalid_argument);
            expect_no_harm();
        }
    }
}

TEST_F(Misuse, AWildNumberAnywhereInAnInstanceHarmsNoOther) {
    const InstanceDesc sound = crate(yard.mesh, crates);
    for (std::size_t i = 0; i < 14; ++i) {
        for (const float wild : wild_numbers) {
            SCOPED_TRACE(testing::Message() << "number " << i << " is " << wild);
            InstanceDesc desc = sound;
            // A wall that large could rightly hide the others.
            desc.flags.never_occludes = std::isfinite(wild);
            if (i < 9) desc.transform.basis[i] = wild;
            if (i >= 9 && i < 12) desc.transform.position[i - 9] = wild * 1e269;
            if (i == 12) desc.margin_pixels = wild;
            if (i == 13) desc.bounds = Box{{-1, -1, -1}, {wild, 1, 1}};
            if (const auto error = error_of(yard.scene.set(yard.last, desc))) {
                EXPECT_EQ(error, ErrorCode::invalid_argument);
            }
            require(yard.scene.commit());
            for (const auto& [user, error] : use_with_the_scene(camera()))
                EXPECT_FALSE(error) << user;
            expect_no_harm();
        }
    }
}

TEST_F(Misuse, EditsThatAreNotCommittedAreRefused) {
    require(yard.scene.set_hidden(yard.last, true));
    Outcomes outcomes = use_with_the_scene(camera());
    outcomes["add_bounds"] = error_of(lines.add_bounds(yard.scene, Colour{}));
    outcomes["a volume"] = error_of(cpu.cull(SphereVolume{{}, 1}));
    expect_all(outcomes, ErrorCode::out_of_order);
    require(yard.scene.commit());
    expect_no_harm();
}

TEST_F(Misuse, AStaleHandleIsRefusedByAllThatTakeOne) {
    Scene& scene = yard.scene;
    require(scene.remove(yard.last));
    require(scene.commit());
    require(scene.add(crate(yard.mesh, crates)));
    require(scene.commit());
    require(explainer.set_view(camera()));
    for (const InstanceHandle stale : {yard.last, InstanceHandle{}, InstanceHandle{~0U, 1}}) {
        expect_all({{"get", error_of(scene.get(stale))},
                    {"set", error_of(scene.set(stale, crate(yard.mesh, 1)))},
                    {"move", error_of(scene.move(stale, {}))},
                    {"set_hidden", error_of(scene.set_hidden(stale, true))},
                    {"set_bounds", error_of(scene.set_bounds(stale, {}))},
                    {"remove", error_of(scene.remove(stale))},
                    {"explain", error_of(explainer.explain(stale))},
                    {"find_covers", error_of(explainer.find_covers(stale))},
                    {"add_bounds", error_of(lines.add_bounds(scene, std::span(&stale, 1), {}))}},
                   ErrorCode::stale_handle);
    }
    expect_no_harm();
}

TEST_F(Misuse, WhatWasMovedFromIsRefusedAndOutlivingTheSceneIsSafe) {
    { const Scene taken = std::move(yard.scene); }
    expect_all({{"CpuCuller", error_of(CpuCuller::create(yard.scene))},
                {"QueryCuller", error_of(QueryCuller::create(yard.scene, device))},
                {"Explainer", error_of(Explainer::create(yard.scene))},
                {"add_bounds", error_of(lines.add_bounds(yard.scene, Colour{}))},
                {"set_lights", error_of(yard.scene.set_lights(lamp))}},
               ErrorCode::invalid_argument);
    expect_no_harm();

    const std::tuple taken{std::move(cpu), std::move(queries), std::move(explainer)};
    expect_all(use_with_the_scene(camera()), ErrorCode::invalid_argument);
}

}  // namespace
}  // namespace sightline::yard
