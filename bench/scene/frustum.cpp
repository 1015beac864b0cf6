#include <cstdio>

#include "baselines.hpp"
#include "benchmarks.hpp"
#include "frustum/traversal.hpp"
#include "workload.hpp"

namespace sightline::bench {

void measure_frustum() {
    std::puts("| Boxes | In view | Sightline, us | Flat AVX2 | Ratio | btDbvt | Ratio |");
    for (const bool turned : {false, true}) {
        for (const std::size_t count : {10'000, 1'000'000}) {
            const std::vector<Transform> transforms = scatter(count, turned);
            const Scene scene = build_scene(transforms).scene;
            const FlatLoop flat(boxes_around(transforms));
            const BulletTree bullet(boxes_around(transforms));
            std::vector<std::uint32_t> ids;
            for (const View& view : {narrow_view(), wide_view()}) {
                const Frustum frustum = *Frustum::from_view(view);
                const double percent = 100.0 * cull(scene, view, ids) / static_cast<double>(count);
                const std::vector<double> times =
                    race({[&] { cull(scene, view, ids); }, [&] { flat.cull(frustum, ids.data()); },
                          [&] { bullet.cull(frustum, ids.data()); }},
                         count > 10'000 ? 10 : 500);
                std::printf("| %zu %s | %.0f%% | %.1f | %.1f | %.1f | %.0f | %.0f |\n", count,
                            turned ? "turned" : "aligned", percent, times[0], times[1],
                            times[1] / times[0], times[2], times[2] / times[0]);
            }
        }
    }
}

void measure_split_rules() {
    std::puts("| Boxes | Rule | Build, ms | Leaves filled | Narrow view, us | Wide view, us |");
    std::vector<Transform> transforms = scatter(1'000'000);
    for (const char* layout : {"even", "crowded toward the axes"}) {
        std::vector<Scene> scenes;
        std::vector<double> builds;
        std::vector<std::function<void()>> culls;
        std::vector<std::uint32_t> ids;
        for (const SplitRule rule : {SplitRule::middle, SplitRule::mean, SplitRule::median}) {
            const auto build = [&] { return build_scene(transforms, {rule}).scene; };
            builds.push_back(median({time_of(build), time_of(build), time_of(build)}));
            scenes.push_back(build());
            for (const View& view : {narrow_view(), wide_view()}) {
                culls.emplace_back(
                    [&, view, index = scenes.size() - 1] { cull(scenes[index], view, ids); });
            }
        }
        const std::vector<double> times = race(culls, 20);
        for (std::size_t rule = 0; rule < scenes.size(); ++rule) {
            std::printf("| %s | %s | %.0f | %.0f%% | %.0f | %.0f |\n", layout,
                        std::array{"middle", "mean", "median"}[rule], builds[rule] / 1000,
                        percent_filled(scenes[rule]), times[2 * rule], times[2 * rule + 1]);
        }
        for (Transform& transform : transforms) {
            for (double& value : transform.position) value *= std::abs(value) / world_reach;
        }
    }
}

void measure_several_views() {
    const Scene scene = build_scene(scatter(1'000'000)).scene;
    const SceneData& data = *share_data(scene);
    std::puts("| Views | Turned apart by, radians | One by one, us | One traversal, us |");
    for (const auto& [count, turn] : {std::pair{2, 0.001F}, {6, 1.047F}, {32, 0.02F}}) {
        std::vector<ViewFrustum> frusta;
        std::vector<std::vector<std::uint32_t>> ids(count);
        std::vector<IdList> lists(count);
        for (int index = 0; index < count; ++index) {
            const View view = narrow_view(turn * static_cast<float>(index));
            frusta.emplace_back(view, *set_up_view(view));
            cull(scene, view, ids[index]);
        }
        const auto emptied = [&]() -> std::span<IdList> {
            for (std::size_t index = 0; index < ids.size(); ++index)
                lists[index] = {ids[index].data()};
            return lists;
        };
        const auto one_by_one = [&] {
            const ViewFrustum* frustum = frusta.data();
            for (IdList& list : emptied()) cull_frustum(data, *frustum++, list);
        };
        const std::vector<double> times =
            race({one_by_one, [&] { cull_frusta(data, frusta, emptied()); }}, 10);
        std::printf("| %d | %g | %.0f | %.0f |\n", count, turn, times[0], times[1]);
    }
}

}  // namespace sightline::bench
