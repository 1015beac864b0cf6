// Times the same work through C and through C++: bench_c [INSTANCES [ROUNDS]]

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

#include "work.h"

namespace {

constexpr std::array<float, 24> corners{-1, -1, -1, 1, -1, -1, -1, 1, -1, 1, 1, -1,
                                        -1, -1, 1,  1, -1, 1,  -1, 1, 1,  1, 1, 1};
constexpr std::array<std::uint32_t, 36> faces{0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                                              2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5};
constexpr std::array<float, 16> projection{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -1, 0, 0, -0.1F, 0};

constexpr std::array step_names{"add and commit", "move singly and commit",
                                "move together and commit", "cull"};
constexpr int frames = 8;

struct Round {
    std::array<double, step_names.size()> milliseconds{};
    std::size_t visible = 0;
};

template <typename Step>
double time_of(Step step) {
    const auto start = std::chrono::steady_clock::now();
    step();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
        .count();
}

template <typename Step>
double time_per_frame(Step step) {
    return time_of([&] {
               for (int frame = 0; frame < frames; ++frame) step(0.05 * frame);
           }) /
           frames;
}

Round run(const Work& work, const Input& input) {
    Round round;
    void* state = nullptr;
    round.milliseconds = {
        time_of([&] { state = work.build(&input); }),
        time_per_frame([&](double height) { work.move_singly(state, height); }),
        time_per_frame([&](double height) { work.move_together(state, height); }),
        time_per_frame([&](double height) { round.visible += work.cull(state, height); })};
    work.destroy(state);
    return round;
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

}  // namespace

int main(int argc, char** argv) {
    const int count = argc > 1 ? std::atoi(argv[1]) : 100000;
    const int rounds = argc > 2 ? std::atoi(argv[2]) : 41;
    if (argc > 3 || count < 1 || rounds < 1) {
        std::fputs("Usage: bench_c [INSTANCES [ROUNDS]]\n", stderr);
        return 2;
    }

    std::mt19937 random(1);
    const double reach = 3 * std::sqrt(count);
    std::uniform_real_distribution<double> across(-reach, reach);
    std::vector<double> places;
    for (int i = 0; i < count; ++i)
        places.insert(places.end(), {across(random), 0, across(random)});
    const Input input{corners.data(), faces.data(), places.data(),
                      static_cast<std::uint32_t>(count), projection.data()};

    // The two take turns to go first, and each ratio is of neighbours in time.
    std::array<std::vector<double>, step_names.size()> times;
    std::array<std::vector<double>, step_names.size()> ratios;
    for (int round = 0; round < rounds; ++round) {
        Round c = run(round % 2 == 0 ? through_c : through_cpp, input);
        Round cpp = run(round % 2 == 0 ? through_cpp : through_c, input);
        if (round % 2 != 0) std::swap(c, cpp);
        if (c.visible != cpp.visible) {
            std::fprintf(stderr, "C sees %zu instances and C++ %zu\n", c.visible, cpp.visible);
            return 1;
        }
        for (std::size_t step = 0; step < step_names.size(); ++step) {
            times[step].push_back(cpp.milliseconds[step]);
            ratios[step].push_back(c.milliseconds[step] / cpp.milliseconds[step]);
        }
    }
    std::printf("%-26s %10s %10s\n", "Medians", "C++, ms", "C / C++");
    for (std::size_t step = 0; step < step_names.size(); ++step) {
        std::printf("%-26s %10.4f %10.3f\n", step_names[step], median(times[step]),
                    median(ratios[step]));
    }
}
