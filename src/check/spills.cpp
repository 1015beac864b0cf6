// A surface that lies in no bounds is either geometry that the scene lacks, or part of an instance
// whose bounds are too small. It counts as an instance's if it is one smooth patch with what shows
// in that instance's bounds, or wraps closely around them.
#include <map>

#include "check/comparison.hpp"

namespace sightline::check {
namespace {

/// Bounds that are more than this many times too small look like no more than a neighbour.
constexpr double greatest_growth = 4;
constexpr std::size_t least_strays = 8;

/// Pixels of one smooth surface, of which some have no source.
struct Patch {
    std::vector<std::size_t> marks;  ///< Its extremes, and some more of its pixels.
    std::uint64_t strays = 0;
    const Part* owner = nullptr;
    double growth = greatest_growth;  ///< What the owner's bounds would need.
};

class Spills {
public:
    explicit Spills(const Comparison& comparison)
        : comparison_(comparison),
          sight_(comparison.sight),
          labels_(comparison.pixels.count(), known) {
        comparison.for_each_inner([&](double x, double y, std::size_t pixel) {
            if (comparison.sources[pixel] == Source::triangles) return;
            labels_[pixel] = is_smooth(x, y, pixel) ? unvisited : crease;
        });
        std::vector<std::size_t> members;
        for (std::size_t pixel = 0; pixel < labels_.size(); ++pixel) {
            if (labels_[pixel] == unvisited) fill(pixel, members);
        }
        if (patches.empty()) return;
        for (std::size_t part = 0; part < sight_.parts.size(); ++part) {
            if (comparison.shown[part] == 0) claim(sight_.parts[part]);
        }
    }

    std::vector<Patch> patches;
    std::size_t tested = 0;  ///< Parts with something in their bounds, or closely around them.

private:
    // The labels of pixels that are in none of `patches`.
    static constexpr std::uint32_t known = ~0U;
    static constexpr std::uint32_t crease = known - 1;
    static constexpr std::uint32_t unvisited = known - 2;
    static constexpr std::uint32_t contained = known - 3;

    /// Nearness is linear along a plane.
    [[nodiscard]] bool is_smooth(double x, double y, std::size_t pixel) const noexcept {
        const std::vector<float>& nearness = comparison_.nearness;
        const double own = nearness[pixel];
        const Sight::Scale scale = sight_.scale_at(x, y, own);
        return std::ranges::all_of(std::array{1, comparison_.pixels.size.x}, [&](int step) {
            const double before = own - nearness[pixel - step];
            const double after = nearness[pixel + step] - own;
            const double slope = std::min(std::abs(before), std::abs(after));
            return std::abs(after - before) <=
                   2 * comparison_.scale.tolerance(own) +
                       0.4 * std::max(slope, scale.nearness / scale.pixels);
        });
    }

    void fill(std::size_t first, std::vector<std::size_t>& members) {
        const auto width = static_cast<std::size_t>(comparison_.pixels.size.x);
        members.assign(1, first);
        labels_[first] = contained;
        Patch patch;
        for (std::size_t next = 0; next < members.size(); ++next) {
            const std::size_t pixel = members[next];
            patch.strays += comparison_.sources[pixel] == Source::nothing ? 1 : 0;
            for (const std::size_t neighbour :
                 {pixel - 1, pixel + 1, pixel - width, pixel + width}) {
                if (labels_[neighbour] != unvisited) continue;
                labels_[neighbour] = contained;
                members.push_back(neighbour);
            }
        }
        if (patch.strays < least_strays) return;

        const auto mark_extremes = [&](auto key) {
            const auto [least, greatest] = std::ranges::minmax(members, {}, key);
            patch.marks.insert(patch.marks.end(), {least, greatest});
        };
        mark_extremes([](std::size_t pixel) { return pixel; });
        mark_extremes([&](std::size_t pixel) { return pixel % width; });
        mark_extremes([&](std::size_t pixel) { return comparison_.nearness[pixel]; });
        for (std::size_t at = 0; at < members.size(); at += members.size() / 16 + 1) {
            patch.marks.push_back(members[at]);
        }
        for (const std::size_t pixel : members) {
            labels_[pixel] = static_cast<std::uint32_t>(patches.size());
        }
        patches.push_back(std::move(patch));
    }

    /// How far a patch reaches from the centre of a box, in the box's own units.
    struct Reach {
        double along_axes = 0;
        double toward_eye = 0;
        double sideways = 0;
    };

    [[nodiscard]] Reach reach_of(const Patch& patch, const UprightBox& box) const noexcept {
        const glm::dvec4& eye = sight_.setup.eye;
        const glm::dvec3 way =
            glm::normalize((glm::dvec3(eye) - box.centre * eye.w) * box.axes / box.half);
        Reach reach;
        for (const std::size_t mark : patch.marks) {
            const glm::dvec3 place = comparison_.place_in(box, mark);
            const glm::dvec3 size = glm::abs(place);
            reach = {std::max({reach.along_axes, size.x, size.y, size.z}),
                     std::max(reach.toward_eye, glm::dot(place, way)),
                     std::max(reach.sideways, glm::length(glm::cross(place, way)))};
            if (!(reach.along_axes <= greatest_growth)) break;
        }
        return reach;
    }

