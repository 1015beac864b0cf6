#include "cpu/occlusion/occlusion_pass.hpp"

#include <algorithm>
#include <atomic>
#include <tuple>
#include <utility>

#include "cpu/occlusion/box_tester.hpp"

namespace sightline {
namespace {

/// One trial in so many includes the backs of two-sided surfaces. It is odd, so that every instance
/// gets such a trial.
constexpr std::uint32_t back_face_period = 3;

/// So many newcomers for each instance that stays in view mean that the camera has cut.
constexpr std::size_t cut_ratio = 32;
constexpr std::size_t first_round_after_cut = 16;
constexpr std::size_t least_first_round = 64;
constexpr std::size_t greatest_first_round = 640;

constexpr std::size_t least_leaves_in_job = 6;

class OcclusionPass {
public:
    OcclusionPass(const FrameView& frame, Search search, OcclusionHistory& history,
                  OcclusionScratch& scratch, DepthBuffer& buffer, std::vector<LeafVisit>& visits)
        : frame_(frame),
          scene_(frame.scene),
          effort_(frame, search, history.turnover),
          least_side_(side_at_unit_w(effort_.least_pixels)),
          large_side_(effort_.retries_all ? least_side_ : side_at_unit_w(effort_.large_pixels)),
          history_(history),
          scratch_(scratch),
          buffer_(buffer),
          visits_(visits),
          tester_(frame.screen, buffer) {}

    Work run() {
        scratch_.batch.start_view();
        draw_host_occluders();
        scratch_.batch.limit_overdraw(buffer_);
        if (frame_.options.automatic_occluders) replay();
        test_hierarchy();
        if (frame_.options.automatic_occluders && try_candidates()) test_newcomers_again();
        remember();
        return work_;
    }

private:
    using LeafNotes = OcclusionScratch::LeafNotes;

    [[nodiscard]] float side_at_unit_w(float pixels) const {
        return static_cast<float>(std::sqrt(pixels) / frame_.screen.pixels_per_unit);
    }

    std::span<const std::uint8_t> draw(std::span<const PolygonName> names,
                                       const PolygonFilter& filter) {
        const std::span useful(scratch_.useful.data(), names.size());
        scratch_.batch.draw(frame_, names, filter, buffer_, useful, work_);
        return useful;
    }

    void draw_host_occluders() {
        std::vector<PolygonName>& names = scratch_.trials;
        const auto flush = [&] {
            if (!names.empty()) draw(names, {});
            names.clear();
        };
        for (std::uint32_t index = 0; index < frame_.library.host_occluders().size(); ++index) {
            const PlacedOccluder occluder(frame_, index | host_occluder_bit);
            if (occluder.mesh == nullptr) continue;
            ++work_.occluders;
            for (std::uint32_t polygon = 0; polygon < occluder.mesh->polygons.size(); ++polygon) {
                names.push_back({index | host_occluder_bit, polygon});
                if (names.size() == Effort::most_polygons) flush();
            }
        }
        flush();
    }

    [[nodiscard]] PolygonFilter filter(const DepthBuffer* hidden_in) const {
        return {effort_.replayed_pixels, hidden_in, effort_.least_gain, effort_.detail};
    }

    void replay() {
        history_.polygons.record_replay(draw(history_.polygons.names(), filter(nullptr)));
    }

    /// Calls `test(visit, notes, work)` on all threads.
    template <typename Test>
    void test_visits(Test test) {
        const auto jobs = static_cast<std::uint32_t>(std::min<std::size_t>(
            frame_.workers.threads(), 1 + visits_.size() / least_leaves_in_job));
        const std::size_t leaves_in_turn = visits_.size() / (std::size_t{16} * jobs) + 1;
        std::atomic<std::size_t> next = 0;
        std::atomic<std::uint32_t> rectangles = 0;
        std::atomic<std::uint32_t> faces = 0;
        frame_.workers.for_each(jobs, [&](std::uint32_t /*job*/) {
            Work work;
            for (std::size_t first = 0;
                 (first = next.fetch_add(leaves_in_turn)) < visits_.size();) {
                const std::size_t end = std::min(first + leaves_in_turn, visits_.size());
                for (std::size_t index = first; index < end; ++index) {
                    test(visits_[index], scratch_.notes[index], work);
                }
            }
            rectangles += work.rectangles;
            faces += work.faces;
        });
        work_.rectangles += rectangles;
        work_.faces += faces;
    }

