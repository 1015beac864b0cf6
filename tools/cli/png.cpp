#include "cli/png.hpp"

#include <stb_image_write.h>

#include <new>

#include "loader/write_file.hpp"

namespace sightline::cli {

std::string encode_png(std::span<const std::uint8_t> rgba, const Viewport& size) {
    constexpr int channels = 4;
    const auto append = [](void* to, void* bytes, int count) {
        static_cast<std::string*>(to)->append(static_cast<const char*>(bytes), count);
    };
    std::string png;
    if (stbi_write_png_to_func(append, &png, static_cast<int>(size.width),
                               static_cast<int>(size.height), channels, rgba.data(), 0) == 0) {
        throw std::bad_alloc();
    }
    return png;
}

void save_png(const std::filesystem::path& file, std::span<const std::uint8_t> rgba,
              const Viewport& size) {
    tools::write_file(file, encode_png(rgba, size));
}

}  // namespace sightline::cli
