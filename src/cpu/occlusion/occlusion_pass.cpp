#include "cpu/occlusion/occlusion_pass.hpp"

#include <algorithm>
#include <atomic>
#include <tuple>

#include "cpu/occlusion/box_tester.hpp"

namespace sightline {
namespace {

// These trade time against tightness, never against safety. docs/performance-cpu.md has figures.

/// How much of `CpuOptions::occluder_share` a polygon must really cover, once it is projected.
constexpr float least_projected_share = 0.4F;
/// Its least width, as a share of the side of a square of that area.
constexpr float least_width_share = 0.3F;
/// A polygon is worth replaying if it brings some pixel this much nearer.
constexpr float least_gain = 1.1F;

/// The frames in which all visible instances get one trial,
constexpr std::uint32_t trial_period = 8;
/// of their largest polygons and of a moving window over the rest.
constexpr std::uint32_t largest_polygons = 64;
constexpr std::uint32_t window_polygons = 64;
/// One trial in so many includes the backs of two-sided surfaces. It has no factor in common with
/// `trial_period`, so that every instance gets such a trial.
constexpr std::uint32_t back_face_period = 3;
/// A visible instance with fewer triangles is presumed to stay so for one frame, or for three with
/// a quarter of them.
constexpr std::uint32_t heavy_triangles = 2000;
/// Drawing fewer triangles than this costs less than testing the faces of their box.
constexpr std::uint32_t cheap_triangles = 50;
constexpr std::size_t few_instances = 32;

/// The most polygons that each of steps 2 and 4 tries in a frame.
constexpr std::size_t spread_budget = 1024;
constexpr std::size_t thorough_budget = 1 << 16;
constexpr std::uint32_t newcomer_polygons = 128;
constexpr std::size_t first_round_polygons = 128;

/// So many newcomers for each instance that stays in view mean that the camera has cut.
constexpr std::size_t cut_ratio = 32;

constexpr std::size_t least_leaves_in_job = 12;
constexpr std::size_t leaves_in_turn = 4;

class OcclusionPass {
public:
    OcclusionPass(const FrameView& frame, Effort effort, OcclusionHistory& history,
                  OcclusionScratch& scratch, DepthBuffer& buffer, std::vector<LeafVisit>& visits)
        : frame_(frame),
          scene_(frame.scene),
          thorough_(effort == Effort::thorough),
          least_pixels_(frame.options.occluder_share *
                        static_cast<float>(buffer.width * buffer.height)),
          least_side_at_unit_w_(
              static_cast<float>(std::sqrt(least_pixels_) / frame.screen.pixels_per_unit)),
          // With few in view, testing all costs next to nothing.
          least_tested_triangles_(history.visible_count < few_instances ? 0 : cheap_triangles),
          history_(history),
          scratch_(scratch),
          buffer_(buffer),
          visits_(visits),
          tester_(frame.screen, buffer) {}

    CpuCounters run() {
        scratch_.batch.restart();
        draw_host_occluders();
        if (frame_.options.automatic_occluders) {
            replay();
            try_last_visible();
        }
        test_hierarchy();
        if (frame_.options.automatic_occluders) try_newcomers();
        remember();
        return counters_;
    }

private:
    std::span<const std::uint8_t> draw(std::span<const PolygonName> names,
                                       const PolygonFilter& filter) {
        const std::span useful(scratch_.useful.data(), names.size());
        counters_.polygons += scratch_.batch.draw(frame_, names, filter, buffer_, useful);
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
            ++counters_.occluders;
            for (std::uint32_t polygon = 0; polygon < occluder.mesh->polygons.size(); ++polygon) {
                names.push_back({index | host_occluder_bit, polygon});
                if (names.size() == thorough_budget) flush();
            }
        }
        flush();
    }

    [[nodiscard]] Detail detail() const { return thorough_ ? Detail::fine : Detail::usual; }

