#include "loader/child_process.hpp"

#include "loader/refuse.hpp"

#ifdef _WIN32

namespace sightline::tools {

std::optional<std::filesystem::path> find_program(std::string_view name) {
    return name;
}

ProgramEnd run_program(const std::filesystem::path& program, std::vector<std::string>,
                       const std::function<void(std::string_view)>&) {
    refuse("{} cannot be run from here on Windows: convert the file to GLB with it",
           program.string());
}

}  // namespace sightline::tools

#else

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <sstream>
#include <system_error>
#include <utility>

extern char** environ;

namespace sightline::tools {
namespace {

/// Is killed if it is destroyed before it has been waited for.
class Child {
public:
    Child(const std::filesystem::path& program, std::vector<std::string> arguments) {
        arguments.insert(arguments.begin(), program.string());
        std::vector<char*> pointers;
        pointers.reserve(arguments.size() + 1);
        for (std::string& argument : arguments) pointers.push_back(argument.data());
        pointers.push_back(nullptr);

        std::array<int, 2> ends{};
        if (pipe(ends.data()) != 0) refuse_start(program, errno);
        for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
        posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
        const int error =
            posix_spawn(&id_, program.c_str(), &actions, nullptr, pointers.data(), environ);
        posix_spawn_file_actions_destroy(&actions);
        close(ends[1]);
        output_ = ends[0];
        if (error != 0) {
            close(output_);
            refuse_start(program, error);
        }
    }

    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;

    ~Child() {
        close(output_);
        if (id_ == 0) return;
        kill(id_, SIGKILL);
        wait();
    }

    /// Empty after a tenth of a second of silence, and none once the output has ended. Valid until
    /// the next call.
    std::optional<std::string_view> read_output() {
        constexpr int patience_ms = 100;
        pollfd request{.fd = output_, .events = POLLIN, .revents = 0};
        if (poll(&request, 1, patience_ms) <= 0) return "";
        const ssize_t size = read(output_, buffer_.data(), buffer_.size());
        if (size < 0 && errno == EINTR) return "";
        if (size <= 0) return std::nullopt;
        return std::string_view(buffer_.data(), static_cast<std::size_t>(size));
    }

    ProgramEnd wait() {
        int state = 0;
        while (waitpid(id_, &state, 0) < 0 && errno == EINTR) continue;
        id_ = 0;
        if (WIFSIGNALED(state)) return {.signal = WTERMSIG(state)};
        return {.status = WEXITSTATUS(state)};
    }

private:
    [[noreturn]] static void refuse_start(const std::filesystem::path& program, int error) {
        refuse("cannot start {}: {}", program.string(), std::generic_category().message(error));
    }

    pid_t id_ = 0;
    int output_ = -1;
    std::array<char, 4096> buffer_{};
};

}  // namespace

std::optional<std::filesystem::path> find_program(std::string_view name) {
    const char* const path = std::getenv("PATH");
    std::istringstream folders(path == nullptr ? "" : path);
    for (std::string folder; std::getline(folders, folder, ':');) {
        const std::filesystem::path file = std::filesystem::path(folder) / name;
        std::error_code unreadable;
        if (is_regular_file(file, unreadable) && access(file.c_str(), X_OK) == 0) return file;
    }
    return std::nullopt;
}

ProgramEnd run_program(const std::filesystem::path& program, std::vector<std::string> arguments,
                       const std::function<void(std::string_view)>& listen) {
    Child child(program, std::move(arguments));
    while (const auto printed = child.read_output()) listen(*printed);
    return child.wait();
}

}  // namespace sightline::tools

#endif
