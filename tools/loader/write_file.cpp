#include "loader/write_file.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <system_error>

#ifndef _WIN32
#include <sys/stat.h>
#include <unistd.h>
#endif

#include "loader/input_error.hpp"

namespace sightline::tools {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void throw_errno() {
    throw std::system_error(errno, std::generic_category());
}

/// Each step throws `std::system_error` if it fails.
class OpenFile {
public:
    OpenFile(const fs::path& file, const char* mode)
        : stream_(std::fopen(file.string().c_str(), mode)) {
        if (!stream_) throw_errno();
    }

    /// Returns false if this user cannot give it away.
    bool take_owner_of([[maybe_unused]] const fs::path& other) {
#ifndef _WIN32
        struct stat status {};
        return stat(other.c_str(), &status) == 0 &&
               fchown(fileno(stream_.get()), status.st_uid, status.st_gid) == 0;
#else
        return true;
#endif
    }

    void write_and_close(std::string_view bytes) {
        if (std::fwrite(bytes.data(), 1, bytes.size(), stream_.get()) != bytes.size() ||
            std::fflush(stream_.get()) != 0) {
            throw_errno();
        }
#ifndef _WIN32
        // Some file systems find only now that they are full. Devices and pipes have nothing to
        // sync.
        if (fsync(fileno(stream_.get())) != 0 &&
            (errno == ENOSPC || errno == EDQUOT || errno == EIO)) {
            throw_errno();
        }
#endif
        if (std::fclose(stream_.release()) != 0) throw_errno();
    }

private:
    struct Close {
        void operator()(std::FILE* stream) const { std::fclose(stream); }
    };

    std::unique_ptr<std::FILE, Close> stream_;
};

/// Where the links lead, which need not exist yet. None if that is one of a process's open streams.
std::optional<fs::path> behind_links(fs::path file) {
    for (;;) {
        const fs::path folder = fs::canonical(fs::absolute(file).parent_path());
        if (folder == "/dev/fd" || folder.generic_string().starts_with("/proc/"))
            return std::nullopt;
        if (!fs::is_symlink(file)) return file;
        file = folder / fs::read_symlink(file);
    }
}

/// Writes a draft beside the file and renames it, which even a crash cannot leave half done.
/// Returns false, having changed nothing, if a new file cannot stand in for the one that `exists`.
bool replace_by_draft(const fs::path& file, bool exists, std::string_view bytes) {
    const fs::path draft =
        file.parent_path() / fmt::format(".sightline-{:08x}.partial", std::random_device()());
    const auto discard = [&] {
        std::error_code absent;
        fs::remove(draft, absent);
    };
    try {
        OpenFile stream(draft, "wbx");
        if (exists && !stream.take_owner_of(file)) {
            throw std::system_error(std::make_error_code(std::errc::operation_not_permitted));
        }
        // Some file systems have no permissions to keep.
        std::error_code ignored;
        if (exists) fs::permissions(draft, fs::status(file).permissions(), ignored);
        stream.write_and_close(bytes);
        fs::rename(draft, file);
        return true;
    } catch (const std::system_error& error) {
        if (error.code() != std::errc::file_exists) discard();
        // The folder is not ours, or the file is mounted on its own, as in a container.
        for (const std::errc cause :
             {std::errc::permission_denied, std::errc::operation_not_permitted,
              std::errc::read_only_file_system, std::errc::device_or_resource_busy}) {
            if (exists && error.code() == cause) return false;
        }
        throw;
    }
}

/// If the new bytes do not fit, the old ones go back into the room that they had.
void overwrite(const fs::path& file, std::string_view bytes) {
    std::ifstream reader(file, std::ios::binary);
    if (!reader) throw_errno();
    const std::string old{std::istreambuf_iterator<char>(reader), {}};
    OpenFile stream(file, "r+b");
    try {
        OpenFile(std::move(stream)).write_and_close(bytes);
    } catch (const std::system_error&) {
        fs::resize_file(file, old.size());
        OpenFile(file, "r+b").write_and_close(std::string_view(old).substr(0, bytes.size()));
        throw;
    }
    fs::resize_file(file, bytes.size());
}

void write_whole(const fs::path& name, std::string_view bytes) {
    // This also refuses a loop of links.
    const fs::file_status status = fs::status(name);
    const bool exists = fs::exists(status);
    const std::optional<fs::path> file = behind_links(name);
    if (!file || (exists && !fs::is_regular_file(status))) {
        return OpenFile(name, "ab").write_and_close(bytes);
    }
    // A rename would replace even a file that is protected from writing.
    if (exists) OpenFile(*file, "ab").write_and_close("");
    const bool has_other_names = exists && fs::hard_link_count(*file) > 1;
    if (has_other_names || !replace_by_draft(*file, exists, bytes)) overwrite(*file, bytes);
}

}  // namespace

void write_file(const fs::path& file, std::string_view bytes) {
    try {
        write_whole(file, bytes);
    } catch (const std::system_error& error) {
        throw InputError(file, "cannot be written: " + error.code().message());
    }
}

}  // namespace sightline::tools
