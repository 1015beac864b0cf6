#include "tour/tour.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "tour/indoor_walk.hpp"

namespace sightline::tools {
namespace {

/// Of each part of the tour.
constexpr int frames = 60;

/// Those with triangles that reach into the box. None if they have more than `most_triangles`.
std::vector<const ModelInstance*> instances_within(const Model& model, const Extent& box,
                                                   std::size_t most_triangles) {
    std::vector<const ModelInstance*> within;
    std::size_t triangles = 0;
    for (const ModelInstance& instance : model.instances) {
        const Placed placed(model, instance);
        if (placed.topology() != Topology::triangles || !placed.extent().meets(box)) continue;
        triangles += placed.count();
        if (triangles > most_triangles) return {};
        within.push_back(&instance);
    }
    return within;
}

/// A cube about the point, moved into the box and cut to it.
Extent window_on(const Extent& box, const Point& centre, double side) {
    const Point size = glm::min(box.size(), side);
    const Point min = glm::max(glm::min(centre - size / 2.0, box.max - size), box.min);
    return {min, min + size};
}

}  // namespace

std::vector<Pose> orbit_tour(const WorldBounds& bounds) {
    constexpr double elevation = 0.45;  // Radians.
    const auto& [min, max] = bounds;
    const DVec3 centre{(min[0] + max[0]) / 2, (min[1] + max[1]) / 2, (min[2] + max[2]) / 2};
    const double diagonal = std::hypot(max[0] - min[0], max[1] - min[1], max[2] - min[2]);
    // From one diameter away, a sphere fills 60 degrees.
    const double distance = diagonal > 0 ? diagonal : 1;
    std::vector<Pose> tour;
    for (int frame = 0; frame < frames; ++frame) {
        const double azimuth = 0.6 + 2 * std::numbers::pi * frame / frames;
        const double radius = distance * std::cos(elevation);
        tour.push_back({.eye = {centre[0] + radius * std::sin(azimuth),
                                centre[1] + distance * std::sin(elevation),
                                centre[2] + radius * std::cos(azimuth)},
                        .target = centre});
    }
    return tour;
}

std::vector<Pose> indoor_tour(const Model& model, const Subject& subject,
                              const Progress& progress) {
    // A grid over all of a campus cannot resolve a room, so it closes in until one does.
    constexpr int attempts = 5;
    constexpr double closing = 0.4;
    constexpr int clear_headroom = 7;
    constexpr int magnified_headroom = 25;
    constexpr std::size_t triangle_budget = 8'000'000;
    const Extent whole = Extent::of(subject.bounds);
    const Point size = whole.size();
    if (std::min({size.x, size.y, size.z}) <= 0 || !std::isnormal(whole.diagonal() / 1e6))
        return {};

    IndoorWalk best;
    IndoorWalk best_in_the_open;
    bool has_looked = false;
    double side = std::max({size.x, size.y, size.z});
    for (int attempt = 0; attempt < attempts && best.headroom < clear_headroom; ++attempt) {
        progress(double(attempt) / attempts);
        const Point centre = to_point(best.poses.empty() ? subject.heart : best.poses.front().eye);
        const Extent window = window_on(whole, centre, std::exchange(side, side * closing));
        if (window.diagonal() == 0) break;
        const std::vector<const ModelInstance*> instances =
            instances_within(model, window, triangle_budget);
        if (instances.empty()) continue;
        Voxels voxels(window);
        for (const ModelInstance* instance : instances) {
            voxels.add(Placed(model, *instance), model.materials[instance->material].two_sided);
        }
        IndoorWalk roofed = walk_indoors(voxels, Cover::ceiling, frames);
        IndoorWalk open = walk_indoors(voxels, Cover::sky, frames);
        // The last grid would have found a room this high, so it is a crevice that was magnified.
        if (std::exchange(has_looked, true) && roofed.headroom > magnified_headroom) roofed = {};
        // A model without its roof still has hollows, inside its walls and furniture.
        const bool is_hollow = !roofed.poses.empty() && open.space > 3 * roofed.space;
        if (is_hollow && best.poses.empty() && roofed.headroom >= clear_headroom) return open.poses;
        if (roofed.headroom > best.headroom) best = std::move(roofed);
        if (best_in_the_open.headroom < std::min(open.headroom, clear_headroom)) {
            best_in_the_open = std::move(open);
        }
    }
    return (best.poses.empty() ? best_in_the_open : best).poses;
}

}  // namespace sightline::tools
