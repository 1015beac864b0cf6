#pragma once

#include "gpu/culling/view_state.hpp"
#include "gpu/culling/view_tables.hpp"

namespace sightline::gpu {

/// Where each view's lists lie in the buffers that the host draws from. All lists of a view are
/// laid out alike, each in a room of its own. A view with two phases has two rooms for early lists,
/// since the host may still draw one when the next is written.
class ListLayout {
public:
    ListLayout(const Settings& settings, BufferPool& pool);

    /// Lays out a frame's lists, before the views choose their early lists.
    void update(const DrawOrder& order, std::size_t instance_slots,
                std::span<const ViewState> views);

    /// Whether the list that the view wrote for this frame is still there,
    [[nodiscard]] bool kept_list(std::size_t view) const { return views_[view].kept; }
    /// and whether this frame's ranges are the same as its.
    [[nodiscard]] bool kept_places(std::size_t view) const {
        return views_[view].now == views_[view].before;
    }

    /// Once they have chosen: makes the ranges that the host draws.
    void publish(std::span<const ViewState> views);
    [[nodiscard]] std::span<const BucketRange> ranges(DrawList list,
                                                      std::size_t view) const noexcept;

    /// Fills in the fields that it decides, and adds the view's places and its ranges to sort.
    void describe(std::size_t index, const ViewState& view, Phase phase, ViewWork& work,
                  ViewTables& tables, std::vector<SortJob>& sorts);
    void bind(Bindings& bindings) const;

    [[nodiscard]] const Buffer& commands() const { return commands_; }
    [[nodiscard]] const Buffer& counts() const { return counts_; }
    [[nodiscard]] const Buffer& ids() const { return ids_; }

private:
    /// Sizes, or places, in each of the three buffers.
    struct Extent {
        std::uint64_t commands = 0;
        std::uint64_t ids = 0;
        std::uint64_t counts = 0;
        bool operator==(const Extent&) const = default;
    };
    /// A range within its list's room. Its key is the same for those of the scene that it groups.
    struct Range {
        std::uint32_t key = 0;
        Extent first;
        std::uint32_t max_commands = 0;
        bool operator==(const Range&) const = default;
    };
    struct Listing {
        std::vector<Range> ranges;
        std::size_t opaque_ranges = 0;
        std::vector<std::uint32_t> place_of;  // By range of the scene.
        bool operator==(const Listing&) const = default;
    };
    struct Rooms {
        Extent first;
        Extent each;
        std::uint32_t lists = 0;
        std::uint32_t slots = 0;  // For each list's words.
        bool operator==(const Rooms&) const = default;

        [[nodiscard]] Extent at(std::uint32_t room) const;
    };
    struct ViewLists {
        Listing now;
        Listing before;
        std::vector<ListPlace> places;  // One for each of `now`.
        Rooms rooms;
        bool kept = false;
        std::uint32_t early_room = 0;
        std::array<std::vector<BucketRange>, 4> published;  // By DrawList.
    };
    struct KeyedRange {
        std::uint32_t key = 0;
        std::uint32_t index = 0;
        std::strong_ordering operator<=>(const KeyedRange&) const = default;
    };

    Extent list_ranges(std::span<const SceneRange> ranges, const ViewState& view, ViewLists& lists);
    [[nodiscard]] Extent end_of(const Rooms& rooms) const;
    [[nodiscard]] std::uint32_t words_of(const Rooms& rooms, std::uint32_t list) const;
    void publish(ViewLists& lists, DrawList list, std::span<const Range> ranges, std::uint32_t room,
                 std::uint32_t words) const;

    const Settings& settings_;
    BufferPool& pool_;
    Buffer& commands_;
    Buffer& counts_;
    Buffer& ids_;
    std::vector<ViewLists> views_;
    std::vector<KeyedRange> grouped_;
    std::vector<std::uint32_t> place_rows_;
};

}  // namespace sightline::gpu
