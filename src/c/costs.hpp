#pragma once

#include "c/twins.hpp"
#include "sightline/c/costs.h"
#include "sightline/costs.hpp"

namespace sightline::c {

SIGHTLINE_TWINS(DrawCosts, draw_ns, triangle_ns);

}  // namespace sightline::c
