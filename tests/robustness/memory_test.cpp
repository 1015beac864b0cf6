// Runs a programme that uses all of the core once for each of its allocations, and fails that one.
// The address sanitizer sees to it that nothing leaks.

#include <optional>

#include "core/allocations.hpp"
#include "yard.hpp"

namespace sightline::yard {
namespace {

/// Makes calls, and tries again the one in which the chosen allocation falls.
class Caller {
public:
    explicit Caller(std::size_t doomed_allocation) : allowed_(doomed_allocation) {}

    template <typename Call>
    auto operator()(const Call& call) {
        if (!met_shortage_) {
            const std::size_t before = test::allocations_so_far();
            std::optional<test::MemoryShortage> shortage(std::in_place, allowed_);
            auto result = call();
            shortage.reset();
            const std::size_t made = test::allocations_so_far() - before;
            met_shortage_ = made > allowed_;
            allowed_ -= std::min(made, allowed_);
            if (result) return require(std::move(result));
            EXPECT_EQ(result.error().code(), ErrorCode::out_of_memory) << result.error().message();
        }
        return require(call());
    }

    [[nodiscard]] bool met_shortage() const { return met_shortage_; }

private:
    std::size_t allowed_;
    bool met_shortage_ = false;
};

using Transcript = std::vector<Ids>;

constexpr std::uint32_t crates = 150;
constexpr std::array<Light, 2> lamps{{{.position = {0, 0, -5}, .range = 2}, {}}};

InstanceHandle build_and_edit(Caller& call, Scene& scene) {
    const MeshHandle mesh = call([&] { return scene.add_mesh(square); });
    const MeshHandle spare = call([&] { return scene.add_mesh(square); });
    call([&] { return scene.build_clusters(spare); });
    call([&] { return scene.set_bucket(3, {.order = BucketOrder::by_id}); });
    call([&] { return scene.set_lights(lamps); });
    call([&] { return scene.add({.mesh = mesh, .transform = wall_place, .id = wall_id}); });
    std::vector<InstanceHandle> handles;
    for (std::uint32_t id = 1; id <= crates + 10; ++id) {
        handles.push_back(call([&] { return scene.add(crate(mesh, id)); }));
        if (id == 140) call([&] { return scene.commit(); });
    }
    call([&] { return scene.commit(); });

    call([&] { return scene.remove(std::span(handles).subspan(crates)); });
    call([&] { return scene.remove_mesh(spare); });
    call([&] { return scene.set_mesh(mesh, square); });
    call([&] { return scene.set_bounds(handles[1], Box{{-2, -2, -2}, {2, 2, 2}}); });
    call([&] { return scene.move(handles[3], {.position = {500, 0, 500}}); });
    call([&] { return scene.set_hidden(handles[5], true); });
    call([&] { return scene.update_lights(1, std::span(lamps).first(1)); });
    call([&] { return scene.reserve(1000); });
    call([&] { return scene.commit(); });
    return handles[7];
}

void cull_on_the_cpu(Caller& call, const Scene& scene, std::uint32_t threads, Transcript& seen) {
    static constexpr std::array<std::uint32_t, 1> readers{0};
    std::array<Cascade, 1> cascades;
    call([&] {
        return fit_cascades(camera(), {.direction = {0, -1, -1}, .distance = 30},
                            {.texels = 64, .shadow = {.readers = readers}}, cascades);
    });
    const std::array views{camera(), cascades[0].view};
    CpuCuller culler = call([&] {
        return CpuCuller::create(
            scene, {.order = ResultOrder::front_to_back, .back_off = false, .threads = threads});
    });
    for (int frame = 0; frame < 4; ++frame) call([&] { return culler.cull(views); });
    seen.push_back(sorted(culler.visible(0)));
    seen.push_back(sorted(culler.visible(1)));
    seen.push_back(sorted(call([&] { return culler.cull(SphereVolume{{0, 0, -6}, 2}); })));
}

void draw_with_queries(Caller& call, const Scene& scene, Transcript& seen) {
    for (const QueryAlgorithm algorithm : {QueryAlgorithm::improved, QueryAlgorithm::classic}) {
        OpenDevice device;
        QueryCuller culler =
            call([&] { return QueryCuller::create(scene, device, {.algorithm = algorithm}); });
        for (int frame = 0; frame < 3; ++frame) call([&] { return culler.draw(camera()); });
        seen.push_back(sorted(culler.drawn().ids));
    }
}

void ask_why(Caller& call, const Scene& scene, InstanceHandle hidden_crate, Transcript& seen) {
    Explainer explainer = call([&] { return Explainer::create(scene); });
    call([&] { return explainer.set_view(camera(), {.ids = seen.front()}); });
    const Explanation explanation = call([&] { return explainer.explain(hidden_crate); });
    const Covering covering = call([&] { return explainer.find_covers(hidden_crate); });
    DebugLines lines = call([&] { return DebugLines::create(); });
    call([&] { return lines.add_reasons(explainer, default_reason_colours()); });
    call([&] { return lines.add_hierarchy(scene, 1, {255, 255, 255, 255}); });
    const LightGrid grid = call([&] { return LightGrid::create(lamps, camera(), {16, 4}); });
    seen.push_back(call([&] { return grid.count(lamps); }));
    seen.push_back({static_cast<std::uint32_t>(explanation.reason), covering.points,
                    static_cast<std::uint32_t>(lines.vertices().size())});
}

Transcript run_programme(Caller& call) {
    Transcript seen;
    Scene scene = call([] { return Scene::create(); });
    const InstanceHandle hidden_crate = build_and_edit(call, scene);
    cull_on_the_cpu(call, scene, 1, seen);
    cull_on_the_cpu(call, scene, 3, seen);
    draw_with_queries(call, scene, seen);
    ask_why(call, scene, hidden_crate, seen);
    return seen;
}

TEST(AnyAllocation, CanFailAndTheCallBeTriedAgain) {
    Caller untroubled(SIZE_MAX / 2);
    const Transcript expected = run_programme(untroubled);
    ASSERT_EQ(expected.front(), in_sight(crates));

    std::size_t doomed = 0;
    for (bool met_shortage = true; met_shortage; ++doomed) {
        SCOPED_TRACE(testing::Message() << "allocation " << doomed);
        Caller call(doomed);
        ASSERT_EQ(run_programme(call), expected);
        met_shortage = call.met_shortage();
    }
    EXPECT_GT(doomed, 100U);
}

}  // namespace
}  // namespace sightline::yard
