#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace sightline::tools {

/// Bytes of capacity that follow a file's contents, since the JSON parser reads ahead.
inline constexpr std::size_t file_padding = 64;

/// The file's first `max_bytes`. Refuses what is missing, empty, not a regular file, or over 4 GiB.
std::string read_file(const std::filesystem::path& file, std::size_t max_bytes = std::string::npos);

std::string_view without_byte_order_mark(std::string_view text);

}  // namespace sightline::tools
