#include "loader/motion.hpp"

#include <algorithm>
#include <cmath>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <numbers>

namespace sightline::tools {
namespace {

constexpr double frames_per_circle = 120;
constexpr double widest_turn = 0.1;  // Radians.
/// A circle's radius is the lesser of these shares of two diagonals.
constexpr double share_of_instance = 0.25;
constexpr double share_of_scene = 0.005;

glm::dmat3 basis_of(const Transform& transform) {
    return glm::make_mat3(transform.basis.data());
}

}  // namespace

Motion::Motion(const Model& model, const WorldBounds& bounds, double share) {
    const std::uint64_t total = model.instances.size();
    const auto count = static_cast<std::uint64_t>(std::llround(share * static_cast<double>(total)));
    const double scene_size =
        glm::distance(glm::make_vec3(bounds.min.data()), glm::make_vec3(bounds.max.data()));
    for (std::uint64_t index = 0; index < count; ++index) {
        const auto id = static_cast<std::uint32_t>(index * total / count);
        const ModelInstance& instance = model.instances[id];
        const Box& box = model.geometries[instance.geometry].bounds;
        const glm::dvec3 low = glm::make_vec3(box.min.data());
        const glm::dvec3 high = glm::make_vec3(box.max.data());
        const glm::dmat3 basis = basis_of(instance.transform);
        const glm::dvec3 centre = basis * (low + high) / 2.0;
        ids_.push_back(id);
        movers_.push_back({instance.transform,
                           {centre.x, centre.y, centre.z},
                           std::min(share_of_instance * glm::length(basis * (high - low)),
                                    share_of_scene * scene_size)});
    }
}

std::vector<Transform> Motion::at(std::size_t frame) const {
    constexpr double full_turn = 2 * std::numbers::pi;
    const double angle = full_turn * static_cast<double>(frame) / frames_per_circle;
    const glm::dmat3 turn(glm::rotate(glm::dmat4(1), widest_turn * std::sin(angle), {0, 1, 0}));
    const auto on_circle = [](double phase) {
        return glm::dvec3(std::cos(phase), 0, std::sin(phase));
    };
    std::vector<Transform> transforms;
    transforms.reserve(movers_.size());
    for (const auto& [home, to_centre, radius] : movers_) {
        const double start = full_turn * std::numbers::phi * static_cast<double>(transforms.size());
        const glm::dvec3 centre = glm::make_vec3(to_centre.data());
        const glm::dvec3 shift =
            radius * (on_circle(start + angle) - on_circle(start)) + (centre - turn * centre);
        const glm::mat3 basis(turn * basis_of(home));
        Transform& transform = transforms.emplace_back(home);
        std::copy_n(glm::value_ptr(basis), transform.basis.size(), transform.basis.begin());
        for (int axis = 0; axis < 3; ++axis) transform.position[axis] += shift[axis];
    }
    return transforms;
}

const Transform* Motion::home_of(std::uint32_t id) const {
    const auto found = std::ranges::lower_bound(ids_, id);
    return found != ids_.end() && *found == id ? &movers_[found - ids_.begin()].home : nullptr;
}

}  // namespace sightline::tools