    void test_hierarchy() {
        const auto narrow = [&](const Node& node, LaneMask lanes) {
            work_.rectangles += std::popcount(lanes);
            return tester_.test_children(node, lanes);
        };
        walk_leaves(scene_, frame_.frustum, narrow, [&](std::uint32_t leaf, PlaneMask crossed) {
            visits_.push_back({leaf, crossed});
            return true;
        });

        scratch_.notes.resize(visits_.size());
        scratch_.demand.clear(buffer_.width, buffer_.height);
        test_visits([&](LeafVisit& visit, LeafNotes& notes, Work& work) {
            const LaneMask in_view = test_leaf(scene_, frame_.frustum, visit.leaf, visit.crossed);
            visit.lanes = in_view;
            notes.is_new = notes.is_due = notes.is_large = 0;
            if (is_bounded(visit) && in_view != 0) test_first(visit, notes, work);
        });
    }

    [[nodiscard]] bool is_bounded(const LeafVisit& visit) const {
        return !scene_.hierarchy.leaves[visit.leaf].unbounded;
    }

    [[nodiscard]] const LeafWords& slots_of(const LeafVisit& visit) const {
        return scene_.hierarchy.lanes[visit.leaf].slots;
    }

    [[nodiscard]] bool is_turn(std::uint32_t slot, std::uint32_t period) const {
        return ((slot + history_.frame) & (period - 1)) == 0;
    }

    void test_first(LeafVisit& visit, LeafNotes& notes, Work& work) const {
        work.rectangles += std::popcount(visit.lanes);
        ScreenBoxes boxes;
        LaneMask shown = tester_.test_rects(scene_, visit.leaf, visit.lanes, boxes);
        const LeafWords& slots = slots_of(visit);
        const auto last_frame = static_cast<std::uint8_t>(history_.frame - 1);
        LaneMask is_new = 0;
        LaneMask tested = 0;
        for_each_lane(shown, [&](std::uint32_t lane) {
            const std::uint32_t slot = slots[lane];
            const std::uint32_t period = effort_.test_period(frame_.library.size(slot).triangles);
            is_new |= LaneMask{history_.last_seen[slot] != last_frame} << lane;
            tested |= LaneMask{is_turn(slot, period)} << lane;
        });
        if (work_.polygons != 0) {
            shown &= ~tester_.find_hidden(scene_, visit.leaf, tested | is_new, boxes);
            work.faces += std::popcount(tested | is_new);
        }
        visit.lanes = shown;

        const bool is_moving = scene_.hierarchy.leaves[visit.leaf].moving;
        LaneMask is_due = is_new;
        LaneMask is_worthy = 0;
        LaneMask is_large = 0;
        std::size_t count = 0;
        for_each_lane(shown, [&](std::uint32_t lane) {
            const OccluderLibrary& library = frame_.library;
            const InstanceSize size = is_moving ? library.measure(scene_.instances[slots[lane]])
                                                : library.size(slots[lane]);
            const float side = size.polygon_side();
            is_due |= LaneMask{is_turn(slots[lane], effort_.trial_period)} << lane;
            is_worthy |= LaneMask{side > least_side_ * boxes.least_w[lane]} << lane;
            is_large |= LaneMask{side > large_side_ * boxes.least_w[lane]} << lane;
            notes.demands[count++] = scratch_.demand.demand_of(
                boxes.rect(lane), boxes.nearest[lane], effort_.worth_of(size.triangles));
        });
        notes.is_new = is_new & shown;
        notes.is_due = is_due & is_worthy;
        notes.is_large = is_large;
    }

