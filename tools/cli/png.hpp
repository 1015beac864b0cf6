#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

#include "sightline/view.hpp"

namespace sightline::cli {

std::string encode_png(std::span<const std::uint8_t> rgba, const Viewport& size);

/// As `tools::write_file`.
void save_png(const std::filesystem::path& file, std::span<const std::uint8_t> rgba,
              const Viewport& size);

}  // namespace sightline::cli
