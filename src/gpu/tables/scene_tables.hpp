#pragma once

#include "gpu/tables/clustered_instances.hpp"
#include "gpu/tables/draw_order.hpp"
#include "gpu/tables/placed_leaves.hpp"

namespace sightline::gpu {

/// Keeps the device's copy of a scene up to date, uploading only what changed.
class SceneTables {
public:
    SceneTables(const OrderDesc& order, PlanBuilder& builder);

    /// Once in each frame, before `plan_edits`. If it throws, call `forget_uploads`.
    void update(const SceneData& scene);
    void plan_edits() { device_.plan_edits(); }
    void forget_uploads() noexcept { version_.reset(); }

    /// Whether the last update did more than move instances.
    [[nodiscard]] bool redescribed() const { return redescribed_; }
    /// Otherwise, those that it moved on the host whose level or presence that may have changed.
    [[nodiscard]] std::span<const Seat> unsettled() const { return unsettled_; }

    [[nodiscard]] Bindings bindings() const { return device_.bindings(); }
    [[nodiscard]] const DrawOrder& order() const { return order_; }
    [[nodiscard]] const ClusteredInstances& clustered() const { return clustered_; }
    [[nodiscard]] PlacedLeaves& placed() { return placed_; }
    [[nodiscard]] const PlacedLeaves& placed() const { return placed_; }
    [[nodiscard]] std::uint32_t leaf_count() const { return leaf_count_; }

    /// The instances, and the clusters of each clustered one.
    [[nodiscard]] std::uint32_t member_count() const {
        return instance_count_ + clustered_.cluster_count();
    }
    [[nodiscard]] bool reads_transforms() const { return transforms_on_gpu_ != 0; }
    [[nodiscard]] bool has_distance_ranges() const { return !distances_.empty(); }

private:
    struct SlotState {
        bool transform_on_gpu : 1 = false;
        bool clustered : 1 = false;
        bool ranged : 1 = false;
        bool moving : 1 = false;
    };

    [[nodiscard]] bool can_edit(const SceneData& scene, const SceneChanges& changes) const;
    void upload_all(const SceneData& scene);
    void upload_changes(const SceneData& scene, const SceneChanges& changes);
    void write_all_rows(const SceneData& scene);
    [[nodiscard]] Item item_of(const SceneData& scene, std::uint32_t slot, Seat seat) const;
    Seat update_instance(const SceneData& scene, std::uint32_t slot);
    void drop_instance(std::uint32_t slot);
    void set_state(std::uint32_t slot, SlotState state);

    DeviceTables device_;
    DrawOrder order_;
    ClusteredInstances clustered_;
    PlacedLeaves placed_;
    std::unordered_map<std::uint32_t, Span> distances_;  // By slot.

    std::optional<std::uint64_t> version_;
    std::vector<SlotState> slots_;
    std::uint32_t leaf_count_ = 0;
    std::uint32_t instance_count_ = 0;
    std::uint32_t transforms_on_gpu_ = 0;
    bool redescribed_ = false;
    std::vector<Seat> unsettled_;
};

}  // namespace sightline::gpu
