#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "loader/formats/model_builder.hpp"

namespace sightline::tools::formats {

/// Indices of the model's materials, by name.
using MaterialNames = std::map<std::string, std::uint32_t, std::less<>>;

/// Reads the libraries that the `mtllib` statements of an OBJ file name. One that is missing or
/// damaged gets a note, since the geometry does not depend on it.
MaterialNames read_material_libraries(const std::filesystem::path& obj_file,
                                      std::span<const std::string_view> statements,
                                      ModelBuilder& builder);

/// The name may end in a comment. One that no library has gets the default material.
std::uint32_t material_named(const MaterialNames& names, std::string_view name);

}  // namespace sightline::tools::formats
