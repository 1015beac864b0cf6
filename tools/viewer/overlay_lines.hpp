#pragma once

#include <cstdint>
#include <optional>

#include "viewer/snapshot.hpp"

namespace sightline::viewer {

inline constexpr Colour selection_colour{255, 225, 60, 255};
inline constexpr Colour cover_colour{90, 255, 200, 255};
inline constexpr Colour section_colour{255, 140, 40, 255};

/// The lines that the snapshot's request asks for. `explainer` has the culling camera's view.
Lines collect_lines(DebugLines& lines, const Snapshot& snapshot, const Explainer& explainer);

/// The instance whose box, coloured by reason, shows at that place in the picture.
std::optional<std::uint32_t> box_at(const Snapshot& snapshot, const glm::dvec2& place);

}  // namespace sightline::viewer
