#include <algorithm>
#include <cstdio>
#include <optional>

#include "baselines.hpp"
#include "benchmarks.hpp"
#include "streaming.hpp"
#include "support/errors.hpp"
#include "workload.hpp"

namespace sightline::bench {
namespace {

constexpr std::size_t scene_size = 1'000'000;
constexpr std::size_t moves_per_frame = scene_size / 100;

struct Motion {
    const char* name;
    bool same_instances;  ///< Otherwise each frame picks anew.
    float speed;          ///< Along each axis, at most, in units a move. 0 teleports.
};

constexpr std::array<Motion, 4> motions{{{"Any 1% step up to 1", false, 1},
                                         {"The same 1% fly up to 1 a frame", true, 1},
                                         {"Any 1% drift up to 30", false, 30},
                                         {"Any 1% teleport", false, 0}}};

/// A scene whose boxes each keep their own heading, and turn back at the world's edge.
class MovingScene {
public:
    explicit MovingScene(const Motion& motion) : motion_(motion), headings_(scene_size) {
        for (Vec3& heading : headings_) heading = {any_(engine_), any_(engine_), any_(engine_)};
    }

    /// Returns the time of the batch of moves and the commit.
    double step() {
        for (std::size_t index = 0; index < moves_per_frame; ++index) {
            if (frame_ == 0 || !motion_.same_instances) {
                moved[index] = static_cast<std::uint32_t>(engine_() % scene_size);
            }
            advance(transforms[moved[index]].position, headings_[moved[index]]);
            batch_handles_[index] = built.handles[moved[index]];
            batch_[index] = transforms[moved[index]];
        }
        ++frame_;
        return time_of([&] {
            value_or_throw(built.scene.move(batch_handles_, batch_));
            value_or_throw(built.scene.commit());
        });
    }

    std::vector<Transform> transforms = scatter(scene_size);
    BuiltScene built = build_scene(transforms);
    std::vector<std::uint32_t> moved = std::vector<std::uint32_t>(moves_per_frame);

private:
    void advance(DVec3& position, Vec3& heading) {
        for (int axis = 0; axis < 3; ++axis) {
            const double step = heading[axis] * motion_.speed;
            const bool turns = std::abs(position[axis] + step) > world_reach;
            if (turns) heading[axis] = -heading[axis];
            position[axis] = motion_.speed == 0 ? any_(engine_) * world_reach
                                                : position[axis] + (turns ? -step : step);
        }
    }

    Motion motion_;
    std::mt19937 engine_{2};
    std::uniform_real_distribution<float> any_{-1, 1};
    std::vector<Vec3> headings_;
    std::vector<InstanceHandle> batch_handles_ = std::vector<InstanceHandle>(moves_per_frame);
    std::vector<Transform> batch_ = std::vector<Transform>(moves_per_frame);
    int frame_ = 0;
};

double bytes_each(const Scene& scene) {
    return static_cast<double>(scene.bytes()) / scene.instance_count();
}

}  // namespace

void measure_build() {
    const std::vector<Transform> transforms = scatter(scene_size);
    const std::vector<Box> boxes = boxes_around(transforms);
    std::puts("| Sightline, ms | btDbvt, ms | Ratio | Bytes an instance | Leaves filled |");
    for (int round = 0; round < 5; ++round) {
        std::optional<BuiltScene> built;
        std::optional<BulletTree> bullet;
        const double ours = time_of([&] { built = build_scene(transforms); });
        const double theirs = time_of([&] { bullet.emplace(boxes); });
        std::printf("| %.0f | %.0f | %.1f | %.1f | %.0f%% |\n", ours / 1000, theirs / 1000,
                    theirs / ours, bytes_each(built->scene), percent_filled(built->scene));
    }
}

void measure_streaming() {
    std::puts(stream_headings);
    for (const Stream& stream : {Stream{1000, 1, false},
                                 {1000, 10, false},
                                 {4000, 10, false},
                                 {1000, 1, true},
                                 {4000, 10, true},
                                 {1000, 0, true, 1}}) {
        measure_stream(stream, cpu_culler({}));
    }
}

void measure_ageing() {
    std::puts(
        "| Motion | Median frame, ms | Worst | Cull 5% against fresh | Cull 46% | Leaves filled | "
        "Bytes an instance |");
    for (const Motion& motion : motions) {
        MovingScene world(motion);
        std::vector<double> frames(1000);
        for (double& frame : frames) frame = world.step();
        const Scene& aged = world.built.scene;
        const Scene fresh = build_scene(world.transforms).scene;
        std::vector<std::uint32_t> ids;
        const auto slowdown = [&](const View& view) {
            const std::vector<double> times =
                race({[&] { cull(aged, view, ids); }, [&] { cull(fresh, view, ids); }}, 20);
            return times[0] / times[1];
        };
        std::printf("| %s | %.2f | %.2f | %.2f | %.2f | %.0f%% | %.0f |\n", motion.name,
                    median(frames) / 1000, std::ranges::max(frames) / 1000, slowdown(narrow_view()),
                    slowdown(wide_view()), percent_filled(aged), bytes_each(aged));
    }
}

}  // namespace sightline::bench
