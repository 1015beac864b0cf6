#pragma once

#include <algorithm>
#include <charconv>
#include <string>
#include <string_view>

namespace sightline::tools {

/// Of ASCII alone, whatever the locale.
constexpr char lower_case(char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

inline std::string in_lower_case(std::string text) {
    std::ranges::transform(text, text.begin(), lower_case);
    return text;
}

/// Undoes a URI's %XX escapes. Any other % stands for itself.
inline std::string without_percent_escapes(std::string_view text) {
    std::string plain;
    for (std::size_t i = 0; i < text.size(); ++i) {
        unsigned char code = 0;
        const char* const digits = text.data() + i + 1;
        const bool is_escape = text[i] == '%' && i + 2 < text.size() &&
                               std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
        plain += is_escape ? static_cast<char>(code) : text[i];
        if (is_escape) i += 2;
    }
    return plain;
}

}  // namespace sightline::tools
