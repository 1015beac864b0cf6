#include "measure.hpp"

#include <algorithm>
#include <cmath>
#include <ctime>
#include <numeric>

#include "box_floor.hpp"
#include "renderer/errors.hpp"

namespace sightline::bench {
namespace {

class Ours : public Contender {
public:
    Ours(const Scene& scene, const CpuOptions& options)
        : culler_(tools::or_throw(CpuCuller::create(scene, options))) {}

    std::span<const std::uint32_t> cull(const View& view) override {
        return tools::or_throw(culler_.cull(view));
    }

private:
    CpuCuller culler_;
};

constexpr double sway_distance = 0.25;

/// Sways every tenth instance on a small circle.
class Swayer {
public:
    explicit Swayer(tools::Stage& stage) : stage_(stage) {
        for (std::uint32_t id = 0; id < stage.model().instances.size(); id += 10) {
            ids_.push_back(id);
            at_rest_.push_back(stage.model().instances[id].transform);
        }
    }

    std::span<const std::uint32_t> sway(std::size_t frame, double amplitude) {
        for (std::size_t index = 0; index < ids_.size(); ++index) {
            Transform transform = at_rest_[index];
            const double phase = static_cast<double>(frame) * 0.1 + static_cast<double>(index);
            transform.position[0] += amplitude * std::sin(phase);
            transform.position[2] += amplitude * std::cos(phase);
            stage_.move(ids_[index], transform);
        }
        stage_.commit();
        return ids_;
    }

private:
    tools::Stage& stage_;
    std::vector<std::uint32_t> ids_;
    std::vector<Transform> at_rest_;
};

std::size_t count_lost(const Truth& truth, std::span<const std::uint32_t> ids) {
    std::vector<std::uint32_t> kept(ids.begin(), ids.end());
    std::ranges::sort(kept);
    return std::ranges::count_if(
        truth.visible, [&](std::uint32_t id) { return !std::ranges::binary_search(kept, id); });
}

double mean_of(const std::vector<double>& values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

void play(tools::Stage& stage, const Walk& walk, Contender& contender, Clock clock,
          Measurement& result) {
    Swayer swayer(stage);
    const bool is_first = result.frame_ms.empty();
    result.frame_ms.resize(walk.views.size(), HUGE_VAL);
    Amount kept;
    Amount floor;
    for (std::size_t frame = 0; frame < walk.views.size(); ++frame) {
        if (walk.moves_instances) contender.moved(swayer.sway(frame, sway_distance));
        const double start = now_ms(clock);
        const std::span<const std::uint32_t> ids = contender.cull(walk.views[frame]);
        result.frame_ms[frame] = std::min(result.frame_ms[frame], now_ms(clock) - start);
        if (!is_first) continue;

        const Amount amount = amount_of(stage.model(), ids);
        result.kept += amount;
        if (const auto truth = walk.truths.find(frame); truth != walk.truths.end()) {
            result.lost += count_lost(truth->second, ids);
            kept += amount;
            floor += truth->second.floor;
        }
    }
    if (is_first) {
        result.over_floor = {kept.instances / floor.instances, kept.triangles / floor.triangles};
    }
    if (walk.moves_instances) swayer.sway(0, 0);
}

}  // namespace

double now_ms(Clock clock) {
    timespec time{};
    clock_gettime(clock == Clock::thread ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC, &time);
    return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) * 1e-6;
}

std::unique_ptr<Contender> make_ours(const Scene& scene, const CpuOptions& options) {
    return std::make_unique<Ours>(scene, options);
}

double Measurement::mean_ms() const {
    return mean_of(frame_ms);
}

double Measurement::mean_ms(const DrawCosts& costs) const {
    const double drawing_ns = kept.instances * costs.draw_ns + kept.triangles * costs.triangle_ns;
    return mean_ms() + drawing_ns * 1e-6 / static_cast<double>(frame_ms.size());
}

double Measurement::worst_frame() const {
    return *std::max_element(frame_ms.begin() + 1, frame_ms.end()) / mean_ms();
}

void add_floors(tools::Stage& stage, Walk& walk) {
    Swayer swayer(stage);
    const auto culler = make_ours(stage.scene(), {.back_off = false});
    for (std::size_t frame = 0; frame < walk.views.size(); frame += 10) {
        if (walk.moves_instances) swayer.sway(frame, sway_distance);
        const View& view = walk.views[frame];
        walk.truths[frame].floor = find_box_floor(stage.model(), view, culler->cull(view));
    }
    if (walk.moves_instances) swayer.sway(0, 0);
}

std::vector<Measurement> measure(tools::Stage& stage, const Walk& walk,
                                 const std::vector<ContenderMaker>& makers, int repeats,
                                 Clock clock) {
    std::vector<Measurement> results(makers.size());
    for (int repeat = 0; repeat < repeats; ++repeat) {
        for (std::size_t index = 0; index < makers.size(); ++index) {
            play(stage, walk, *makers[index](), clock, results[index]);
        }
    }
    return results;
}

}  // namespace sightline::bench
