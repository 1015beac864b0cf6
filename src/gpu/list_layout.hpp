#pragma once

#include "gpu/scene_tables.hpp"

namespace sightline::gpu {

/// Where each view's lists, counts and working memory lie in the buffers.
class ListLayout {
public:
    /// `variant` has the options' `with_` bits.
    explicit ListLayout(std::uint32_t variant) : variant_(variant) {}

    /// Makes room for a frame, and clears what a change of layout has left meaningless.
    void update(const SceneTables& tables, std::size_t instance_slots, std::uint32_t view_count,
                bool odd_frame, BufferSet& buffers);

    /// For when the buffers' contents cannot be trusted.
    void forget();

    /// The fields that every pass of the frame shares.
    [[nodiscard]] const CullConstants& constants() const { return layout_; }

    /// With one phase, the early pass writes every list.
    [[nodiscard]] std::span<const BucketRange> ranges(DrawList list, std::uint32_t view,
                                                      bool two_phases) const noexcept;

private:
    void lay_out_buffers(const SceneTables& tables, std::size_t instance_slots,
                         std::uint32_t view_count, BufferSet& buffers);
    [[nodiscard]] bool has(std::uint32_t bits) const { return (variant_ & bits) != 0; }

    std::uint32_t variant_;
    CullConstants layout_{};
    std::uint32_t view_count_ = 0;
    std::size_t opaque_ranges_ = 0;
    std::vector<BucketRange> ranges_;  // By view, list and range.
};

}  // namespace sightline::gpu
