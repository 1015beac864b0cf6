#pragma once

#include <cstdint>
#include <span>

#include "cpu/view_culler.hpp"

/// What the host can ask about a view after its cull. The spans' sizes are already checked.
namespace sightline {

void test_shapes(const ViewCuller& view, std::span<const Box> boxes,
                 std::span<std::uint8_t> answers) noexcept;
void test_shapes(const ViewCuller& view, std::span<const Sphere> spheres,
                 std::span<std::uint8_t> answers) noexcept;

void copy_depth(const ViewCuller& view, std::span<float> depths) noexcept;

}  // namespace sightline
