#pragma once

#include <optional>

#include "sightline/result.hpp"
#include "sightline/view.hpp"

namespace sightline {

/// Why no host could mean this view, with the remedy.
std::optional<Error> find_view_fault(const View& view) noexcept;

}  // namespace sightline
