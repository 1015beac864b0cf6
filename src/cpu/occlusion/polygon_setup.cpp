#include "cpu/occlusion/polygon_setup.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <utility>

#include "cpu/occlusion/kernels.hpp"

namespace sightline {
namespace {

constexpr std::uint32_t max_corners = ScreenPolygon::max_edges;
constexpr std::uint8_t cut_edge = 0xFF;

/// A polygon relative to the view's origin.
struct Outline {
    std::array<glm::dvec3, max_corners> corners;
    /// For the edge that starts at each corner: which edge of the mesh's polygon it is part of.
    std::array<std::uint8_t, max_corners> edges;
    std::uint32_t count;
};

struct ScreenCorner {
    float x, y;
    float nearness;  ///< Less its possible error.
    float inset;
};

/// Keeps what lies at least `margin` inside the plane. Returns false if that is nothing, or has
/// too many corners.
bool clip(Outline& outline, const glm::dvec4& plane, double margin) {
    std::array<double, max_corners> distances;
    std::uint32_t inside = 0;
    for (std::uint32_t corner = 0; corner < outline.count; ++corner) {
        distances[corner] = glm::dot(glm::dvec3(plane), outline.corners[corner]) + plane.w - margin;
        inside += distances[corner] >= 0 ? 1 : 0;
    }
    if (inside == outline.count) return true;
    if (inside == 0) return false;

    Outline whole;
    whole.count = std::exchange(outline.count, 0);
    whole.edges = outline.edges;
    for (std::uint32_t corner = 0; corner < whole.count; ++corner)
        whole.corners[corner] = outline.corners[corner];
    const auto add = [&](const glm::dvec3& corner, std::uint8_t edge) {
        if (outline.count == max_corners) return false;
        outline.corners[outline.count] = corner;
        outline.edges[outline.count++] = edge;
        return true;
    };
    for (std::uint32_t from = 0; from < whole.count; ++from) {
        const std::uint32_t to = from + 1 == whole.count ? 0 : from + 1;
        const bool starts_inside = distances[from] >= 0;
        if (starts_inside && !add(whole.corners[from], whole.edges[from])) return false;
        if (starts_inside == (distances[to] >= 0)) continue;
        const double share = distances[from] / (distances[from] - distances[to]);
        if (!add(whole.corners[from] + (whole.corners[to] - whole.corners[from]) * share,
                 starts_inside ? cut_edge : whole.edges[from])) {
            return false;
        }
    }
    return true;
}

/// Of three words. Only the last step depends on all of them, so it is quick.
std::uint64_t mix(std::uint64_t seed, std::uint64_t x, std::uint64_t y, std::uint64_t z) {
    const auto spread = [](std::uint64_t bits, std::uint64_t factor) {
        bits = (bits ^ bits >> 32) * factor;
        return bits ^ bits >> 29;
    };
    return spread(seed + spread(x, 0xC2B2AE3D27D4EB4FU) + spread(y, 0xD6E8FEB86659FD93U) +
                      spread(z, 0xBF58476D1CE4E5B9U),
                  0x9E3779B97F4A7C15U);
}

/// Adding 0 makes the two zeros one.
std::uint64_t mix(std::uint64_t seed, const glm::dvec3& point) {
    const auto bits = [](double value) { return bits_as<std::uint64_t>(value + 0.0); };
    return mix(seed, bits(point.x), bits(point.y), bits(point.z));
}

/// The distance to the nearest pixel centre along one axis.
float to_whole(float coordinate) {
    constexpr float rounder = 0x1.8p23F;
    return std::abs(coordinate + rounder - rounder - coordinate);
}

/// The steps from a mesh's polygon to a screen polygon.
class PolygonSetup {
public:
    PolygonSetup(const FrameView& frame, const PlacedOccluder& occluder, std::uint32_t index)
        : screen_(frame.screen), occluder_(occluder) {
        const OccluderMesh::Polygon& source = occluder.mesh->polygons[index];
        const std::uint32_t* vertices = &occluder.mesh->corners[source.first_corner];
        source_count_ = outline_.count = source.corner_count;
        double squared_size = 0;
        for (std::uint32_t corner = 0; corner < source_count_; ++corner) {
            const Vec3& vertex = occluder.positions[vertices[corner]];
            const glm::dvec3 local(vertex[0], vertex[1], vertex[2]);
            squared_size = pick_max(squared_size, glm::dot(local * local, occluder.squared_scales));
            turned_[corner] = occluder.basis * local;
            outline_.corners[corner] = turned_[corner] + occluder.offset;
            outline_.edges[corner] = static_cast<std::uint8_t>(corner);
        }
        error_ = host_rounding * (std::sqrt(squared_size) + occluder.distance);
    }

