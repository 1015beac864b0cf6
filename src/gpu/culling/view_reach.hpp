#pragma once

#include "geometry/view_setup.hpp"
#include "gpu/tables/scene_tables.hpp"

namespace sightline {
struct ViewFrustum;
}

namespace sightline::gpu {

/// What of the scene one view can reach, as far as it pays the host to find out. The device then
/// spends neither time nor room on the rest, and the host need not bind or draw it.
class ViewReach {
public:
    struct Wanted {
        bool few_leaves = false;  ///< List the leaves if they are few.
        bool exact_room = false;  ///< The host records a command for each id that has room.
    };

    void find(const SceneData& scene, const SceneTables& tables, const View& view,
              const ViewSetup& setup, Wanted wanted);

    [[nodiscard]] bool is_empty() const { return members_ == 0; }

    /// If not, the view tests every leaf.
    [[nodiscard]] bool lists_leaves() const { return lists_leaves_; }
    [[nodiscard]] std::span<const std::uint32_t> leaves() const { return leaves_; }

    /// Its leaves, and all patches.
    [[nodiscard]] std::uint32_t group_count() const { return group_count_; }

    /// At least as many as its groups have.
    [[nodiscard]] std::uint32_t members() const { return members_; }

    /// Likewise of one of the scene's ranges, but 0 also if none of them is in the frustum.
    [[nodiscard]] std::uint32_t members_of(std::size_t range) const {
        return by_range_.empty() ? members_ : by_range_[range];
    }

private:
    bool list_leaves(const SceneData& scene, const ViewFrustum& frustum, std::size_t most);
    void count_members(const SceneData& scene, const DrawOrder& order, LayerMask layers);
    void find_ranges(const SceneData& scene, const DrawOrder& order, const ViewFrustum& frustum);

    bool lists_leaves_ = false;
    std::vector<std::uint32_t> leaves_;
    std::uint32_t group_count_ = 0;
    std::uint32_t members_ = 0;
    std::vector<std::uint32_t> by_range_;

    // Frames until a search that gave up is tried again.
    std::uint8_t leaves_rest_ = 0;
    std::uint8_t ranges_rest_ = 0;
};

}  // namespace sightline::gpu