    /// Also fills the demand map. Returns whether so little is left of the last frame that this one
    /// must start afresh.
    bool find_candidates() {
        const auto nearness_of = [&](std::size_t index, std::uint32_t lane) {
            const int rank = std::popcount(visits_[index].lanes & first_lanes(lane));
            return scratch_.notes[index].demands[rank].nearness;
        };
        std::size_t staying = 0;
        std::size_t arriving = 0;
        std::uint16_t farthest_arrival = 0xFFFF;
        for (std::size_t index = 0; index < visits_.size(); ++index) {
            // Other cores have just written them.
            if (const std::size_t ahead = index + 6; ahead < visits_.size()) {
                prefetch(scratch_.notes[ahead].is_new);
                for (int rank = 4; rank < std::popcount(visits_[ahead].lanes); rank += 8) {
                    prefetch(scratch_.notes[ahead].demands[rank]);
                }
            }
            const LeafVisit& visit = visits_[index];
            if (!is_bounded(visit)) continue;
            const LeafNotes& notes = scratch_.notes[index];
            arriving += std::popcount(notes.is_new);
            staying += std::popcount(visit.lanes & ~notes.is_new);
            for (int rank = 0; rank < std::popcount(visit.lanes); ++rank) {
                scratch_.demand.add(notes.demands[rank]);
            }
            for_each_lane(notes.is_new, [&](std::uint32_t lane) {
                farthest_arrival = std::min(farthest_arrival, nearness_of(index, lane));
            });
        }
        scratch_.candidates.clear();
        for (std::uint32_t index = 0; index < visits_.size(); ++index) {
            const LeafNotes& notes = scratch_.notes[index];
            for_each_lane(notes.is_due | notes.is_large, [&](std::uint32_t lane) {
                const bool is_due = (notes.is_due >> lane & 1U) != 0;
                const std::uint16_t nearness = nearness_of(index, lane);
                if (!is_due && nearness <= farthest_arrival) return;
                scratch_.candidates.push_back({slots_of(visits_[index])[lane],
                                               index * leaf_size + lane, nearness,
                                               !is_due && !effort_.retries_all});
            });
        }
        return arriving > cut_ratio * staying;
    }

    /// Moves up to `wanted` candidates that still show to the front, and returns them. `rest` loses
    /// all that were looked at.
    std::span<Candidate> take_shown(std::span<Candidate>& rest, std::size_t wanted) {
        std::size_t shown = 0;
        std::size_t taken = 0;
        for (; taken < rest.size() && shown < wanted; ++taken) {
            LeafVisit& visit = visits_[rest[taken].item / leaf_size];
            const LaneMask lane = LaneMask{1} << rest[taken].item % leaf_size;
            ScreenBoxes boxes;
            if (tester_.test_rects(scene_, visit.leaf, lane, boxes) != 0) {
                rest[shown++] = rest[taken];
            } else {
                visit.lanes &= ~lane;
            }
        }
        work_.rectangles += static_cast<std::uint32_t>(taken);
        return std::exchange(rest, rest.subspan(taken)).first(shown);
    }

    /// Returns whether any polygon brought a pixel nearer.
    bool try_polygons(std::span<const Candidate> candidates, bool fronts_only, std::size_t& room) {
        const OccluderSearch::Context context{frame_,          effort_,           buffer_,
                                              scratch_.demand, history_.polygons, fronts_only};
        std::vector<PolygonName>& trials = scratch_.trials;
        work_.occluders += static_cast<std::uint32_t>(candidates.size());
        while (!candidates.empty() && trials.size() < room) {
            candidates =
                candidates.subspan(scratch_.search.choose(context, candidates, room, trials));
        }
        room -= trials.size();
        const auto useful = draw(trials, filter(&buffer_));
        history_.polygons.record_trials(trials, useful);
        trials.clear();
        return std::find(useful.begin(), useful.end(), 1) != useful.end();
    }

