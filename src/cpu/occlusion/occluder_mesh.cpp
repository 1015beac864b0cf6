#include "cpu/occlusion/occluder_mesh.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <limits>
#include <utility>

#include "cpu/occlusion/bits.hpp"
#include "cpu/occlusion/depth_buffer.hpp"
#include "geometry/view_setup.hpp"
#include "support/min_max.hpp"

namespace sightline {
namespace {

constexpr int area_step_shift = 22;  // Keeps a float's exponent and one more bit.
constexpr std::uint32_t area_steps = 512;

std::uint32_t area_step(float area) {
    return bits_as<std::uint32_t>(area) >> area_step_shift;
}

/// Of the position, since many meshes repeat a vertex for each face that it is in.
std::uint32_t hash_of(const Vec3& position) {
    const auto bits = bits_as<std::array<std::uint32_t, 3>>(position);
    const std::uint64_t sum = bits[0] * 0x9E3779B97F4A7C15U + bits[1] * 0xC2B2AE3D27D4EB4FU +
                              bits[2] * 0xD6E8FEB86659FD93U;
    return static_cast<std::uint32_t>(sum >> 44);
}

/// Whether the outline turns clearly toward the inside. At a straight corner, each of the two
/// edges would keep the other from being joined to its neighbour.
bool turns_inward(const glm::vec3& incoming, const glm::vec3& outgoing, const glm::vec3& normal) {
    constexpr float least_sine = 0.1F;
    const float turn = glm::dot(glm::cross(incoming, outgoing), normal);
    return turn > 0 && turn * turn > least_sine * least_sine * glm::dot(incoming, incoming) *
                                         glm::dot(outgoing, outgoing);
}

/// To within the rounding that every vertex is allowed anyway.
bool lies_in_plane(const glm::dvec3& point, const glm::dmat3& triangle) {
    constexpr double flatness = host_rounding / 4;
    const glm::dvec3 normal = glm::cross(triangle[1] - triangle[0], triangle[2] - triangle[0]);
    const double height = glm::dot(point - triangle[0], normal);
    return height * height <=
           flatness * flatness * glm::dot(point, point) * glm::dot(normal, normal);
}

float largest_face(const OrientedBox& box) {
    float area = 0;
    for (int axis = 0; axis < 3; ++axis) {
        area = std::max(area, 4 * glm::length(glm::cross(
                                      glm::make_vec3(box.half_axes[axis].data()),
                                      glm::make_vec3(box.half_axes[(axis + 1) % 3].data()))));
    }
    return area;
}

/// More than 1 if even the largest polygons are small beside the mesh, and together fill its box.
float find_area_weight(const OccluderMesh& mesh, float box_face) {
    constexpr float fine_share = 1.0F / 128;
    constexpr float least_fill = 0.5F;
    constexpr float greatest_weight = 16;
    if (mesh.polygons.empty()) return 1;
    const float largest = mesh.polygons[0].area;
    if (!(largest < box_face * fine_share)) return 1;
    float total = 0;
    for (const OccluderMesh::Polygon& polygon :
         std::span(mesh.polygons).first(mesh.count_at_least(largest / 4))) {
        total += polygon.area;
    }
    return total < box_face * least_fill
               ? 1
               : std::min(box_face * fine_share / largest, greatest_weight);
}

}  // namespace

std::uint32_t OccluderMesh::count_at_least(float area) const noexcept {
    const auto end = std::partition_point(polygons.begin(), polygons.end(),
                                          [&](const Polygon& one) { return one.area >= area; });
    return static_cast<std::uint32_t>(end - polygons.begin());
}

OccluderMesh OccluderMeshBuilder::build(const LevelRecord& level, const OrientedBox& bounds) {
    // Joining is most of the work, and most triangles are the fine detail of small parts, which is
    // hardly ever drawn. Only in a dense mesh can a small triangle well be part of a large surface.
    constexpr std::size_t dense_indices = std::size_t{3} * 2048;
    constexpr float least_joined_share = 1.0F / 512;
    const float face = largest_face(bounds);
    least_joined_area_ = level.indices.size() < dense_indices ? face * least_joined_share : 0;

    positions_ = level.positions;
    drafts_.clear();
    const std::vector<std::uint32_t>& indices = level.indices;
    for (std::size_t first = 0; first + 2 < indices.size(); first += 3) {
        add_triangle({indices[first], indices[first + 1], indices[first + 2]});
    }
    weigh_by_faces();
    OccluderMesh mesh = sort_drafts();
    sketch(mesh);
    mesh.area_weight = find_area_weight(mesh, face);
    return mesh;
}

glm::vec3 OccluderMeshBuilder::position(std::uint32_t vertex) const {
    const Vec3& point = positions_[vertex];
    return {point[0], point[1], point[2]};
}

void OccluderMeshBuilder::add_triangle(const Triangle& triangle) {
    const glm::vec3 first = position(triangle[0]);
    const glm::vec3 normal =
        glm::cross(position(triangle[1]) - first, position(triangle[2]) - first);
    const float length = glm::length(normal);
    if (!(length > 0 && length <= std::numeric_limits<float>::max())) return;
    if (length / 2 < least_joined_area_) {
        drafts_.push_back({{triangle[0], triangle[1], triangle[2]},
                           normal / length,
                           length / 2,
                           3,
                           static_cast<std::uint32_t>(drafts_.size())});
    } else {
        join_triangle(triangle, normal / length, length / 2);
    }
}

void OccluderMeshBuilder::join_triangle(const Triangle& triangle, const glm::vec3& normal,
                                        float area) {
    const Triangle hashes{hash_of(positions_[triangle[0]]), hash_of(positions_[triangle[1]]),
                          hash_of(positions_[triangle[2]])};
    const auto recent = [&](int from, int to) -> std::uint32_t& {
        return recent_edges_[(hashes[from] * 3 + hashes[to]) % recent_edges_.size()];
    };

    const auto fresh = static_cast<std::uint32_t>(drafts_.size());
    std::uint32_t owner = fresh;
    std::uint32_t face = fresh;
    for (int edge = 0; edge < 3; ++edge) {
        const int next = (edge + 1) % 3;
        const std::uint32_t other = recent(next, edge) - drafts_before_;
        if (other >= fresh || !(glm::dot(normal, drafts_[other].normal) > 0.9999F)) continue;
        const std::uint32_t other_face = face_of(other);
        if (face != fresh) drafts_[std::max(face, other_face)].face = std::min(face, other_face);
        face = std::min(face, other_face);
        if (owner == fresh && try_to_extend(drafts_[other], triangle[next], triangle[edge],
                                            triangle[(edge + 2) % 3])) {
            owner = other;
        }
    }
    if (owner == fresh)
        drafts_.push_back({{triangle[0], triangle[1], triangle[2]}, normal, 0, 3, face});
    drafts_[owner].area += area;
    recent(0, 1) = recent(1, 2) = recent(2, 0) = owner + drafts_before_;
}

bool OccluderMeshBuilder::try_to_extend(Draft& draft, std::uint32_t from, std::uint32_t to,
                                        std::uint32_t apex) const {
    const std::uint32_t count = draft.corner_count;
    const glm::vec3 start = position(from);
    const glm::vec3 tip = position(apex);
    if (count == OccluderMesh::max_corners ||
        !lies_in_plane(tip, {position(draft.corners[0]), position(draft.corners[1]),
                             position(draft.corners[count - 1])}))
        return false;

    const auto corner = [&](std::uint32_t index) {
        return draft.corners[index < count ? index : index - count];
    };
    std::uint32_t edge = 0;
    while (positions_[corner(edge)] != positions_[from]) {
        if (++edge == count) return false;
    }
    if (positions_[corner(edge + 1)] != positions_[to]) return false;

    const glm::vec3 end = position(to);
    if (!turns_inward(start - position(corner(edge + count - 1)), tip - start, draft.normal) ||
        !turns_inward(end - tip, position(corner(edge + 2)) - end, draft.normal) ||
        !turns_inward(tip - start, end - tip, draft.normal)) {
        return false;
    }
    for (std::uint32_t index = count; index > edge + 1; --index) {
        draft.corners[index] = draft.corners[index - 1];
    }
    draft.corners[edge + 1] = apex;
    ++draft.corner_count;
    return true;
}

std::uint32_t OccluderMeshBuilder::face_of(std::uint32_t draft) {
    while (drafts_[draft].face != draft) {
        draft = drafts_[draft].face = drafts_[drafts_[draft].face].face;
    }
    return draft;
}

/// A face hides little while a sliver of it is missing, so its small polygons count for more.
void OccluderMeshBuilder::weigh_by_faces() {
    constexpr float greatest_weight = 4;
    face_areas_.assign(drafts_.size(), 0);
    for (Draft& draft : drafts_) {
        draft.face = drafts_[draft.face].face;
        face_areas_[draft.face] += draft.area;
    }
    for (Draft& draft : drafts_) {
        draft.area = pick_max(
            draft.area,
            pick_min(pick_min(face_areas_[draft.face], draft.area * greatest_weight), 1e38F));
    }
}

OccluderMesh OccluderMeshBuilder::sort_drafts() {
    OccluderMesh mesh;
    if (drafts_.empty()) return mesh;
    drafts_before_ += static_cast<std::uint32_t>(drafts_.size());

    std::array<std::uint32_t, area_steps> places{};
    std::uint32_t least_step = area_steps;
    std::uint32_t greatest_step = 0;
    std::size_t corner_count = 0;
    for (const Draft& draft : drafts_) {
        const std::uint32_t step = area_step(draft.area);
        ++places[step];
        least_step = std::min(least_step, step);
        greatest_step = std::max(greatest_step, step);
        corner_count += draft.corner_count;
    }
    std::uint32_t place = 0;
    for (std::uint32_t step = greatest_step + 1; step-- > least_step;) {
        place += std::exchange(places[step], place);
    }
    order_.resize(drafts_.size());
    for (std::uint32_t index = 0; index < drafts_.size(); ++index) {
        order_[places[area_step(drafts_[index].area)]++] = index;
    }

    mesh.polygons.reserve(drafts_.size());
    mesh.corners.resize(corner_count + OccluderMesh::max_corners);
    std::uint32_t first_corner = 0;
    for (const std::uint32_t index : order_) {
        const Draft& draft = drafts_[index];
        mesh.polygons.push_back({bits_as<float>(area_step(draft.area) << area_step_shift),
                                 first_corner, draft.corner_count});
        // A copy of fixed size is faster, and the next polygon overwrites the excess.
        std::memcpy(&mesh.corners[first_corner], draft.corners.data(), sizeof draft.corners);
        first_corner += draft.corner_count;
    }
    return mesh;
}

void OccluderMeshBuilder::sketch(OccluderMesh& mesh) const {
    const std::size_t count = mesh.polygons.size();
    if (count == 0) return;
    mesh.sketches.resize(7 * count + max_lanes);
    for (std::size_t index = 0; index < count; ++index) {
        const Draft& draft = drafts_[order_[index]];
        const auto corners = std::span(draft.corners).first(draft.corner_count);
        glm::vec3 centre(0);
        for (const std::uint32_t corner : corners) centre += position(corner);
        centre /= static_cast<float>(corners.size());
        float squared_radius = 0;
        for (const std::uint32_t corner : corners) {
            const glm::vec3 arm = position(corner) - centre;
            squared_radius = pick_max(squared_radius, glm::dot(arm, arm));
        }
        for (int axis = 0; axis < 3; ++axis) {
            mesh.sketches[axis * count + index] = centre[axis];
            mesh.sketches[(3 + axis) * count + index] = draft.normal[axis] * draft.area;
        }
        mesh.sketches[6 * count + index] = std::sqrt(squared_radius);
    }
}

}  // namespace sightline
