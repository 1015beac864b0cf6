#include "geometry/receiver_sweep.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <glm/gtc/matrix_access.hpp>
#include <glm/matrix.hpp>
#include <tuple>

#include "geometry/planes.hpp"

namespace sightline {
namespace {

/// A floor that is steeper than this, in nearness over a pixel, is in effect a side.
constexpr double steepest_floor = 1e6;

/// In pixels. The direction of a shorter edge is mostly rounding.
constexpr double shortest_edge = 1e-3;

constexpr std::size_t most_floors = 5;

double pixel_spread(const glm::dvec4& plane) {
    return std::abs(plane.x) + std::abs(plane.y);
}

/// The plane's value at a pixel, where nearness is 0.
double height_at(const glm::dvec4& plane, const glm::dvec2& pixel) {
    return plane.x * pixel.x + plane.y * pixel.y + plane.w;
}

/// Keeps the part of a convex outline inside an upright plane.
template <typename Outline>
void clip(Outline& outline, const glm::dvec4& side) {
    const std::span<const glm::dvec2> corners = outline.all();
    const auto is_outside = [&](const glm::dvec2& corner) { return height_at(side, corner) < 0; };
    if (std::ranges::none_of(corners, is_outside)) return;
    Outline kept;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        if (kept.room() < 2) return;
        const glm::dvec2& from = corners[i];
        const glm::dvec2& to = corners[(i + 1) % corners.size()];
        if (!is_outside(from)) kept.push_back(from);
        if (is_outside(from) == is_outside(to)) continue;
        const double height = height_at(side, from);
        kept.push_back(from + (to - from) * (height / (height - height_at(side, to))));
    }
    outline = kept;
}

/// Andrew's monotone chain. The hull needs room for twice the points, which it sorts.
template <typename Hull>
void find_hull(std::span<glm::dvec2> points, Hull& hull) {
    std::ranges::sort(points, {}, [](const glm::dvec2& p) { return std::tuple(p.x, p.y); });
    for (int half = 0; half < 2; ++half) {
        const std::size_t first = hull.size();
        for (const glm::dvec2& point : points) {
            for (; hull.size() >= first + 2; hull.shorten(hull.size() - 1)) {
                const glm::dvec2 before = hull.all()[hull.size() - 2];
                const glm::dvec2 edge = hull.all().back() - before;
                if (edge.x * (point.y - before.y) > edge.y * (point.x - before.x)) break;
            }
            hull.push_back(point);
        }
        hull.shorten(hull.size() - 1);
        std::ranges::reverse(points);
    }
}

/// The most that `floor` can rise above a region that lies over `outline` and above all `floors`.
double rise_above(const glm::dvec4& floor, std::span<const glm::dvec2> outline,
                  std::span<const glm::dvec4> floors) {
    double least = HUGE_VAL;
    for (const glm::dvec4& other : floors) {
        double most = -HUGE_VAL;
        for (const glm::dvec2& corner : outline) {
            most = std::max(most, height_at(other - floor, corner));
        }
        least = std::min(least, most);
    }
    return least;
}

}  // namespace

ReceiverSweep::ReceiverSweep(const View& map, const ShadowDesc& shadow,
                             const ViewSetup& setup) noexcept
    : map_(map),
      shadow_(shadow),
      setup_(setup),
      to_world_(glm::inverse(setup.to_screen)),
      size_(map.viewport.width, map.viewport.height),
      offset_(map, shadow, setup),
      bounded_(std::isfinite(offset_.per_w + offset_.pixel_span)) {}

glm::dvec4 ReceiverSweep::around_lookups(const glm::dvec4& plane, double magnitude) const noexcept {
    const double rounding = 4 * host_rounding * (std::abs(plane.w) + magnitude);
    glm::dvec4 result = (plane + glm::dvec4(0, 0, 0, offset_.distance + rounding)) * to_world_;
    result.w += offset_.per_w + filter_pixels(shadow_) * pixel_spread(result);
    return result;
}

// Planes that touch the light's sphere: across the map, and facing each plane that shuts it out.
void ReceiverSweep::add_planes_of_range(Planes& planes) const noexcept {
    const std::optional<ConeVolume> cone = cone_of(shadow_);
    if (!cone || std::isinf(cone->range) || setup_.eye.w == 0) return;
    const glm::dvec3 apex = to_dvec3(cone->apex) - to_dvec3(map_.origin);
    const auto add_toward = [&](const glm::dvec4& way) {
        const glm::dvec3 outward = glm::normalize(glm::dvec3(way));
        planes.push_back(
            around_lookups({-outward, glm::dot(outward, apex) + cone->range}, setup_.magnitude));
    };
    for (const glm::dvec4& plane : planes.all()) {
        if (plane.z < 0) add_toward(plane * setup_.to_screen);
    }
    for (const glm::dvec2& share : {glm::dvec2(0.5), glm::dvec2(0.15), glm::dvec2(0.85),
                                    glm::dvec2(0.15, 0.85), glm::dvec2(0.85, 0.15)}) {
        const glm::dvec4 point = to_world_ * glm::dvec4(size_ * share, 0, 1);
        add_toward(point - setup_.eye * point.w);
    }
}

// Fourier-Motzkin elimination of nearness: a pixel has a receiver under it where every floor is
// below every ceiling.
ReceiverSweep::Outline ReceiverSweep::outline_of(const Planes& planes) const noexcept {
    Outline outline;
    for (const glm::dvec2& share :
         {glm::dvec2(0, 0), glm::dvec2(1, 0), glm::dvec2(1, 1), glm::dvec2(0, 1)}) {
        outline.push_back(size_ * share);
    }
    for (const glm::dvec4& ceiling : planes.all()) {
        if (ceiling.z == 0) clip(outline, ceiling);
        if (!(ceiling.z < 0)) continue;
        for (const glm::dvec4& floor : planes.all()) {
            if (floor.z > 0) clip(outline, ceiling * floor.z - floor * ceiling.z);
        }
    }
    return outline;
}

