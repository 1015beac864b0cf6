#pragma once

#include <algorithm>
#include <functional>
#include <limits>
#include <string_view>

#include "renderer/method.hpp"
#include "renderer/stopwatch.hpp"
#include "sites.hpp"

namespace sightline::sweep {

struct Cost {
    double ms = 0;
    double bytes = 0;
};

using Report = std::function<void(std::string_view name, const Cost& cost)>;

/// The least of what `run` returns, over as many runs as fit in a third of a second, from 2 to 9.
template <typename Run>
double least_ms(const Run& run) {
    const tools::Stopwatch all;
    double least = std::numeric_limits<double>::infinity();
    for (int i = 0; i < 9 && (i < 2 || all.milliseconds() < 333); ++i)
        least = std::min(least, run());
    return least;
}

void sweep_cpp(const Site& site, const Report& report);
void sweep_c(const Site& site, const Report& report);
void sweep_device(const Site& site, tools::Method method, std::string_view name,
                  const Report& report);

}  // namespace sightline::sweep
