#include "explain/covers.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#define GLM_ENABLE_EXPERIMENTAL
#include <glm/gtx/intersect.hpp>

#include "cpu/occlusion/occluder_library.hpp"
#include "explain/scene_access.hpp"
#include "scene/level_choice.hpp"
#include "scene/world_box.hpp"
#include "support/prefetch.hpp"

namespace sightline {
namespace {

/// A few rays show how dear each is. Where instances are heaped up, fewer than the most follow.
constexpr std::uint64_t least_rays = 8;
constexpr std::uint64_t most_rays = 256;
constexpr std::uint64_t tests_to_spend = 1U << 24;

/// From a point of the instance toward the eye.
struct Ray {
    glm::dvec3 start;
    glm::dvec3 direction;   ///< Of unit length.
    glm::dvec3 reciprocal;  ///< Of `direction`.
    double begin;           ///< Rises to each hit, since the one nearest to the eye is wanted.
    double end;             ///< Where it leaves the view.
    std::uint32_t slot = no_index;
};

using Rays = std::vector<Ray*>;

/// Calls `visit(a, b, c)` for the triangles of the part of the instance that is in view.
template <typename Visit>
void for_each_piece(const Judge& judge, const InstanceRecord& instance, const Volume& volume,
                    const Visit& visit) {
    const auto clip = [&](Polygon& polygon) {
        if (!polygon.clip(volume)) return false;
        for (std::uint32_t corner = 2; corner < polygon.count; ++corner) {
            visit(polygon.corners[0], polygon.corners[corner - 1], polygon.corners[corner]);
        }
        return false;
    };
    const glm::dvec3& origin = judge.frustum().origin;
    if (has_known_surface(judge.scene(), instance)) {
        any_primitive(triangles_of(judge.level_of(instance)), {instance.transform(), origin}, clip);
    } else if (const WorldBox box = judge.scene().world_box(instance); box.trusted) {
        any_face(to_dvec3(box.centre) - origin, box.half_axes, clip);
    }
}

/// Evenly by area, and the same on every run.
std::vector<glm::dvec3> spread_points(const Judge& judge, const InstanceRecord& instance,
                                      const Volume& volume, std::uint64_t count) {
    const auto weight_of = [](const glm::dvec3& a, const glm::dvec3& b, const glm::dvec3& c) {
        // A line's or a point's box has no area, and still needs points.
        constexpr double least_weight = 1e-100;
        const double area = glm::length(glm::cross(b - a, c - a));
        return std::isfinite(area) ? area + least_weight : 0;
    };
    double total = 0;
    for_each_piece(judge, instance, volume,
                   [&](const auto&... corners) { total += weight_of(corners...); });

    std::vector<glm::dvec3> points;
    double passed = 0;
    for_each_piece(judge, instance, volume, [&](const auto& a, const auto& b, const auto& c) {
        passed += weight_of(a, b, c);
        for (;;) {
            const double next = static_cast<double>(points.size()) + 0.5;
            if (next * total >= passed * static_cast<double>(count)) return;
            // Powers of the plastic number fill a square evenly; one half is folded onto the other.
            glm::dvec2 place = glm::fract(next * glm::dvec2(0.7548776662, 0.5698402910));
            if (place.x + place.y > 1) place = 1.0 - place;
            points.push_back(a + (b - a) * place.x + (c - a) * place.y);
        }
    });
    return points;
}

Ray ray_from(const Judge& judge, const glm::dvec3& point, const Volume& volume) {
    // A tie in depth hides nothing.
    const glm::dvec3 direction = glm::normalize(judge.toward_eye(point));
    Ray ray{.start = point,
            .direction = direction,
            .reciprocal = 1.0 / direction,
            .begin = judge.depth_tolerance() + judge.frustum().rounding_at(point),
            .end = std::numeric_limits<double>::max()};
    for (const glm::dvec4& plane : volume.all()) {
        constexpr double least_approach = 1e-12;
        const double approach = -glm::dot(glm::dvec3(plane), ray.direction);
        if (approach > least_approach) {
            ray.end = std::min(ray.end, signed_distance(plane, point) / approach);
        }
    }
    return ray;
}

class RayCaster {
public:
    RayCaster(const Judge& judge, const InstanceRecord& target)
        : judge_(judge), scene_(judge.scene()), target_(target) {}

    std::vector<Ray> cast(std::uint64_t count) {
        const Volume volume = judge_.view_volume(target_.margin_pixels);
        std::vector<Ray> rays;
        for (const glm::dvec3& point : spread_points(judge_, target_, volume, count)) {
            rays.push_back(ray_from(judge_, point, volume));
        }
        last_ = nullptr;
        Rays all(rays.size());
        std::iota(all.begin(), all.end(), rays.data());
        if (scene_.hierarchy.root != no_index) cast(Child::node(scene_.hierarchy.root), all);
        return rays;
    }

