#include "cli/png.hpp"

#include <stb_image_write.h>

#include <cerrno>
#include <cstring>
#include <fstream>

#include "loader/input_error.hpp"

namespace sightline::cli {

void save_png(const std::filesystem::path& file, std::span<const std::uint8_t> rgba,
              const Viewport& size) {
    constexpr int channels = 4;
    const auto write = [](void* to, void* bytes, int count) {
        static_cast<std::ofstream*>(to)->write(static_cast<const char*>(bytes), count);
    };
    std::ofstream stream(file, std::ios::binary);
    const bool encoded =
        stream && stbi_write_png_to_func(write, &stream, static_cast<int>(size.width),
                                         static_cast<int>(size.height), channels, rgba.data(), 0);
    if (!encoded || !stream.flush()) {
        throw tools::InputError(file, std::string("cannot be written: ") + std::strerror(errno));
    }
}

}  // namespace sightline::cli
