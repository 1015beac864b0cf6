#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "c/calls.hpp"
#include "sightline/c/view.h"
#include "sightline/view.hpp"

namespace sightline::c {

SIGHTLINE_TWINS(ClipConvention, depth_range, reversed_depth, flipped_y);

ShadowDesc from_c(const SlShadowDesc& shadow);
SlShadowDesc to_c(const ShadowDesc& shadow) noexcept;

View from_c(const SlView& view);
SlView to_c(const View& view) noexcept;

/// Converts the views of each call into memory that it keeps.
class ViewBuffer {
public:
    std::span<const View> convert(const SlView* views, std::size_t count);

private:
    std::vector<View> views_;
};

}  // namespace sightline::c
