#include "scene/mesh_input.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>
#include <glm/common.hpp>
#include <glm/matrix.hpp>
#include <limits>
#include <numeric>

#include "geometry/conversions.hpp"
#include "scene/editing.hpp"

namespace sightline {
namespace {

/// The host's vertices. The last need not be padded to the stride.
class VertexArray {
public:
    explicit VertexArray(const Triangles& triangles)
        : bytes_(triangles.vertices.empty() ? std::as_bytes(triangles.positions)
                                            : triangles.vertices),
          stride_(triangles.stride_bytes != 0 ? triangles.stride_bytes
                                              : sizeof(float) * triangles.stride) {
        if (!triangles.vertices.empty() && !triangles.positions.empty()) {
            throw Error(ErrorCode::invalid_argument,
                        "it has both positions and vertices: give one");
        }
        if (stride_ < sizeof(Vec3)) {
            throw bad_argument("a stride of %zu bytes has no room for x, y and z", stride_);
        }
        if (const std::size_t rest = bytes_.size() % stride_; rest != 0 && rest < sizeof(Vec3)) {
            throw bad_argument("%zu bytes end within a position, at a stride of %zu bytes",
                               bytes_.size(), stride_);
        }
    }

    [[nodiscard]] std::size_t size() const noexcept {
        return (bytes_.size() + stride_ - 1) / stride_;
    }

