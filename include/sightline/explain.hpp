#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "sightline/result.hpp"
#include "sightline/scene.hpp"
#include "sightline/view.hpp"

namespace sightline {

/// Why an instance is kept or dropped. Of several reasons to drop it, the first here is given.
enum class Reason : std::uint8_t {
    // Kept.
    visible,       ///< The culler listed it: its bounds are in view, and may show.
    in_view,       ///< Its bounds are in view. Whether it is occluded needs the culler's list.
    always_drawn,  ///< It is flagged so, or its bounds are not finite or are on the GPU.
    borderline,  ///< Listed, as the culler's looser test allows, but see `Explanation::overruled`.
    stale_list,  ///< Listed, which no culler does with this view and these flags or layers.

    // Dropped.
    hidden,
    masked,       ///< It shares no layer with the view.
    never_casts,  ///< Flagged so, in a shadow view.
    only_casts,   ///< Flagged so, in a view that is not a shadow's.
    empty_viewport,
    outside_plane,  ///< Wholly beyond `Explanation::plane`.
    too_small,      ///< Smaller than the view's `min_pixels`.
    outside_light,  ///< Beyond the `reach` of the shadow view's light.
    shadow_unseen,  ///< Its shadow falls on nothing that the map's readers can see.
    faces_away,     ///< Not listed, and the host would discard each of its clusters' faces.
    occluded,       ///< In view and not listed: no sample of it shows past the other surfaces.
    missing,        ///< In view and not listed, though the view has occlusion off.
};

inline constexpr std::uint32_t reason_count = static_cast<std::uint32_t>(Reason::missing) + 1;

constexpr bool is_kept(Reason reason) noexcept {
    return reason < Reason::hidden;
}

/// The sides are named in eye space, where +X is right and +Y is up.
enum class ViewPlane : std::uint8_t {
    none,
    left,
    right,
    bottom,
    top,
    near_plane,
    far_plane,
    clip,  ///< One of the view's `clip_planes`.
};

/// The enumerator's own name, such as "too_small".
const char* name_of(Reason reason) noexcept;
const char* name_of(ViewPlane plane) noexcept;

/// A clause in English, such as "it shares no layer with the view".
const char* describe(Reason reason) noexcept;

struct Explanation {
    Reason reason = Reason::in_view;
    /// For `borderline` and `stale_list`, the reason for which it could have been dropped.
    std::optional<Reason> overruled{};
    /// For `outside_plane`, also when overruled: the plane that its bounds lie farthest beyond.
    ViewPlane plane = ViewPlane::none;
    std::uint8_t clip_plane = 0;  ///< An index into the view's `clip_planes`.
    float distance = 0;           ///< From that plane to its bounds, in world units.
    std::uint32_t id = 0;         ///< The instance's own.
};

/// What a culler made of a view. Give one of the two, or neither if it is not known.
struct Listed {
    /// In any order, with or without repeats. Instances that share an id share its fate.
    std::optional<std::span<const std::uint32_t>> ids{};
    /// `GpuReport::visible_bits`, of a frame with this one view.
    std::optional<std::span<const std::uint32_t>> slot_bits{};
};

/// An opaque instance that is the nearest thing before some points of another.
struct Cover {
    InstanceHandle instance{};
    std::uint32_t id = 0;
    std::uint32_t points = 0;
};

/// What lies between the eye and points spread over an instance's surface.
struct Covering {
    std::uint32_t points = 0;     ///< Those in view and not cut away.
    std::uint32_t uncovered = 0;  ///< Those with no other instance's opaque triangle before them.
    std::vector<Cover> covers;    ///< The one with most points first.
};

/// Says why a culler kept or dropped an instance, on any method. The cullers do no work for it.
///
///     Explainer explainer = *Explainer::create(scene);
///     explainer.set_view(view, {.ids = *culler.cull(view)});
///     std::puts(describe(explainer.explain(crate)->reason));
///
/// With the culler's list, `is_kept(reason)` is exactly what the culler did. The scene must be
/// committed and unchanged since that cull. Const members may run on any number of threads.
class Explainer {
public:
    /// It keeps the scene's contents alive.
    static Result<Explainer> create(const Scene& scene) noexcept;

    Explainer(Explainer&&) noexcept;
    Explainer& operator=(Explainer&&) noexcept;
    ~Explainer();

    /// Copies what it needs, in time that follows the length of the list.
    Result<void> set_view(const View& view, const Listed& listed = {}) noexcept;

    /// One of the views of a call, for a shadow view that names the others.
    Result<void> set_view(std::span<const View> views, std::uint32_t index,
                          const Listed& listed = {}) noexcept;

    Result<Explanation> explain(InstanceHandle instance) const noexcept;

    /// One explanation for each instance. It allocates nothing.
    Result<void> explain(std::span<const InstanceHandle> instances,
                         std::span<Explanation> explanations) const noexcept;

    /// Casts a few hundred rays through the scene's triangles, so a mesh without triangles covers
    /// nothing. The points lie on the instance's triangles, or else on its bounds.
    Result<Covering> find_covers(InstanceHandle instance) const noexcept;

private:
    friend class DebugLines;
    struct State;
    explicit Explainer(std::unique_ptr<State> state) noexcept;

    std::unique_ptr<State> state_;
};

}  // namespace sightline
