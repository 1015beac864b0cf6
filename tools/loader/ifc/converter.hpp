#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "loader/progress.hpp"

/// All that depends on IfcConvert's options and messages.
namespace sightline::tools::ifc {

/// Part of a conversion's key in the cache. Raise it when the options change.
inline constexpr int recipe_version = 1;

/// Tells one build of IfcConvert from another, which its --version does not. None if it is missing.
std::optional<std::string> converter_stamp();

/// Writes `output`, a GLB or an OBJ file in metres with Y up, and a log beside it. With
/// `global_ids` it may leave other elements out. Refuses with the cause if IfcConvert is missing or
/// fails.
void convert(const std::filesystem::path& input, const std::filesystem::path& output,
             const std::vector<std::string>& global_ids, const Progress& progress);

/// The errors that IfcConvert logged while it wrote `output`, but for the harmless ones.
std::vector<std::string> logged_errors(const std::filesystem::path& output);

/// Whether IfcConvert failed to write `output` since it does not know the input's schema.
bool lacked_schema(const std::filesystem::path& output);

/// The id of the element that a node or a group of the output stands for.
std::optional<std::uint64_t> element_id(std::string_view name);

}  // namespace sightline::tools::ifc