    /// Returns whether any was drawn. Many candidates are taken from near to far, in rounds of
    /// doubling size, so that the near ones spare the work on most of the far ones.
    bool try_candidates() {
        const bool is_cut = find_candidates();
        std::span<Candidate> rest = scratch_.candidates;
        std::size_t round =
            is_cut ? first_round_after_cut
                   : std::min(least_first_round + history_.turnover.kept / 2, greatest_first_round);
        if (rest.size() > round) {
            std::sort(rest.begin(), rest.end(), [](const Candidate& a, const Candidate& b) {
                return std::tie(b.nearness, a.slot) < std::tie(a.nearness, b.slot);
            });
        }
        const bool fronts_only =
            !is_cut && effort_.trial_period > 1 && history_.frame % back_face_period != 0;
        const std::uint32_t drawn_before = work_.polygons;
        bool improved = false;
        for (std::size_t room = is_cut ? Effort::most_polygons : effort_.most_trials;
             !rest.empty() && room != 0 && !scratch_.batch.is_exhausted(); round *= 2) {
            const std::size_t count = std::min(round, rest.size());
            const auto taken = improved ? take_shown(rest, count)
                                        : std::exchange(rest, rest.subspan(count)).first(count);
            improved |= try_polygons(taken, fronts_only, room);
        }
        return work_.polygons != drawn_before;
    }

    void test_newcomers_again() {
        test_visits([&](LeafVisit& visit, const LeafNotes& notes, Work& work) {
            const LaneMask lanes = visit.lanes & notes.is_new;
            if (lanes == 0) return;
            ScreenBoxes boxes;
            const LaneMask shown = tester_.test_rects(scene_, visit.leaf, lanes, boxes);
            visit.lanes ^= lanes ^ shown ^ tester_.find_hidden(scene_, visit.leaf, shown, boxes);
            work.rectangles += std::popcount(lanes);
            work.faces += std::popcount(shown);
        });
    }

    void remember() {
        history_.polygons.end_frame();
        std::size_t kept = 0;
        std::size_t arrived = 0;
        const auto frame = static_cast<std::uint8_t>(history_.frame);
        for (std::size_t index = 0; index < visits_.size(); ++index) {
            const LeafVisit& visit = visits_[index];
            kept += std::popcount(visit.lanes);
            arrived += std::popcount(visit.lanes & scratch_.notes[index].is_new);
            const LeafWords& slots = slots_of(visit);
            for_each_lane(visit.lanes,
                          [&](std::uint32_t lane) { history_.last_seen[slots[lane]] = frame; });
        }
        constexpr float smoothing = 0.25F;
        Turnover& turnover = history_.turnover;
        const float share = static_cast<float>(arrived) / static_cast<float>(kept + 1);
        if (turnover.kept != 0) turnover.arrivals += (share - turnover.arrivals) * smoothing;
        turnover.kept = kept;
    }

    const FrameView& frame_;
    const SceneData& scene_;
    const Effort effort_;
    /// The sides of squares that cover the least and the large polygons' pixels where w is 1.
    const float least_side_, large_side_;
    OcclusionHistory& history_;
    OcclusionScratch& scratch_;
    DepthBuffer& buffer_;
    std::vector<LeafVisit>& visits_;
    const BoxTester tester_;
    Work work_;
};

}  // namespace

OcclusionScratch::OcclusionScratch(std::uint32_t threads)
    : batch(threads), useful(std::max(Effort::most_polygons, PolygonMemory::capacity)) {
    trials.reserve(Effort::most_polygons);
}

Work cull_occluded(const FrameView& frame, Search search, OcclusionHistory& history,
                   OcclusionScratch& scratch, DepthBuffer& buffer, std::vector<LeafVisit>& visits) {
    // All that can allocate comes first, and only when the scene or the viewport has grown.
    const SceneData& scene = frame.scene;
    history.polygons.reserve();
    history.last_seen.reserve(scene.instances.capacity());
    history.last_seen.resize(scene.instances.size());
    scratch.candidates.clear();
    scratch.candidates.reserve(scene.instances.capacity());
    scratch.notes.clear();
    scratch.notes.reserve(visits.capacity());
    buffer.clear(frame.view.viewport.width, frame.view.viewport.height);

    ++history.frame;
    return OcclusionPass(frame, search, history, scratch, buffer, visits).run();
}

}  // namespace sightline
