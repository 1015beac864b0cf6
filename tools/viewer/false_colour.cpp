#include "viewer/false_colour.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <limits>
#include <span>

#include "renderer/errors.hpp"

namespace sightline::viewer {
namespace {

constexpr Colour nothing_colour{16, 17, 22, 255};

std::uint8_t mix(std::uint8_t from, std::uint8_t to, float share) {
    return static_cast<std::uint8_t>(static_cast<float>(from) +
                                     share * static_cast<float>(to - from));
}

void blend(tools::Frame& frame, std::size_t pixel, Colour colour, float share) {
    for (std::size_t channel = 0; channel < 3; ++channel) {
        std::uint8_t& value = frame.rgba[4 * pixel + channel];
        value = mix(value, colour[channel], share);
    }
}

/// Gives each pixel the farthest depth of its cell. Depth is reversed, so that is the least.
void reduce_to_cells(std::span<float> depths, const Viewport& size, std::uint32_t side) {
    for (std::uint32_t top = 0; top < size.height; top += side) {
        for (std::uint32_t left = 0; left < size.width; left += side) {
            const std::uint32_t bottom = std::min(top + side, size.height);
            const auto row = [&](std::size_t y) {
                return depths.subspan(y * size.width + left, std::min(side, size.width - left));
            };
            float farthest = 1;
            for (std::uint32_t y = top; y < bottom; ++y) {
                farthest = std::min(farthest, std::ranges::min(row(y)));
            }
            for (std::uint32_t y = top; y < bottom; ++y) std::ranges::fill(row(y), farthest);
        }
    }
}

ColourScale colour_depths(CulledFrame& culled, const Culling& culling,
                          const CpuCuller* cpu_culler) {
    std::vector<float> depths = culled.frame.depths;
    std::string title = "The frame's depth";
    if (culling.setup.method == tools::Method::cpu) {
        tools::or_throw(cpu_culler->read_depth(depths));
        title = "The CPU's depth buffer";
    } else if (tools::culls_in_shaders(culling.setup.method)) {
        const std::uint32_t side = 4U << culling.pyramid_level;
        reduce_to_cells(depths, culled.view.viewport, side);
        title = fmt::format("Frame's farthest depth per {} px", side);
    }

    // The scale follows the frame's own depth, so that it is the same for every method.
    float least = 1;
    float greatest = 0;
    for (const float depth : culled.frame.depths) {
        if (depth > 0) least = std::min(least, depth);
        greatest = std::max(greatest, depth);
    }
    const Projector projector(culled.view);
    const bool logarithmic = !culling.camera.ortho_height;
    const auto scaled = [&](float depth) {
        const auto distance = static_cast<float>(projector.distance(depth));
        return logarithmic ? std::log2(distance) : distance;
    };
    const float start = scaled(least);
    const float range = std::max(start - scaled(greatest), std::numeric_limits<float>::min());
    for (std::size_t pixel = 0; pixel < depths.size(); ++pixel) {
        const float depth = depths[pixel];
        // A trace of the picture shows what the cells lie on.
        blend(culled.frame, pixel,
              depth > 0 ? ramp((start - scaled(depth)) / range) : nothing_colour, 0.88F);
    }
    return {title, fmt::format("{:.4g} away", projector.distance(least)),
            fmt::format("{:.4g}", projector.distance(greatest))};
}

ColourScale colour_light_counts(tools::Frame& frame) {
    const std::vector<std::uint32_t>& listed = frame.lights.listed;
    const std::uint32_t most = top_of_scale(listed);
    for (std::size_t pixel = 0; pixel < listed.size(); ++pixel) {
        const float share = static_cast<float>(listed[pixel]) / static_cast<float>(most);
        blend(frame, pixel, frame.depths[pixel] > 0 ? ramp(share) : nothing_colour, 0.8F);
    }
    return {"Lights listed per pixel", "0", std::to_string(most) + "+"};
}

void colour_cascades(CulledFrame& culled) {
    std::vector<Plane> far_splits;
    for (const tools::ShadowMap& map : culled.frame.shadows.maps) {
        if (!map.light && map.view.shadow)
            far_splits.push_back(map.view.shadow->receiver_planes[1]);
    }
    const Projector camera(culled.view);
    const Viewport& size = culled.view.viewport;
    for (std::size_t pixel = 0; pixel < culled.frame.depths.size(); ++pixel) {
        const float depth = culled.frame.depths[pixel];
        if (depth == 0) continue;
        const std::size_t row = pixel / size.width;
        const glm::dvec2 place =
            (glm::dvec2(pixel % size.width, row) + 0.5) / glm::dvec2(size.width, size.height);
        const glm::dvec3 point = camera.to_world(place, depth);
        const auto split = std::ranges::find_if(far_splits, [&](const Plane& plane) {
            return glm::dot(to_vector(plane.normal), point) + plane.offset > 0;
        });
        if (split == far_splits.end()) continue;
        blend(culled.frame, pixel, cascade_colour(split - far_splits.begin()), 0.35F);
    }
}

}  // namespace

Colour ramp(float share) {
    static constexpr std::array<Colour, 6> stops{{{28, 30, 92},
                                                  {86, 44, 150},
                                                  {176, 56, 138},
                                                  {234, 100, 84},
                                                  {250, 172, 58},
                                                  {250, 244, 150}}};
    const float place = (share > 0 ? std::min(share, 1.0F) : 0) * (stops.size() - 1);
    const std::size_t stop = std::min(static_cast<std::size_t>(place), stops.size() - 2);
    Colour colour{0, 0, 0, 255};
    for (std::size_t channel = 0; channel < 3; ++channel) {
        colour[channel] =
            mix(stops[stop][channel], stops[stop + 1][channel], place - static_cast<float>(stop));
    }
    return colour;
}

std::uint32_t top_of_scale(std::span<const std::uint32_t> counts) {
    const auto above = [&](std::uint32_t top) {
        return std::ranges::count_if(counts, [&](std::uint32_t count) { return count > top; });
    };
    const std::ptrdiff_t outliers = above(0) / 50;
    std::uint32_t top = 4;
    while (above(top) > outliers) top *= 2;
    return top;
}

Colour cascade_colour(std::size_t cascade) {
    static constexpr std::array<Colour, 4> colours{
        {{255, 70, 70, 255}, {70, 220, 90, 255}, {70, 130, 255, 255}, {255, 210, 50, 255}}};
    return colours[cascade % colours.size()];
}

void apply_false_colour(CulledFrame& culled, const Culling& culling, const CpuCuller* cpu_culler) {
    switch (culling.false_colour) {
        case FalseColour::depth:
            culled.scale = colour_depths(culled, culling, cpu_culler);
            break;
        case FalseColour::lights:
            culled.scale = colour_light_counts(culled.frame);
            break;
        case FalseColour::cascades:
            colour_cascades(culled);
            break;
        case FalseColour::none:
            break;
    }
}

void highlight(tools::Frame& frame, std::uint32_t id, Colour colour) {
    for (std::size_t pixel = 0; pixel < frame.picture.ids.size(); ++pixel) {
        if (frame.picture.ids[pixel] == id) blend(frame, pixel, colour, 0.4F);
    }
}

}  // namespace sightline::viewer