    [[nodiscard]] PolygonFilter filter(const DepthBuffer* hidden_in) const {
        // In a parallel projection, the ratio of two nearnesses means nothing.
        const float gain = frame_.screen.eye.w == 0 ? 1 : least_gain;
        const float area = least_pixels_ * least_projected_share;
        return {area, std::sqrt(area) * least_width_share, hidden_in, gain, detail()};
    }

    void replay() {
        const auto useful = draw(history_.polygons.names(), filter(nullptr));
        history_.polygons.record_replay(useful);
    }

    [[nodiscard]] OccluderSize measure(std::uint32_t slot) const {
        return measure_occluder(PlacedOccluder(frame_, slot), frame_.screen, least_pixels_,
                                detail());
    }

    /// Queues at most `room` of an occluder's polygons.
    void queue_trial(std::uint32_t slot, const OccluderSize& size, std::size_t room, bool all) {
        const std::uint32_t count = size.polygons;
        if (count == 0) return;
        ++counters_.occluders;
        const auto queue = [&](std::uint32_t first, std::uint32_t most) {
            const auto taken =
                static_cast<std::uint32_t>(std::min<std::size_t>({most, count - first, room}));
            history_.polygons.append_unknown(slot, first, first + taken, scratch_.trials);
            room -= taken;
        };
        const std::uint32_t window = size.adds_up ? 8 * window_polygons : window_polygons;
        if (all || count <= largest_polygons + window) return queue(0, count);
        const std::uint32_t windows = (count - largest_polygons - 1) / window + 1;
        queue(0, largest_polygons);
        queue(largest_polygons + history_.frame / trial_period % windows * window, window);
    }

    /// Returns whether any of the queued polygons brought a pixel nearer.
    bool draw_trials(bool fronts_only) {
        if (scratch_.trials.empty()) return false;
        PolygonFilter trial_filter = filter(&buffer_);
        trial_filter.fronts_only = fronts_only;
        const auto useful = draw(scratch_.trials, trial_filter);
        history_.polygons.record_trials(scratch_.trials, useful);
        scratch_.trials.clear();
        return std::find(useful.begin(), useful.end(), 1) != useful.end();
    }

    void try_last_visible() {
        const std::size_t budget = thorough_ ? thorough_budget : spread_budget;
        const std::vector<std::uint32_t>& slots = history_.candidates;
        // The start moves, so that a budget that runs out does not always spare the same ones.
        std::size_t index = slots.empty() ? 0 : history_.frame * std::uint64_t{7919} % slots.size();
        for (std::size_t left = slots.size(); left != 0 && scratch_.trials.size() < budget;
             --left) {
            const std::uint32_t slot = slots[index];
            index = index + 1 == slots.size() ? 0 : index + 1;
            if (!thorough_ && ((slot + history_.frame) & (trial_period - 1)) != 0) continue;
            queue_trial(slot, measure(slot), budget - scratch_.trials.size(), thorough_);
        }
        draw_trials(!thorough_ && history_.frame % back_face_period != 0);
    }

    [[nodiscard]] bool was_visible(std::uint32_t slot) const {
        return history_.last_seen[slot] == static_cast<std::uint8_t>(history_.frame - 1);
    }

    /// Calls `test(visit, index)`, which returns how many boxes it tested, on all threads.
    /// `reads_much` says that the tests will look at most of the buffer.
    template <typename Test>
    void test_visits(bool reads_much, Test test) {
        const auto jobs = static_cast<std::uint32_t>(std::min<std::size_t>(
            frame_.workers.threads(), 1 + visits_.size() / least_leaves_in_job));
        std::atomic<std::size_t> next = 0;
        std::atomic<std::uint32_t> tested = 0;
        frame_.workers.for_each(jobs, [&](std::uint32_t /*job*/) {
            if (jobs > 1 && reads_much && next < visits_.size()) buffer_.prefetch_floors();
            std::uint32_t count = 0;
            for (std::size_t first = 0;
                 (first = next.fetch_add(leaves_in_turn)) < visits_.size();) {
                const std::size_t end = std::min(first + leaves_in_turn, visits_.size());
                for (std::size_t index = first; index < end; ++index) {
                    count += test(visits_[index], index);
                }
            }
            tested += count;
        });
        counters_.boxes_tested += tested;
    }

