#pragma once

#include <filesystem>
#include <string>

#include "loader/model.hpp"

namespace sightline::tools {

/// `head` is the start of the file. Errors give the cause, without the file.
Model load_with_assimp(const std::filesystem::path& file, const std::string& head);

}  // namespace sightline::tools
