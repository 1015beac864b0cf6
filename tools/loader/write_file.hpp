#pragma once

#include <filesystem>
#include <string_view>

namespace sightline::tools {

/// Replaces the file's contents whole, or throws `InputError` and leaves it as it was. Links to it,
/// its permissions and its owner stay. A device, a pipe or a name for an open stream, such as
/// /dev/stdout, is written to as it is.
void write_file(const std::filesystem::path& file, std::string_view bytes);

}  // namespace sightline::tools