    Vec3 operator[](std::size_t vertex) const noexcept {
        Vec3 position;
        std::memcpy(position.data(), &bytes_[vertex * stride_], sizeof position);
        return position;
    }

private:
    std::span<const std::byte> bytes_;
    std::size_t stride_;
};

/// Appends one strip or fan to a list, less the empty triangles that join strips.
void append_run(std::span<const std::uint32_t> run, bool is_fan, std::vector<std::uint32_t>& list) {
    for (std::size_t last = 2; last < run.size(); ++last) {
        std::uint32_t a = run[is_fan ? 0 : last - 2];
        std::uint32_t b = run[last - 1];
        const std::uint32_t c = run[last];
        if (!is_fan && last % 2 != 0) std::swap(a, b);
        if (a != b && b != c && a != c) list.insert(list.end(), {a, b, c});
    }
}

/// Three of the host's indices for each triangle.
template <typename Index>
std::vector<std::uint32_t> list_triangles(std::span<const Index> indices,
                                          const Triangles& triangles, std::size_t vertices) {
    const Topology topology = triangles.topology;
    const bool restarts = topology >= Topology::strip_with_restart;
    const bool is_fan = topology == Topology::fan || topology == Topology::fan_with_restart;
    std::vector<std::uint32_t> run;
    std::vector<std::uint32_t> list;
    run.reserve(indices.size());
    for (const Index index : indices) {
        const bool all_bits = index == std::numeric_limits<Index>::max();
        if (restarts && all_bits) {
            append_run(run, is_fan, list);
            run.clear();
            continue;
        }
        const auto narrow = static_cast<std::uint32_t>(index);
        const std::int64_t vertex = std::int64_t{narrow} + triangles.base_vertex;
        if (narrow != index || vertex < 0 || static_cast<std::uint64_t>(vertex) >= vertices) {
            throw bad_argument(
                "index %llu is past its %zu vertices, from a base vertex of %d%s",
                static_cast<unsigned long long>(index), vertices, triangles.base_vertex,
                all_bits ? "; for primitive restart, choose a Topology with it" : "");
        }
        run.push_back(narrow);
    }
    if (topology == Topology::list) return run;
    append_run(run, is_fan, list);
    return list;
}

std::vector<std::uint32_t> list_triangles(const Triangles& triangles, std::size_t vertices) {
    const std::array counts{triangles.indices16.size(), triangles.indices.size(),
                            triangles.indices64.size()};
    const std::size_t indices = std::ranges::max(counts);
    if (indices != counts[0] + counts[1] + counts[2]) {
        throw Error(ErrorCode::invalid_argument, "it has indices of two widths: give one array");
    }
    if (triangles.topology > Topology::fan_with_restart) {
        throw Error(ErrorCode::invalid_argument, "its topology is not a Topology");
    }
    const std::size_t skipped = std::min<std::size_t>(std::max(triangles.base_vertex, 0), vertices);
    const std::size_t corners = indices != 0 ? indices : vertices - skipped;
    if (triangles.topology == Topology::list && corners % 3 != 0) {
        throw bad_argument("%zu %s do not make whole triangles", corners,
                           indices != 0 ? "indices" : "vertices");
    }
    if (counts[0] != 0) return list_triangles(triangles.indices16, triangles, vertices);
    if (counts[1] != 0) return list_triangles(triangles.indices, triangles, vertices);
    if (counts[2] != 0) return list_triangles(triangles.indices64, triangles, vertices);
    std::vector<std::uint32_t> in_order(corners);
    std::iota(in_order.begin(), in_order.end(), 0U);
    return list_triangles<std::uint32_t>(in_order, triangles, vertices);
}

/// Copies the vertices that the indices use, and makes the indices name the copies.
void gather_vertices(const VertexArray& vertices, std::int64_t base_vertex, LevelRecord& level) {
    if (level.indices.empty()) return;
    const auto [least, greatest] = std::ranges::minmax(level.indices);
    std::size_t count = std::size_t{greatest} - least + 1;
    if (count <= level.indices.size()) {
        level.first_host_index = least;
        for (std::uint32_t& index : level.indices) index -= least;
    } else {
        std::vector<std::uint32_t> used = level.indices;
        std::ranges::sort(used);
        level.host_indices.assign(used.begin(), std::unique(used.begin(), used.end()));
        count = level.host_indices.size();
        for (std::uint32_t& index : level.indices) {
            index = static_cast<std::uint32_t>(std::ranges::lower_bound(level.host_indices, index) -
                                               level.host_indices.begin());
        }
    }
    level.positions.resize(count);
    for (std::size_t vertex = 0; vertex < count; ++vertex) {
        const std::uint32_t index = level.host_index(static_cast<std::uint32_t>(vertex));
        level.positions[vertex] = vertices[static_cast<std::size_t>(index + base_vertex)];
    }
}

/// The least and the greatest coordinates of the finite vertices, in some frame.
struct Reach {
    glm::dvec3 low{HUGE_VAL};
    glm::dvec3 high{-HUGE_VAL};
    bool all_finite = true;
};

template <typename ToFrame>
Reach reach_of(std::span<const LevelRecord> levels, ToFrame to_frame) noexcept {
    Reach reach;
    for (const LevelRecord& level : levels) {
        for (const std::uint32_t index : level.indices) {
            const glm::dvec3 point = to_frame(to_dvec3(level.positions[index]));
            if (std::isfinite(point.x + point.y + point.z)) {
                reach.low = glm::min(reach.low, point);
                reach.high = glm::max(reach.high, point);
            } else {
                reach.all_finite = false;
            }
        }
    }
    return reach;
}

/// Unit directions along a box's axes, with others in place of those that are zero or in line.
glm::dmat3 frame_of(const OrientedBox& box) noexcept {
    glm::dmat3 frame(1);
    glm::dmat3 square(0);  // The same span, at right angles.
    int found = 0;
    const auto offer = [&](glm::dvec3 axis) {
        if (found == 3 || axis == glm::dvec3(0)) return;
        axis = glm::normalize(axis);
        const glm::dvec3 rest = axis - square * (axis * square);
        if (glm::length(rest) < 1e-3) return;
        frame[found] = axis;
        square[found++] = glm::normalize(rest);
    };
    for (const Vec3& axis : box.half_axes) offer(to_dvec3(axis));
    for (int axis = 0; axis < 3; ++axis) offer(glm::dmat3(1)[axis]);
    return frame;
}

OrientedBox grow_to_hold(const OrientedBox& box, std::span<const LevelRecord> levels) noexcept {
    const glm::dvec3 centre = to_dvec3(box.centre);
    const glm::dmat3 frame = frame_of(box);
    const glm::dmat3 to_frame = glm::inverse(frame);
    glm::dvec3 half(0);
    for (const Vec3& axis : box.half_axes) half += glm::abs(to_frame * to_dvec3(axis));
    const Reach reach =
        reach_of(levels, [&](const glm::dvec3& point) { return to_frame * (point - centre); });

    // Less than the slack that each instance gets. Bounds that are not finite hold everything.
    const double rounding = 0x1p-23 * (glm::length(centre) + glm::length(half));
    const glm::dvec3 past = glm::max(reach.high, -reach.low) - half;
    if (!(std::max({past.x, past.y, past.z}) > rounding)) return box;
    const glm::dvec3 low = glm::min(reach.low, -half);
    const glm::dvec3 high = glm::max(reach.high, half);
    OrientedBox grown{to_floats(centre + frame * ((low + high) * 0.5))};
    for (int axis = 0; axis < 3; ++axis) {
        grown.half_axes[axis] = to_floats(frame[axis] * ((high[axis] - low[axis]) * 0.5));
    }
    return grown;
}

}  // namespace

LevelRecord copy_level(const Level& level, std::size_t number) {
    try {
        if (level.range.count > ~level.range.first) {
            throw Error(ErrorCode::invalid_argument, "the draw range ends past 2^32");
        }
        const VertexArray vertices(level.triangles);
        LevelRecord record{.range = level.range,
                           .error = level.error,
                           .indices = list_triangles(level.triangles, vertices.size())};
        gather_vertices(vertices, level.triangles.base_vertex, record);
        return record;
    } catch (const Error& error) {
        throw bad_argument("level %zu: %.200s", number, error.message());
    }
}

OrientedBox bound_levels(const Bounds& bounds, std::span<const LevelRecord> levels) {
    if (!std::holds_alternative<std::monostate>(bounds)) {
        return grow_to_hold(checked_box(bounds), levels);
    }
    const Reach reach = reach_of(levels, std::identity{});
    constexpr float infinity = std::numeric_limits<float>::infinity();
    if (!reach.all_finite) return {.centre = {infinity, infinity, infinity}};
    if (reach.low.x > reach.high.x)
        throw Error(ErrorCode::invalid_argument, "a mesh needs bounds or triangles");
    return to_oriented({to_floats(reach.low), to_floats(reach.high)});
}

}  // namespace sightline
