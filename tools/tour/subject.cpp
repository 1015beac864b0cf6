#include "tour/subject.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "tour/placed.hpp"

namespace sightline::tools {
namespace {

/// A primitive that stands for others of its instance.
struct Sample {
    Extent extent;
    double instance_size = 0;
    double count = 0;  ///< Of the primitives that it stands for.
    /// Between their area and their number, so that neither a large plain marker nor a small
    /// detailed one outweighs a building.
    double weight = 0;
};

using Samples = std::span<Sample>;

/// Lines and points count for a little of the space that they span.
double area_of(const Placed& placed, const Corners& corners, double instance_size) {
    if (placed.topology() == Topology::triangles) return glm::length(normal_of(corners)) / 2;
    if (placed.topology() == Topology::lines)
        return std::pow(extent_of(corners).diagonal() / 30, 2);
    return std::pow(instance_size / 3, 2) / static_cast<double>(placed.count());
}

/// One of the `step` from `first`. Regular picks would keep step with a regular model.
std::size_t scattered(std::size_t first, std::size_t step, std::size_t end) {
    return first + (first * 2654435761U >> 8) % std::min(step, end - first);
}

std::vector<Sample> take_samples(const Model& model) {
    constexpr std::size_t most_instances = 16384;
    constexpr std::size_t budget = 2 * most_instances;
    const std::size_t instances = model.instances.size();
    const std::size_t stride = instances / most_instances + 1;
    const std::size_t quota = budget / (instances / stride + 1);
    std::vector<Sample> samples;
    for (std::size_t run = 0; run < instances; run += stride) {
        const Placed placed(model, model.instances[scattered(run, stride, instances)]);
        const double size = placed.extent().diagonal();
        const std::size_t step = placed.count() / quota + 1;
        for (std::size_t first = 0; first < placed.count(); first += step) {
            const Corners corners = placed.primitive(scattered(first, step, placed.count()));
            const Extent extent = extent_of(corners);
            const auto count = static_cast<double>(std::min(step, placed.count() - first));
            const double weight = count * std::pow(area_of(placed, corners, size), 2.0 / 3);
            if (std::isfinite(weight)) samples.push_back({extent, size, count, weight});
        }
    }
    return samples;
}

Sample sum_of(Samples samples) {
    Sample sum;
    for (const Sample& sample : samples) {
        sum.extent.add(sample.extent);
        sum.count += sample.count;
        sum.weight += sample.weight;
    }
    return sum;
}

void sort_along(int axis, Samples samples) {
    std::ranges::sort(samples, {}, [&](const Sample& sample) { return sample.extent.min[axis]; });
}

/// The weightier side of the widest empty slab, or nothing if none is wider than `least_gap`.
Samples beside_widest_gap(Samples samples, double least_gap) {
    int gap_axis = 0;
    std::size_t before_gap = 0;
    for (int axis = 0; axis < 3; ++axis) {
        sort_along(axis, samples);
        double reached = samples.front().extent.max[axis];
        for (std::size_t index = 1; index < samples.size(); ++index) {
            const Extent& extent = samples[index].extent;
            if (extent.min[axis] - reached > least_gap) {
                least_gap = extent.min[axis] - reached;
                gap_axis = axis;
                before_gap = index;
            }
            reached = std::max(reached, extent.max[axis]);
        }
    }
    if (before_gap == 0) return {};
    sort_along(gap_axis, samples);
    const Sample before = sum_of(samples.first(before_gap));
    const Sample after = sum_of(samples.subspan(before_gap));
    return std::pair(before.weight, before.count) >= std::pair(after.weight, after.count)
               ? samples.first(before_gap)
               : samples.subspan(before_gap);
}

/// Follows the weightier side of each wide gap, and settles on it where that enlarges the picture
/// enough. The more is left out, the more it must gain.
Samples without_far_parts(Samples samples) {
    constexpr double least_gap_share = 0.03;
    constexpr double least_gain = 2;
    constexpr double gain_among_specks = 20;
    constexpr int most_gaps = 64;
    Samples chosen = samples;
    Sample chosen_sum = sum_of(samples);
    Sample sum = chosen_sum;
    for (int gap = 0; gap < most_gaps && !samples.empty(); ++gap) {
        samples = beside_widest_gap(samples, least_gap_share * sum.extent.diagonal());
        sum = sum_of(samples);
        if (sum.extent.diagonal() == 0) break;
        const double share =
            sum.weight > 0 ? sum.weight / chosen_sum.weight : sum.count / chosen_sum.count;
        const double needed = std::min(least_gain / std::pow(share, 4), gain_among_specks / share);
        if (chosen_sum.extent.diagonal() >= needed * sum.extent.diagonal()) {
            chosen = samples;
            chosen_sum = sum;
        }
    }
    return chosen;
}

/// A backdrop is the lesser part of the primitives, and spans far more than all the rest.
template <typename Size>
Samples without_backdrop(Samples samples, const Size& size_of) {
    constexpr double least_gain = 12;
    const Sample all = sum_of(samples);
    const double greatest = all.extent.diagonal() / least_gain;
    const auto large = std::partition(samples.begin(), samples.end(), [&](const Sample& sample) {
        return size_of(sample) <= greatest;
    });
    if (large == samples.end()) return samples;
    const Samples rest = without_far_parts({samples.begin(), large});
    const Sample sum = sum_of(rest);
    const double size = sum.extent.diagonal();
    return 2 * sum.count >= all.count && size > 0 && size <= greatest ? rest : samples;
}

/// Halves the samples along their longest side, and keeps the denser half, until one is left.
Point heart_of(Samples samples) {
    while (samples.size() > 1) {
        const Point size = sum_of(samples).extent.size();
        sort_along(size.x >= std::max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2, samples);
        const Samples low = samples.first(samples.size() / 2);
        const Samples high = samples.subspan(low.size());
        samples = sum_of(low).extent.diagonal() < sum_of(high).extent.diagonal() ? low : high;
    }
    return samples.front().extent.centre();
}

}  // namespace

Subject find_subject(const Model& model, const WorldBounds& whole) {
    std::vector<Sample> all = take_samples(model);
    if (all.empty()) return {whole, from_point(Extent::of(whole).centre())};
    Samples kept = without_far_parts(all);
    kept = without_backdrop(kept, [](const Sample& sample) { return sample.instance_size; });
    kept = without_backdrop(kept, [](const Sample& sample) { return sample.extent.diagonal(); });

    // The sample may miss a stray part, but it also misses the model's outermost corners.
    const Extent extent = sum_of(kept).extent;
    const double size = extent.diagonal();
    const bool is_whole = size == 0 || 2 * size > Extent::of(whole).diagonal();
    return {is_whole ? whole : WorldBounds{from_point(extent.min), from_point(extent.max)},
            from_point(heart_of(kept))};
}

}  // namespace sightline::tools
