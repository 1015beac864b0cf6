#include "cli/console.hpp"

#include <fmt/core.h>

#include <cstdio>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

#include "loader/input_error.hpp"

namespace sightline::cli {
namespace {

constexpr int standard_error = 2;

void replace_progress(std::string_view text) {
    static const bool on_terminal = isatty(standard_error) != 0;
    if (on_terminal) std::fputs(fmt::format("\r\x1b[K{}", text).c_str(), stderr);
}

/// The bytes of the printable character that `text` starts with, or 0.
std::size_t printable_length(std::string_view text) {
    const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(text[at]); };
    if (byte(0) < 0x80) return byte(0) >= 0x20 && byte(0) != 0x7F ? 1 : 0;
    if (byte(0) < 0xC2 || byte(0) > 0xF4) return 0;
    const std::size_t length = byte(0) < 0xE0 ? 2 : byte(0) < 0xF0 ? 3 : 4;
    if (text.size() < length) return 0;
    std::uint32_t code = byte(0) & (0x7FU >> length);
    for (std::size_t at = 1; at < length; ++at) {
        if ((byte(at) & 0xC0) != 0x80) return 0;
        code = code << 6 | (byte(at) & 0x3FU);
    }
    const std::uint32_t least = length == 2 ? 0xA0 : length == 3 ? 0x800 : 0x10000;
    const bool is_character = code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
    const bool reorders_text =
        (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return code >= least && is_character && !reorders_text ? length : 0;
}

}  // namespace

std::string printable(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const std::size_t length = printable_length(text);
        if (length == 0) result += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
        result += text.substr(0, length);
        text.remove_prefix(length == 0 ? 1 : length);
    }
    return result;
}

std::string grouped(std::uint64_t number) {
    if (number < 1000) return std::to_string(number);
    return fmt::format("{},{:03}", grouped(number / 1000), number % 1000);
}

std::string grouped_mean(std::uint64_t total, std::size_t count) {
    return grouped((total + count / 2) / count);
}

std::string json_array(std::span<const std::uint32_t> numbers) {
    std::string text = "[";
    for (const std::uint32_t number : numbers) {
        if (text.size() > 1) text += ',';
        text += std::to_string(number);
    }
    return text + ']';
}

void print_result(std::string_view line) {
    replace_progress("");
    std::fwrite(line.data(), 1, line.size(), stdout);
    std::fputc('\n', stdout);
    if (std::fflush(stdout) != 0) throw tools::InputError("cannot write to standard output");
}

void print_note(std::string_view line) {
    replace_progress("");
    std::fputs((printable(line) + '\n').c_str(), stderr);
}

void show_progress(std::string_view work) {
    replace_progress(printable(work));
}

void show_progress(std::string_view work, std::size_t frame, std::size_t frames) {
    show_progress(fmt::format("{}: frame {} of {}", work, frame + 1, frames));
}

}  // namespace sightline::cli
