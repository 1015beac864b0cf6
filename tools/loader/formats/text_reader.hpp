#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace sightline::tools::formats {

constexpr bool is_space(char letter) {
    return letter == ' ' || (letter >= '\t' && letter <= '\r');
}

std::string_view trimmed(std::string_view text);

/// Removes the first word from `text`. Empty if there is none.
std::string_view take_word(std::string_view& text);

bool equal_in_any_case(std::string_view a, std::string_view b);

/// The start of a word from a file, fit for a message.
std::string quoted_word(std::string_view word);

/// Reads the whole word exactly, with a point or a comma. The ways in which C libraries print
/// infinity and NaN are numbers too.
std::optional<double> to_number(std::string_view word);
std::optional<std::int64_t> to_integer(std::string_view word);

/// Refuses what is not a whole number from 0 that fits.
std::uint32_t to_index(double number);

/// Without a byte-order mark, or the end mark of DOS or C. Refuses UTF-16 and UTF-32.
std::string_view as_text(std::string_view bytes);

/// Walks lines that end in LF, CRLF or CR, and their words.
class TextReader {
public:
    explicit TextReader(std::string_view text) : unread_(text), size_(text.size()) {}

    /// False at the end of the text.
    bool next_line();

    /// Empty at the end of the line.
    std::string_view word() { return take_word(line_); }

    /// Goes on to later lines. Empty at the end of the text.
    std::string_view word_on_any_line();

    /// Returns what it passed over.
    std::string_view skip_rest_of_line() { return trimmed(std::exchange(line_, {})); }

    [[nodiscard]] std::string_view rest_of_line() const { return trimmed(line_); }
    [[nodiscard]] std::string_view later_lines() const { return unread_; }
    [[nodiscard]] std::size_t line_number() const { return line_number_; }
    [[nodiscard]] bool line_is_unfinished() const { return unfinished_; }
    [[nodiscard]] double share_read() const;

    /// Refuses another word, and a text with both decimal marks, where 1,234 is ambiguous.
    double number(std::string_view word);

    [[noreturn]] void refuse_line(std::string_view cause) const;

private:
    std::string_view unread_;
    std::string_view line_;
    std::size_t size_;
    std::size_t line_number_ = 0;
    bool unfinished_ = false;
    char decimal_mark_ = 0;
};

}  // namespace sightline::tools::formats
