#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "geometry/view_setup.hpp"
#include "scene/scene_data.hpp"
#include "sightline/queries.hpp"

namespace sightline::queries {

/// What one view draws in a frame, stage by stage.
class DrawnLists {
public:
    void clear() noexcept;

    /// Adds occluders that are drawn at their finest level.
    void add_plain(const LeafWords& ids, LaneMask lanes);

    /// Adds any instance to its stage, and returns its level. See-through ones are sorted by
    /// falling distance from `depth_plane`, if there is one, which is in the world.
    std::uint32_t add(const SceneData& scene, const InstanceRecord& instance, const LevelRule& rule,
                      const glm::dvec4* depth_plane);

    /// The occluders that were added since the last call.
    InstanceList take_occluders() noexcept;

    /// How many instances wait for the stages after the occluders.
    [[nodiscard]] std::size_t deferred_count() const noexcept { return deferred_.size(); }

    /// Sorts the later stages, which can then be read.
    void close();

    [[nodiscard]] InstanceList all() const noexcept { return {ids_, levels_}; }
    [[nodiscard]] InstanceList stage(DrawStage stage) const noexcept;
    [[nodiscard]] InstanceList opaque_by_id() const noexcept {
        return {std::span(sorted_ids_).first(sorted_levels_.size()), sorted_levels_};
    }

private:
    struct Deferred {
        DrawStage stage;
        std::uint8_t level;
        std::uint32_t id;
        double depth;
    };

    void sort_by_id(const InstanceList& opaque);
    [[nodiscard]] InstanceList between(std::size_t first, std::size_t end) const noexcept;

    std::vector<std::uint32_t> ids_;
    std::vector<std::uint8_t> levels_;
    std::vector<Deferred> deferred_;
    std::vector<std::uint64_t> keys_;
    std::vector<std::uint32_t> sorted_ids_;  ///< With room to sort them.
    std::vector<std::uint8_t> sorted_levels_;
    std::size_t taken_ = 0;
    std::array<std::size_t, 4> stage_starts_{};
};

}  // namespace sightline::queries
