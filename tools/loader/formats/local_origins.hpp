#pragma once

#include <glm/vec3.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "sightline/geometry.hpp"

// A mesh holds floats, which are a quarter of a metre apart at a survey's coordinates. So it is
// stored from an origin near it, which its instance holds in doubles. Positions must be finite.
namespace sightline::tools::formats {

/// Zero where that is precise enough, and otherwise a round point that neighbours tend to share.
glm::dvec3 local_origin(std::span<const DVec3> positions, std::span<const std::uint32_t> indices);

/// Divides a list of primitives by region if it is too wide for one origin. Usually it is not.
std::vector<std::vector<std::uint32_t>> split_for_precision(std::span<const DVec3> positions,
                                                            std::vector<std::uint32_t> indices,
                                                            std::size_t corners);

}  // namespace sightline::tools::formats
