#include "cpu/occlusion/box_tester.hpp"

#include <glm/gtc/type_ptr.hpp>

#include "scene/world_box.hpp"

namespace sightline {
namespace {

template <std::uint32_t count>
Occludee aligned_occludee(const BoxLanes<count>& boxes, std::uint32_t lane,
                          const glm::dvec3& offset) {
    Occludee box{offset, glm::dmat3(0), 0, 0};
    for (int axis = 0; axis < 3; ++axis) {
        box.centre[axis] += boxes.centre[axis][lane];
        box.half_axes[axis][axis] = boxes.half[axis][lane];
    }
    return box;
}

/// Zeroes the next `max_lanes` entries.
void start_vector(Occludees& list) {
    const auto zero = [&](Occludees::Values& values) {
        std::fill_n(&values[list.count], max_lanes, 0.0F);
    };
    for (auto& vector : list.vectors) std::ranges::for_each(vector, zero);
    for (Occludees::Values* values : {&list.slack, &list.margin_pixels, &list.left, &list.top,
                                      &list.right, &list.bottom, &list.nearest}) {
        zero(*values);
    }
}

}  // namespace

template <std::uint32_t count>
BoxGroup BoxTester::group_of(const BoxLanes<count>& boxes, const DVec3& origin,
                             float margin_pixels) const noexcept {
    const glm::dvec3 offset = glm::make_vec3(origin.data()) - screen_.origin;
    BoxGroup group{.to_screen = screen_.to_screen_floats};
    group.to_screen[3] = screen_.to_screen * glm::dvec4(offset, 1);
    for (int axis = 0; axis < 3; ++axis) {
        group.centres[axis] = boxes.centre[axis].data();
        group.halves[axis] = boxes.half[axis].data();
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

template <typename BoxOf>
LaneMask BoxTester::find_hidden(LaneMask lanes, const ScreenBoxes& boxes,
                                BoxOf box_of) const noexcept {
    if (lanes == 0) return 0;
    Occludees list;
    std::array<std::uint8_t, leaf_size> lane_of;
    for_each_lane(lanes, [&](std::uint32_t lane) {
        if (list.count % max_lanes == 0) start_vector(list);
        const int index = list.count++;
        const Occludee box = box_of(lane);
        for (int axis = 0; axis < 3; ++axis) {
            list.vectors[0][axis][index] = static_cast<float>(box.centre[axis]);
            for (int half = 0; half < 3; ++half) {
                list.vectors[half + 1][axis][index] = static_cast<float>(box.half_axes[half][axis]);
            }
        }
        list.slack[index] = static_cast<float>(box.slack);
        list.margin_pixels[index] = box.margin_pixels;
        list.left[index] = static_cast<float>(boxes.left[lane]);
        list.top[index] = static_cast<float>(boxes.top[lane]);
        list.right[index] = static_cast<float>(boxes.right[lane]);
        list.bottom[index] = static_cast<float>(boxes.bottom[lane]);
        list.nearest[index] = boxes.nearest[lane];
        lane_of[index] = static_cast<std::uint8_t>(lane);
    });
    LaneMask hidden = 0;
    for_each_lane(hidden_boxes(buffer_, screen_, list),
                  [&](std::uint32_t index) { hidden |= LaneMask{1} << lane_of[index]; });
    return hidden;
}

LaneMask BoxTester::test_children(const Node& node, LaneMask lanes) const noexcept {
    ScreenBoxes boxes;
    const float margin = node.summary.margin_pixels;
    const LaneMask shown =
        cull_rects(buffer_, group_of(node.boxes, node.origin, margin), lanes, boxes);
    // Blocks are too coarse for distant groups along a skyline, and those are quick to test.
    LaneMask low = 0;
    for_each_lane(shown, [&](std::uint32_t lane) {
        low |= LaneMask{boxes.bottom[lane] - boxes.top[lane] < block_side} << lane;
    });
    const glm::dvec3 offset = glm::make_vec3(node.origin.data()) - screen_.origin;
    return shown & ~find_hidden(low, boxes, [&](std::uint32_t lane) {
               Occludee box = aligned_occludee(node.boxes, lane, offset);
               box.margin_pixels = margin;
               return box;
           });
}

LaneMask BoxTester::test_rects(const SceneData& scene, std::uint32_t leaf, LaneMask lanes,
                               ScreenBoxes& boxes) const noexcept {
    const Leaf& group = scene.hierarchy.leaves[leaf];
    return cull_rects(
        buffer_,
        group_of(scene.hierarchy.lanes[leaf].boxes, group.origin, group.summary.margin_pixels),
        lanes, boxes);
}

LaneMask BoxTester::find_hidden(const SceneData& scene, std::uint32_t leaf, LaneMask lanes,
                                const ScreenBoxes& boxes) const noexcept {
    const Leaf& group = scene.hierarchy.leaves[leaf];
    const LeafLanes& contents = scene.hierarchy.lanes[leaf];
    const glm::dvec3 offset = glm::make_vec3(group.origin.data()) - screen_.origin;
    // These spare a look at the instance, which is seldom in the cache.
    const LaneMask aligned = group.summary.margin_pixels == 0 ? group.exact : 0;
    for_each_lane(lanes & ~aligned,
                  [&](std::uint32_t lane) { prefetch(scene.instances[contents.slots[lane]]); });
    return find_hidden(lanes, boxes, [&](std::uint32_t lane) {
        if ((aligned >> lane & 1U) != 0) return aligned_occludee(contents.boxes, lane, offset);
        const InstanceRecord& instance = scene.instances[contents.slots[lane]];
        const WorldBox box = place_box(scene.local_box(instance), instance);
        const auto axis = [&](int index) { return glm::make_vec3(box.half_axes[index].data()); };
        return Occludee{glm::make_vec3(box.centre.data()) - screen_.origin,
                        glm::dmat3(axis(0), axis(1), axis(2)), box.slack, instance.margin_pixels};
    });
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
           find_hidden(1, projected, [&](std::uint32_t /*lane*/) { return box; }) != 0;
}

LaneMask BoxTester::test_boxes(const BoxLanes<leaf_size>& boxes, LaneMask lanes) const noexcept {
    const DVec3 origin{screen_.origin.x, screen_.origin.y, screen_.origin.z};
    ScreenBoxes projected;
    const LaneMask shown = cull_rects(buffer_, group_of(boxes, origin, 0), lanes, projected);
    return shown & ~find_hidden(shown, projected, [&](std::uint32_t lane) {
               return aligned_occludee(boxes, lane, glm::dvec3(0));
           });
}

}  // namespace sightline
