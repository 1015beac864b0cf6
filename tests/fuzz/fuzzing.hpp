#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string_view>

namespace sightline::fuzzing {

inline std::string_view as_text(const std::uint8_t* data, std::size_t size) {
    return {reinterpret_cast<const char*>(data), size};
}

/// The readers take files. Each fuzzer runs in a folder of its own.
inline void save(const std::filesystem::path& file, std::string_view contents) {
    // Some file systems flush a file that is truncated and written again.
    std::filesystem::remove(file);
    std::ofstream(file, std::ios::binary) << contents;
}

inline void insist(bool holds) {
    if (!holds) std::abort();
}

}  // namespace sightline::fuzzing
