#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "sightline/result.hpp"
#include "sightline/scene.hpp"
#include "sightline/view.hpp"

namespace sightline {

/// Why an instance is kept or dropped. Of several reasons to drop it, the first here is given.
enum class Reason : std::uint8_t {
    // Kept.
    visible,       ///< The culler listed it: its bounds are in view, and may show.
    in_view,       ///< Its bounds are in view. Whether it is occluded needs the culler's list.
    always_drawn,  ///< It is flagged so, or its bounds are not finite.
    borderline,    ///< Listed, as a cheaper test allows, though `Explanation::overruled` holds.
    stale_list,    ///< Listed, which no culler does when `Explanation::overruled` holds.

    // Dropped.
    hidden,
    masked,       ///< It shares no layer with the view.
    never_casts,  ///< Flagged so, in a shadow view.
    only_casts,   ///< Flagged so, in a view that is not a shadow's.
    empty_viewport,
    outside_plane,  ///< Its bounds lie wholly beyond `Explanation::plane`.
    too_small,      ///< Smaller than the view's `min_pixels`.
    outside_light,  ///< Beyond the `reach` of the shadow view's light.
    shadow_unseen,  ///< Its shadow falls on nothing that the map's readers can see.

    // Dropped, where only the culler's list can tell.
    placed_on_gpu,  ///< Out of view or occluded, at a transform that the scene does not know.
    cut_away,       ///< The clip planes leave some of its bounds, but none of its triangles.
    outside_view,   ///< No one plane rejects its bounds, yet they or its clusters reach no sample.
    faces_away,     ///< The host would discard every face of those clusters that are in view.
    occluded,       ///< In view, but no sample of it shows past the other surfaces.
    missing,        ///< Nothing accounts for it, so the list is another view's or another frame's.

    out_of_range,  ///< Dropped: its distance from the eye is outside its `distances`.
};

inline constexpr std::uint32_t reason_count = static_cast<std::uint32_t>(Reason::out_of_range) + 1;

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
    /// For `outside_plane`, also when overruled: a plane that its bounds lie beyond. Of several,
    /// a clip plane comes first, and then the near plane.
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
    std::optional<std::span<const std::uint32_t>> visible_bits{};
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
    std::span<const Cover> covers{};  ///< The one with most points first.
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

    /// One explanation for each instance. It allocates nothing, and looks at triangles only where a
    /// clip plane crosses the bounds, or a clustered instance was not listed.
    Result<void> explain(std::span<const InstanceHandle> instances,
                         std::span<Explanation> explanations) const noexcept;

    /// Casts up to 256 rays through the scene's triangles, so a mesh without triangles covers
    /// nothing. The points lie on the instance's triangles, or else on its bounds. The result is
    /// valid until the next call.
    Result<Covering> find_covers(InstanceHandle instance) noexcept;

private:
    friend class DebugLines;
    struct State;
    explicit Explainer(std::unique_ptr<State> state) noexcept;

    std::unique_ptr<State> state_;
};

}  // namespace sightline