    bool clip_and_project() {
        if (screen_.plane_count == ScreenSpace::own_plane_count && project()) return true;
        // The near plane and the clip planes are moved in by what the host may get wrong.
        for (std::uint32_t plane = screen_.plane_count; plane-- > 0;) {
            const bool is_near = plane + 1 == ScreenSpace::own_plane_count;
            const double margin = is_near                                ? screen_.near_margin
                                  : plane < ScreenSpace::own_plane_count ? 1
                                                                         : 2;
            if (!clip(outline_, screen_.planes[plane], margin * error_)) return false;
        }
        return project();
    }

    /// Fills in all but the edges and the plane.
    bool passes(const PolygonFilter& filter, ScreenPolygon& polygon) {
        const ScreenCorner& first = corners_[0];
        for (std::uint32_t corner = 2; corner < outline_.count; ++corner) {
            normal_ += glm::cross(from_first(corners_[corner - 1]), from_first(corners_[corner]));
        }
        if (!occluder_.two_sided && normal_.z * occluder_.drawn_winding < 0) return false;
        const double weighted_pixels =
            std::abs(normal_.z) / 2 * occluder_.mesh->weight(filter.detail);
        if (!(weighted_pixels > filter.least_pixels)) return false;

        glm::vec3 least(first.x, first.y, first.nearness);
        glm::vec3 greatest = least;
        for (const ScreenCorner& corner : corners()) {
            const glm::vec3 at(corner.x, corner.y, corner.nearness);
            for (int axis = 0; axis < 3; ++axis) {
                least[axis] = pick_min(least[axis], at[axis]);
                greatest[axis] = pick_max(greatest[axis], at[axis]);
            }
        }
        // A seam reaches a little past the outline.
        const float reach = screen_.reach_pixels;
        const auto pixel_after = [](float x) { return static_cast<int>(pick_max(x + 1, 0.0F)); };
        polygon.rect = {pixel_after(least.x - reach), pixel_after(least.y - reach),
                        std::min(pixel_after(greatest.x + reach), screen_.width) - 1,
                        std::min(pixel_after(greatest.y + reach), screen_.height) - 1};
        polygon.farthest = least.z;
        polygon.nearest = greatest.z;
        const PixelRect& rect = polygon.rect;
        return rect.left <= rect.right && rect.top <= rect.bottom && polygon.nearest > 0 &&
               (filter.hidden_in == nullptr || !hides_rect(*filter.hidden_in, rect, greatest.z));
    }

    /// The plane lies behind every corner, wherever the host may put it, and so behind any
    /// triangle between the corners. That holds however inexact its slope is.
    [[nodiscard]] DepthPlane fit_plane() const {
        const glm::dvec2 slope = glm::dvec2(normal_) * (-1 / normal_.z);
        const double steepness = std::abs(slope.x) + std::abs(slope.y);
        double offset = 0;
        for (const ScreenCorner& corner : corners()) {
            const glm::dvec3 step = from_first(corner);
            offset = pick_min(
                offset, step.z - glm::dot(slope, glm::dvec2(step)) - steepness * corner.inset);
        }
        const ScreenCorner& first = corners_[0];
        return {first.x, first.y, static_cast<float>(first.nearness + offset),
                static_cast<float>(slope.x), static_cast<float>(slope.y)};
    }

    void write_edges(std::uint64_t seed, ScreenPolygon& polygon, PolygonEdge* edges,
                     std::uint64_t* keys) const {
        const auto hashes = hash_corners(seed);
        const bool reversed = normal_.z < 0;
        std::uint32_t count = 0;
        std::uint32_t doubtful = 0;
        for (std::uint32_t step = 0; step < outline_.count; ++step) {
            const std::uint32_t corner = reversed ? outline_.count - 1 - step : step;
            const std::uint32_t next = corner + 1 == outline_.count ? 0 : corner + 1;
            const ScreenCorner& from = corners_[reversed ? next : corner];
            const ScreenCorner& to = corners_[reversed ? corner : next];
            if (from.x == to.x && from.y == to.y) continue;
            const std::uint8_t edge = outline_.edges[corner];
            const std::uint64_t key = edge == cut_edge ? 0 : hashes[edge] - hashes[edge + 1];
            const float inset = pick_max(from.inset, to.inset);
            keys[count] = reversed ? 0 - key : key;
            edges[count] = {HalfPlane::inside(from.x, from.y, to.x - from.x, to.y - from.y, inset),
                            inset, from.x, &polygon};
            const float off_centre = pick_max(to_whole(from.x), to_whole(from.y));
            doubtful |= std::uint32_t{off_centre <= inset * patch_insets} << count++;
        }
        polygon.edges = edges;
        polygon.edge_count = static_cast<std::uint16_t>(count);
        polygon.doubtful_corners = static_cast<std::uint16_t>(doubtful);
        polygon.has_all_edges = count == outline_.count;
    }

private:
    [[nodiscard]] std::span<const ScreenCorner> corners() const {
        return {corners_.data(), outline_.count};
    }

