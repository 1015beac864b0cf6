#pragma once

#include "gpu/view_groups.hpp"

namespace sightline::gpu {

/// Where each view's lists, counts and working memory lie in the buffers.
class ListLayout {
public:
    /// `variant` has the options' `with_` bits.
    explicit ListLayout(std::uint32_t variant) : variant_(variant) {}

    /// Makes room for a frame, and clears what a change of layout has left meaningless.
    void update(const SceneTables& tables, std::size_t instance_slots, std::span<const View> views,
                std::span<const TestedGroups> groups, bool odd_frame, BufferSet& buffers);

    /// For when the buffers' contents cannot be trusted.
    void forget();

    /// The fields that every pass of the frame shares.
    [[nodiscard]] const CullConstants& constants() const { return layout_; }

    /// By view, list and range of the scene.
    [[nodiscard]] std::span<const ListPlace> places() const { return places_; }

    /// With one phase, the early pass writes every list.
    [[nodiscard]] std::span<const BucketRange> ranges(DrawList list, std::uint32_t view,
                                                      bool two_phases) const noexcept;

private:
    /// Where a view's lists are in `ranges_`, one after another.
    struct ViewLists {
        std::size_t first = 0;
        std::size_t ranges = 0;  // In each.
        std::size_t opaque_ranges = 0;
    };
    /// One of the scene's ranges, under a key that is the same for those that a view merges.
    struct KeyedRange {
        std::uint32_t key = 0;
        std::uint32_t index = 0;
        std::strong_ordering operator<=>(const KeyedRange&) const = default;
    };

    void lay_out_scratch(const SceneTables& tables, std::size_t instance_slots,
                         std::uint32_t view_count, BufferSet& buffers);
    void group_ranges(std::span<const SceneRange> ranges, std::span<const std::uint32_t> groups);
    ViewLists add_list(std::span<const SceneRange> ranges, std::uint32_t members,
                       std::uint32_t first_count, std::span<ListPlace> places);
    [[nodiscard]] bool has(std::uint32_t bits) const { return (variant_ & bits) != 0; }

    std::uint32_t variant_;
    CullConstants layout_{};
    std::vector<ViewLists> views_;
    std::vector<BucketRange> ranges_;
    std::vector<ListPlace> places_;
    std::vector<KeyedRange> grouped_;
    std::uint64_t commands_ = 0;
    std::uint64_t ids_ = 0;
};

}  // namespace sightline::gpu
