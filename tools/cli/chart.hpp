#pragma once

#include <span>
#include <string>
#include <string_view>

#include "cli/bench_result.hpp"

namespace sightline::cli {

struct Curve {
    const Row* row;
    std::string_view style;  ///< A class of the page's style sheet.
};

/// One figure along the path, as an SVG element whose axis reaches from 0 to at least `greatest`.
std::string draw_chart(std::string_view title, std::span<const Curve> curves, Figure figure,
                       double greatest);

}  // namespace sightline::cli
