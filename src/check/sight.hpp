#pragma once

#include <algorithm>
#include <cmath>
#include <glm/gtc/matrix_access.hpp>
#include <vector>

#include "explain/surface.hpp"

// What a view should show of a scene, in doubles. Places are pixels from the viewport's corner, and
// a nearness.
namespace sightline::check {

/// How far a sample may lie from its pixel's centre along each axis, with snapping.
inline constexpr double anywhere_in_pixel = 0.6;

/// An instance in view.
struct Part {
    const InstanceRecord* instance = nullptr;
    const LevelRecord* level = nullptr;
    WorldBox box{};
    double slack = 0;    ///< How far from its place the host may draw it, in world units.
    bool solid = false;  ///< The host must write the depth of exactly `level`'s triangles.
};

/// Every `step`th pixel centre of a rectangle.
struct Lattice {
    /// Calls `visit(x, y, index)` for its points that lie between two corners.
    template <typename Visit>
    void for_each(const glm::dvec2& min, const glm::dvec2& max, const Visit& visit) const {
        const glm::ivec2 from = index_from(min);
        const glm::ivec2 to = index_from(max);
        for (int row = from.y; row < to.y; ++row) {
            for (int column = from.x; column < to.x; ++column) {
                visit(first + column * step, first + row * step,
                      static_cast<std::size_t>(row) * size.x + column);
            }
        }
    }

    /// The first column and row that are not before a place.
    [[nodiscard]] glm::ivec2 index_from(const glm::dvec2& place) const noexcept {
        return {glm::clamp(glm::ceil((place - first) / step), glm::dvec2(0), glm::dvec2(size))};
    }

    [[nodiscard]] std::size_t count() const noexcept {
        return static_cast<std::size_t>(size.x) * size.y;
    }

    double first = 0.5;
    double step = 1;
    glm::ivec2 size{};
};

/// A triangle at one point of the screen.
struct Fragment {
    double nearness = 0;
    glm::dvec2 slope{};  ///< For each pixel.
    bool is_back = false;
};

/// A part's bounds, with axes of unit length.
struct UprightBox {
    [[nodiscard]] glm::dvec3 local(const glm::dvec3& point) const noexcept {
        return (point - centre) * axes;
    }

    glm::dvec3 centre{};
    glm::dmat3 axes{};
    glm::dvec3 half{};  ///< With the part's slack.
    double margin_pixels = 0;
    glm::dvec2 min{};  ///< On the screen, with the margin.
    glm::dvec2 max{};
    double nearest = 0;
};

struct NearnessSpan {
    double farthest = 0;
    double nearest = 0;
};

class Sight {
public:
    /// The view's depth range must be stated. Throws for a view that the cullers refuse.
    Sight(const SceneData& scene, const View& view);

    /// With at most about this many points.
    [[nodiscard]] Lattice lattice(std::size_t points = ~std::size_t{0}) const noexcept;

    /// Relative to the view's origin.
    [[nodiscard]] glm::dvec3 point_at(double x, double y, double nearness) const noexcept {
        const glm::dvec4 point = from_screen_ * glm::dvec4(x, y, nearness, 1);
        return glm::dvec3(point) / point.w;
    }

    /// How far a step of one world unit can move a point there: in pixels, and in nearness.
    struct Scale {
        double pixels;
        double nearness;
    };
    [[nodiscard]] Scale scale_at(double x, double y, double nearness) const noexcept {
        const double per_w = std::abs(glm::dot(per_w_, glm::dvec4(x, y, nearness, 1)));
        return {setup.pixels_per_unit * per_w,
                glm::length(nearness_row_ - w_row_ * nearness) * per_w};
    }

    /// How far the part's slack can move a fragment's nearness.
    [[nodiscard]] double slack_of(const Part& part, double x, double y,
                                  const Fragment& fragment) const noexcept {
        const Scale scale = scale_at(x, y, fragment.nearness);
        return part.slack * (scale.nearness + scale.pixels * glm::length(fragment.slope));
    }

    [[nodiscard]] UprightBox box_of(const Part& part) const noexcept;

    /// Where the ray of a pixel is in the box, or within its margin. Empty if `nearest` is less.
    [[nodiscard]] NearnessSpan span_of(const UprightBox& box, double x, double y) const noexcept;

    /// A point in the box's own units, so that within 1 it may be the box's. `tolerance` is that of
    /// its nearness.
    [[nodiscard]] glm::dvec3 place_in(const UprightBox& box, double x, double y, double nearness,
                                      double tolerance) const noexcept;

    /// Calls `visit(x, y, index, fragment)` where both sides of the part's triangles cover a point.
    template <typename Visit>
    void rasterise(const Part& part, const Lattice& lattice, const Visit& visit) const {
        const Volume planes =
            volume_.crossing(to_dvec3(part.box.centre) - origin_, part.box.half_axes, 0);
        const bool trusts_box = part.instance->own_bounds == no_index;
        Outline outline;
        any_primitive(triangles_of(*part.level), {part.instance->transform(), origin_},
                      [&](Polygon& triangle) {
                          if (project(triangle, trusts_box ? planes : volume_, lattice, outline)) {
                              outline.fragment.is_back ^= part.instance->mirrored;
                              scan(outline, lattice, visit);
                          }
                          return false;
                      });
    }

    const SceneData& scene;
    const View view;
    const ViewSetup setup;
    std::vector<Part> parts;  ///< Those whose place the scene knows.

private:
    struct Outline {
        std::array<glm::dvec2, std::tuple_size_v<decltype(Polygon::corners)>> corners;
        std::uint32_t count = 0;
        glm::dvec2 min{};
        glm::dvec2 max{};
        Fragment fragment{};  ///< At 0, 0.
    };

    /// False if it can cover no point of the lattice.
    bool project(Polygon& triangle, const Volume& planes, const Lattice& lattice,
                 Outline& outline) const noexcept;

    /// Where a row crosses the outline.
    static glm::dvec2 crossing(const Outline& outline, double y) noexcept;

    template <typename Visit>
    static void scan(const Outline& outline, const Lattice& lattice, const Visit& visit) {
        const int end = lattice.index_from(outline.max).y;
        Fragment fragment = outline.fragment;
        for (int row = lattice.index_from(outline.min).y; row < end; ++row) {
            const double y = lattice.first + row * lattice.step;
            const glm::dvec2 ends = crossing(outline, y);
            const double at_left = outline.fragment.nearness + fragment.slope.y * y;
            lattice.for_each({ends[0], y}, {ends[1], y + lattice.step},
                             [&](double x, double /*y*/, std::size_t index) {
                                 fragment.nearness = std::min(at_left + fragment.slope.x * x, 1.0);
                                 visit(x, y, index, fragment);
                             });
        }
    }

    glm::dvec3 origin_;
    glm::dmat4 from_screen_;
    glm::dvec4 per_w_;
    glm::dvec3 nearness_row_;
    glm::dvec3 w_row_;
    Volume volume_;
};

}  // namespace sightline::check
