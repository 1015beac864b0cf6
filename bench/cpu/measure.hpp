#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "contender.hpp"
#include "renderer/stage.hpp"
#include "sightline/cpu.hpp"
#include "workload.hpp"

namespace sightline::bench {

enum class Clock : std::uint8_t {
    thread,  ///< The calling thread's CPU time, which other processes hardly disturb.
    wall,
};

double now_ms(Clock clock);

using ContenderMaker = std::function<std::unique_ptr<Contender>()>;

std::unique_ptr<Contender> make_ours(const Scene& scene, const CpuOptions& options);

struct Measurement {
    std::vector<double> frame_ms;  ///< The least of the repeats, which all do the same work.
    Amount kept;                   ///< In all frames.
    Amount over_floor;     ///< What was kept over the box floor, in the frames with a truth.
    std::size_t lost = 0;  ///< Ids of the truth that were culled.

    [[nodiscard]] double mean_ms() const;
    /// With the drawing of what was kept.
    [[nodiscard]] double mean_ms(const DrawCosts& costs) const;
    /// Over the mean, the first frame aside.
    [[nodiscard]] double worst_frame() const;
};

/// Gives every tenth frame of a walk that has no truths its box floor.
void add_floors(tools::Stage& stage, Walk& walk);

/// Plays the walk with a fresh contender of each maker in turn, `repeats` times.
std::vector<Measurement> measure(tools::Stage& stage, const Walk& walk,
                                 const std::vector<ContenderMaker>& makers, int repeats,
                                 Clock clock = Clock::thread);

}  // namespace sightline::bench
