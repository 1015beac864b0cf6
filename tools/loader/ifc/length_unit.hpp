#pragma once

#include <string_view>

namespace sightline::tools::ifc {

/// The length in metres of the unit in which a file's project stores its coordinates, or 1 if it
/// names none.
double length_unit(std::string_view text);

}  // namespace sightline::tools::ifc
