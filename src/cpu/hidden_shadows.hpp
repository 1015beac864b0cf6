#pragma once

#include <span>

#include "cpu/view_culler.hpp"

namespace sightline {

/// Drops the casters whose shadows fall only on what is hidden in the depth of every reader.
/// `readers` are indices into `views`, and have been culled. If one has no depth, nothing is
/// dropped.
void drop_hidden_shadows(const FrameView& frame, std::span<const ViewCuller> views,
                         std::span<const std::uint32_t> readers,
                         std::span<LeafVisit> visits) noexcept;

}  // namespace sightline
