#pragma once

#include <cstdint>
#include <span>

#include "loader/model.hpp"
#include "workload.hpp"

namespace sightline::bench {

/// What a perfect test of boxes keeps in a frame that has no ray-traced truth. It draws the
/// `candidates`, which must hold all that is visible, with a plain rasteriser in doubles. The view
/// is one of `make_view`'s.
Amount find_box_floor(const tools::Model& model, const View& view,
                      std::span<const std::uint32_t> candidates);

}  // namespace sightline::bench
