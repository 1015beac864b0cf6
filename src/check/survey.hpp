#pragma once

#include <array>
#include <optional>
#include <vector>

#include "check/host_depths.hpp"
#include "check/sight.hpp"

namespace sightline::check {

/// Fewer probes than this prove nothing.
inline constexpr double least_evidence = 8;

/// The nearest triangle of one kind at a probe.
struct Layer {
    float nearness = 0;  ///< 0 if there is none.
    glm::vec2 slope{};
    float slack = 0;
    std::uint32_t part = 0;
};

/// What could show at one point, whichever faces the host culls.
struct Probe {
    /// The nearest of those that a rule lets occlude, which may be none.
    [[nodiscard]] const Layer& top(const FaceRule& rule) const noexcept;
    [[nodiscard]] static bool draws(const FaceRule& rule, std::size_t layer) noexcept;

    /// Fronts and backs, the same of mirrored instances, and both sides of two-sided ones.
    std::array<Layer, 5> layers{};
    /// Where the bounds of instances with no known surface are. The last may hold gaps.
    std::array<glm::vec2, 4> spans{};
    std::uint32_t span_count = 0;
};

/// How a view may have reached the picture.
struct Mapping {
    Viewport viewport{};
    bool upside_down = false;
    bool inverted = false;  ///< The depths are 1 minus the view's.
};

/// The host's pixel that a probe falls in.
struct Reading {
    /// How much nearer it is than a layer, which is carried along its slope to the pixel's centre.
    [[nodiscard]] double before(const Layer& layer) const noexcept {
        return nearness - layer.nearness - glm::dot(glm::dvec2(layer.slope), offset);
    }

    [[nodiscard]] double leeway(const Layer& layer,
                                double reach = anywhere_in_pixel) const noexcept {
        return tolerance + layer.slack +
               reach * (std::abs(layer.slope.x) + std::abs(layer.slope.y));
    }

    [[nodiscard]] bool shows(const Layer& layer, double reach = anywhere_in_pixel) const noexcept {
        return layer.nearness > 0 && nearness > 0 &&
               std::abs(before(layer)) <= leeway(layer, reach);
    }

    [[nodiscard]] bool is_in_bounds(const Probe& probe) const noexcept;

    double nearness = 0;
    double tolerance = 0;
    glm::dvec2 offset{};
};

/// The probes, by what the picture shows at each.
struct Tally {
    [[nodiscard]] double support() const noexcept { return on_triangles + in_bounds; }
    [[nodiscard]] double agreed() const noexcept { return support() + blank; }

    double on_triangles = 0;
    double in_bounds = 0;
    double blank = 0;      ///< Nothing, where nothing must be.
    double seen_past = 0;  ///< Something farther than the triangles, or than all bounds.
    double closeness = 0;  ///< As `agreed`, with a share for each near miss.
};

/// A scene at some thousands of points of a view: enough to judge each way of reading a picture.
class Survey {
public:
    Survey(const SceneData& scene, const View& view);

    [[nodiscard]] DepthScale scale(const HostDepths& host, const Mapping& mapping) const noexcept {
        return {host, sight.view.clip.depth_range,
                sight.setup.target.reversed_depth != mapping.inverted};
    }

    /// Calls `visit(probe, reading)` for the probes that fall in the picture.
    template <typename Visit>
    void read(const HostDepths& host, const Mapping& mapping, const Visit& visit) const {
        const DepthScale depths = scale(host, mapping);
        const glm::dvec2 own(sight.view.viewport.width, sight.view.viewport.height);
        glm::dvec2 corner(mapping.viewport.x, mapping.viewport.y);
        glm::dvec2 stretch = glm::dvec2(mapping.viewport.width, mapping.viewport.height) / own;
        if (mapping.upside_down) {
            corner.y += mapping.viewport.height;
            stretch.y = -stretch.y;
        }
        const glm::dvec2 shrink = 1.0 / stretch;
        lattice.for_each({}, own, [&](double x, double y, std::size_t index) {
            const glm::dvec2 place = corner + glm::dvec2(x, y) * stretch;
            if (place.x >= host.width || place.y >= host.height) return;
            const glm::uvec2 pixel(place);
            const double nearness = depths.nearness(host.at(pixel.x, pixel.y));
            visit(probes_[index], Reading{nearness, depths.tolerance(nearness),
                                          (glm::dvec2(pixel) + 0.5 - place) * shrink});
        });
    }

    [[nodiscard]] Tally tally(const HostDepths& host, const Mapping& mapping) const;

    const Sight sight;
    const Lattice lattice;
    double bounded = 0;  ///< Probes that have a span.

private:
    std::vector<Probe> probes_;
};

}  // namespace sightline::check
