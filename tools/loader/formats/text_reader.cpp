#include "loader/formats/text_reader.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "loader/read_file.hpp"
#include "loader/refuse.hpp"
#include "loader/strings.hpp"

namespace sightline::tools::formats {
namespace {

std::string_view without_plus(std::string_view word) {
    return word.substr(word.starts_with('+') ? 1 : 0);
}

/// 0 if there is none.
char decimal_mark_of(std::string_view word) {
    for (const char letter : word) {
        if (letter == '.' || letter == ',') return letter;
    }
    return 0;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
    while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
    return text;
}

std::string_view take_word(std::string_view& text) {
    const auto start = std::find_if(text.begin(), text.end(), [](char c) { return !is_space(c); });
    const auto end = std::find_if(start, text.end(), [](char c) { return is_space(c); });
    text = {end, text.end()};
    return {start, end};
}

bool equal_in_any_case(std::string_view a, std::string_view b) {
    return std::ranges::equal(a, b, {}, lower_case, lower_case);
}

std::string quoted_word(std::string_view word) {
    constexpr std::size_t longest = 48;
    std::string quoted = "\"";
    for (const char letter : word.substr(0, longest)) {
        const auto code = static_cast<unsigned char>(letter);
        quoted +=
            code >= ' ' && code <= '~' ? std::string(1, letter) : fmt::format("\\x{:02X}", code);
    }
    return quoted + (word.size() > longest ? "...\"" : "\"");
}

std::optional<double> to_number(std::string_view word) {
    word = without_plus(word);
    if (word.empty() || word.back() == ',') return std::nullopt;
    const fast_float::parse_options options(fast_float::chars_format::general,
                                            decimal_mark_of(word) == ',' ? ',' : '.');
    const char* const end = word.data() + word.size();
    double value = 0;
    const char* const stop = fast_float::from_chars_advanced(word.data(), end, value, options).ptr;
    if (stop == end) return value;
    if (stop == word.data()) return std::nullopt;
    // C's 1.5f, and Fortran's 0.15D+01.
    if (lower_case(*stop) == 'f' && stop + 1 == end) return value;
    if (lower_case(*stop) == 'd' && to_integer({stop + 1, end})) {
        std::string plain(word);
        plain[static_cast<std::size_t>(stop - word.data())] = 'e';
        return to_number(plain);
    }
    // Microsoft's 1.#INF, -1.#IND and 1.#QNAN.
    if (std::abs(value) == 1 && *stop == '#') return std::numeric_limits<double>::quiet_NaN();
    return std::nullopt;
}

std::optional<std::int64_t> to_integer(std::string_view word) {
    word = without_plus(word);
    const char* const end = word.data() + word.size();
    std::int64_t value = 0;
    const auto [stop, error] = std::from_chars(word.data(), end, value);
    return error == std::errc() && stop == end ? std::optional(value) : std::nullopt;
}

std::uint32_t to_index(double number) {
    if (!(number >= 0 && number < std::numeric_limits<std::uint32_t>::max()) ||
        number != static_cast<std::uint32_t>(number)) {
        refuse("the index or count {} is out of range", number);
    }
    return static_cast<std::uint32_t>(number);
}

std::string_view as_text(std::string_view bytes) {
    const bool is_wide = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF") ||
                         bytes.substr(0, 2).find('\0') != std::string_view::npos;
    if (is_wide) refuse("it is UTF-16 or not text: save it as UTF-8");
    const std::size_t last = bytes.find_last_not_of("\r\n");
    if (last != std::string_view::npos && (bytes[last] == '\x1A' || bytes[last] == '\0')) {
        bytes = bytes.substr(0, last);
    }
    return without_byte_order_mark(bytes);
}

bool TextReader::next_line() {
    line_ = {};
    if (unread_.empty()) return false;
    const auto end = std::ranges::find_if(unread_, [](char c) { return c == '\n' || c == '\r'; });
    line_ = {unread_.begin(), end};
    unread_.remove_prefix(line_.size());
    unfinished_ = unread_.empty();
    // Windows makes CR CR LF of a CRLF that is written as text.
    const std::size_t ending = unread_.starts_with("\r\r\n") ? 3
                               : unread_.starts_with("\r\n") ? 2
                                                             : 1;
    if (!unfinished_) unread_.remove_prefix(ending);
    ++line_number_;
    return true;
}

std::string_view TextReader::word_on_any_line() {
    std::string_view next = word();
    while (next.empty() && next_line()) next = word();
    return next;
}

double TextReader::share_read() const {
    return 1 - static_cast<double>(unread_.size()) / static_cast<double>(size_ + 1);
}

double TextReader::number(std::string_view word) {
    if (word.empty()) refuse_line("the file is truncated or damaged: a number is missing");
    const std::optional<double> value = to_number(word);
    if (!value) refuse_line(quoted_word(word) + " is not a number");
    if (const char mark = decimal_mark_of(word)) {
        if (decimal_mark_ != 0 && mark != decimal_mark_) {
            refuse_line(quoted_word(word) + " is ambiguous, since numbers use both . and ,");
        }
        decimal_mark_ = mark;
    }
    return *value;
}

void TextReader::refuse_line(std::string_view cause) const {
    refuse("line {}: {}", line_number_, cause);
}

}  // namespace sightline::tools::formats
