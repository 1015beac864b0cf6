#include "cli/chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cli/text.hpp"

namespace sightline::cli {
namespace {

// In the SVG's own units.
constexpr double width = 340;
constexpr double height = 200;
constexpr double left = 42;
constexpr double right = width - 12;
constexpr double top = 30;
constexpr double bottom = height - 24;

/// A longer path is drawn by the means of runs of frames.
constexpr std::size_t most_points = 400;

/// 1, 2 or 5 times a power of ten, such that at most five of them reach `range`.
double step_for(double range) {
    const double power = std::pow(10, std::floor(std::log10(range / 5)));
    for (const double factor : {1, 2, 5}) {
        if (5 * factor * power >= range) return factor * power;
    }
    return 10 * power;
}

std::string abbreviated(double value) {
    if (value >= 1e9) return fmt::format("{:g}G", value / 1e9);
    if (value >= 1e6) return fmt::format("{:g}M", value / 1e6);
    return value >= 1e3 ? fmt::format("{:g}k", value / 1e3) : fmt::format("{:g}", value);
}

struct Axes {
    double last_frame;
    double greatest;

    [[nodiscard]] double x(double frame) const {
        return std::lerp(left, right, frame / last_frame);
    }
    [[nodiscard]] double y(double value) const { return std::lerp(bottom, top, value / greatest); }
};

std::string draw_curve(const Curve& curve, Figure figure, const Axes& axes) {
    const std::vector<Sample>& samples = curve.row->samples;
    const std::size_t run = (samples.size() + most_points - 1) / most_points;
    std::string points;
    for (std::size_t first = 0; first < samples.size(); first += run) {
        const std::size_t end = std::min(first + run, samples.size());
        double sum = 0;
        for (std::size_t index = first; index < end; ++index) sum += samples[index].*figure;
        const double y = axes.y(std::min(sum / static_cast<double>(end - first), axes.greatest));
        points +=
            fmt::format("{:.1f},{:.1f} ", axes.x(static_cast<double>(samples[first].frame)), y);
        if (samples.size() == 1) points += fmt::format("{},{:.1f}", right, y);
    }
    return fmt::format(R"(<polyline class="{}" points="{}"><title>{}</title></polyline>)",
                       curve.style, points, html_text(curve.row->name));
}

}  // namespace

std::string draw_chart(std::string_view title, std::span<const Curve> curves, Figure figure,
                       double greatest) {
    const double value_step = greatest > 0 ? step_for(greatest) : 1;
    const int value_steps = std::max(static_cast<int>(std::ceil(greatest / value_step)), 1);
    const std::size_t last_frame = curves.front().row->samples.back().frame;
    const Axes axes{std::max(static_cast<double>(last_frame), 1.0), value_steps * value_step};

    std::string svg = fmt::format(R"(<svg viewBox="0 0 {0} {1}" role="img" aria-label="{2}">)"
                                  R"(<text class="title" x="4" y="14">{2}</text>)",
                                  width, height, html_text(title));
    for (int step = 0; step <= value_steps; ++step) {
        const double y = axes.y(step * value_step);
        svg += fmt::format(R"(<line x1="{0}" x2="{1}" y1="{2:.1f}" y2="{2:.1f}"/>)"
                           R"(<text x="{3}" y="{4:.1f}" text-anchor="end">{5}</text>)",
                           left, right, y, left - 6, y + 4, abbreviated(step * value_step));
    }
    const auto frame_step = static_cast<std::size_t>(std::max(step_for(axes.last_frame), 1.0));
    for (std::size_t frame = 0; frame <= last_frame; frame += frame_step) {
        svg += fmt::format(R"(<text x="{:.1f}" y="{}" text-anchor="middle">{}</text>)",
                           axes.x(static_cast<double>(frame)), bottom + 16,
                           abbreviated(static_cast<double>(frame)));
    }
    for (const Curve& curve : curves) svg += draw_curve(curve, figure, axes);
    return svg + "</svg>\n";
}

}  // namespace sightline::cli
