#pragma once

#include <filesystem>
#include <vector>

#include "loader/model.hpp"

namespace sightline::tools {

/// Reads a CSV file with the columns `eye_x,eye_y,eye_z,target_x,target_y,target_z`. The result has
/// at least one frame, and each is finite and looks somewhere. Throws `InputError` otherwise.
std::vector<Pose> read_camera_path(const std::filesystem::path& file);

}  // namespace sightline::tools
