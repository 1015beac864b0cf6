#include "explain/nearest_first.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <glm/matrix.hpp>

#include "explain/scene_access.hpp"
#include "scene/world_box.hpp"
#include "support/prefetch.hpp"

namespace sightline {

Outlook::Outlook(const LineLimit& limit, const glm::dvec3& lines_origin) : origin_(lines_origin) {
    if (limit.view == nullptr) return;
    const View view = with_any_viewport(*limit.view);
    frustum_ = exact_frustum(view, value_or_throw(set_up_view(view)), 0);
    origin_ = to_dvec3(view.origin);
    eye_ = glm::inverse(glm::dmat4(glm::make_mat4(view.view.data())))[3];
}

std::optional<float> Outlook::distance_to(const WorldBox& box) const noexcept {
    const glm::dvec3 centre = to_dvec3(box.centre) - origin_;
    for (const glm::dvec4& plane : frustum_.all()) {
        if (farthest_along(plane, centre, box.half_axes) < 0) return std::nullopt;
    }
    const glm::dvec3 half = to_dvec3(half_of_aligned_box({.half_axes = box.half_axes}));
    const glm::vec3 gap = glm::max(glm::abs(centre - eye_) - half, 0.0);
    return glm::dot(gap, gap);
}

void NearestFirst::start(const SceneData& scene, const Outlook& outlook, const Wanted& wanted) {
    scene_ = &scene;
    outlook_ = &outlook;
    wanted_ = wanted;
    heap_.clear();
    if (scene.hierarchy.root != no_index) push(0, Child::node(scene.hierarchy.root).bits);
}

WorldBox NearestFirst::box_at(std::uint32_t level, std::uint32_t index) const noexcept {
    if (level != no_index) return box_of(scene_->hierarchy.group(Child{index}));
    const InstanceRecord& instance = scene_->instances[index];
    return place_box(scene_->local_box(instance), instance);
}

void NearestFirst::push(std::uint32_t level, std::uint32_t index) {
    if (level == no_index) {
        if (!wanted_.hidden_too && scene_->instances[index].flags.hidden) return;
    } else {
        const Group& group = scene_->hierarchy.group(Child{index});
        if (group.count == 0 || (!wanted_.hidden_too && group.summary.any_layers == 0)) return;
    }
    if (const std::optional<float> distance = outlook_->distance_to(box_at(level, index))) {
        heap_.push_back({*distance, level, index});
        std::push_heap(heap_.begin(), heap_.end());
    }
}

std::optional<NearestFirst::Found> NearestFirst::next() {
    while (!heap_.empty()) {
        std::pop_heap(heap_.begin(), heap_.end());
        const auto [distance, level, index] = heap_.back();
        heap_.pop_back();
        if (level == no_index) return Found{box_at(level, index), index};

        const Child child{index};
        if (wanted_.level && (level == *wanted_.level || child.is_leaf())) {
            return Found{box_at(level, index), no_index};
        }
        if (child.is_leaf()) {
            const std::span<const std::uint32_t> slots = scene_->leaf_slots(child.index());
            for (const std::uint32_t slot : slots) prefetch(scene_->instances[slot]);
            for (const std::uint32_t slot : slots) push(no_index, slot);
            continue;
        }
        const Node& node = scene_->hierarchy.nodes[child.index()];
        for (std::uint32_t lane = 0; lane < node.count; ++lane) {
            push(level + 1, node.children[lane].bits);
        }
    }
    return std::nullopt;
}

}  // namespace sightline
