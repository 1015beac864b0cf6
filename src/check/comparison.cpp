#include "check/comparison.hpp"

namespace sightline::check {
namespace {

constexpr int tile_side = 16;

/// Fewer pixels than this prove nothing.
constexpr std::uint64_t least_pixels = 4;

}  // namespace

Comparison::Comparison(const SceneData& scene, const View& view, const HostDepths& host,
                       const DepthScale& depth_scale)
    : sight(scene, view),
      pixels(sight.lattice()),
      scale(depth_scale),
      nearness(pixels.count()),
      sources(pixels.count()),
      shown(sight.parts.size()),
      tiles_{.first = 0, .step = tile_side, .size = (pixels.size + tile_side - 1) / tile_side},
      farthest_(tiles_.count(), 1),
      expected_(pixels.count()),
      owners_(pixels.count()) {
    pixels.for_each({}, pixels.size, [&](double x, double y, std::size_t pixel) {
        const glm::uvec2 place(x, y);
        nearness[pixel] = static_cast<float>(
            scale.nearness(host.at(view.viewport.x + place.x, view.viewport.y + place.y)));
        sources[pixel] = nearness[pixel] > 0 ? Source::nothing : Source::triangles;
        float& farthest = farthest_[place.y / tile_side * tiles_.size.x + place.x / tile_side];
        farthest = std::min(farthest, nearness[pixel]);
    });
    for (const Part& part : sight.parts) {
        if (part.solid && !is_hidden(sight.box_of(part))) draw(part);
    }
    excuse_edges();
    for (const Part& part : sight.parts) {
        if (part.solid) continue;
        if (const UprightBox box = sight.box_of(part); !is_hidden(box)) find_in_bounds(box);
    }
    for (const Part& part : sight.parts) {
        if (part.instance->own_bounds != no_index) find_overflow(part);
    }
}

bool Comparison::is_hidden(const UprightBox& box) const noexcept {
    float farthest = 1;
    tiles_.for_each(box.min - double{tile_side}, box.max, [&](double, double, std::size_t tile) {
        farthest = std::min(farthest, farthest_[tile]);
    });
    return farthest - scale.tolerance(farthest) > box.nearest;
}

bool Comparison::shows(const Part& part, double x, double y, std::size_t pixel,
                       const Fragment& fragment) const noexcept {
    const double gap =
        std::abs(nearness[pixel] - fragment.nearness) - scale.tolerance(fragment.nearness) -
        anywhere_in_pixel * (std::abs(fragment.slope.x) + std::abs(fragment.slope.y));
    return nearness[pixel] > 0 && (gap <= 0 || gap <= sight.slack_of(part, x, y, fragment));
}

NearnessSpan Comparison::around(const std::vector<float>& image, std::size_t pixel) const noexcept {
    NearnessSpan span{1, 0};
    for (const std::size_t middle : {pixel - pixels.size.x, pixel, pixel + pixels.size.x}) {
        for (const double value : {image[middle - 1], image[middle], image[middle + 1]}) {
            span = {std::min(span.farthest, value), std::max(span.nearest, value)};
        }
    }
    return span;
}

glm::dvec3 Comparison::place_in(const UprightBox& box, std::size_t pixel) const noexcept {
    const glm::dvec2 place = glm::dvec2(pixel % pixels.size.x, pixel / pixels.size.x) + 0.5;
    return sight.place_in(box, place.x, place.y, nearness[pixel], scale.tolerance(nearness[pixel]));
}

void Comparison::draw(const Part& part) {
    const auto index = static_cast<std::uint32_t>(&part - sight.parts.data());
    const int undrawn_side = part.instance->flags.two_sided
                                 ? 0
                                 : sight.setup.target.faces.doubted(part.instance->mirrored);
    sight.rasterise(
        part, pixels, [&](double x, double y, std::size_t pixel, const Fragment& fragment) {
            if (sources[pixel] == Source::nothing && shows(part, x, y, pixel, fragment)) {
                sources[pixel] = Source::triangles;
                ++shown[index];
            }
            if (fragment.nearness > expected_[pixel] &&
                undrawn_side != (fragment.is_back ? -1 : 1)) {
                expected_[pixel] = static_cast<float>(fragment.nearness);
                owners_[pixel] = {index & 0x7fffffffU, fragment.is_back};
            }
        });
}

void Comparison::excuse_edges() {
    pixels.for_each({}, pixels.size, [&](double x, double y, std::size_t pixel) {
        if (sources[pixel] != Source::nothing) return;
        if (x < 1 || y < 1 || x > pixels.size.x - 1 || y > pixels.size.y - 1 ||
            nearness[pixel] <=
                around(expected_, pixel).nearest + scale.tolerance(nearness[pixel])) {
            sources[pixel] = Source::triangles;
        }
    });
}

void Comparison::find_in_bounds(const UprightBox& box) {
    pixels.for_each(box.min, box.max, [&](double x, double y, std::size_t pixel) {
        const double tolerance = scale.tolerance(nearness[pixel]);
        if (sources[pixel] == Source::nothing && nearness[pixel] - tolerance <= box.nearest &&
            is_within(sight.place_in(box, x, y, nearness[pixel], tolerance))) {
            sources[pixel] = Source::bounds;
        }
    });
}

void Comparison::find_overflow(const Part& part) {
    const UprightBox box = sight.box_of(part);
    std::vector<std::size_t> outside;
    std::uint64_t seen_through = 0;
    sight.rasterise(
        part, pixels, [&](double x, double y, std::size_t pixel, const Fragment& fragment) {
            if (!shows(part, x, y, pixel, fragment)) {
                seen_through += !fragment.is_back && nearness[pixel] < fragment.nearness ? 1 : 0;
            } else if (sources[pixel] != Source::triangles && !is_within(place_in(box, pixel))) {
                outside.push_back(pixel);
            }
        });
    // Where the mesh is really deformed, its triangles match only by chance.
    if (outside.size() < 4 * least_pixels || outside.size() < seen_through) return;
    for (const std::size_t pixel : outside) sources[pixel] = Source::triangles;
    overflowing.push_back({&part, outside.size(), "make its own bounds hold all that is drawn"});
}

std::vector<Suspect> Comparison::find_missing() const {
    std::vector<glm::u64vec2> fronts_and_backs(sight.parts.size());
    // An edge may fall either way, so the host must see past a pixel and all its neighbours.
    for_each_inner([&](double x, double y, std::size_t pixel) {
        if (nearness[pixel] + scale.tolerance(expected_[pixel]) >= expected_[pixel]) return;
        const double wanted = around(expected_, pixel).farthest;
        const Owner owner = owners_[pixel];
        const double slack = sight.parts[owner.part].slack;
        const Sight::Scale per_unit = sight.scale_at(x, y, wanted);
        const double sideways = (slack - sight.view.depth_tolerance) * per_unit.pixels;
        const double gap = wanted - around(nearness, pixel).nearest;
        if (sideways < 1.5 && gap > scale.tolerance(wanted) + slack * per_unit.nearness) {
            ++fronts_and_backs[owner.part][owner.is_back ? 1 : 0];
        }
    });

    std::vector<Suspect> suspects;
    for (std::size_t part = 0; part < fronts_and_backs.size(); ++part) {
        const glm::u64vec2 missing = fronts_and_backs[part];
        if (missing[0] + missing[1] < least_pixels) continue;
        suspects.push_back(
            {&sight.parts[part], missing[0] + missing[1],
             missing[0] == 0 && sight.parts[part].instance->flags.two_sided
                 ? "those are its back faces, so clear two_sided if the host culls them; or else "
                   "hide it, move it or flag it see_through"
                 : "hide it, move it or flag it see_through as the host does, and check its "
                   "winding, the clip planes and depth_tolerance"});
    }
    return suspects;
}

}  // namespace sightline::check
