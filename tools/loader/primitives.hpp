#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "loader/model.hpp"

namespace sightline::tools {

/// With glTF's numbers.
enum class PrimitiveMode : std::uint8_t {
    points,
    lines,
    line_loop,
    line_strip,
    triangles,
    triangle_strip,
    triangle_fan,
};

/// Refuses an index out of range.
void check_indices(std::span<const std::uint32_t> indices, std::size_t vertex_count);

/// Expands the indices to a list, and leaves out primitives that are incomplete or have a vertex
/// that is not finite. It checks the indices, and adds to any count of what is `left_out`.
Geometry make_geometry(PrimitiveMode mode, std::span<const Vec3> positions,
                       std::vector<std::uint32_t> indices, std::uint64_t* left_out = nullptr);

/// 0, 1, 2 and so on, for geometry without indices.
std::vector<std::uint32_t> ascending_indices(std::size_t count);

/// Refuses a count past `limits::instances`.
void check_instance_count(std::uint64_t count);

}  // namespace sightline::tools
