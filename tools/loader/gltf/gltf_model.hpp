#pragma once

#include <filesystem>
#include <string_view>

#include "loader/model.hpp"
#include "loader/progress.hpp"

namespace sightline::tools::gltf {

/// The first bytes of a GLB file.
inline constexpr std::string_view binary_magic = "glTF";

/// Reads a glTF or GLB file's default scene. Errors give the cause, without the file.
Model load(const std::filesystem::path& file, const Progress& progress);

}  // namespace sightline::tools::gltf