    /// Of a ray against a box or a triangle, so far.
    [[nodiscard]] std::uint64_t tests() const { return tests_; }

private:
    void cast(Child child, const Rays& all) {
        const Group& group = scene_.hierarchy.group(child);
        if (group.count == 0 || (group.summary.any_layers & judge_.frustum().layers) == 0) return;
        const Rays rays = rays_through(box_of(group), all);
        if (rays.empty()) return;
        if (child.is_leaf()) {
            const std::span<const std::uint32_t> slots = scene_.leaf_slots(child.index());
            for (const std::uint32_t slot : slots) prefetch(scene_.instances[slot]);
            for (const std::uint32_t slot : slots) cast_at(slot, rays);
            return;
        }
        const Node& node = scene_.hierarchy.nodes[child.index()];
        for (std::uint32_t lane = 0; lane < node.count; ++lane) cast(node.children[lane], rays);
    }

    [[nodiscard]] Rays rays_through(const WorldBox& box, const Rays& all) {
        const glm::dvec3 centre = to_dvec3(box.centre) - judge_.frustum().origin;
        const glm::dvec3 half = to_dvec3(half_of_aligned_box({.half_axes = box.half_axes})) +
                                (2.0 * box.slack + judge_.frustum().rounding_at(centre));
        tests_ += all.size();
        Rays rays;
        for (Ray* const ray : all) {
            const glm::dvec3 first = (centre - half - ray->start) * ray->reciprocal;
            const glm::dvec3 second = (centre + half - ray->start) * ray->reciprocal;
            const glm::dvec3 enter = glm::min(first, second);
            const glm::dvec3 leave = glm::max(first, second);
            if (std::max({ray->begin, enter.x, enter.y, enter.z}) <=
                std::min({ray->end, leave.x, leave.y, leave.z})) {
                rays.push_back(ray);
            }
        }
        return rays;
    }

    /// A copy of a surface that has been tried can only tie with it.
    [[nodiscard]] bool repeats_last(const InstanceRecord& instance) const noexcept {
        return last_ != nullptr && instance.mesh == last_->mesh && instance.flags == last_->flags &&
               !instance.has_detail && !last_->has_detail &&
               instance.transform().position == last_->transform().position &&
               instance.transform().basis == last_->transform().basis;
    }

    void cast_at(std::uint32_t slot, const Rays& all) {
        const InstanceRecord& instance = scene_.instances[slot];
        ++tests_;
        if (&instance == &target_ || !may_occlude(instance) || repeats_last(instance)) return;
        if (presence_of(scene_, instance, judge_.frustum().levels) != Presence::solid) return;
        const WorldBox box = place_box(scene_.local_box(instance), instance);
        const Rays rays = rays_through(box, all);
        if (rays.empty() || !judge_.passes(instance, box)) return;
        last_ = &instance;

        const MeshRecord& mesh = scene_.meshes[instance.mesh];
        const LevelRecord& level = judge_.level_of(instance);
        if (mesh.clusters.empty() || &level != &mesh.levels.front()) {
            cast_at(triangles_of(level), slot, rays);
            return;
        }
        for (const Cluster& cluster : mesh.clusters) {
            const Rays few = rays_through(place_box(to_oriented(cluster.bounds), instance), rays);
            if (!few.empty()) cast_at(triangles_of(mesh, cluster), slot, few);
        }
    }

    void cast_at(const Primitives& triangles, std::uint32_t slot, const Rays& rays) {
        const InstanceRecord& instance = scene_.instances[slot];
        const Placing placing(instance.transform(), judge_.frustum().origin);
        tests_ += rays.size() * triangles.indices.size() / 3;
        any_primitive(triangles, placing, [&](const Polygon& triangle) {
            if (judge_.may_discard(instance, triangle)) return false;
            for (Ray* const ray : rays) {
                glm::dvec2 weights;
                double distance = 0;
                if (glm::intersectRayTriangle(ray->start, ray->direction, triangle.corners[0],
                                              triangle.corners[1], triangle.corners[2], weights,
                                              distance) &&
                    distance > ray->begin && distance <= ray->end) {
                    ray->begin = distance;
                    ray->slot = slot;
                }
            }
            return false;
        });
    }

    const Judge& judge_;
    const SceneData& scene_;
    const InstanceRecord& target_;
    const InstanceRecord* last_ = nullptr;
    std::uint64_t tests_ = 0;
};

}  // namespace

Covering cast_rays_to_eye(const Judge& judge, const InstanceRecord& instance,
                          std::vector<Cover>& covers) {
    const SceneData& scene = judge.scene();
    RayCaster caster(judge, instance);
    std::vector<Ray> rays = caster.cast(least_rays);
    const std::uint64_t affordable = least_rays * tests_to_spend / (caster.tests() + 1);
    if (affordable > least_rays) rays = caster.cast(std::min(affordable, most_rays));

    covers.clear();
    std::uint32_t uncovered = 0;
    for (const Ray& ray : rays) {
        if (ray.slot == no_index) {
            ++uncovered;
            continue;
        }
        const InstanceRecord& hit = scene.instances[ray.slot];
        const InstanceHandle handle{ray.slot, hit.generation};
        const auto known = std::ranges::find(covers, handle, &Cover::instance);
        ++(known != covers.end() ? *known : covers.emplace_back(Cover{handle, hit.id})).points;
    }
    std::ranges::sort(covers, [](const Cover& a, const Cover& b) {
        return std::pair(b.points, a.instance.slot) < std::pair(a.points, b.instance.slot);
    });
    return {static_cast<std::uint32_t>(rays.size()), uncovered, covers};
}

}  // namespace sightline
