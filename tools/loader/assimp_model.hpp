#pragma once

#include <filesystem>

#include "loader/model.hpp"

namespace sightline::tools {

/// Errors give the cause, without the file.
Model load_with_assimp(const std::filesystem::path& file);

}  // namespace sightline::tools
