#include "cli/bench_result.hpp"

#include <algorithm>

namespace sightline::cli {

double Row::mean(Figure figure) const {
    double sum = 0;
    for (const Sample& sample : samples) sum += sample.*figure;
    return sum / static_cast<double>(samples.size());
}

Row Row::with_dearer_draws(double added_ms) const {
    Row dearer = *this;
    for (Sample& sample : dearer.samples) {
        sample.host_ms += added_ms * sample.instances;
        sample.frame_ms = std::max(sample.frame_ms, sample.host_ms);
    }
    return dearer;
}

double speed_up(const Row& row, const Row& baseline) {
    // A clock may be too coarse for a frame that draws nothing.
    const double frame_ms = row.mean(&Sample::frame_ms);
    return frame_ms > 0 ? baseline.mean(&Sample::frame_ms) / frame_ms : 1;
}

const char* name_of(tools::Api api) {
    return api == tools::Api::vulkan ? "vulkan" : "opengl";
}

}  // namespace sightline::cli
