#pragma once

#include <cstdlib>

namespace sightline::tests {

/// Whether to run the slow cases and sizes too.
inline bool full_run() {
    return std::getenv("SIGHTLINE_FULL") != nullptr;
}

}  // namespace sightline::tests
