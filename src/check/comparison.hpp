#pragma once

#include <vector>

#include "check/findings.hpp"
#include "check/host_depths.hpp"

namespace sightline::check {

/// What accounts for a pixel of the picture.
enum class Source : std::uint8_t {
    triangles,  ///< Or the background, or an edge that could fall either way.
    bounds,     ///< It lies in those of an instance with no known surface.
    nothing,
};

/// The picture beside the scene, pixel by pixel, once the view is known to be right.
class Comparison {
public:
    /// The view's viewport must lie in the picture.
    Comparison(const SceneData& scene, const View& view, const HostDepths& host,
               const DepthScale& scale);

    /// Opaque instances that the host sees through.
    [[nodiscard]] std::vector<Suspect> find_missing() const;

    /// Calls `visit(x, y, index)` for each pixel that has all eight neighbours.
    template <typename Visit>
    void for_each_inner(const Visit& visit) const {
        pixels.for_each({1, 1}, glm::dvec2(pixels.size) - 1.0, visit);
    }

    [[nodiscard]] glm::dvec3 place_in(const UprightBox& box, std::size_t pixel) const noexcept;

    const Sight sight;
    const Lattice pixels;
    const DepthScale scale;
    std::vector<float> nearness;  ///< The host's.
    std::vector<Source> sources;
    std::vector<std::uint64_t> shown;  ///< For each part, the pixels that its triangles match.
    /// Instances with bounds of their own whose mesh's triangles show outside those.
    std::vector<Suspect> overflowing;

private:
    /// Whether all of the picture is nearer there.
    [[nodiscard]] bool is_hidden(const UprightBox& box) const noexcept;
    [[nodiscard]] bool shows(const Part& part, double x, double y, std::size_t pixel,
                             const Fragment& fragment) const noexcept;
    [[nodiscard]] NearnessSpan around(const std::vector<float>& image,
                                      std::size_t pixel) const noexcept;

    void draw(const Part& part);
    void excuse_edges();
    void find_in_bounds(const UprightBox& box);
    void find_overflow(const Part& part);

    struct Owner {
        std::uint32_t part : 31;
        bool is_back : 1;
    };

    Lattice tiles_;
    std::vector<float> farthest_;  ///< Of each tile.
    std::vector<float> expected_;  ///< The nearest of the triangles that occlude.
    std::vector<Owner> owners_;
};

/// Looks for the instances that the pixels with no source belong to.
void check_spills(const Comparison& comparison, HostReport& report);

/// Whether a place in a box's own units lies in that box, grown by a factor.
inline bool is_within(const glm::dvec3& place, double factor = 1) noexcept {
    return glm::all(glm::lessThanEqual(glm::abs(place), glm::dvec3(factor)));
}

}  // namespace sightline::check
