#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace sightline::tools::ifc {

/// A product that has a shape.
struct Element {
    std::string global_id;
    std::string name;       ///< Without one, its type and id, as in `IFCWALL #34`.
    bool is_drawn = false;  ///< It has a surface or a solid, and is neither an opening nor a space.
};

/// By their ids in the file.
using Elements = std::map<std::uint64_t, Element>;

/// Refuses a text that is not IFC, or is truncated.
Elements find_elements(std::string_view text);

}  // namespace sightline::tools::ifc
