#include "loader/formats/triangulator.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "loader/refuse.hpp"

namespace sightline::tools::formats {
namespace {

constexpr std::uint64_t steps_for_each_corner = 500;

/// Positive to the left.
double turn(const glm::dvec2& a, const glm::dvec2& b, const glm::dvec2& c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// Drops the axis that a polygon faces most, so that it winds to the left.
class Flattening {
public:
    Flattening(std::span<const DVec3> positions, std::span<const std::uint32_t> corners)
        : positions_(positions) {
        const glm::dvec3 normal = normal_of(corners);
        for (int axis = 0; axis < 2; ++axis) {
            if (std::abs(normal[axis]) > std::abs(normal[facing_])) facing_ = axis;
        }
        mirrored_ = normal[facing_] < 0;
    }

    [[nodiscard]] bool winds_left(std::span<const std::uint32_t> corners) const {
        return (normal_of(corners)[facing_] < 0) == mirrored_;
    }

    /// Never NaN, so that points can be sorted.
    glm::dvec2 operator()(std::uint32_t vertex) const {
        const double u = positions_[vertex][(facing_ + 1) % 3];
        const double v = positions_[vertex][(facing_ + 2) % 3];
        return std::isfinite(u + v) ? glm::dvec2(u, mirrored_ ? -v : v) : glm::dvec2(0);
    }

private:
    [[nodiscard]] glm::dvec3 normal_of(std::span<const std::uint32_t> corners) const {
        const auto at = [&](std::size_t i) {
            return glm::make_vec3(positions_[corners[i]].data());
        };
        glm::dvec3 normal(0);
        for (std::size_t i = 2; i < corners.size(); ++i) {
            normal += glm::cross(at(i - 1) - at(0), at(i) - at(0));
        }
        return normal;
    }

    std::span<const DVec3> positions_;
    int facing_ = 2;
    bool mirrored_ = false;
};

/// Whether a line from the outline's corner to `target` starts inside it and crosses no edge.
bool sees(const Flattening& flat, const Indices& outline, std::size_t corner,
          const glm::dvec2& target) {
    const auto at = [&](std::size_t i) { return flat(outline[i % outline.size()]); };
    const glm::dvec2 before = at(corner + outline.size() - 1);
    const glm::dvec2 start = at(corner);
    const glm::dvec2 after = at(corner + 1);
    const int inner_sides =
        int{turn(before, start, target) >= 0} + int{turn(start, after, target) >= 0};
    if (inner_sides < (turn(before, start, after) > 0 ? 2 : 1)) return false;
    for (std::size_t i = 0; i < outline.size(); ++i) {
        if (turn(start, target, at(i)) * turn(start, target, at(i + 1)) < 0 &&
            turn(at(i), at(i + 1), start) * turn(at(i), at(i + 1), target) < 0) {
            return false;
        }
    }
    return true;
}

}  // namespace

void Triangulator::spend(std::uint64_t steps) {
    if (steps > steps_left_) {
        refuse("its polygons are too large or tangled to cut up: export it with triangles");
    }
    steps_left_ -= steps;
}

double Triangulator::turn_at(std::uint32_t corner) const {
    const Corner& middle = ring_[corner];
    return turn(ring_[middle.before].point, middle.point, ring_[middle.after].point);
}

bool Triangulator::is_ear(std::uint32_t corner) {
    spend(1);
    const double area = turn_at(corner);
    if (!(area > 0)) return !(area < 0);
    const glm::dvec2 a = ring_[ring_[corner].before].point;
    const glm::dvec2 b = ring_[corner].point;
    const glm::dvec2 c = ring_[ring_[corner].after].point;
    const glm::dvec2 low = glm::min(a, glm::min(b, c));
    const glm::dvec2 high = glm::max(a, glm::max(b, c));
    const auto may_hold = [&](const glm::dvec2& min, const glm::dvec2& max) {
        spend(1);
        const auto reaches_left_of = [&](const glm::dvec2& from, const glm::dvec2& to) {
            return turn(from, to, {to.y > from.y ? min.x : max.x, to.x > from.x ? max.y : min.y}) >=
                   0;
        };
        return min.x <= high.x && min.y <= high.y && low.x <= max.x && low.y <= max.y &&
               reaches_left_of(a, b) && reaches_left_of(b, c) && reaches_left_of(c, a);
    };
    return !blockers_.any_of(may_hold, [&](std::uint32_t i) {
        if (ring_[i].clipped) return PointTree::Verdict::forget;
        const glm::dvec2 p = ring_[i].point;
        const bool blocks = p != a && p != b && p != c && turn(a, b, p) >= 0 &&
                            turn(b, c, p) >= 0 && turn(c, a, p) >= 0 && turn_at(i) <= 0;
        return blocks ? PointTree::Verdict::hit : PointTree::Verdict::miss;
    });
}

void Triangulator::enqueue(std::uint32_t corner) {
    ring_[corner].place_in_queue = queue_.size();
    queue_.push_back(corner);
}

void Triangulator::triangulate(std::span<const DVec3> positions,
                               std::span<const std::uint32_t> corners, Indices& triangles) {
    auto left = static_cast<std::uint32_t>(corners.size());
    if (left == 3) {
        triangles.insert(triangles.end(), corners.begin(), corners.end());
        return;
    }
    steps_left_ += steps_for_each_corner * left;
    const Flattening flat(positions, corners);
    ring_.clear();
    blockers_.clear();
    for (std::uint32_t i = 0; i < left; ++i) {
        ring_.push_back({flat(corners[i]), (i + left - 1) % left, (i + 1) % left});
    }
    for (std::uint32_t i = 0; i < left; ++i) {
        if (turn_at(i) <= 0) blockers_.add(ring_[i].point, i);
    }
    blockers_.build();

    std::uint32_t first = 1;
    const auto clip = [&](std::uint32_t i) {
        Corner& corner = ring_[i];
        triangles.insert(triangles.end(),
                         {corners[corner.before], corners[i], corners[corner.after]});
        corner.clipped = true;
        ring_[corner.before].after = corner.after;
        ring_[corner.after].before = corner.before;
        first = ring_[corner.after].after;
        --left;
        // Only its neighbours change. Making them wait gives small ears in place of a fan.
        enqueue(corner.before);
        enqueue(corner.after);
    };
    // One round is enough, unless the polygon touches or crosses itself.
    while (left >= 3) {
        const std::uint32_t left_before = left;
        queue_.clear();
        for (std::uint32_t i = first; queue_.size() < left; i = ring_[i].after) enqueue(i);
        for (std::size_t place = 0; place < queue_.size() && left >= 3; ++place) {
            const std::uint32_t i = queue_[place];
            if (ring_[i].place_in_queue == place && (left == 3 || is_ear(i))) clip(i);
        }
        if (left == left_before) clip(first);
    }
}

Indices Triangulator::join_holes(std::span<const DVec3> positions, Indices outline,
                                 std::vector<Indices> holes) {
    if (outline.size() < 3) return outline;
    const Flattening flat(positions, outline);
    const auto x_of = [&](std::uint32_t vertex) { return flat(vertex).x; };
    std::erase_if(holes, [](const Indices& hole) { return hole.size() < 3; });
    for (Indices& hole : holes) {
        if (flat.winds_left(hole)) std::ranges::reverse(hole);
        std::rotate(hole.begin(), std::ranges::max_element(hole, {}, x_of), hole.end());
    }
    // From right to left, with bridges that go right, no bridge meets a hole that is still to come.
    std::ranges::sort(holes, std::greater(), [&](const Indices& hole) { return x_of(hole[0]); });
    for (Indices& hole : holes) {
        const glm::dvec2 start = flat(hole[0]);
        std::vector<std::pair<double, std::size_t>> candidates;
        for (std::size_t i = 0; i < outline.size(); ++i) {
            const glm::dvec2 way = flat(outline[i]) - start;
            if (way.x >= 0) candidates.emplace_back(glm::dot(way, way), i);
        }
        spend(outline.size());
        std::ranges::sort(candidates);
        const auto bridge = std::ranges::find_if(candidates, [&](const auto& candidate) {
            spend(outline.size());
            return sees(flat, outline, candidate.second, start);
        });
        if (bridge == candidates.end()) refuse("a hole lies outside its polygon");
        hole.insert(hole.end(), {hole[0], outline[bridge->second]});
        outline.insert(outline.begin() + static_cast<std::ptrdiff_t>(bridge->second) + 1,
                       hole.begin(), hole.end());
    }
    return outline;
}

}  // namespace sightline::tools::formats
