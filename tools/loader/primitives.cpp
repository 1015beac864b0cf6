#include "loader/primitives.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "loader/refuse.hpp"
#include "sightline/limits.hpp"

namespace sightline::tools {
namespace {

using Indices = std::vector<std::uint32_t>;

Topology topology_of(PrimitiveMode mode) {
    if (mode == PrimitiveMode::points) return Topology::points;
    return mode < PrimitiveMode::triangles ? Topology::lines : Topology::triangles;
}

std::size_t corners_of(Topology topology) {
    if (topology == Topology::points) return 1;
    return topology == Topology::lines ? 2 : 3;
}

Indices as_list(PrimitiveMode mode, Indices indices) {
    Indices list;
    switch (mode) {
        case PrimitiveMode::line_loop:
            if (indices.size() > 1) indices.push_back(indices.front());
            [[fallthrough]];
        case PrimitiveMode::line_strip:
            for (std::size_t i = 1; i < indices.size(); ++i) {
                list.insert(list.end(), {indices[i - 1], indices[i]});
            }
            return list;
        case PrimitiveMode::triangle_strip:
            for (std::size_t i = 0; i + 2 < indices.size(); ++i) {
                // Every second triangle swaps two corners, so that all wind the same way.
                const std::size_t odd = i % 2;
                list.insert(list.end(), {indices[i], indices[i + 1 + odd], indices[i + 2 - odd]});
            }
            return list;
        case PrimitiveMode::triangle_fan:
            for (std::size_t i = 2; i < indices.size(); ++i) {
                list.insert(list.end(), {indices[i - 1], indices[i], indices[0]});
            }
            return list;
        default:
            return indices;
    }
}

void keep_whole_finite_primitives(Indices& indices, std::size_t corners,
                                  std::span<const Vec3> positions) {
    const auto is_finite = [&](std::uint32_t index) {
        const auto [x, y, z] = positions[index];
        return std::isfinite(x) && std::isfinite(y) && std::isfinite(z);
    };
    std::size_t kept = 0;
    for (std::size_t first = 0; first + corners <= indices.size(); first += corners) {
        const auto primitive = std::span(indices).subspan(first, corners);
        if (!std::all_of(primitive.begin(), primitive.end(), is_finite)) continue;
        for (const std::uint32_t index : primitive) indices[kept++] = index;
    }
    indices.resize(kept);
}

/// Some files keep all their vertices in one array, which must not be copied for each primitive.
std::vector<Vec3> extract_named_vertices(Indices& indices, std::span<const Vec3> positions) {
    Indices named = indices;
    std::sort(named.begin(), named.end());
    named.erase(std::unique(named.begin(), named.end()), named.end());
    for (std::uint32_t& index : indices) {
        const auto place = std::lower_bound(named.begin(), named.end(), index);
        index = static_cast<std::uint32_t>(place - named.begin());
    }
    std::vector<Vec3> extracted(named.size());
    for (std::size_t i = 0; i < named.size(); ++i) extracted[i] = positions[named[i]];
    return extracted;
}

Box bounds_of(const Indices& indices, std::span<const Vec3> positions) {
    if (indices.empty()) return {};
    Box box{positions[indices[0]], positions[indices[0]]};
    for (const std::uint32_t index : indices) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            box.min[axis] = std::min(box.min[axis], positions[index][axis]);
            box.max[axis] = std::max(box.max[axis], positions[index][axis]);
        }
    }
    return box;
}

}  // namespace

void check_indices(std::span<const std::uint32_t> indices, std::size_t vertex_count) {
    for (const std::uint32_t index : indices) {
        if (index >= vertex_count) {
            refuse("vertex index {} is out of range: there are {}", index, vertex_count);
        }
    }
}

Geometry make_geometry(PrimitiveMode mode, std::span<const Vec3> positions, Indices indices,
                       std::uint64_t* left_out) {
    check_indices(indices, positions.size());
    Geometry geometry{.topology = topology_of(mode), .indices = as_list(mode, std::move(indices))};
    const std::size_t corners = corners_of(geometry.topology);
    const std::size_t listed = geometry.indices.size();
    keep_whole_finite_primitives(geometry.indices, corners, positions);
    if (left_out != nullptr)
        *left_out += (listed - geometry.indices.size() + corners - 1) / corners;
    geometry.bounds = bounds_of(geometry.indices, positions);
    if (geometry.indices.size() < positions.size()) {
        geometry.positions = extract_named_vertices(geometry.indices, positions);
    } else {
        geometry.positions.assign(positions.begin(), positions.end());
    }
    return geometry;
}

Indices ascending_indices(std::size_t count) {
    Indices indices(count);
    std::iota(indices.begin(), indices.end(), 0U);
    return indices;
}

void check_instance_count(std::uint64_t count) {
    if (count > limits::instances) {
        refuse("a count of {} instances is past the limit of {}", count, limits::instances);
    }
}

}  // namespace sightline::tools
