#pragma once

#include <filesystem>

namespace sightline::tools {

/// Refuses a PLY file that holds less than its header says. Assimp would allocate the header's
/// counts, and make up what is missing.
void check_ply_is_whole(const std::filesystem::path& file);

/// Refuses an IFC file without its closing line. Assimp would show the part that is there.
void check_ifc_is_whole(const std::filesystem::path& file);

}  // namespace sightline::tools
