#include "loader/read_file.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <fstream>
#include <system_error>

#include "loader/refuse.hpp"

namespace sightline::tools {
namespace {

std::size_t checked_file_size(const std::filesystem::path& file) {
    constexpr std::uintmax_t max_size = std::uintmax_t{4} << 30;
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(file, error);
    if (error == std::errc::not_supported) refuse("it is not a regular file");
    if (error) refuse("cannot open the file: {}", error.message());
    if (size == 0) refuse("the file is empty");
    if (size > max_size) refuse("its {} bytes are past the limit of 4 GiB", size);
    return static_cast<std::size_t>(size);
}

}  // namespace

std::string read_file(const std::filesystem::path& file, std::size_t max_bytes) {
    const std::size_t size = std::min(checked_file_size(file), max_bytes);
    std::string bytes(size + file_padding, '\0');
    bytes.resize(size);
    std::ifstream stream(file, std::ios::binary);
    if (!stream.read(bytes.data(), static_cast<std::streamsize>(size))) {
        refuse("cannot read the file: {}", std::generic_category().message(errno));
    }
    return bytes;
}

std::string_view without_byte_order_mark(std::string_view text) {
    constexpr std::string_view mark = "\xEF\xBB\xBF";
    return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

}  // namespace sightline::tools
