#include "gpu/frame_report.hpp"

#include <algorithm>
#include <cstring>

namespace sightline::gpu {

void FrameReport::read(const PendingReport& pending, const std::byte* buffer, bool counted) {
    frame_ = pending.frame;
    counters_.clear();
    savings_.clear();
    std::array<std::uint32_t, tally_count> tallies{};
    for (std::size_t view = 0; counted && view < pending.views.size(); ++view) {
        std::memcpy(tallies.data(), buffer + view * sizeof(tallies), sizeof(tallies));
        const std::uint32_t in_frustum = tallies[tally_in_frustum] + tallies[tally_with_group];
        counters_.push_back({.groups_tested = pending.views[view].groups_tested,
                             .instances_tested = tallies[tally_instances],
                             .culled_by_frustum = pending.members - in_frustum,
                             .culled_by_size = tallies[tally_by_size],
                             .culled_by_cone = tallies[tally_by_cone],
                             .culled_with_group = tallies[tally_with_group],
                             .culled_by_rectangle = tallies[tally_by_rectangle],
                             .culled_by_faces = tallies[tally_by_faces],
                             .drawn_early = tallies[tally_early],
                             .drawn_late = tallies[tally_late],
                             .backed_off = pending.views[view].work == ViewWork::backed_off});
        const double weight =
            tallies[tally_weight_hidden] + tallies[tally_with_group] * pending.mean_weight;
        constexpr double unit = 1U << weight_shift;
        savings_.push_back({weight * unit, tallies[tally_weight_by_faces] * unit,
                            tallies[tally_queued], in_frustum});
    }
    visible_bits_.resize(pending.visible_words);
    std::copy_n(buffer + pending.view_capacity * sizeof(tallies),
                visible_bits_.size() * sizeof(std::uint32_t),
                reinterpret_cast<std::byte*>(visible_bits_.data()));
}

}  // namespace sightline::gpu
