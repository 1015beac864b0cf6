#include "loader/formats/local_origins.hpp"

#include <glm/common.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <utility>

namespace sightline::tools::formats {
namespace {

using Indices = std::vector<std::uint32_t>;

/// Up to this far from their origin, floats are off by 0.00013 at most.
constexpr double precise_reach = 4096;

double greatest(const glm::dvec3& v) {
    return std::max({v.x, v.y, v.z});
}

struct Span {
    glm::dvec3 min;
    glm::dvec3 max;

    [[nodiscard]] double width() const { return greatest(max - min); }
    [[nodiscard]] double reach() const { return greatest(glm::max(-min, max)); }
};

Span span_of(std::span<const DVec3> positions, std::span<const std::uint32_t> indices) {
    const glm::dvec3 first = glm::make_vec3(positions[indices[0]].data());
    Span span{first, first};
    for (const std::uint32_t index : indices) {
        const glm::dvec3 position = glm::make_vec3(positions[index].data());
        span = {glm::min(span.min, position), glm::max(span.max, position)};
    }
    return span;
}

/// None if that takes too many cells. Primitives wider than a cell share a part of their own.
std::optional<std::vector<Indices>> split_by_cell(std::span<const DVec3> positions,
                                                  const Indices& indices, std::size_t corners,
                                                  double cell_width) {
    constexpr std::size_t most_parts = 1024;
    std::map<std::optional<DVec3>, std::size_t> part_of_cell;
    std::vector<Indices> parts;
    for (std::size_t first = 0; first < indices.size(); first += corners) {
        const auto primitive = std::span(indices).subspan(first, corners);
        const Span span = span_of(positions, primitive);
        const glm::dvec3 place = glm::round(span.min / cell_width);
        std::optional<DVec3> cell;
        if (span.width() <= cell_width) cell = {place.x, place.y, place.z};
        const auto [entry, is_new] = part_of_cell.try_emplace(cell, parts.size());
        if (is_new) parts.emplace_back();
        if (parts.size() > most_parts) return std::nullopt;
        Indices& part = parts[entry->second];
        part.insert(part.end(), primitive.begin(), primitive.end());
    }
    return parts;
}

}  // namespace

glm::dvec3 local_origin(std::span<const DVec3> positions, std::span<const std::uint32_t> indices) {
    constexpr double spacing = 256;
    const Span span = span_of(positions, indices);
    if (span.reach() <= precise_reach) return glm::dvec3(0);
    // No coordinate may grow, or a small part near zero would pay for a large one far away.
    const glm::dvec3 farthest = 2.0 * glm::max(glm::max(span.min, -span.max), 0.0);
    return glm::trunc(glm::clamp((span.min + span.max) / 2.0, -farthest, farthest) / spacing) *
           spacing;
}

std::vector<Indices> split_for_precision(std::span<const DVec3> positions, Indices indices,
                                         std::size_t corners) {
    // Nearer to zero, a wide mesh is likelier a building in millimetres than a survey in metres.
    constexpr double survey_reach = 250'000;
    const Span span = span_of(positions, indices);
    const auto is_float = [&](std::uint32_t index) {
        return std::ranges::all_of(positions[index],
                                   [](double x) { return static_cast<float>(x) == x; });
    };
    if (span.reach() >= survey_reach && span.width() > 2 * precise_reach &&
        !std::ranges::all_of(indices, is_float)) {
        for (int doublings = 0; doublings < 8; ++doublings) {
            auto parts =
                split_by_cell(positions, indices, corners, std::ldexp(precise_reach, doublings));
            if (parts) return std::move(*parts);
        }
    }
    std::vector<Indices> whole;
    whole.push_back(std::move(indices));
    return whole;
}

}  // namespace sightline::tools::formats
