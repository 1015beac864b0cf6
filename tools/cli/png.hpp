#pragma once

#include <cstdint>
#include <filesystem>
#include <span>

#include "sightline/view.hpp"

namespace sightline::cli {

/// Throws InputError if the file cannot be written.
void save_png(const std::filesystem::path& file, std::span<const std::uint8_t> rgba,
              const Viewport& size);

}  // namespace sightline::cli