void ReceiverSweep::add_reader(const View& reader, const ViewSetup& setup) noexcept {
    if (!bounded_ || reader.viewport.width == 0 || reader.viewport.height == 0) return;
    const glm::dvec3 shift = to_dvec3(map_.origin) - to_dvec3(reader.origin);
    const double magnitude = setup.magnitude + setup_.magnitude + glm::length(shift);
    Planes planes;
    const auto add = [&](const glm::dvec4& plane, const glm::dvec3& map_origin) {
        const double length = glm::length(glm::dvec3(plane));
        if (length == 0) return;
        const glm::dvec4 moved(glm::dvec3(plane), signed_distance(plane, map_origin));
        planes.push_back(around_lookups(moved / length, magnitude));
    };
    for (std::uint32_t i = 0; i < setup.plane_count; ++i) add(setup.planes[i], shift);
    for (const Plane& plane : shadow_.receiver_planes) {
        add({to_dvec3(plane.normal), plane.offset}, to_dvec3(map_.origin));
    }

    Planes floors;
    for (const glm::dvec4& plane : planes.all()) {
        if (plane.z * steepest_floor > pixel_spread(plane)) floors.push_back(plane / plane.z);
    }
    add_planes_of_range(planes);
    // The map's space goes on past infinity, to what lies behind the light.
    planes.push_back(glm::row(to_world_, 3));
    const Outline outline = outline_of(planes);
    if (outline.size() != 0) merge(outline, floors);
}

void ReceiverSweep::merge(const Outline& outline, const Planes& floors) noexcept {
    if (outline_.size() == 0) {
        outline_ = outline;
        floors_ = floors;
        return;
    }
    Planes shared;
    const auto lower_to_hold = [&](const Planes& own, const Outline& region, const Planes& others) {
        for (glm::dvec4 floor : own.all()) {
            floor.w += std::max(rise_above(floor, region.all(), others.all()), 0.0);
            if (std::isfinite(floor.w) && shared.room() != 0) shared.push_back(floor);
        }
    };
    lower_to_hold(floors_, outline, floors);
    lower_to_hold(floors, outline_, floors_);
    floors_ = shared;

    ShortList<glm::dvec2, 128> points;
    for (const glm::dvec2& corner : outline_.all()) points.push_back(corner);
    for (const glm::dvec2& corner : outline.all()) points.push_back(corner);
    ShortList<glm::dvec2, 256> hull;
    find_hull(points.all(), hull);
    outline_.shorten(0);
    bounded_ = hull.size() <= outline_.room();
    for (std::size_t i = 0; bounded_ && i < hull.size(); ++i) outline_.push_back(hull.all()[i]);
}

void ReceiverSweep::add_plane(const glm::dvec4& plane, CasterVolume& volume) const noexcept {
    const glm::dvec4 world = plane * setup_.to_screen;
    const double length = glm::length(glm::dvec3(world));
    if (volume.plane_count == CasterVolume::max_planes || !(length > std::abs(world.w) * 1e-30)) {
        return;
    }
    volume.planes[volume.plane_count] =
        world / length + glm::dvec4(0, 0, 0, plane.z > 0 ? map_.depth_tolerance : 0);
    volume.w_per_pixel[volume.plane_count++] = pixel_spread(plane) / length;
}

bool ReceiverSweep::finish(CasterVolume& volume) const noexcept {
    if (!bounded_) return true;
    const std::span<const glm::dvec2> corners = outline_.all();
    if (corners.empty()) return false;

    // Those that rise highest above the others come first, and one that never does adds nothing.
    ShortList<std::pair<double, glm::dvec4>, 64> ranked;
    const auto add_best = [&](std::size_t most) {
        std::ranges::sort(ranked.all(), std::greater{}, &std::pair<double, glm::dvec4>::first);
        ranked.shorten(most);
        for (const auto& [worth, plane] : ranked.all()) add_plane(plane, volume);
        ranked.shorten(0);
    };
    const std::span<const glm::dvec4> floors = floors_.all();
    for (std::size_t i = 0; i < floors.size(); ++i) {
        glm::dvec4 floor = floors[i];
        const double rise = std::min(rise_above(floor, corners, floors.first(i)),
                                     rise_above(floor, corners, floors.subspan(i + 1)));
        // A map of distances from a light compares along a sphere, not along a plane.
        const double across = setup_.eye.w * filter_pixels(shadow_) * offset_.pixel_span;
        floor.w +=
            columns::map_nearness_step + across * glm::length(glm::dvec3(floor * setup_.to_screen));
        if (rise >= 0) ranked.push_back({rise, floor});
    }
    add_best(most_floors);

    for (std::size_t i = 0; i < corners.size(); ++i) {
        const glm::dvec2 from = corners[i];
        const glm::dvec2 edge = corners[(i + 1) % corners.size()] - from;
        const auto is_border = [&](int axis) {
            return edge[axis] == 0 && (from[axis] == 0 || from[axis] == size_[axis]);
        };
        const double length = glm::length(edge);
        if (length < shortest_edge || is_border(0) || is_border(1)) continue;
        glm::dvec4 side(-edge.y / length, edge.x / length, 0, 0);
        // By the corners themselves, so that it holds them however the edge was rounded.
        double lowest = HUGE_VAL;
        for (const glm::dvec2& corner : corners) lowest = std::min(lowest, height_at(side, corner));
        side.w = -lowest;
        ranked.push_back({length, side});
    }
    add_best(CasterVolume::max_planes);
    return true;
}

}  // namespace sightline
