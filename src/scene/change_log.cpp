#include "scene/change_log.hpp"

#include <numeric>

#include "support/vectors.hpp"

namespace sightline {

ChangeLog::Mark ChangeLog::lengths_at(std::uint64_t version) const noexcept {
    if (marks_.empty()) return {};
    Mark lengths = marks_[version % most_commits];
    for (std::size_t list = 0; list < lengths.size(); ++list) lengths[list] -= dropped_[list];
    return lengths;
}

void ChangeLog::open(std::size_t scene_size, std::size_t edits) {
    marks_.resize(most_commits);
    const auto total_at = [&](std::uint64_t version) {
        const Mark lengths = lengths_at(version);
        return std::accumulate(lengths.begin(), lengths.end(), std::size_t{0});
    };
    const std::size_t kept = scene_size / 6 + 4096;
    // Trimming only at half as much again makes the cost of moving the rest a constant per entry.
    const std::size_t trimmed_at = kept + kept / 2;
    if (const std::size_t total = total_at(version_); total > trimmed_at) {
        while (total - total_at(oldest_) > kept) ++oldest_;
        const Mark old = lengths_at(oldest_);
        for (std::size_t list = 0; list < old.size(); ++list) {
            std::vector<std::uint32_t>& entries = *lists()[list];
            entries.erase(entries.begin(), entries.begin() + old[list]);
            dropped_[list] += old[list];
        }
    }
    // The room grows by a share, or each addition to the scene would copy the lists.
    const auto make_room_for = [&](std::vector<std::uint32_t>& list, std::size_t usual) {
        if (list.capacity() < usual + 2 * edits) list.reserve(usual + usual / 16 + 4 * edits);
    };
    make_room_for(instances, trimmed_at);
    make_room_for(leaves, kept);
}

void ChangeLog::close() noexcept {
    Mark& mark = marks_[++version_ % most_commits];
    for (std::size_t list = 0; list < mark.size(); ++list) {
        mark[list] = dropped_[list] + static_cast<std::uint32_t>(lists()[list]->size());
    }
    if (version_ - oldest_ >= most_commits) ++oldest_;
}

void ChangeLog::close_and_forget() noexcept {
    for (std::vector<std::uint32_t>* list : lists()) list->clear();
    oldest_ = ++version_;
    if (!marks_.empty()) marks_[version_ % most_commits] = dropped_;
}

std::optional<SceneChanges> ChangeLog::since(std::uint64_t version) const noexcept {
    if (version < oldest_ || version > version_) return std::nullopt;
    const Mark start = lengths_at(version);
    return SceneChanges{std::span(instances).subspan(start[0]), std::span(leaves).subspan(start[1]),
                        std::span(meshes).subspan(start[2]), std::span(buckets).subspan(start[3])};
}

std::size_t ChangeLog::bytes() const noexcept {
    return bytes_of(instances, leaves, meshes, buckets, marks_);
}

}  // namespace sightline
