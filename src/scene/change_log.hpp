#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace sightline {

/// What the commits since some version touched. An entry may repeat.
struct SceneChanges {
    /// Slots: added, edited, removed or given a new item.
    std::span<const std::uint32_t> instances;
    std::span<const std::uint32_t> leaves;  ///< Their summaries changed.
    std::span<const std::uint32_t> meshes;  ///< Slots. Their instances are listed too.
};

/// Remembers the last commits, so that each culler can catch up from its own version. It keeps as
/// many as are cheaper to replay than the scene is to read afresh.
class ChangeLog {
public:
    /// A commit appends to these, between `open` and `close`.
    std::vector<std::uint32_t> instances;
    std::vector<std::uint32_t> leaves;
    std::vector<std::uint32_t> meshes;

    /// Forgets old commits, and makes room for a new one.
    void open(std::size_t scene_size, std::size_t edits);
    void close() noexcept;

    /// Ends a commit that may have changed anything.
    void close_and_forget() noexcept;

    [[nodiscard]] std::uint64_t version() const noexcept { return version_; }
    [[nodiscard]] std::optional<SceneChanges> since(std::uint64_t version) const noexcept;

private:
    static constexpr std::uint64_t most_commits = 64;

    /// The lengths of the lists at one version.
    struct Mark {
        std::size_t instances = 0;
        std::size_t leaves = 0;
        std::size_t meshes = 0;

        [[nodiscard]] std::size_t total() const noexcept { return instances + leaves + meshes; }
    };

    Mark& mark(std::uint64_t version) noexcept { return marks_[version % most_commits]; }

    std::array<Mark, most_commits> marks_{};
    std::uint64_t version_ = 0;
    std::uint64_t oldest_ = 1;
};

}  // namespace sightline
