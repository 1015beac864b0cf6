#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace sightline::cli {

/// Text from a file or an argument, with control characters and invalid UTF-8 shown as `\xNN`.
std::string printable(std::string_view text);

/// 1234567 as "1,234,567".
std::string grouped(std::uint64_t number);
std::string grouped_mean(std::uint64_t total, std::size_t count);

std::string json_array(std::span<const std::uint32_t> numbers);

/// A line of results, on standard output. Throws InputError if it cannot be written.
void print_result(std::string_view line);

/// A line for the user, on standard error.
void print_note(std::string_view line);

/// Shows how far some work has come, until the next line is printed. Silent unless standard error
/// is a terminal.
void show_progress(std::string_view work);
void show_progress(std::string_view work, std::size_t frame, std::size_t frames);

}  // namespace sightline::cli
