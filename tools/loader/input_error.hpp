#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>

namespace sightline::tools {

/// Input that cannot be used. The message names the file, if there is one, and the cause.
struct InputError : std::runtime_error {
    using std::runtime_error::runtime_error;

    InputError(const std::filesystem::path& file, const std::string& cause)
        : std::runtime_error(file.string() + ": " + cause) {}
};

}  // namespace sightline::tools
