#pragma once

#include "gpu/tables/device_tables.hpp"
#include "scene/scene_data.hpp"

namespace sightline::gpu {

/// The host's buffer of transforms, as bound at `bind_transforms`.
struct TransformSource {
    std::uint32_t first_word = 0;
    std::uint32_t count = 0;
    std::uint32_t stride_words = 0;
    bool rows = false;
    DVec3 origin{};
};

/// The leaves whose boxes the device finds: those of movers, whose transforms are sent as the scene
/// holds them, and those of instances whose transforms are in the host's buffer.
class PlacedLeaves {
public:
    PlacedLeaves(PlanBuilder& builder, DeviceTables& tables);

    /// After the tables have started afresh.
    void restart();

    /// Frees a changed leaf's rows if it no longer needs them.
    void review(const SceneData& scene, std::uint32_t leaf);

    /// Writes the local box of an instance that is to be placed.
    void set(const SceneData& scene, const InstanceRecord& instance);

    /// Sends the transforms of what has moved since a version. They take effect with `plan_moves`,
    /// in any plan of the frame, and last until `forget_moves`.
    void send_moves(const SceneData& scene, std::uint64_t since);
    [[nodiscard]] bool has_moves() const { return moved_leaves_ != 0; }
    void plan_moves() const;
    void forget_moves() noexcept { moved_leaves_ = 0; }

    void plan_host_transforms(const SceneData& scene, const TransformSource& transforms);

private:
    [[nodiscard]] bool has_boxes(std::uint32_t leaf) const {
        return leaf < boxes_.size() && boxes_[leaf].count != 0;
    }

    PlanBuilder& builder_;
    DeviceTables& tables_;
    std::vector<Span> boxes_;  // By leaf.
    PassUpload moves_;
    PassUpload host_jobs_;
    std::uint32_t moved_leaves_ = 0;
};

}  // namespace sightline::gpu
