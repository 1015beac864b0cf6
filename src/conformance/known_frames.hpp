#pragma once

#include <functional>

#include "conformance/session.hpp"

// Small cubes in layers, a wall in the depth image, and a script of changes. Each cube is so far
// from every edge that what a view sees follows from its place.
namespace sightline::conformance {

struct Cube {
    InstanceHandle handle{};
    double x = 0;  ///< Of its centre in clip space, like y.
    double y = 0;
    double distance = 0;
    std::uint32_t mesh = 0;
    std::uint32_t bucket = 0;
    bool see_through = false;
    bool is_drawn = true;  ///< Neither hidden nor removed.

    [[nodiscard]] DVec3 centre() const { return {x * distance, y * distance, -distance}; }
};

/// A rectangle of clip space, at `wall_distance`.
struct Wall {
    double left = 0;
    double right = 0;
    double bottom = 0;
    double top = 0;

    [[nodiscard]] bool covers(double x, double y) const {
        return left < x && x < right && bottom < y && y < top;
    }
};

inline constexpr double wall_distance = 10;
inline constexpr std::uint32_t unindexed_bucket = 1;

/// Of a mesh, by its index.
DrawRange range_of(std::uint32_t mesh);

enum class Sight : std::uint8_t { outside, hidden, visible, either };

struct KnownFrame {
    const char* subject = "";
    /// Nothing has changed for two frames, so no hidden cube may be left in a list.
    bool settled = false;
    std::vector<Cube> cubes{};  ///< By id.
    std::vector<View> views{};
    std::vector<Wall> walls{};      ///< For each view. That of a view without occlusion is empty.
    std::vector<float> matrices{};  ///< If the frame has transforms on the GPU.
    std::optional<LightGridDesc> grid{};
    std::vector<Light> lights{};

    [[nodiscard]] Sight sight_of(const Cube& cube, std::size_t view) const;
    [[nodiscard]] std::vector<float> depths_of(std::size_t view) const;
};

/// Edits and commits the scene before each frame.
void for_each_known_frame(Scene& scene, bool flipped_y,
                          const std::function<void(const KnownFrame&)>& run);

}  // namespace sightline::conformance
