#pragma once

#include <filesystem>

#include "loader/model.hpp"
#include "loader/progress.hpp"
#include "loader/space_overrides.hpp"

namespace sightline::tools {

/// Reads glTF, GLB, OBJ, FBX, PLY, STL, DAE or IFC. Throws `InputError` for a file that is missing,
/// damaged or past a limit. docs/scene-files.md gives the rules.
Model load_model(
    const std::filesystem::path& file, const Progress& progress = [](double) {},
    const SpaceOverrides& overrides = {});

}  // namespace sightline::tools