    void test_hierarchy() {
        const auto narrow = [&](const Node& node, LaneMask lanes) {
            counters_.boxes_tested += std::popcount(lanes);
            return tester_.test_children(node, lanes);
        };
        walk_leaves(scene_, frame_.frustum, narrow, [&](std::uint32_t leaf, PlaneMask crossed) {
            visits_.push_back({leaf, crossed});
            return true;
        });

        scratch_.notes.resize(visits_.size());
        test_visits(true, [&](LeafVisit& visit, std::size_t index) {
            const LaneMask in_view = test_leaf(scene_, frame_.frustum, visit.leaf, visit.crossed);
            ScreenBoxes boxes;
            visit.lanes = test_instances(visit, in_view, boxes);
            scratch_.notes[index] = take_notes(visit, boxes);
            return std::popcount(in_view);
        });
    }

    [[nodiscard]] std::uint32_t slot_of(const LeafVisit& visit, std::uint32_t lane) const {
        return scene_.hierarchy.lanes[visit.leaf].slots[lane];
    }

    [[nodiscard]] LaneMask test_instances(const LeafVisit& visit, LaneMask lanes,
                                          ScreenBoxes& boxes) const {
        return tester_.test_instances(scene_, visit.leaf, lanes, boxes, [&](std::uint32_t slot) {
            if (thorough_) return true;
            const std::uint32_t triangles = frame_.library.size(slot).triangles;
            const std::uint32_t period = triangles >= heavy_triangles       ? 1
                                         : triangles >= heavy_triangles / 4 ? 2
                                                                            : 4;
            const bool presumed_visible =
                ((slot + history_.frame) & (period - 1)) != 0 && was_visible(slot);
            return !presumed_visible && triangles >= least_tested_triangles_;
        });
    }

    [[nodiscard]] LaneMask test_again(const LeafVisit& visit, LaneMask lanes) const {
        ScreenBoxes boxes;
        return test_instances(visit, lanes, boxes);
    }

    [[nodiscard]] OcclusionScratch::LeafNotes take_notes(const LeafVisit& visit,
                                                         const ScreenBoxes& boxes) const {
        OcclusionScratch::LeafNotes notes{};
        if (scene_.hierarchy.leaves[visit.leaf].unbounded) return notes;
        for_each_lane(visit.lanes, [&](std::uint32_t lane) {
            const std::uint32_t slot = slot_of(visit, lane);
            const float side = frame_.library.size(slot).polygon_side();
            notes.is_new |= LaneMask{!was_visible(slot)} << lane;
            notes.is_large |= LaneMask{side > least_side_at_unit_w_ * boxes.least_w[lane]} << lane;
        });
        return notes;
    }

    /// Lists those that are worth drawing. Returns whether so little is left of the last frame that
    /// this one must start afresh.
    bool find_newcomers() {
        scratch_.newcomers.clear();
        std::size_t staying = 0;
        std::size_t arriving = 0;
        for (std::uint32_t index = 0; index < visits_.size(); ++index) {
            const LaneMask new_lanes = scratch_.notes[index].is_new;
            arriving += std::popcount(new_lanes);
            staying += std::popcount(visits_[index].lanes & ~new_lanes);
            for_each_lane(new_lanes & scratch_.notes[index].is_large, [&](std::uint32_t lane) {
                const std::uint32_t slot = slot_of(visits_[index], lane);
                const OccluderSize size = measure(slot);
                if (size.polygons != 0) scratch_.newcomers.push_back({size, slot, index, lane});
            });
        }
        return arriving > cut_ratio * staying;
    }

