#pragma once

#include <algorithm>

#include "viewer/snapshot.hpp"
#include "viewer/widgets.hpp"

// Where the pictures lie in the window, in ImGui's units.

namespace sightline::viewer {

inline glm::dvec2 from_point(ImVec2 point) {
    return {point.x, point.y};
}

inline ImVec2 to_point(const glm::dvec2& vector) {
    return {static_cast<float>(vector.x), static_cast<float>(vector.y)};
}

/// For `Outside::column`. In a small window it grows, to hold its text.
inline double column_share() {
    constexpr double usual = 0.46;
    constexpr double greatest = 0.6;
    return std::clamp<double>(ems(24) / std::max(ImGui::GetIO().DisplaySize.x, 1.0F), usual,
                              greatest);
}

struct Area {
    glm::dvec2 corner{};
    glm::dvec2 size{};

    [[nodiscard]] glm::dvec2 at(const glm::dvec2& place) const { return corner + place * size; }
};

/// The camera's picture has the window's shape wherever it is, so the layout never changes a list.
inline Area area_of(Pane pane, const Snapshot& shown) {
    const glm::dvec2 window = from_point(ImGui::GetIO().DisplaySize);
    if (pane != shown.main_pane()) return {{}, window * shown.column()};
    const glm::dvec2 corner(window.x * shown.column(), 0);
    return {corner, window - corner};
}

}  // namespace sightline::viewer
