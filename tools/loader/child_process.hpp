#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sightline::tools {

/// The first executable file of that name in the folders of the PATH.
std::optional<std::filesystem::path> find_program(std::string_view name);

struct ProgramEnd {
    int status = 0;  ///< As it exited with.
    int signal = 0;  ///< Or the one that killed it.
};

/// Runs a program without a shell and without input, and waits for it. `listen` is given what it
/// prints on either stream, and is called ten times a second even if that is nothing. If `listen`
/// throws, the program is killed. Refuses a program that cannot be started.
ProgramEnd run_program(const std::filesystem::path& program, std::vector<std::string> arguments,
                       const std::function<void(std::string_view printed)>& listen);

}  // namespace sightline::tools
