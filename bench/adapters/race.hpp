#pragma once

#include <cstdio>
#include <ctime>
#include <functional>
#include <string>
#include <vector>

#include "adapters/pixels.hpp"
#include "renderer/sample_paths.hpp"
#include "renderer/stopwatch.hpp"

namespace sightline::bench {

struct Runner {
    const char* name;
    std::function<tests::Pixels(const tools::Pose&)> draw;
    std::function<std::uint32_t()> count_draws{};
};

struct Course {
    /// PATH [WIDTH HEIGHT [STRIDE]]
    explicit Course(const std::vector<std::string>& words) : path(words.at(0)) {
        path.lens.width = words.size() > 2 ? std::stoi(words[1]) : 1280;
        path.lens.height = words.size() > 2 ? std::stoi(words[2]) : 720;
        if (words.size() > 3) stride = std::stoul(words[3]);
    }

    tests::SamplePath path;
    std::size_t stride = 1;
};

/// The runners take turns at each frame, and the first is the stock host. A frame includes reading
/// the picture back. One lap is not timed, so that each has uploaded all that it will draw.
inline void race(const Course& course, const std::vector<Runner>& runners) {
    struct Totals {
        double wall_ms = 0;
        double cpu_ms = 0;
        double draws = 0;
        std::size_t differing = 0;
    };
    std::vector<Totals> totals;
    double frames = 0;
    for (const std::size_t stride : {8 * course.stride, course.stride}) {
        totals.assign(runners.size(), {});
        frames = 0;
        for (std::size_t frame = 0; frame < course.path.poses.size(); frame += stride, ++frames) {
            tests::Pixels stock;
            for (std::size_t at = 0; at < runners.size(); ++at) {
                const std::clock_t start = std::clock();
                const tools::Stopwatch watch;
                const tests::Pixels pixels = runners[at].draw(course.path.poses[frame]);
                totals[at].wall_ms += watch.milliseconds();
                totals[at].cpu_ms +=
                    1000 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
                if (runners[at].count_draws) totals[at].draws += runners[at].count_draws();
                if (at == 0) stock = pixels;
                totals[at].differing += tests::count_differences(pixels, stock);
            }
        }
    }
    std::printf("%-10s %9s %9s %8s %8s %7s %9s\n", "", "frame_ms", "cpu_ms", "speed", "by_cpu",
                "draws", "differing");
    for (std::size_t at = 0; at < runners.size(); ++at) {
        const Totals& own = totals[at];
        std::printf("%-10s %9.2f %9.2f %8.2f %8.2f %7.0f %9zu\n", runners[at].name,
                    own.wall_ms / frames, own.cpu_ms / frames, totals[0].wall_ms / own.wall_ms,
                    totals[0].cpu_ms / own.cpu_ms, own.draws / frames, own.differing);
    }
}

}  // namespace sightline::bench
