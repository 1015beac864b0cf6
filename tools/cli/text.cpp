#include "cli/text.hpp"

#include <fmt/core.h>

#include <charconv>
#include <limits>

namespace sightline::cli {
namespace {

constexpr char32_t not_a_character = 0x110000;

struct Character {
    char32_t code;
    std::string_view bytes;

    [[nodiscard]] bool is_printable() const {
        const bool is_control = code < 0x20 || (code >= 0x7F && code < 0xA0);
        // These break lines, or change the order of what follows.
        const bool moves_text =
            (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
        return code != not_a_character && !is_control && !moves_text;
    }
};

/// Of UTF-8 that is not empty. A byte that starts no character stands alone.
Character first_character(std::string_view text) {
    const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(text[at]); };
    if (byte(0) < 0x80) return {byte(0), text.substr(0, 1)};
    const Character invalid{not_a_character, text.substr(0, 1)};
    const std::size_t length = byte(0) < 0xE0 ? 2 : byte(0) < 0xF0 ? 3 : 4;
    if (byte(0) < 0xC2 || byte(0) > 0xF4 || text.size() < length) return invalid;
    char32_t code = byte(0) & (0x7FU >> length);
    for (std::size_t at = 1; at < length; ++at) {
        if ((byte(at) & 0xC0) != 0x80) return invalid;
        code = code << 6 | (byte(at) & 0x3FU);
    }
    const char32_t least = length == 2 ? 0x80 : length == 3 ? 0x800 : 0x10000;
    const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    if (code < least || code >= not_a_character || is_surrogate) return invalid;
    return {code, text.substr(0, length)};
}

template <typename Rewrite>
std::string rewritten(std::string_view text, const Rewrite& rewrite) {
    std::string result;
    while (!text.empty()) {
        const Character character = first_character(text);
        result += rewrite(character);
        text.remove_prefix(character.bytes.size());
    }
    return result;
}

}  // namespace

std::string printable(std::string_view text) {
    return rewritten(text, [](const Character& character) {
        if (character.is_printable()) return std::string(character.bytes);
        std::string escapes;
        for (const char byte : character.bytes) {
            escapes += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
        }
        return escapes;
    });
}

std::string json_string(std::string_view text) {
    const auto escape = [](const Character& character) {
        if (character.code == '"' || character.code == '\\')
            return '\\' + std::string(character.bytes);
        if (character.is_printable()) return std::string(character.bytes);
        const std::uint32_t code = character.code == not_a_character ? 0xFFFD : character.code;
        return fmt::format("\\u{:04x}", code);
    };
    return '"' + rewritten(text, escape) + '"';
}

std::string html_text(std::string_view text) {
    return rewritten(printable(text), [](const Character& character) {
        switch (character.code) {
            case '&':
                return std::string_view("&amp;");
            case '<':
                return std::string_view("&lt;");
            case '>':
                return std::string_view("&gt;");
            case '"':
                return std::string_view("&quot;");
            case '\'':
                return std::string_view("&#39;");
            default:
                return character.bytes;
        }
    });
}

const std::string& node_name(std::uint32_t id, const tools::Model& model) {
    return model.names[model.instances[id].name];
}

std::string shortened(std::string_view name) {
    constexpr int most_characters = 120;
    std::size_t size = 0;
    for (int count = 0; count < most_characters && size < name.size(); ++count) {
        size += first_character(name.substr(size)).bytes.size();
    }
    return std::string(name.substr(0, size)) + (size < name.size() ? "..." : "");
}

std::string name_instance(std::uint32_t id, const tools::Model& model) {
    const std::string& name = node_name(id, model);
    if (name.empty()) return std::to_string(id);
    return fmt::format("{} \"{}\"", id, printable(shortened(name)));
}

std::string grouped(std::uint64_t number) {
    if (number < 1000) return std::to_string(number);
    return fmt::format("{},{:03}", grouped(number / 1000), number % 1000);
}

std::string grouped_mean(std::uint64_t total, std::size_t count) {
    return grouped((total + count / 2) / count);
}

std::string json_array(std::span<const std::uint32_t> numbers) {
    constexpr std::size_t most_digits = std::numeric_limits<std::uint32_t>::digits10 + 1;
    std::string text(1 + numbers.size() * (most_digits + 1), '[');
    char* end = text.data() + 1;
    for (const std::uint32_t number : numbers) {
        if (end != text.data() + 1) *end++ = ',';
        end = std::to_chars(end, end + most_digits, number).ptr;
    }
    text.resize(static_cast<std::size_t>(end - text.data()));
    text += ']';
    return text;
}

}  // namespace sightline::cli
