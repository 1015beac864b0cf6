#pragma once

#include <cstdint>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "sightline/scene.hpp"
#include "sightline/view.hpp"

namespace sightline::test {

using Ids = std::vector<std::uint32_t>;

inline constexpr Box unit_cube{{-0.5F, -0.5F, -0.5F}, {0.5F, 0.5F, 0.5F}};

/// Ends the test with the error's message if the call failed.
void require(const Result<void>& result);

template <typename Value>
Value require(Result<Value> result) {
    if (!result) require(Result<void>(result.error()));
    return *std::move(result);
}

/// The code and message of a failure, as "stale_handle: instance 3...", or "success".
std::string describe(const Result<void>& result);

template <typename Value>
std::string describe(const Result<Value>& result) {
    return describe(result ? Result<void>() : Result<void>(result.error()));
}

/// The same numbers from every standard library.
class Random {
public:
    explicit Random(std::uint32_t seed) : engine_(seed) {}

    std::uint32_t below(std::size_t count) { return static_cast<std::uint32_t>(engine_() % count); }
    bool one_in(std::size_t count) { return below(count) == 0; }
    float between(float low, float high);
    Vec3 vector(float reach);
    DVec3 near(const DVec3& point, float reach);

    /// Half are axis-aligned. The others turn, scale, shear and mirror.
    Transform transform(const DVec3& site, float reach);

private:
    std::mt19937 engine_;
};

struct Camera {
    DVec3 eye{};
    Vec3 forward{0, 0, -1};
    float near_distance = 0.1F;
    float far_distance = 1000;  ///< May be infinite, unless the view is parallel.
    float parallel_height = 0;  ///< 0 for a perspective of 60 degrees.
    float off_axis = 0;         ///< Shifts the picture sideways, in half widths.
    ClipConvention clip = conventions::vulkan;
    bool left_handed = false;
};

/// 1920x1080, with its origin at the eye, one sample, and back faces culled.
View view_of(const Camera& camera);

/// Any projection in any convention, somewhere near `site`.
Camera random_camera(Random& random, const DVec3& site, float reach);

/// Sorted.
Ids cull(const Scene& scene, const View& view);
std::vector<Ids> cull_together(const Scene& scene, const std::vector<View>& views);
Result<Ids> cull(const Scene& scene, const ConeVolume& cone, std::uint32_t layers = ~0U);

/// A scene, and beside it a plain record of what it should hold.
class TrackedScene {
public:
    struct Entry {
        InstanceHandle handle;
        InstanceDesc desc;
    };

    explicit TrackedScene(const SceneDesc& desc = {});

    /// Gives the instance the next id, and the unit cube unless it names a mesh.
    std::uint32_t add(InstanceDesc desc);
    std::uint32_t add_cube(const DVec3& centre, float side = 1);

    /// In the mesh's space.
    [[nodiscard]] OrientedBox box_of(const InstanceDesc& desc) const;

    /// Commits and culls.
    Ids drawn(const View& view);

    /// Commits, culls, and describes where the result differs from the oracle's. Empty if nowhere.
    std::string disagreement(const View& view);

    Scene scene;
    MeshHandle cube;
    OrientedBox cube_box;
    std::map<std::uint32_t, Entry> entries;  ///< By id.

private:
    std::uint32_t next_id_ = 0;
};

/// Describes a broken link, count or summary in the hierarchy. Empty if there is none.
std::string hierarchy_fault(const Scene& scene);

}  // namespace sightline::test
