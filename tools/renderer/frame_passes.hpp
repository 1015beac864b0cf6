#pragma once

#include <initializer_list>
#include <span>
#include <vector>

#include "renderer/frame_plan.hpp"

namespace sightline::tools {

/// Where a frame's draws lie in the host's own `DrawBatches`.
struct ListedRanges {
    std::vector<BucketRange> opaque;
    std::vector<BucketRange> see_through;
    /// For each shadow map, or one list for all of them.
    std::vector<std::vector<BucketRange>> casters;
};

/// The sequence of a frame's passes, on either API.
class FramePasses {
public:
    FramePasses(Backend& backend, const DeviceTraits& device, const FramePlan& plan)
        : backend_(backend), device_(device), plan_(plan) {}

    /// Sets the targets that the frame needs, before it begins.
    void fit_targets(Size atlas_size) const;

    /// Both phases, and all that they list. Returns the milliseconds in the library's calls.
    [[nodiscard]] double cull_and_draw(const LightGridDesc& light_grid) const;

    /// The camera's pass with occlusion queries, which draws only depth unless `pass` is
    /// `Pass::ids`. Returns the milliseconds in the library's call.
    [[nodiscard]] double query_and_draw(Pass pass, const Stage& stage, DrawBatches& batches) const;

    void draw_listed_shadows(const ListedRanges& ranges) const;
    /// `has_depth` says that a depth pass came before.
    void draw_listed(const ListedRanges& ranges, bool has_depth) const;

    /// The passes over the screen, which turn the targets into what is read back.
    void resolve() const;

private:
    struct Draws {
        Pass pass;
        std::span<const BucketRange> ranges;
    };

    [[nodiscard]] bool begin_camera_pass(Pass pass, Clear clear) const;
    void draw_ranges(const Draws& draws, const View& view) const;
    /// One render pass. All of `lists` must have the same colour target.
    void draw(Clear clear, std::initializer_list<Draws> lists) const;
    /// The ids of the opaque lists by a plain depth test, and then what is see-through.
    void draw_colour(Clear clear, std::span<const BucketRange> first,
                     std::span<const BucketRange> second,
                     std::span<const BucketRange> see_through) const;
    /// How the one colour pass of a frame starts.
    [[nodiscard]] Clear colour_clear(bool has_depth) const;
    void draw_see_through(std::span<const BucketRange> ranges) const;
    void draw_shadows(const std::function<void(std::uint32_t view)>& draw_casters) const;
    void draw_screen(Shader shader, Target output, Target see_through) const;

    Backend& backend_;
    const DeviceTraits& device_;
    const FramePlan& plan_;
};

}  // namespace sightline::tools
