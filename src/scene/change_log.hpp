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
    std::span<const std::uint32_t> leaves;   ///< Their summaries changed.
    std::span<const std::uint32_t> meshes;   ///< Slots. Their instances are listed too.
    std::span<const std::uint32_t> buckets;  ///< Their instances are not.
};

/// Remembers the last commits, so that each culler can catch up from its own version. It keeps as
/// many as are cheaper to replay than the scene is to read afresh.
class ChangeLog {
public:
    /// A commit appends to these, between `open` and `close`.
    std::vector<std::uint32_t> instances;
    std::vector<std::uint32_t> leaves;
    std::vector<std::uint32_t> meshes;
    std::vector<std::uint32_t> buckets;

    /// Forgets old commits, and makes room for a new one.
    void open(std::size_t scene_size, std::size_t edits);
    void close() noexcept;

    /// Ends a commit that may have changed anything. It needs no `open`.
    void close_and_forget() noexcept;

    [[nodiscard]] std::uint64_t version() const noexcept { return version_; }
    [[nodiscard]] std::optional<SceneChanges> since(std::uint64_t version) const noexcept;
    [[nodiscard]] std::size_t bytes() const noexcept;

private:
    static constexpr std::uint64_t most_commits = 1024;

    /// How many entries each list has ever had, at one version. Only differences are used, so the
    /// counts may wrap.
    using Mark = std::array<std::uint32_t, 4>;

    std::array<std::vector<std::uint32_t>*, 4> lists() noexcept {
        return {&instances, &leaves, &meshes, &buckets};
    }
    /// The lengths of the lists at a version that is remembered.
    [[nodiscard]] Mark lengths_at(std::uint64_t version) const noexcept;

    std::vector<Mark> marks_;  ///< A ring.
    Mark dropped_{};
    std::uint64_t version_ = 0;
    std::uint64_t oldest_ = 1;
};

}  // namespace sightline
