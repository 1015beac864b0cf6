#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "loader/model.hpp"
#include "renderer/frame.hpp"
#include "renderer/lights.hpp"
#include "sightline/limits.hpp"
#include "sightline/scene.hpp"

namespace sightline::tools {

/// The kinds of the renderers' pipelines. Opaque and see-through instances share them, in different
/// lists.
enum class Bucket : std::uint8_t { one_sided, two_sided, lines, points };

inline constexpr std::uint32_t bucket_kinds = 4;
inline constexpr std::uint32_t max_material_buckets = limits::buckets / bucket_kinds;

/// Of one of the scene's buckets.
constexpr Bucket kind_of(std::uint32_t bucket) {
    return static_cast<Bucket>(bucket % bucket_kinds);
}

constexpr bool has_triangles(Bucket bucket) {
    return bucket == Bucket::one_sided || bucket == Bucket::two_sided;
}

struct CoarserLevel {
    Geometry geometry;
    float error = 0;  ///< As `Level::error`.
};

/// What a renderer needs to draw an instance with no culler's help.
struct Placement {
    InstanceHandle handle{};  ///< `{}` once it is removed.
    std::uint32_t layers = ~0U;
    std::uint32_t geometry = 0;
    std::uint16_t bucket = 0;
    bool mirrored = false;
    bool drawn_whole = false;  ///< Even if its mesh has clusters.
    bool see_through = false;
    bool hidden = false;
    bool never_casts = false;
    bool only_casts = false;
};

/// Of an instance for which the host chooses the level, or the distances at which it is drawn.
struct OwnDetail {
    std::optional<std::uint32_t> level{};
    DistanceRange distances{};
};

struct StageOptions {
    SceneDesc scene{};
    /// Optional: bounds in place of its box, for a geometry without coarser levels.
    std::function<Bounds(const Geometry&)> fit_bounds{};
    /// A mesh with more triangles than this is split into clusters.
    std::uint32_t max_unclustered_triangles = 8192;
    /// Deals the instances out among this many buckets of each kind, as a host's materials would.
    std::uint32_t material_buckets = 1;
};

/// A model, set up both as a Scene to cull and as packed geometry to draw, with any graphics API.
/// Edits keep the two in step. All of them throw LibraryError if the Scene refuses.
class Stage {
public:
    explicit Stage(Model model, StageOptions options = {});

    /// Returns its id, which no instance has had before.
    std::uint32_t add(const ModelInstance& instance);
    void remove(std::uint32_t id);
    void move(std::uint32_t id, const Transform& transform);
    void move(std::span<const std::uint32_t> ids, std::span<const Transform> transforms);
    void set_hidden(std::uint32_t id, bool hidden);

    /// Changes the transform, flags, layers, bounds, margin, level or distances. The bucket follows
    /// the flags.
    void edit(std::uint32_t id, const std::function<void(InstanceDesc&)>& change);

    /// Draws the instance elsewhere without telling the Scene, as a skin or a shader would.
    void displace(std::uint32_t id, const Transform& drawn_transform);

    /// Replaces a geometry, for all its instances, with one of the same topology.
    void set_geometry(std::uint32_t index, Geometry geometry,
                      std::span<const CoarserLevel> coarser_levels = {});

    /// Replaces the model's lights.
    void set_lights(std::vector<ModelLight> lights);

    /// Applies the edits so far. The renderers call it at the start of each frame. Returns the
    /// milliseconds that the library took for it, and for the moves since the last one.
    double commit();

    [[nodiscard]] const Scene& scene() const { return scene_; }
    /// Its instances have the transforms that are drawn, and include the removed ones.
    [[nodiscard]] const Model& model() const { return model_; }
    [[nodiscard]] const LightSummary& light_summary() const { return light_summary_; }
    /// By id.
    [[nodiscard]] std::span<const Placement> placements() const { return placements_; }
    /// Replaces the levels of the instances that pin theirs.
    void pin_levels(LevelChoices& levels) const;
    /// Whether its range of distances, if it has one, lets the camera draw it.
    [[nodiscard]] bool is_in_range(std::uint32_t id, const DVec3& eye) const;

    [[nodiscard]] std::span<const Vec3> positions() const { return positions_; }
    [[nodiscard]] std::span<const std::uint32_t> indices() const { return indices_; }
    [[nodiscard]] DrawRange range(std::uint32_t id, std::uint32_t level) const;
    /// Those that a GPU culler draws the instance's finest level in, if any.
    [[nodiscard]] std::span<const Cluster> clusters(std::uint32_t id) const;

    /// Counts the times that an instance was added, or its drawn transform or opacity changed.
    [[nodiscard]] std::uint64_t revision() const { return forgotten_changes_ + changes_.size(); }
    /// The ids of those since `revision`, or none if that is too long ago to remember.
    [[nodiscard]] std::optional<std::span<const std::uint32_t>> changes_since(
        std::uint64_t revision) const;

private:
    struct Mesh {
        MeshHandle handle{};
        std::vector<DrawRange> levels;
        bool has_clusters = false;
    };

    DrawRange pack(const Geometry& geometry);
    void set_up_mesh(std::uint32_t index, std::span<const CoarserLevel> coarser_levels);
    void place(std::uint32_t id);
    void complete(InstanceDesc& desc);
    void note_change(std::uint32_t id);

    Model model_;
    StageOptions options_;
    Scene scene_;
    LightSummary light_summary_;
    std::vector<Mesh> meshes_;
    std::vector<Placement> placements_;
    std::unordered_map<std::uint32_t, OwnDetail> own_details_;  ///< By id.
    std::vector<Vec3> positions_;
    std::vector<std::uint32_t> indices_;
    std::vector<std::uint32_t> changes_;
    std::uint64_t forgotten_changes_ = 0;
    double move_ms_ = 0;
};

}  // namespace sightline::tools