    void try_newcomers() {
        const bool all = find_newcomers() || thorough_;
        std::vector<OcclusionScratch::Newcomer>& newcomers = scratch_.newcomers;
        std::sort(newcomers.begin(), newcomers.end(), [](const auto& a, const auto& b) {
            return std::tie(a.size.distance, a.slot) < std::tie(b.size.distance, b.slot);
        });

        // Rounds of doubling size, so that the near ones spare the work on most of the far ones.
        std::size_t room = all ? thorough_budget : spread_budget;
        std::size_t round = first_round_polygons;
        bool improved = false;
        for (const OcclusionScratch::Newcomer& newcomer : newcomers) {
            if (improved) {
                ++counters_.boxes_tested;
                LeafVisit& visit = visits_[newcomer.visit];
                const LaneMask lane = LaneMask{1} << newcomer.lane;
                if (test_again(visit, lane) == 0) {
                    visit.lanes ^= lane;
                    continue;
                }
            }
            // The largest polygons of many newcomers hide more than all those of a few.
            OccluderSize size = newcomer.size;
            if (!all) size.polygons = std::min(size.polygons, newcomer_polygons);
            queue_trial(newcomer.slot, size, room - scratch_.trials.size(), all);
            if (scratch_.trials.size() < std::min(round, room)) continue;
            room -= scratch_.trials.size();
            round *= 2;
            improved |= draw_trials(false);
            if (room == 0) break;
        }
        if (!draw_trials(false) && !improved) return;

        test_visits(false, [&](LeafVisit& visit, std::size_t index) {
            const LaneMask lanes = visit.lanes & scratch_.notes[index].is_new;
            visit.lanes ^= lanes ^ test_again(visit, lanes);
            return std::popcount(lanes);
        });
    }

    void remember() {
        history_.polygons.end_frame();
        history_.candidates.clear();
        history_.visible_count = 0;
        for (std::size_t index = 0; index < visits_.size(); ++index) {
            const LeafVisit& visit = visits_[index];
            history_.visible_count += std::popcount(visit.lanes);
            for_each_lane(visit.lanes, [&](std::uint32_t lane) {
                history_.last_seen[slot_of(visit, lane)] =
                    static_cast<std::uint8_t>(history_.frame);
            });
            for_each_lane(visit.lanes & scratch_.notes[index].is_large, [&](std::uint32_t lane) {
                history_.candidates.push_back(slot_of(visit, lane));
            });
        }
    }

    const FrameView& frame_;
    const SceneData& scene_;
    const bool thorough_;
    const float least_pixels_;
    const float least_side_at_unit_w_;
    const std::uint32_t least_tested_triangles_;
    OcclusionHistory& history_;
    OcclusionScratch& scratch_;
    DepthBuffer& buffer_;
    std::vector<LeafVisit>& visits_;
    const BoxTester tester_;
    CpuCounters counters_;
};

}  // namespace

OcclusionScratch::OcclusionScratch(std::uint32_t threads)
    : batch(threads), useful(std::max(thorough_budget, PolygonMemory::capacity)) {
    trials.reserve(thorough_budget);
}

CpuCounters cull_occluded(const FrameView& frame, Effort effort, OcclusionHistory& history,
                          OcclusionScratch& scratch, DepthBuffer& buffer,
                          std::vector<LeafVisit>& visits) {
    // All that can allocate comes first, and only when the scene or the viewport has grown.
    const SceneData& scene = frame.scene;
    history.polygons.reserve();
    history.candidates.reserve(scene.instances.capacity());
    history.last_seen.resize(scene.instances.size());
    scratch.newcomers.reserve(scene.instances.capacity());
    scratch.notes.reserve(visits.capacity());
    buffer.clear(frame.view.viewport.width, frame.view.viewport.height);

    ++history.frame;
    return OcclusionPass(frame, effort, history, scratch, buffer, visits).run();
}

}  // namespace sightline
