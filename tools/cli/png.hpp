#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "sightline/view.hpp"

namespace sightline::cli {

std::string encode_png(std::span<const std::uint8_t> rgba, const Viewport& size);

/// These throw InputError if the file cannot be written.
void save_file(const std::filesystem::path& file, std::string_view bytes);
void save_png(const std::filesystem::path& file, std::span<const std::uint8_t> rgba,
              const Viewport& size);

}  // namespace sightline::cli
