#include "loader/ifc/step.hpp"

#include <simdjson.h>

#include <algorithm>
#include <cctype>
#include <charconv>

namespace sightline::tools::ifc {
namespace {

/// Past the next `mark`, or the text's end.
std::size_t after(std::string_view text, std::string_view mark, std::size_t start) {
    const std::size_t found = text.find(mark, start);
    return found == std::string_view::npos ? text.size() : found + mark.size();
}

/// Past one character, or past the string or comment that starts there. A doubled quote reads as
/// two strings, which comes to the same.
std::size_t next(std::string_view text, std::size_t place) {
    if (text[place] == '\'') return after(text, "'", place + 1);
    if (text[place] == '/' && text.substr(place).starts_with("/*"))
        return after(text, "*/", place + 2);
    return place + 1;
}

std::string_view without_leading_blanks(std::string_view text) {
    while (!text.empty() &&
           (static_cast<unsigned char>(text[0]) <= ' ' || text.starts_with("/*"))) {
        text.remove_prefix(next(text, 0));
    }
    return text;
}

void append_utf8(std::string& text, char32_t code) {
    constexpr char32_t replacement = 0xFFFD;
    if (code > 0x10FFFF || (code >= 0xD800 && code < 0xE000)) code = replacement;
    if (code < ' ') code = ' ';  // A name is printed on one line.
    const int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    text += static_cast<char>((more == 0 ? 0 : 0xFF80 >> more) | code >> 6 * more);
    for (int i = more - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> 6 * i & 0x3F));
}

bool take(std::string_view& text, std::string_view prefix) {
    if (!text.starts_with(prefix)) return false;
    text.remove_prefix(prefix.size());
    return true;
}

std::optional<char32_t> take_hexadecimal(std::string_view& text, std::size_t digits) {
    if (text.size() < digits) return std::nullopt;
    std::uint32_t code = 0;
    const char* const end = text.data() + digits;
    if (std::from_chars(text.data(), end, code, 16).ptr != end) return std::nullopt;
    text.remove_prefix(digits);
    return code;
}

/// What follows \X2\ or \X4\, up to \X0\.
void take_wide_characters(std::string_view& text, std::size_t digits, std::string& decoded) {
    while (auto code = take_hexadecimal(text, digits)) {
        if (*code >= 0xD800 &&
            *code < 0xDC00) {  // Writers use UTF-16, though the standard says UCS-2.
            code = 0x10000 + ((*code - 0xD800) << 10) +
                   (take_hexadecimal(text, digits).value_or(0) & 0x3FF);
        }
        append_utf8(decoded, *code);
    }
    take(text, R"(\X0\)");
}

}  // namespace

bool each_entity(std::string_view text, const std::function<void(const Entity&)>& visit) {
    std::string type;
    for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
        for (end = start; end < text.size() && text[end] != ';';) end = next(text, end);
        std::string_view statement = without_leading_blanks(text.substr(start, end - start));
        if (statement.starts_with("END-ISO-10303-21")) return true;
        const auto id = reference(statement);
        if (!id) continue;
        statement = without_leading_blanks(statement.substr(after(statement, "=", 0)));
        type.clear();
        for (const unsigned char letter : statement) {
            if (std::isalnum(letter) == 0) break;
            type += static_cast<char>(std::toupper(letter));
        }
        visit({*id, type, without_leading_blanks(statement.substr(type.size()))});
    }
    return false;
}

std::vector<std::string_view> split_list(std::string_view list) {
    std::vector<std::string_view> items;
    if (!list.starts_with('(')) return items;
    std::size_t depth = 1;
    for (std::size_t start = 1, place = 1; place < list.size() && depth > 0;
         place = next(list, place)) {
        if (list[place] == '(') ++depth;
        if (list[place] == ')') --depth;
        if (depth > 1 || (depth == 1 && list[place] != ',')) continue;
        const std::string_view item = without_leading_blanks(list.substr(start, place - start));
        if (depth == 1 || !item.empty()) items.push_back(item);
        start = place + 1;
    }
    return items;
}

std::optional<std::uint64_t> reference(std::string_view value) {
    std::uint64_t id = 0;
    if (!take(value, "#") ||
        std::from_chars(value.data(), value.data() + value.size(), id).ec != std::errc()) {
        return std::nullopt;
    }
    return id;
}

std::string decode_string(std::string_view value) {
    if (!take(value, "'")) return {};
    // The standard allows a line to end anywhere.
    std::string unwrapped(value);
    std::erase_if(unwrapped, [](char letter) { return letter == '\r' || letter == '\n'; });
    // It also allows UTF-8. Older writers use Latin-1.
    const bool is_utf8 = simdjson::validate_utf8(unwrapped);
    std::string decoded;
    for (std::string_view rest = unwrapped; !rest.empty();) {
        if (take(rest, "''")) {
            decoded += '\'';
        } else if (rest[0] == '\'') {
            break;
        } else if (take(rest, R"(\\)")) {
            decoded += '\\';
        } else if (take(rest, R"(\X2\)")) {
            take_wide_characters(rest, 4, decoded);
        } else if (take(rest, R"(\X4\)")) {
            take_wide_characters(rest, 8, decoded);
        } else if (take(rest, R"(\X\)")) {
            append_utf8(decoded, take_hexadecimal(rest, 2).value_or('?'));
        } else if (rest.size() > 3 && take(rest, R"(\S\)")) {
            append_utf8(decoded, 0x80 | static_cast<unsigned char>(rest[0]));
            if (!take(rest, "''")) rest.remove_prefix(1);
        } else if (!take(rest, R"(\PA\)")) {  // Latin-1, which is the default.
            const auto byte = static_cast<unsigned char>(rest[0]);
            if (is_utf8 && byte >= 0x80) {
                decoded += rest[0];
            } else {
                append_utf8(decoded, byte);
            }
            rest.remove_prefix(1);
        }
    }
    return decoded;
}

}  // namespace sightline::tools::ifc
