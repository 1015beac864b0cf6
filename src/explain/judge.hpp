#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "explain/surface.hpp"
#include "frustum/view_frustum.hpp"
#include "sightline/explain.hpp"

namespace sightline {

/// Puts one instance at a time through the cullers' own tests, for one view and a culler's list.
class Judge {
public:
    explicit Judge(std::shared_ptr<const SceneData> scene) noexcept : scene_(std::move(scene)) {}

    /// Throws, and then has no view.
    void set_view(std::span<const View> views, std::uint32_t index, const Listed& listed);

    /// Throws unless it has a view and the scene is committed. The rest need that.
    void check_ready() const;

    [[nodiscard]] Explanation explain(std::uint32_t slot) const noexcept;

    /// Whether the view draws the instance if nothing occludes it.
    [[nodiscard]] bool passes(const InstanceRecord& instance, const WorldBox& box) const noexcept;

    /// Whether the host's rasteriser discards a triangle of the instance.
    [[nodiscard]] bool discards(const InstanceRecord& instance,
                                const Polygon& triangle) const noexcept;
    /// Whether it might, for all that the view says.
    [[nodiscard]] bool may_discard(const InstanceRecord& instance,
                                   const Polygon& triangle) const noexcept;

    /// From a point to the eye, or one unit toward it in a parallel view.
    [[nodiscard]] glm::dvec3 toward_eye(const glm::dvec3& point) const noexcept {
        return glm::dvec3(setup_.eye) - point * setup_.eye.w;
    }

    /// The frustum and the clip planes.
    [[nodiscard]] Volume view_volume(double margin_pixels) const noexcept;

    [[nodiscard]] const LevelRecord& level_of(const InstanceRecord& instance) const noexcept;
    [[nodiscard]] const SceneData& scene() const noexcept { return *scene_; }
    [[nodiscard]] const ViewFrustum& frustum() const noexcept { return frustum_; }
    [[nodiscard]] float depth_tolerance() const noexcept { return view_.depth_tolerance; }

private:
    [[nodiscard]] int side_seen(const InstanceRecord& instance,
                                const Polygon& triangle) const noexcept;
    enum class ListKind : std::uint8_t { none, ids, bits };

    [[nodiscard]] bool is_listed(std::uint32_t slot) const noexcept;
    [[nodiscard]] std::optional<Reason> test_flags(const InstanceRecord& instance) const noexcept;
    [[nodiscard]] Explanation test_bounds(const InstanceRecord& instance,
                                          const WorldBox& box) const noexcept;
    [[nodiscard]] ViewPlane name_plane(std::uint32_t index) const noexcept;
    [[nodiscard]] bool is_cut_away(const InstanceRecord& instance,
                                   const WorldBox& box) const noexcept;
    [[nodiscard]] Reason find_why_unlisted(const InstanceRecord& instance,
                                           const WorldBox& box) const noexcept;
    [[nodiscard]] std::optional<Reason> test_clusters(const InstanceRecord& instance,
                                                      const Volume& samples) const noexcept;

    std::shared_ptr<const SceneData> scene_;
    bool has_view_ = false;
    View view_;  ///< Its spans must not be read.
    ViewSetup setup_;
    ViewFrustum frustum_;
    Volume clip_planes_;
    Volume samples_;  ///< Around the outermost samples, for an instance with no margin.
    ListKind list_kind_ = ListKind::none;
    std::vector<std::uint32_t> list_;  ///< Ascending ids, or the words of bits.
};

struct Explainer::State {
    Judge judge;
    std::vector<Cover> covers{};
};

}  // namespace sightline
