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

}  // namespace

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