    void claim(const Part& part) {
        constexpr double samples_a_side = 24;
        const UprightBox box = sight_.box_of(part);
        const glm::ivec2& size = comparison_.pixels.size;
        const glm::dvec2 extent = glm::min(box.max, glm::dvec2(size)) - glm::max(box.min, 0.0);
        const double step =
            std::ceil(std::sqrt(std::abs(extent.x * extent.y) + 1) / samples_a_side);
        const Lattice samples{.step = step, .size = glm::ceil(glm::dvec2(size) / step)};

        std::map<std::uint32_t, Reach> reaches;
        double covered = 0;
        double inside = 0;
        double passing = 0;
        double before = 0;
        samples.for_each(box.min, box.max, [&](double x, double y, std::size_t /*index*/) {
            const std::size_t pixel =
                static_cast<std::size_t>(y) * size.x + static_cast<std::size_t>(x);
            const std::uint32_t label = labels_[pixel];
            const NearnessSpan span = sight_.span_of(box, x, y);
            if (label == crease || span.nearest < span.farthest) return;
            ++covered;
            if (label == known) return;
            const bool is_inside = is_within(comparison_.place_in(box, pixel));
            inside += is_inside ? 1 : 0;
            if (label == contained || (!is_inside && comparison_.nearness[pixel] < span.farthest))
                return;
            const auto [entry, is_new] = reaches.try_emplace(label);
            if (is_new) entry->second = reach_of(patches[label], box);
            if (entry->second.along_axes <= greatest_growth) ++(is_inside ? passing : before);
        });

        std::erase_if(reaches, [](const auto& entry) {
            return !(entry.second.along_axes <= greatest_growth);
        });
        Reach whole;
        for (const auto& [label, reach] : reaches) {
            whole.toward_eye = std::max(whole.toward_eye, reach.toward_eye);
            whole.sideways = std::max(whole.sideways, reach.sideways);
        }
        const bool passes_through = 3 * passing >= 2 * inside && 5 * passing > covered;
        // What merely stands before the bounds is farther from their centre than it is wide.
        const bool wraps =
            before + passing > 0.7 * covered && whole.toward_eye <= 1.5 * whole.sideways;
        tested += inside > 0 || wraps ? 1 : 0;
        // Triangles that do not show are most often just covered, unless their outline speaks.
        const bool in_view = glm::all(glm::greaterThan(box.min, glm::dvec2(0))) &&
                             glm::all(glm::lessThan(box.max, glm::dvec2(size)));
        if (part.solid ? !(wraps && in_view) : !(passes_through || wraps)) return;
        for (const auto& [label, reach] : reaches) {
            if (reach.along_axes > patches[label].growth) continue;
            patches[label].owner = &part;
            patches[label].growth = reach.along_axes;
        }
    }

    const Comparison& comparison_;
    const Sight& sight_;
    std::vector<std::uint32_t> labels_;
};

}  // namespace

void check_spills(const Comparison& comparison, HostReport& report) {
    constexpr const char* charge = "is drawn outside its bounds";
    add(report.mistakes, Fact::bounds, comparison.sight, comparison.overflowing, charge);
    if (std::ranges::count(comparison.sources, Source::nothing) < std::ptrdiff_t{least_strays})
        return;

    std::map<const Part*, std::uint64_t> claimed;
    std::uint64_t owned_pixels = 0;
    std::uint64_t foreign_pixels = 0;
    std::size_t foreign_patches = 0;
    const Spills spills(comparison);
    for (const Patch& patch : spills.patches) {
        (patch.owner != nullptr ? owned_pixels : foreign_pixels) += patch.strays;
        if (patch.owner != nullptr) {
            claimed[patch.owner] += patch.strays;
        } else {
            ++foreign_patches;
        }
    }
    std::vector<Suspect> suspects;
    suspects.reserve(claimed.size());
    for (const auto& [part, strays] : claimed) {
        suspects.push_back({part, strays,
                            "make them hold all that is drawn, and check its transform, unless "
                            "that is geometry which the scene lacks"});
    }
    // Among much geometry that the scene lacks, some will lie close to an instance by chance.
    const bool is_sure = foreign_patches <= 2 || foreign_pixels < owned_pixels / 10 ||
                         2 * claimed.size() > spills.tested + 2;
    add(is_sure ? report.mistakes : report.doubts, Fact::bounds, comparison.sight,
        std::move(suspects), is_sure ? charge : "may be drawn outside its bounds");
    if (foreign_pixels != 0) {
        add(report.doubts, Fact::bounds,
            "about " + std::to_string(foreign_pixels) +
                " pixels show surfaces that are no instance's. That is harmless if the host draws "
                "more than the scene has; if not, some bounds or transforms are wrong");
    }
}

}  // namespace sightline::check
