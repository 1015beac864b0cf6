#pragma once

#include "gpu/culling/view_state.hpp"

namespace sightline::gpu {

/// Where the views' working memory lies. The scratch buffer holds all tallies, the visible bits,
/// the members' ids, a part for each view, and the summary of all that.
class ScratchLayout {
public:
    ScratchLayout(const Settings& settings, BufferPool& pool);

    /// Makes room for a frame. If that moves anything it clears the buffer, and returns true.
    bool update(const SceneTables& tables, std::size_t instance_slots,
                std::span<const ViewState> views);

    /// For when the buffers' contents cannot be trusted.
    void forget() noexcept { parts_.clear(); }

    /// Fills in the fields that it decides.
    void describe(CullConstants& constants) const;
    void describe(std::size_t view, std::uint32_t set, ViewWork& work) const;
    void bind(Bindings& bindings) const;

    [[nodiscard]] std::uint32_t view_capacity() const {
        return static_cast<std::uint32_t>(parts_.size());
    }
    /// Of the scene's slots, which are the first of the report's.
    [[nodiscard]] std::uint32_t visible_words() const { return visible_words_; }
    [[nodiscard]] std::uint32_t report_words() const {
        return view_capacity() * tally_count + visible_room_;
    }

private:
    struct Part {
        bool has_two_phases = false;  // In any frame so far.
        std::array<std::uint32_t, 2> sets{};
        std::uint32_t open_groups = 0;
        std::uint32_t distances = 0;

        [[nodiscard]] std::uint32_t lists() const { return has_two_phases ? 3 : 1; }
    };

    [[nodiscard]] std::uint32_t draw_shift(const Part& part) const;

    /// Of a set, before its counters.
    [[nodiscard]] std::uint64_t marks_words(const Part& part) const;

    /// Returns the words that they take.
    std::uint64_t place_parts();

    const Settings& settings_;
    BufferPool& pool_;
    Buffer& scratch_;
    Buffer& history_;
    KeySizes room_;
    std::uint32_t block_room_ = 0;
    std::uint32_t group_room_ = 0;
    std::uint32_t summary_ = 0;
    std::uint32_t visible_words_ = 0;
    std::uint32_t visible_room_ = 0;
    std::vector<Part> parts_;
};

}  // namespace sightline::gpu
