#pragma once

#include <cstddef>
#include <string_view>

#include "cli/text.hpp"

namespace sightline::cli {

/// A line of results, on standard output. Throws InputError if it cannot be written.
void print_result(std::string_view line);

/// A line for the user, on standard error.
void print_note(std::string_view line);

/// Shows how far some work has come, until the next line is printed. Silent unless standard error
/// is a terminal.
void show_progress(std::string_view work);
void show_progress(std::string_view work, std::size_t frame, std::size_t frames);

}  // namespace sightline::cli
