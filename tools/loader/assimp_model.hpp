#pragma once

#include <filesystem>

#include "loader/model.hpp"
#include "loader/progress.hpp"

namespace sightline::tools {

/// Errors give the cause, without the file.
Model load_with_assimp(const std::filesystem::path& file, const Progress& progress);

}  // namespace sightline::tools
