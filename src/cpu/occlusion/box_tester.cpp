#include "cpu/occlusion/box_tester.hpp"

#include <glm/gtc/type_ptr.hpp>

#include "scene/world_box.hpp"

namespace sightline {

BoxGroup BoxTester::projection_from(const DVec3& origin, float margin_pixels) const noexcept {
    const glm::dvec3 offset = glm::make_vec3(origin.data()) - screen_.origin;
    glm::dmat4 to_screen = screen_.to_screen;
    to_screen[3] = to_screen * glm::dvec4(offset, 1);

    BoxGroup group{};
    for (int column = 0; column < 4; ++column) {
        for (int row = 0; row < 4; ++row) {
            group.to_screen[column][row] = static_cast<float>(to_screen[column][row]);
        }
    }
    // Once for the host's floats, and once for those of the kernel.
    constexpr double rounding = 2 * host_rounding;
    group.relative_padding = static_cast<float>(rounding);
    group.padding = screen_.depth_tolerance +
                    static_cast<float>(rounding * (glm::length(offset) + screen_.magnitude));
    group.reach_pixels = screen_.reach_pixels + margin_pixels;
    group.depth_step = screen_.depth_step;
    return group;
}

Occludee BoxTester::occludee_of(const SceneData& scene, std::uint32_t slot) const noexcept {
    const InstanceRecord& instance = scene.instances[slot];
    const WorldBox box = place_box(scene.local_box(instance), instance);
    const auto axis = [&](int index) { return glm::make_vec3(box.half_axes[index].data()); };
    return {glm::make_vec3(box.centre.data()) - screen_.origin,
            glm::dmat3(axis(0), axis(1), axis(2)), box.slack, instance.margin_pixels};
}

bool BoxTester::faces_hidden(const Occludee& box, const ScreenBoxes& boxes,
                             std::uint32_t lane) const noexcept {
    const PixelRect rect = boxes.rect(lane);
    BoxFaces faces;
    return find_box_faces(screen_, box, rect, faces) &&
           hides_faces(buffer_, rect, boxes.nearest[lane], faces);
}

LaneMask BoxTester::test_children(const Node& node, LaneMask lanes) const noexcept {
    ScreenBoxes boxes;
    return cull_rects(buffer_, group_of(node.boxes, node.origin, node.summary.margin_pixels), lanes,
                      boxes);
}

bool BoxTester::hides(const Occludee& box) const noexcept {
    const glm::dvec3 half = glm::abs(box.half_axes[0]) + glm::abs(box.half_axes[1]) +
                            glm::abs(box.half_axes[2]) + box.slack;
    BoxLanes<node_size> around{};
    for (int axis = 0; axis < 3; ++axis) around.half[axis][0] = static_cast<float>(half[axis]);
    const glm::dvec3 centre = screen_.origin + box.centre;
    const BoxGroup group = group_of(around, {centre.x, centre.y, centre.z}, box.margin_pixels);
    ScreenBoxes projected;
    return cull_rects(buffer_, group, 1, projected) == 0 ||
           (!centre_shows(projected, 0) && faces_hidden(box, projected, 0));
}

LaneMask BoxTester::test_boxes(const BoxLanes<leaf_size>& boxes, LaneMask lanes) const noexcept {
    const DVec3 origin{screen_.origin.x, screen_.origin.y, screen_.origin.z};
    ScreenBoxes projected;
    LaneMask shown = cull_rects(buffer_, group_of(boxes, origin, 0), lanes, projected);
    for_each_lane(shown, [&](std::uint32_t lane) {
        if (centre_shows(projected, lane)) return;
        Occludee box{{}, glm::dmat3(0), 0, 0};
        for (int axis = 0; axis < 3; ++axis) {
            box.centre[axis] = boxes.centre[axis][lane];
            box.half_axes[axis][axis] = boxes.half[axis][lane];
        }
        if (faces_hidden(box, projected, lane)) shown ^= LaneMask{1} << lane;
    });
    return shown;
}

}  // namespace sightline
