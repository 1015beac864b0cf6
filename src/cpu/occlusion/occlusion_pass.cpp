#include "cpu/occlusion/occlusion_pass.hpp"

#include <algorithm>
#include <atomic>
#include <tuple>

#include "cpu/occlusion/box_tester.hpp"

namespace sightline {
namespace {

// These trade time against tightness. docs/performance-cpu.md gives the effect of each.

/// The least area of a polygon, as a share of the viewport: facing the eye at the nearest point of
/// its instance, and as it really projects.
constexpr float least_estimated_share = 100 / 2e6F;
constexpr float least_projected_share = 20 / 2e6F;

/// The frames in which all visible instances get one trial,
constexpr std::uint32_t trial_period = 8;
/// of their largest polygons and of a moving window over the rest.
constexpr std::uint32_t largest_polygons = 64;
constexpr std::uint32_t window_polygons = 64;
/// The frames for which a visible instance is presumed to stay so.
constexpr std::uint32_t retest_period = 2;

/// The most polygons that each of steps 2 and 4 tries in a frame.
constexpr std::size_t spread_budget = 1024;
constexpr std::size_t thorough_budget = 1 << 16;
constexpr std::size_t first_round_polygons = 128;

constexpr std::size_t leaves_in_job = 4;

class OcclusionPass {
public:
    OcclusionPass(const FrameView& frame, Effort effort, OcclusionHistory& history,
                  OcclusionScratch& scratch, DepthBuffer& buffer, std::vector<LeafVisit>& visits)
        : frame_(frame),
          scene_(frame.scene),
          thorough_(effort == Effort::thorough),
          pixels_(static_cast<float>(buffer.width) * static_cast<float>(buffer.height)),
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

    void replay() {
        const PolygonFilter filter{least_projected_share * pixels_};
        history_.polygons.record_replay(draw(history_.polygons.names(), filter));
    }

    [[nodiscard]] OccluderSize measure(std::uint32_t slot) const {
        return measure_occluder(PlacedOccluder(frame_, slot), frame_.screen,
                                least_estimated_share * pixels_);
    }

    /// Queues at most `room` of an occluder's first `count` polygons.
    void queue_trial(std::uint32_t slot, std::uint32_t count, std::size_t room, bool all) {
        if (count == 0) return;
        ++counters_.occluders;
        const auto queue = [&](std::uint32_t first, std::uint32_t size) {
            size = static_cast<std::uint32_t>(std::min<std::size_t>({size, count - first, room}));
            history_.polygons.append_unknown(slot, first, first + size, scratch_.trials);
            room -= size;
        };
        if (all || count <= largest_polygons + window_polygons) return queue(0, count);
        const std::uint32_t windows = (count - largest_polygons - 1) / window_polygons + 1;
        queue(0, largest_polygons);
        queue(largest_polygons + history_.frame / trial_period % windows * window_polygons,
              window_polygons);
    }

    /// Returns whether any of the queued polygons brought a pixel nearer.
    bool draw_trials() {
        if (scratch_.trials.empty()) return false;
        const auto useful = draw(scratch_.trials, {least_projected_share * pixels_, &buffer_});
        history_.polygons.record_trials(scratch_.trials, useful);
        scratch_.trials.clear();
        return std::find(useful.begin(), useful.end(), 1) != useful.end();
    }

    void try_last_visible() {
        const std::size_t budget = thorough_ ? thorough_budget : spread_budget;
        const std::vector<std::uint32_t>& slots = history_.visible;
        // The start moves, so that a budget that runs out does not always spare the same ones.
        std::size_t index = slots.empty() ? 0 : history_.frame * std::uint64_t{7919} % slots.size();
        for (std::size_t left = slots.size(); left != 0 && scratch_.trials.size() < budget;
             --left) {
            const std::uint32_t slot = slots[index];
            index = index + 1 == slots.size() ? 0 : index + 1;
            if (!thorough_ && ((slot + history_.frame) & (trial_period - 1)) != 0) continue;
            queue_trial(slot, measure(slot).polygons, budget - scratch_.trials.size(), thorough_);
        }
        draw_trials();
    }

    [[nodiscard]] bool was_visible(std::uint32_t slot) const {
        return history_.last_seen[slot] == static_cast<std::uint8_t>(history_.frame - 1);
    }

