#pragma once

#include <cstdint>
#include <glm/mat4x4.hpp>

#include "sightline/view.hpp"

namespace sightline {

/// Which sides of triangles the host draws, in the mesh's own space. 1 is the front and -1 the
/// back.
struct FaceRule {
    /// The side that is never drawn, or 0. Only that may be culled for facing away.
    std::int8_t culled_side = 0;
    /// The side that may not be drawn, or 0. That hides nothing.
    std::int8_t doubted_side = 0;
    /// Multiplies either side for a mirrored instance: -1 if the host keeps one winding for all.
    std::int8_t mirrored_sign = 1;

    [[nodiscard]] int culled(bool mirrored) const noexcept {
        return culled_side * (mirrored ? mirrored_sign : 1);
    }
    [[nodiscard]] int doubted(bool mirrored) const noexcept {
        return doubted_side * (mirrored ? mirrored_sign : 1);
    }

    bool operator==(const FaceRule&) const = default;
};

/// How the host draws a view. Each fact that it left unstated is found from its matrices, or
/// replaced by one that is safe for every answer.
struct TargetFacts {
    bool reversed_depth = false;

    /// Never `unstated`. Then it is -1 to 1, which holds all that either range draws.
    DepthRange depth_range = DepthRange::zero_to_one;
    /// Whether the host's range may be 0 to 1 all the same.
    bool range_is_unknown = false;

    /// Whether a sample may lie anywhere in its pixel.
    bool multisampled = false;

    FaceRule faces{};

    /// The host draws all that is no nearer than this. What is nearer must hide nothing.
    [[nodiscard]] double surely_drawn_nearness() const noexcept {
        return range_is_unknown && !reversed_depth ? 0.5 : 1;
    }

    /// Otherwise depth is 1 - nearness, or passes through that, and rounds like a float near 1.
    [[nodiscard]] bool depth_is_nearness() const noexcept {
        return reversed_depth && depth_range == DepthRange::zero_to_one;
    }

    /// The slope and the offset that take a depth from 0 to 1 to a nearness. `drawn_with` counts
    /// only if the range is unknown.
    [[nodiscard]] glm::dvec2 depth_to_nearness(DepthRange drawn_with) const noexcept;

    bool operator==(const TargetFacts&) const = default;
};

/// For an invertible projection.
TargetFacts find_target_facts(const View& view) noexcept;

/// The clip z over w of what is infinitely far ahead. Below -1 or above 1, the projection has a far
/// plane in both depth ranges. It is infinite for a parallel projection.
double depth_at_horizon(const View& view) noexcept;

}  // namespace sightline
