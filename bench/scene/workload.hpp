#pragma once

#include <cstdint>
#include <functional>
#include <random>
#include <span>
#include <vector>

#include "sightline/cpu.hpp"
#include "sightline/scene.hpp"
#include "sightline/view.hpp"

namespace sightline::bench {

/// Half the side of the cube that the boxes are spread through.
inline constexpr float world_reach = 300;

/// Boxes with half sides of 0.6 to 1.2, as transforms of the cube from -1 to 1. The same for the
/// same arguments.
std::vector<Transform> scatter(std::size_t count, bool turned = false);

MeshDesc cube_mesh();

Matrix4 matrix_of(const Transform& transform);

/// The axis-aligned box around one of them.
Box box_around(const Transform& transform);
std::vector<Box> boxes_around(std::span<const Transform> transforms);

struct BuiltScene {
    Scene scene;
    std::vector<InstanceHandle> handles;
};

BuiltScene build_scene(std::span<const Transform> transforms, const SceneDesc& desc = {});

/// The share of the leaves' lanes that are in use.
double percent_filled(const Scene& scene);

/// From the centre, and seeing about 5% of the boxes; or from outside, and seeing about 46%.
View narrow_view(float yaw = 0.3F);
View wide_view(float yaw = 0.3F);

/// From the centre, with 70 degrees from top to bottom.
View central_view(float yaw, float far_distance);

/// Sets up the view and culls into `ids`, which grows on the first call. Returns the count.
std::uint32_t cull(const Scene& scene, const View& view, std::vector<std::uint32_t>& ids);

/// Culls one frame, and returns the host's time in microseconds.
using TimedCull = std::function<double(const View& view)>;
using MakeCuller = std::function<TimedCull(const Scene& scene)>;

MakeCuller cpu_culler(const CpuOptions& options);

/// The thread's processor time, in microseconds.
double time_of(const std::function<void()>& work);

/// The median time of one call to each, over rounds that take them in turn, so that a busy machine
/// slows all alike. Each turn starts with a call that is not timed, which fills the caches.
std::vector<double> race(const std::vector<std::function<void()>>& rivals, int calls_per_round);

double median(std::vector<double> values);

}  // namespace sightline::bench
