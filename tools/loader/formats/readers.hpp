#pragma once

#include <filesystem>

#include "loader/model.hpp"
#include "loader/progress.hpp"
#include "loader/space_overrides.hpp"

// Each keeps coordinates in doubles until a mesh has an origin of its own, and takes time and
// memory in proportion to the file and its instances. Errors give the cause, without the file.
namespace sightline::tools::formats {

using Reader = Model(const std::filesystem::path&, const SpaceOverrides&, const Progress&);

Reader read_dae;
Reader read_fbx;
Reader read_obj;
Reader read_ply;
Reader read_stl;

}  // namespace sightline::tools::formats
