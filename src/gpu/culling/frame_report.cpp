#include "gpu/culling/frame_report.hpp"

#include <algorithm>
#include <cstring>

namespace sightline::gpu {
namespace {

using Tallies = std::array<std::uint32_t, tally_count>;

std::uint32_t drawn_early(EarlyList early, const Tallies& tallies, std::uint32_t listed_before) {
    switch (early) {
        case EarlyList::none:
            return 0;
        case EarlyList::only:
            return tallies[tally_marked];
        case EarlyList::culled:
            return tallies[tally_early];
        default:
            return listed_before - tallies[tally_retracted];
    }
}

double triangles_of(double weight) {
    return weight * (1U << weight_shift);
}

}  // namespace

void FrameReport::read(const PendingReport& pending, const std::byte* buffer) {
    const std::size_t views = pending.views.size();
    counters_.resize(views);
    outcomes_.resize(views);
    listed_for_next_.resize(views);
    visible_bits_.resize(pending.visible_words);
    frame_ = pending.frame;
    for (std::size_t view = 0; view < views; ++view) {
        Tallies tallies;
        std::memcpy(tallies.data(), buffer + view * sizeof(tallies), sizeof(tallies));
        const PendingReport::OfView& own = pending.views[view];
        const auto weight_of = [&](std::uint32_t fate) {
            return 1.0 * tallies[tally_weights + fate];
        };
        const std::uint32_t kept =
            tallies[tally_marked] + tallies[tally_unsteady] + tallies[tally_never_early];
        const std::uint32_t hidden =
            tallies[tally_with_group] + tallies[tally_by_rectangle] + tallies[tally_by_faces];
        const std::uint32_t in_frustum =
            kept + hidden + tallies[tally_by_size] + tallies[tally_by_cone];
        counters_[view] = {
            .groups_tested = own.groups_tested,
            .instances_tested = tallies[tally_outside] + in_frustum - tallies[tally_with_group],
            .culled_by_frustum = pending.members - in_frustum,
            .culled_by_size = tallies[tally_by_size],
            .culled_by_cone = tallies[tally_by_cone],
            .culled_with_group = tallies[tally_with_group],
            .culled_by_rectangle = tallies[tally_by_rectangle],
            .culled_by_faces = tallies[tally_by_faces],
            .drawn_early = drawn_early(own.early, tallies, listed_for_next_[view]),
            .drawn_late = own.early == EarlyList::none ? kept : tallies[tally_late],
            .backed_off = own.tests == ViewTests::backed_off};
        listed_for_next_[view] = tallies[tally_marked];

        const double hidden_weight = weight_of(tally_with_group) + weight_of(tally_by_rectangle) +
                                     weight_of(tally_by_faces) +
                                     tallies[tally_with_group] * pending.mean_weight;
        const double kept_weight =
            weight_of(tally_marked) + weight_of(tally_unsteady) + weight_of(tally_never_early);
        outcomes_[view] = {.hidden = {1.0 * hidden, triangles_of(hidden_weight)},
                           .hidden_by_faces = {1.0 * tallies[tally_by_faces],
                                               triangles_of(weight_of(tally_by_faces))},
                           .kept = {1.0 * kept, triangles_of(kept_weight)},
                           .unsteady_triangles = triangles_of(weight_of(tally_unsteady)),
                           .face_tests = tallies[tally_undecided],
                           .in_frustum = in_frustum};
    }
    std::copy_n(buffer + pending.view_capacity * sizeof(Tallies),
                visible_bits_.size() * sizeof(std::uint32_t),
                reinterpret_cast<std::byte*>(visible_bits_.data()));
}

}  // namespace sightline::gpu
