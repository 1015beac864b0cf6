#pragma once

#include <cstdint>
#include <glm/mat3x3.hpp>

#include "cpu/occlusion/kernels.hpp"
#include "frustum/leaf_walk.hpp"

namespace sightline {

/// An oriented box relative to the view's origin.
struct Occludee {
    glm::dvec3 centre;
    glm::dmat3 half_axes;
    double slack;         ///< How far outside it the host may draw, in world units
    float margin_pixels;  ///< and in pixels.
};

/// Tests boxes against a finished depth buffer: their rectangles against its blocks, and then their
/// own faces against its polygons. Any number of threads may use one.
class BoxTester {
public:
    BoxTester(const ScreenSpace& screen, const DepthBuffer& buffer) noexcept
        : screen_(screen), buffer_(buffer) {}

    /// Those of a node's children that may show.
    [[nodiscard]] LaneMask test_children(const Node& node, LaneMask lanes) const noexcept;

    /// Those of a bounded leaf's `lanes` whose rectangles may show. It puts all in `boxes`.
    [[nodiscard]] LaneMask test_rects(const SceneData& scene, std::uint32_t leaf, LaneMask lanes,
                                      ScreenBoxes& boxes) const noexcept;

    /// Follows `test_rects`, and returns those of `lanes` that are hidden after all.
    [[nodiscard]] LaneMask find_hidden(const SceneData& scene, std::uint32_t leaf, LaneMask lanes,
                                       const ScreenBoxes& boxes) const noexcept;

    /// Those of some boxes, relative to the view's origin, that may show.
    [[nodiscard]] LaneMask test_boxes(const BoxLanes<leaf_size>& boxes,
                                      LaneMask lanes) const noexcept;

    [[nodiscard]] bool hides(const Occludee& box) const noexcept;

private:
    template <std::uint32_t count>
    [[nodiscard]] BoxGroup group_of(const BoxLanes<count>& boxes, const DVec3& origin,
                                    float margin_pixels) const noexcept;

    template <typename BoxOf>
    [[nodiscard]] LaneMask find_hidden(LaneMask lanes, const ScreenBoxes& boxes,
                                       BoxOf box_of) const noexcept;

    const ScreenSpace& screen_;
    const DepthBuffer& buffer_;
};

}  // namespace sightline
