#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "loader/model.hpp"

namespace sightline::tools {

/// Reads a CSV file with the columns `eye_x,eye_y,eye_z,target_x,target_y,target_z`. The result has
/// at least one frame, and each is finite and looks somewhere. Throws `InputError` otherwise.
std::vector<Pose> read_camera_path(const std::filesystem::path& file);

/// Writes a path that `read_camera_path` reads back exactly. A file of that name is replaced, once
/// the new one is whole. Throws `InputError` if it cannot, or if the reader would refuse the path.
void write_camera_path(const std::filesystem::path& file, std::span<const Pose> poses);

}  // namespace sightline::tools
