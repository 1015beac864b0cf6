#include "loader/ifc/cache.hpp"

#include <chrono>
#include <cstdlib>
#include <random>
#include <system_error>

#include "loader/refuse.hpp"

namespace sightline::tools::ifc {
namespace {

namespace fs = std::filesystem;

/// Empty if the user has no home. The XDG specification says to ignore a relative path.
fs::path cache_folder() {
    const auto folder_in = [](const char* variable) {
        const char* const value = std::getenv(variable);
        return value != nullptr && fs::path(value).is_absolute() ? fs::path(value) : fs::path();
    };
    if (const fs::path cache = folder_in("XDG_CACHE_HOME"); !cache.empty())
        return cache / "sightline/ifc";
    const fs::path home = folder_in("HOME");
    return home.empty() ? home : home / ".cache/sightline/ifc";
}

/// A new folder for the user alone, in the cache if possible. What is still there at the end is
/// removed.
class WorkFolder {
public:
    explicit WorkFolder(const fs::path& cache) {
        std::error_code error;
        if (!cache.empty()) fs::create_directories(cache, error);
        is_in_cache_ = create_in(cache, error);
        if (!is_in_cache_ && !create_in(fs::temp_directory_path(error), error)) {
            refuse("neither the cache nor the temporary folder can be written, to convert it: {}",
                   error.message());
        }
    }

    WorkFolder(const WorkFolder&) = delete;
    WorkFolder& operator=(const WorkFolder&) = delete;

    ~WorkFolder() {
        std::error_code ignored;
        fs::remove_all(path_, ignored);
    }

    [[nodiscard]] const fs::path& path() const { return path_; }
    [[nodiscard]] bool is_in_cache() const { return is_in_cache_; }

private:
    bool create_in(const fs::path& parent, std::error_code& error) {
        std::random_device random;
        path_ = parent / fmt::format("sightline-{:08x}{:08x}", random(), random());
        if (parent.empty() || !fs::create_directory(path_, error)) return false;
        fs::permissions(path_, fs::perms::owner_all, error);
        return true;
    }

    fs::path path_;
    bool is_in_cache_ = false;
};

/// Each saved version of a model leaves an entry, and a run that is killed leaves its work folder.
void remove_unused_entries(const fs::path& cache) {
    const auto cutoff = fs::file_time_type::clock::now() - std::chrono::days(30);
    std::error_code error;
    for (fs::directory_iterator entry(cache, error), end; !error && entry != end;
         entry.increment(error)) {
        std::error_code gone;
        if (entry->last_write_time(gone) < cutoff && !gone) fs::remove_all(entry->path(), gone);
    }
}

}  // namespace

std::string content_key(std::string_view bytes) {
    // The cache is the user's own, so the hash need only tell honest files apart.
    return fmt::format("{:016x}-{}", std::hash<std::string_view>()(bytes), bytes.size());
}

Model through_cache(const std::string& key, const std::function<void(const fs::path&)>& make,
                    const std::function<Model(const fs::path&)>& read) {
    const fs::path cache = cache_folder();
    const fs::path entry = cache / key;
    std::error_code ignored;  // A cache that fails costs only time.
    if (!cache.empty() && fs::exists(entry, ignored)) {
        fs::last_write_time(entry, fs::file_time_type::clock::now(), ignored);
        try {
            return read(entry);
        } catch (const InputError&) {
            fs::remove_all(entry, ignored);
        }
    }
    const WorkFolder work(cache);
    make(work.path());
    Model model = read(work.path());
    if (work.is_in_cache()) {
        fs::rename(work.path(), entry, ignored);
        remove_unused_entries(cache);
    }
    return model;
}

}  // namespace sightline::tools::ifc
