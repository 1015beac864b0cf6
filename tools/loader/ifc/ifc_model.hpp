#pragma once

#include <filesystem>

#include "loader/model.hpp"
#include "loader/progress.hpp"

namespace sightline::tools::ifc {

/// Reads an IFC file through IfcConvert, in metres with Y up. Instances are in the order of their
/// elements' ids. Errors give the cause, without the file.
Model load(const std::filesystem::path& file, const Progress& progress);

}  // namespace sightline::tools::ifc
