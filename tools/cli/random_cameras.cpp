#include "cli/random_cameras.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace sightline::cli {
namespace {

/// The standard fixes this engine's numbers, but not those of its distributions.
class Dice {
public:
    explicit Dice(std::uint32_t seed) : engine_(seed) {}

    double between(double low, double high) {
        return low + (high - low) * std::ldexp(static_cast<double>(engine_()), -32);
    }
    bool one_in(std::uint32_t count) { return engine_() % count == 0; }
    DVec3 around(DVec3 point, double reach) {
        for (double& part : point) part += between(-reach, reach);
        return point;
    }
    /// Mostly near `most`, and never above it.
    std::uint32_t odd_side(std::uint32_t most) {
        const double least = one_in(4) ? 0 : 0.9 * most;
        const auto side = static_cast<std::uint32_t>(between(least, most)) | 1;
        return side > most ? side - 2 : side;
    }

private:
    std::mt19937 engine_;
};

double distance(const DVec3& a, const DVec3& b) {
    return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

tools::Pose cut(std::span<const tools::Pose> path, const tools::WorldBounds& bounds, Dice& dice) {
    const auto index = static_cast<std::size_t>(dice.between(0, static_cast<double>(path.size())));
    const tools::Pose& known = path[index];
    const double size = distance(bounds.min, bounds.max);
    tools::Pose pose{dice.around(known.eye, size / 200), known.target};
    if (dice.one_in(3)) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            pose.eye[axis] = dice.between(bounds.min[axis], bounds.max[axis]);
        }
    }
    const double reach =
        std::max(distance(pose.eye, pose.target), distance(known.eye, known.target));
    pose.target =
        dice.one_in(2) ? dice.around(pose.eye, reach) : dice.around(pose.target, reach / 4);
    return pose;
}

}  // namespace

std::vector<Shot> random_shots(const Options& options, std::span<const tools::Pose> path,
                               const tools::WorldBounds& bounds) {
    constexpr std::size_t frames_per_run = 4;
    const double step = distance(bounds.min, bounds.max) / 1000;
    Dice dice(options.seed);
    std::vector<Shot> shots(options.random_frames);
    for (std::size_t frame = 0; frame < shots.size(); ++frame) {
        Shot& shot = shots[frame];
        if (frame % frames_per_run == 0) {
            shot = {cut(path, bounds, dice),
                    {dice.odd_side(options.size[0]), dice.odd_side(options.size[1])},
                    dice.between(25, 100)};
            continue;
        }
        shot = shots[frame - 1];
        const double reach = distance(shot.pose.eye, shot.pose.target);
        shot.pose = {dice.around(shot.pose.eye, step), dice.around(shot.pose.target, reach / 20)};
    }
    return shots;
}

}  // namespace sightline::cli