    /// Calls `test(visit, index)`, which returns how many boxes it tested, on all threads.
    template <typename Test>
    void test_visits(Test test) {
        std::atomic<std::uint32_t> tested = 0;
        frame_.workers.for_each_run(visits_.size(), leaves_in_job, [&](auto index, auto end) {
            std::uint32_t count = 0;
            for (; index < end; ++index) count += test(visits_[index], index);
            tested.fetch_add(count, std::memory_order_relaxed);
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

        const auto presumed = [&](std::uint32_t slot) {
            return !thorough_ && ((slot + history_.frame) & (retest_period - 1)) != 0 &&
                   was_visible(slot);
        };
        scratch_.new_lanes.resize(visits_.size());
        test_visits([&](LeafVisit& visit, std::size_t index) {
            const LaneMask in_view = test_leaf(scene_, frame_.frustum, visit.leaf, visit.crossed);
            visit.lanes = tester_.test_instances(scene_, visit.leaf, in_view, presumed);
            LaneMask new_lanes = 0;
            for_each_lane(visit.lanes, [&](std::uint32_t lane) {
                new_lanes |= LaneMask{!was_visible(slot_of(visit, lane))} << lane;
            });
            scratch_.new_lanes[index] = new_lanes;
            return std::popcount(in_view);
        });
    }

    [[nodiscard]] std::uint32_t slot_of(const LeafVisit& visit, std::uint32_t lane) const {
        return scene_.hierarchy.lanes[visit.leaf].slots[lane];
    }

    [[nodiscard]] LaneMask test_again(const LeafVisit& visit, LaneMask lanes) const {
        return tester_.test_instances(scene_, visit.leaf, lanes, [](auto) { return false; });
    }

    /// Lists those that are worth drawing. Returns whether so little is left of the last frame that
    /// this one must start afresh.
    bool find_newcomers() {
        scratch_.newcomers.clear();
        std::size_t staying = 0;
        std::size_t arriving = 0;
        for (std::uint32_t index = 0; index < visits_.size(); ++index) {
            const LaneMask new_lanes = scratch_.new_lanes[index];
            arriving += std::popcount(new_lanes);
            staying += std::popcount(visits_[index].lanes & ~new_lanes);
            for_each_lane(new_lanes, [&](std::uint32_t lane) {
                const std::uint32_t slot = slot_of(visits_[index], lane);
                const OccluderSize size = measure(slot);
                if (size.polygons != 0) scratch_.newcomers.push_back({size, slot, index, lane});
            });
        }
        return arriving > 4 * staying;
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
            queue_trial(newcomer.slot, newcomer.size.polygons, room - scratch_.trials.size(), all);
            if (scratch_.trials.size() < std::min(round, room)) continue;
            room -= scratch_.trials.size();
            round *= 2;
            improved |= draw_trials();
            if (room == 0) break;
        }
        if (!draw_trials() && !improved) return;

        test_visits([&](LeafVisit& visit, std::size_t index) {
            const LaneMask lanes = visit.lanes & scratch_.new_lanes[index];
            visit.lanes ^= lanes ^ test_again(visit, lanes);
            return std::popcount(lanes);
        });
    }

    void remember() {
        history_.polygons.end_frame();
        history_.visible.clear();
        for (const LeafVisit& visit : visits_) {
            for_each_lane(visit.lanes, [&](std::uint32_t lane) {
                const std::uint32_t slot = slot_of(visit, lane);
                history_.visible.push_back(slot);
                history_.last_seen[slot] = static_cast<std::uint8_t>(history_.frame);
            });
        }
    }

    const FrameView& frame_;
    const SceneData& scene_;
    const bool thorough_;
    const float pixels_;
    OcclusionHistory& history_;
    OcclusionScratch& scratch_;
    DepthBuffer& buffer_;
    std::vector<LeafVisit>& visits_;
    const BoxTester tester_;
    CpuCounters counters_;
};

}  // namespace

void OcclusionHistory::forget() {
    polygons.clear();
    visible.clear();
    ++frame;
}

OcclusionScratch::OcclusionScratch(std::uint32_t threads)
    : batch(threads), useful(std::max(thorough_budget, PolygonMemory::capacity)) {
    trials.reserve(thorough_budget);
}

CpuCounters cull_occluded(const FrameView& frame, Effort effort, OcclusionHistory& history,
                          OcclusionScratch& scratch, DepthBuffer& buffer,
                          std::vector<LeafVisit>& visits) {
    // All that can allocate comes first, and only when the scene or the viewport has grown.
    const SceneData& scene = frame.scene;
    if (history.frame == 0) history.forget();
    history.visible.reserve(scene.instances.capacity());
    history.last_seen.resize(scene.instances.size());
    scratch.newcomers.reserve(scene.instances.capacity());
    scratch.new_lanes.reserve(visits.capacity());
    buffer.clear(frame.view.viewport.width, frame.view.viewport.height);

    ++history.frame;
    return OcclusionPass(frame, effort, history, scratch, buffer, visits).run();
}

}  // namespace sightline
