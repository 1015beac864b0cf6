#pragma once

#include "geometry/view_setup.hpp"
#include "gpu/scene_tables.hpp"
#include "gpu/work_shapes.hpp"

namespace sightline::gpu {

/// The groups that one view tests.
struct TestedGroups {
    std::uint32_t count = 0;
    std::uint32_t first_listed = no_place;  ///< Into `ViewGroups::leaves`, unless it tests all.
    std::uint32_t members = ~0U;            ///< At least as many as they have.
};

/// Narrows each view of a call with several to the leaves that it reaches, where those are few. The
/// device then spends neither time nor room in the lists on the rest of the scene.
class ViewGroups {
public:
    void choose(const SceneData& scene, const SceneTables& tables, std::span<const View> views,
                std::span<const ViewSetup> setups);

    [[nodiscard]] std::span<const TestedGroups> views() const { return views_; }
    [[nodiscard]] std::span<const std::uint32_t> leaves() const { return leaves_; }
    [[nodiscard]] GroupCounts counts() const { return counts_; }

private:
    std::optional<TestedGroups> list_leaves(const SceneData& scene, const SceneTables& tables,
                                            const View& view, const ViewSetup& setup);

    std::vector<TestedGroups> views_;
    std::vector<std::uint32_t> leaves_;
    GroupCounts counts_;
    std::array<std::uint8_t, limits::views> rests_{};  // Frames until a view is tried again.
};

}  // namespace sightline::gpu
