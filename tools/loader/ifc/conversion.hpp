#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "loader/model.hpp"
#include "loader/progress.hpp"

namespace sightline::tools::ifc {

/// What IfcConvert makes of a file, from the cache if possible. `key` is the file's `content_key`,
/// and `format` is glb or obj. With `global_ids` it may leave other elements out. The model's names
/// are still IfcConvert's.
Model converted(const std::filesystem::path& file, const std::string& key,
                const std::string& format, const std::vector<std::string>& global_ids,
                const Progress& progress);

}  // namespace sightline::tools::ifc
