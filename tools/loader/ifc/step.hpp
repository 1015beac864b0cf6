#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// Just enough of ISO 10303-21, the text form of IFC, to list a file's elements. IfcConvert judges
/// the syntax, so what is malformed is passed over.
namespace sightline::tools::ifc {

/// `#12=IFCWALL('2O2Fr$t4X7Zf8NOew3FLOH',$,...);`
struct Entity {
    std::uint64_t id = 0;
    std::string_view type;        ///< In capitals. Valid during the visit.
    std::string_view attributes;  ///< A list, with its brackets.
};

/// Returns whether the text has its closing line.
bool each_entity(std::string_view text, const std::function<void(const Entity&)>& visit);

/// The items of a list in brackets, without spaces and comments before them. Empty for a value that
/// is no list.
std::vector<std::string_view> split_list(std::string_view list);

/// The id in `#12`.
std::optional<std::uint64_t> reference(std::string_view value);

/// A string in quotes, as UTF-8. Empty for any other value.
std::string decode_string(std::string_view value);

}  // namespace sightline::tools::ifc
