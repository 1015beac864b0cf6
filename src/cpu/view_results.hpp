#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "cpu/occlusion/frame_view.hpp"
#include "frustum/leaf_walk.hpp"

namespace sightline {

/// Room for a traversal's ids. It is left uninitialised, so only what is used is ever touched.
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

/// One view's ids and levels of detail, in the order that the host asked for.
class ViewResults {
public:
    struct SortEntry {
        double key;
        std::uint32_t place;
        std::uint32_t id;
        std::uint8_t level;
    };

    /// Whether ids alone, as a traversal gives them, are the whole result.
    static bool needs_only_ids(const SceneData& scene, const CpuOptions& options) noexcept {
        return options.order == ResultOrder::stable && scene.meshes_with_levels == 0;
    }

    /// For a caller that appends the ids itself, and then calls `finish`.
    IdList start(const SceneData& scene);
    void finish(const IdList& list) noexcept;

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
