#include "cli/png.hpp"

#include <stb_image_write.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <new>

#include "loader/input_error.hpp"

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

void save_file(const std::filesystem::path& file, std::string_view bytes) {
    std::ofstream stream(file, std::ios::binary);
    if (!(stream << bytes).flush()) {
        throw tools::InputError(file, std::string("cannot be written: ") + std::strerror(errno));
    }
}

void save_png(const std::filesystem::path& file, std::span<const std::uint8_t> rgba,
              const Viewport& size) {
    save_file(file, encode_png(rgba, size));
}

}  // namespace sightline::cli
