#include "rasteriser.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace sightline::test {
namespace {

/// x, y, z, w and the clip distance.
using Point = std::array<double, 5>;
using Polygon = std::vector<Point>;

struct ScreenPoint {
    double x;
    double y;
    double depth;
};

void clip(Polygon& polygon, const Point& plane) {
    const auto distance = [&](const Point& point) {
        double sum = 0;
        for (std::size_t at = 0; at < point.size(); ++at) sum += point[at] * plane[at];
        return sum;
    };
    if (std::ranges::all_of(polygon, [&](const Point& point) { return distance(point) >= 0; })) {
        return;
    }
    Polygon kept;
    for (std::size_t index = 0; index < polygon.size(); ++index) {
        const Point& from = polygon[index];
        const Point& to = polygon[(index + 1) % polygon.size()];
        if (distance(from) >= 0) kept.push_back(from);
        if ((distance(from) >= 0) == (distance(to) >= 0)) continue;
        const double share = distance(from) / (distance(from) - distance(to));
        Point& cut = kept.emplace_back();
        for (std::size_t at = 0; at < cut.size(); ++at) {
            cut[at] = from[at] + share * (to[at] - from[at]);
        }
    }
    polygon = kept;
}

double round_depth(double depth, std::uint32_t bits) {
    const auto as_float = static_cast<float>(std::clamp(depth, 0.0, 1.0));
    if (bits == 32) return as_float;
    const double steps = std::ldexp(1.0, static_cast<int>(bits)) - 1;
    return std::round(as_float * steps) / steps;
}

void fill(const std::array<ScreenPoint, 3>& corners, const View& view, std::uint32_t depth_bits,
          int culled_winding, const SampleVisitor& visit) {
    const auto edge = [&](int from, double x, double y) {
        const ScreenPoint& a = corners[from];
        const ScreenPoint& b = corners[(from + 1) % 3];
        return (b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x);
    };
    const double area = edge(0, corners[2].x, corners[2].y);
    if (area == 0 || area * culled_winding > 0) return;

    const auto [left, right] = std::minmax({corners[0].x, corners[1].x, corners[2].x});
    const auto [low, high] = std::minmax({corners[0].y, corners[1].y, corners[2].y});
    const auto pixel = [](double coordinate, std::uint32_t size) {
        return static_cast<std::size_t>(std::clamp(coordinate, 0.0, size - 1.0));
    };
    constexpr std::array<std::array<double, 2>, 4> four{
        {{0.375, 0.125}, {0.875, 0.375}, {0.125, 0.625}, {0.625, 0.875}}};
    const auto [unused_x, unused_y, width, height] = view.viewport;
    for (std::size_t row = pixel(low, height); row <= pixel(high, height); ++row) {
        for (std::size_t column = pixel(left, width); column <= pixel(right, width); ++column) {
            for (std::size_t sample = 0; sample < view.samples; ++sample) {
                const double x =
                    static_cast<double>(column) + (view.samples > 1 ? four[sample][0] : 0.5);
                const double y =
                    static_cast<double>(row) + (view.samples > 1 ? four[sample][1] : 0.5);
                const double a = edge(1, x, y) / area;
                const double b = edge(2, x, y) / area;
                const double c = edge(0, x, y) / area;
                if (a < 0 || b < 0 || c < 0) continue;
                const double depth = round_depth(
                    a * corners[0].depth + b * corners[1].depth + c * corners[2].depth, depth_bits);
                visit((row * width + column) * view.samples + sample,
                      view.clip.reversed_depth ? depth : 1 - depth);
            }
        }
    }
}

}  // namespace

void rasterise(const std::array<ClipVertex, 3>& triangle, const View& view,
               const TargetPrecision& precision, const RasterState& state,
               const SampleVisitor& visit) {
    Polygon polygon;
    for (const auto& [at, distance] : triangle) {
        polygon.push_back({at[0], at[1], at[2], at[3], distance});
    }
    const bool from_zero = view.clip.depth_range == DepthRange::zero_to_one;
    constexpr double guard = 2;
    for (const Point& plane :
         {Point{1, 0, 0, guard, 0}, Point{-1, 0, 0, guard, 0}, Point{0, 1, 0, guard, 0},
          Point{0, -1, 0, guard, 0}, Point{0, 0, 0, 0, 1}}) {
        clip(polygon, plane);
    }
    if (!state.clamp_depth) {
        clip(polygon, {0, 0, -1, 1, 0});
        clip(polygon, {0, 0, 1, from_zero ? 0.0 : 1.0, 0});
    }

    const double steps = std::ldexp(1.0, static_cast<int>(precision.subpixel_bits));
    const auto to_screen = [&](const Point& point) {
        const auto snap = [&](double coordinate, std::uint32_t size) {
            return std::round((coordinate / point[3] + 1) / 2 * size * steps) / steps;
        };
        const double z = point[2] / point[3];
        return ScreenPoint{snap(point[0], view.viewport.width),
                           snap(point[1], view.viewport.height), from_zero ? z : (z + 1) / 2};
    };
    for (std::size_t last = 2; last < polygon.size(); ++last) {
        fill({to_screen(polygon[0]), to_screen(polygon[last - 1]), to_screen(polygon[last])}, view,
             precision.depth_bits, state.culled_winding, visit);
    }
}

}  // namespace sightline::test
