// Moving, committing and culling by the frustum, against the flat loop that an engine already has.

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "baselines.hpp"
#include "benchmarks.hpp"
#include "sightline/cpu.hpp"
#include "support/errors.hpp"
#include "workload.hpp"

namespace sightline::bench {
namespace {

struct Workload {
    std::size_t size;
    std::size_t percent_moving;
    std::size_t views = 1;
    bool from_matrices = false;
};

/// Turned cubes, one for each 216 cubic units. Those that move step back and forth.
class Swarm {
public:
    explicit Swarm(const Workload& workload) : workload_(workload) {
        const auto reach = static_cast<float>(3 * std::cbrt(workload.size));
        for (Transform& transform : transforms) {
            for (double& value : transform.position) value *= reach / world_reach;
        }
        for (std::size_t view = 0; view < workload.views; ++view) {
            views.push_back(central_view(0.3F + 1.25F * static_cast<float>(view), 4 * reach));
        }
        std::mt19937 engine(3);
        std::uniform_real_distribution<double> step(-0.5, 0.5);
        for (std::uint32_t id = 0; id < workload.size; ++id) {
            if (engine() % 100 >= workload.percent_moving) continue;
            moving.push_back(id);
            for (std::size_t pose = 0; pose < 2; ++pose) {
                Transform moved = transforms[id];
                for (double& value : moved.position) value += step(engine);
                if (workload.from_matrices) {
                    matrices_[pose].push_back(matrix_of(moved));
                } else {
                    poses_[pose].push_back(moved);
                }
            }
        }
    }

    void move(FlatLoop& flat) {
        pose_ ^= 1;
        if (workload_.from_matrices) return flat.move(moving, matrices_[pose_]);
        flat.move(moving, poses_[pose_]);
    }

    void move(Scene& scene, std::span<const InstanceHandle> handles) {
        pose_ ^= 1;
        value_or_throw(
            workload_.from_matrices
                ? scene.move(handles, MatrixArray{std::as_bytes(std::span(matrices_[pose_]))})
                : scene.move(handles, poses_[pose_]));
        value_or_throw(scene.commit());
    }

private:
    Workload workload_;
    std::array<std::vector<Transform>, 2> poses_;
    std::array<std::vector<Matrix4>, 2> matrices_;
    std::size_t pose_ = 0;

public:
    std::vector<Transform> transforms = scatter(workload_.size, true);
    std::vector<std::uint32_t> moving;
    std::vector<View> views;
};

void measure(const Workload& workload) {
    Swarm swarm(workload);
    FlatLoop flat(boxes_around(swarm.transforms));
    std::vector<std::vector<std::uint32_t>> ids(workload.views,
                                                std::vector<std::uint32_t>(workload.size + 8));
    std::vector<Frustum> frusta;
    for (const View& view : swarm.views) frusta.push_back(value_or_throw(Frustum::from_view(view)));

    BuiltScene built = build_scene(swarm.transforms);
    std::vector<InstanceHandle> handles;
    for (const std::uint32_t id : swarm.moving) handles.push_back(built.handles[id]);
    CpuCuller stable =
        value_or_throw(CpuCuller::create(built.scene, {.order = ResultOrder::stable}));
    CpuCuller by_id = value_or_throw(CpuCuller::create(built.scene));
    const auto frame_of = [&](CpuCuller& culler) {
        return [&] {
            swarm.move(built.scene, handles);
            value_or_throw(culler.cull(swarm.views));
        };
    };
    const auto flat_frame = [&] {
        swarm.move(flat);
        for (std::size_t view = 0; view < frusta.size(); ++view)
            flat.cull(frusta[view], ids[view].data());
    };
    const auto calls = static_cast<int>(3'000'000 / workload.size);
    const std::vector<double> times = race(
        {flat_frame, frame_of(stable), frame_of(by_id), [&] { swarm.move(built.scene, handles); }},
        calls);
    std::printf(
        "| %zu | %zu%% | %zu | %s | %.0f%% | %.1f | %.1f | %.2f | %.1f | %.2f | %.1f |\n",
        workload.size, workload.percent_moving, workload.views,
        workload.from_matrices ? "4x4 floats" : "Transform",
        100.0 * static_cast<double>(by_id.visible().size()) / static_cast<double>(workload.size),
        times[0], times[1], times[0] / times[1], times[2], times[0] / times[2], times[3]);
}

}  // namespace

void measure_changing() {
    std::puts(
        "| Instances | Moving | Views | From | In view | Flat loop, us | stable | Ratio | by_id | "
        "Ratio | Of those, move and commit |");
    for (const std::size_t size : {30'000, 600'000}) {
        for (const std::size_t percent : {1, 10, 100}) measure({size, percent});
        measure({size, 100, 5, true});
    }
}

void measure_orders() {
    std::puts("| Instances | Ids | In view | stable, us | by_id | front_to_back |");
    for (const std::uint32_t size : {10'000, 1'000'000}) {
        BuiltScene built = build_scene(scatter(size));
        for (const bool dense : {true, false}) {
            for (std::uint32_t index = 0; !dense && index < size; ++index) {
                InstanceDesc desc = value_or_throw(built.scene.get(built.handles[index]));
                desc.id = index * 0x9E3779B1U;
                value_or_throw(built.scene.set(built.handles[index], desc));
            }
            value_or_throw(built.scene.commit());
            std::vector<CpuCuller> cullers;
            for (const ResultOrder order :
                 {ResultOrder::stable, ResultOrder::by_id, ResultOrder::front_to_back}) {
                cullers.push_back(value_or_throw(CpuCuller::create(built.scene, {.order = order})));
            }
            for (const View& view : {narrow_view(), wide_view()}) {
                std::vector<std::function<void()>> rivals;
                rivals.reserve(cullers.size());
                for (CpuCuller& culler : cullers)
                    rivals.emplace_back([&] { value_or_throw(culler.cull(view)); });
                const std::vector<double> times = race(rivals, static_cast<int>(3'000'000 / size));
                std::printf("| %u | %s | %.0f%% | %.1f | %.1f | %.1f |\n", size,
                            dense ? "From 0 up" : "Any 32 bits",
                            100.0 * static_cast<double>(cullers[0].visible().size()) / size,
                            times[0], times[1], times[2]);
            }
        }
    }
}

}  // namespace sightline::bench
