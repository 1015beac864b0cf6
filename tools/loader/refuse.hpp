#pragma once

#include <fmt/core.h>

#include <filesystem>
#include <new>
#include <utility>

#include "loader/input_error.hpp"

namespace sightline::tools {

/// Throws the cause alone. `naming_file` adds the file, so that readers need not carry it around.
template <typename... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> cause, Arguments&&... arguments) {
    throw InputError(fmt::format(cause, std::forward<Arguments>(arguments)...));
}

template <typename Read>
auto naming_file(const std::filesystem::path& file, const Read& read) {
    try {
        return read();
    } catch (const InputError& error) {
        throw InputError(file, error.what());
    } catch (const std::bad_alloc&) {
        throw InputError(file, "there is not enough memory to read it");
    }
}

}  // namespace sightline::tools
