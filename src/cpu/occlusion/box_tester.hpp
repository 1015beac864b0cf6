#pragma once

#include <cstdint>

#include "cpu/occlusion/box_faces.hpp"
#include "cpu/occlusion/kernels.hpp"
#include "frustum/leaf_walk.hpp"

namespace sightline {

/// Tests boxes against a finished depth buffer, by their rectangles and then by their own faces.
/// Any number of threads may use one.
class BoxTester {
public:
    BoxTester(const ScreenSpace& screen, const DepthBuffer& buffer) noexcept
        : screen_(screen), buffer_(buffer) {}

    /// Those of a node's children that may show.
    [[nodiscard]] LaneMask test_children(const Node& node, LaneMask lanes) const noexcept;

    /// Those of a leaf's instances that may show, with the rectangles of all `lanes` in `boxes`.
    /// The costly test of the faces is made only where `deserves_faces(slot)`.
    template <typename Deserves>
    [[nodiscard]] LaneMask test_instances(const SceneData& scene, std::uint32_t index,
                                          LaneMask lanes, ScreenBoxes& boxes,
                                          Deserves deserves_faces) const noexcept {
        const Leaf& leaf = scene.hierarchy.leaves[index];
        if (leaf.unbounded || lanes == 0) return lanes;
        const LeafLanes& contents = scene.hierarchy.lanes[index];
        const BoxGroup group = group_of(contents.boxes, leaf.origin, leaf.summary.margin_pixels);
        LaneMask shown = cull_rects(buffer_, group, lanes, boxes);
        for_each_lane(shown, [&](std::uint32_t lane) {
            const std::uint32_t slot = contents.slots[lane];
            if (!deserves_faces(slot) || centre_shows(boxes, lane)) return;
            if (faces_hidden(occludee_of(scene, slot), boxes, lane)) shown ^= LaneMask{1} << lane;
        });
        return shown;
    }

    /// Those of some boxes, relative to the view's origin, that may show.
    [[nodiscard]] LaneMask test_boxes(const BoxLanes<leaf_size>& boxes,
                                      LaneMask lanes) const noexcept;

    [[nodiscard]] bool hides(const Occludee& box) const noexcept;

private:
    template <std::uint32_t count>
    [[nodiscard]] BoxGroup group_of(const BoxLanes<count>& boxes, const DVec3& origin,
                                    float margin_pixels) const noexcept {
        BoxGroup group = projection_from(origin, margin_pixels);
        for (int axis = 0; axis < 3; ++axis) {
            group.centres[axis] = boxes.centre[axis].data();
            group.halves[axis] = boxes.half[axis].data();
        }
        return group;
    }

    /// One pixel proves most visible boxes so.
    [[nodiscard]] bool centre_shows(const ScreenBoxes& boxes, std::uint32_t lane) const noexcept {
        return buffer_.nearness(boxes.centre_x[lane], boxes.centre_y[lane]) <=
               boxes.centre_nearness[lane];
    }

    [[nodiscard]] BoxGroup projection_from(const DVec3& origin, float margin_pixels) const noexcept;
    [[nodiscard]] Occludee occludee_of(const SceneData& scene, std::uint32_t slot) const noexcept;
    [[nodiscard]] bool faces_hidden(const Occludee& box, const ScreenBoxes& boxes,
                                    std::uint32_t lane) const noexcept;

    const ScreenSpace& screen_;
    const DepthBuffer& buffer_;
};

}  // namespace sightline
