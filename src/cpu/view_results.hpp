#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "cpu/occlusion/frame_view.hpp"
#include "frustum/leaf_walk.hpp"

namespace sightline {

/// Room for a traversal's ids, and to sort them. It is left uninitialised, so only what is used is
/// ever touched.
class IdBuffer {
public:
    /// An empty list that can take all of the scene.
    IdList start(const SceneData& scene);

    [[nodiscard]] std::span<const std::uint32_t> first(std::size_t count) const noexcept {
        return {ids_.get(), count};
    }

private:
    std::unique_ptr<std::uint32_t[]> ids_;
    std::size_t capacity_ = 0;
};

/// Sorts a traversal's ids, unless the order is `stable`.
void put_in_order(const SceneData& scene, const IdList& list, ResultOrder order) noexcept;

/// One view's ids and levels of detail, in the order that the host asked for.
class ViewResults {
public:
    struct SortEntry {
        std::uint32_t key;  ///< Rises in the order asked for. Ties go by id, and then by slot.
        std::uint32_t id;
        std::uint32_t slot;
        std::uint8_t level;
    };

    /// Whether a traversal's ids alone make the whole result.
    static bool needs_only_ids(const SceneData& scene, const CpuOptions& options) noexcept {
        return (options.order == ResultOrder::stable || options.order == ResultOrder::by_id) &&
               scene.meshes_with_levels == 0;
    }

    /// For a caller that appends the ids itself, and then calls `finish`.
    IdList start(const SceneData& scene);
    void finish(const SceneData& scene, const IdList& list, ResultOrder order) noexcept;

    void fill(const FrameView& frame, std::span<const LeafVisit> visits,
              std::vector<SortEntry>& scratch);

    [[nodiscard]] std::span<const std::uint32_t> ids() const noexcept { return ids_.first(count_); }
    [[nodiscard]] std::span<const std::uint8_t> levels() const noexcept {
        return {levels_.data(), count_};
    }

private:
    IdBuffer ids_;
    std::vector<std::uint8_t> levels_;  ///< Zeros, unless `has_levels_`.
    std::uint32_t count_ = 0;
    bool has_levels_ = false;
};

}  // namespace sightline