    [[nodiscard]] glm::dvec3 from_first(const ScreenCorner& corner) const {
        const ScreenCorner& first = corners_[0];
        return glm::dvec3(corner.x, corner.y, corner.nearness) -
               glm::dvec3(first.x, first.y, first.nearness);
    }

    /// Fails if a corner is outside the guard band, too near, or not a number.
    bool project() {
        constexpr double guard = ScreenSpace::guard_pixels + 1;
        const double n_error = error_ * screen_.n_gain;
        const double w_error = error_ * screen_.w_gain;
        for (std::uint32_t corner = 0; corner < outline_.count; ++corner) {
            const glm::dvec4 point = screen_.to_screen * glm::dvec4(outline_.corners[corner], 1);
            if (!(point.w > 0 && point.w * screen_.drawn_nearness - point.z >= n_error + w_error))
                return false;
            const double per_w = 1 / point.w;
            const glm::dvec3 at = glm::dvec3(point) * per_w;
            const double inset = screen_.reach_pixels + error_ * screen_.pixel_gain * per_w;
            if (!(pick_min(at.x, at.y) > -guard && at.x < screen_.width + guard &&
                  at.y < screen_.height + guard && inset < guard)) {
                return false;
            }
            const double nearness_error =
                n_error * per_w + std::abs(at.z) * (w_error * per_w + ScreenSpace::depth_rounding);
            corners_[corner] = {static_cast<float>(at.x), static_cast<float>(at.y),
                                static_cast<float>(at.z - nearness_error),
                                static_cast<float>(inset)};
        }
        return true;
    }

    /// One for each corner of the mesh's polygon, and the first once more.
    [[nodiscard]] std::array<std::uint64_t, OccluderMesh::max_corners + 1> hash_corners(
        std::uint64_t seed) const {
        std::array<std::uint64_t, OccluderMesh::max_corners + 1> hashes;
        for (std::uint32_t corner = 0; corner < source_count_; ++corner) {
            hashes[corner] = mix(seed, turned_[corner] + occluder_.position);
        }
        hashes[source_count_] = hashes[0];
        return hashes;
    }

    const ScreenSpace& screen_;
    const PlacedOccluder& occluder_;
    std::array<glm::dvec3, OccluderMesh::max_corners> turned_;  ///< By the basis alone.
    std::uint32_t source_count_;
    double error_;  ///< How far the host's corners may be from ours, in world units.
    Outline outline_;
    std::array<ScreenCorner, max_corners> corners_;
    glm::dvec3 normal_{0};  ///< In x, y and nearness. Its z is twice the signed area.
};

}  // namespace

std::uint64_t joint_seed(const FrameView& frame, const PlacedOccluder& occluder) noexcept {
    if (frame.options.seal_joints || occluder.mesh == nullptr) return 1;
    return mix(1, occluder.basis[0]) + mix(2, occluder.basis[1]) + mix(3, occluder.basis[2]) +
           mix(4, occluder.position);
}

bool set_up_polygon(const FrameView& frame, const PlacedOccluder& occluder, std::uint64_t seed,
                    std::uint32_t index, const PolygonFilter& filter, ScreenPolygon& polygon,
                    PolygonEdge* edges, std::uint64_t* keys) noexcept {
    if (occluder.mesh == nullptr || index >= occluder.mesh->polygons.size()) return false;
    PolygonSetup setup(frame, occluder, index);
    if (!setup.clip_and_project() || !setup.passes(filter, polygon)) return false;
    polygon.plane = setup.fit_plane();
    setup.write_edges(seed, polygon, edges, keys);
    return true;
}

}  // namespace sightline
