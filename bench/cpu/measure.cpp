#include "measure.hpp"

#include <algorithm>
#include <cmath>
#include <ctime>
#include <numeric>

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

double triangles_of(const tools::Stage& stage, std::span<const std::uint32_t> ids) {
    std::uint64_t indices = 0;
    for (const std::uint32_t id : ids) indices += stage.range(id, 0).count;
    return static_cast<double>(indices) / 3;
}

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
    constexpr double sway_distance = 0.25;
    Swayer swayer(stage);
    const bool is_first = result.frame_ms.empty();
    result.frame_ms.resize(walk.views.size(), HUGE_VAL);
    double kept_triangles = 0;
    double floor_triangles = 0;
    for (std::size_t frame = 0; frame < walk.views.size(); ++frame) {
        if (walk.moves_instances) contender.moved(swayer.sway(frame, sway_distance));
        const double start = now_ms(clock);
        const std::span<const std::uint32_t> ids = contender.cull(walk.views[frame]);
        result.frame_ms[frame] = std::min(result.frame_ms[frame], now_ms(clock) - start);
        if (!is_first) continue;

        result.frame_triangles.push_back(triangles_of(stage, ids));
        if (const auto truth = walk.truths.find(frame); truth != walk.truths.end()) {
            result.lost += count_lost(truth->second, ids);
            kept_triangles += result.frame_triangles.back();
            floor_triangles += truth->second.floor_triangles;
        }
    }
    if (floor_triangles > 0) result.floor_ratio = kept_triangles / floor_triangles;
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

double Measurement::mean_triangles() const {
    return mean_of(frame_triangles);
}

double Measurement::worst_frame() const {
    return *std::max_element(frame_ms.begin() + 1, frame_ms.end()) / mean_ms();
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
