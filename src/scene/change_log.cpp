#include "scene/change_log.hpp"

#include <algorithm>

namespace sightline {
namespace {

void drop_first(std::vector<std::uint32_t>& list, std::size_t count) noexcept {
    list.erase(list.begin(), list.begin() + static_cast<std::ptrdiff_t>(count));
}

}  // namespace

void ChangeLog::open(std::size_t scene_size, std::size_t edits) {
    const std::size_t kept = scene_size / 6 + 4096;
    // Trimming only at half as much again makes the cost of moving the rest a constant per entry.
    const std::size_t trimmed_at = kept + kept / 2;
    const std::size_t total = mark(version_).total();
    if (total > trimmed_at) {
        while (total - mark(oldest_).total() > kept) ++oldest_;
        const Mark dropped = mark(oldest_);
        drop_first(instances, dropped.instances);
        drop_first(leaves, dropped.leaves);
        drop_first(meshes, dropped.meshes);
        for (std::uint64_t version = oldest_; version <= version_; ++version) {
            mark(version).instances -= dropped.instances;
            mark(version).leaves -= dropped.leaves;
            mark(version).meshes -= dropped.meshes;
        }
    }
    if (instances.capacity() < trimmed_at + 2 * edits) instances.reserve(trimmed_at + 4 * edits);
    if (leaves.capacity() < kept + 2 * edits) leaves.reserve(kept + 4 * edits);
}

void ChangeLog::close() noexcept {
    mark(++version_) = {instances.size(), leaves.size(), meshes.size()};
    if (version_ - oldest_ >= most_commits) ++oldest_;
}

void ChangeLog::close_and_forget() noexcept {
    instances.clear();
    leaves.clear();
    meshes.clear();
    oldest_ = ++version_;
    mark(version_) = {};
}

std::optional<SceneChanges> ChangeLog::since(std::uint64_t version) const noexcept {
    if (version < oldest_ || version > version_) return std::nullopt;
    const Mark& start = marks_[version % most_commits];
    return SceneChanges{std::span(instances).subspan(start.instances),
                        std::span(leaves).subspan(start.leaves),
                        std::span(meshes).subspan(start.meshes)};
}

}  // namespace sightline
