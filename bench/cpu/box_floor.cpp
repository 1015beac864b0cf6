#include "box_floor.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/glm.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <vector>

namespace sightline::bench {
namespace {

using Corners = std::array<glm::dvec4, 3>;

class Picture {
public:
    explicit Picture(const View& view)
        : size_(view.viewport.width, view.viewport.height),
          origin_(glm::make_vec3(view.origin.data())),
          to_clip_(glm::dmat4(glm::make_mat4(view.projection.data())) *
                   glm::dmat4(glm::make_mat4(view.view.data()))),
          depths_(std::size_t{view.viewport.width} * view.viewport.height) {}

    void draw(const tools::Geometry& geometry, const Transform& transform, bool two_sided) {
        const glm::dmat4 to_clip = place(transform);
        const double front = glm::determinant(glm::make_mat3(transform.basis.data()));
        for (std::size_t first = 0; first < geometry.indices.size(); first += 3) {
            Corners corners;
            for (std::size_t corner = 0; corner < 3; ++corner) {
                const Vec3& vertex = geometry.positions[geometry.indices[first + corner]];
                corners[corner] = to_clip * glm::dvec4(vertex[0], vertex[1], vertex[2], 1);
            }
            any_pixel(corners, two_sided ? 0 : front, [](float& depth, float own) {
                depth = std::max(depth, own);
                return false;
            });
        }
    }

    [[nodiscard]] bool shows(const Box& box, const Transform& transform) {
        constexpr std::array<int, 36> indices{0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                                              2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5};
        constexpr float tie = 1 + 1e-5F;
        const glm::dmat4 to_clip = place(transform);
        const glm::vec3 low = glm::make_vec3(box.min.data());
        const glm::vec3 high = glm::make_vec3(box.max.data());
        const glm::vec3 eye = glm::inverse(glm::dmat3(glm::make_mat3(transform.basis.data()))) *
                              (origin_ - glm::make_vec3(transform.position.data()));
        if (eye == glm::clamp(eye, low, high)) return true;
        for (std::size_t first = 0; first < indices.size(); first += 3) {
            Corners corners;
            for (std::size_t corner = 0; corner < 3; ++corner) {
                const int sides = indices[first + corner];
                const glm::bvec3 is_high(sides & 1, sides & 2, sides & 4);
                corners[corner] = to_clip * glm::dvec4(glm::mix(low, high, is_high), 1);
            }
            const auto passes = [](const float& depth, float own) { return own * tie >= depth; };
            if (any_pixel(corners, 0, passes)) return true;
        }
        return false;
    }

private:
    [[nodiscard]] glm::dmat4 place(const Transform& transform) const {
        glm::dmat4 to_world(glm::make_mat3(transform.basis.data()));
        to_world[3] = {glm::make_vec3(transform.position.data()) - origin_, 1};
        return to_clip_ * to_world;
    }

    /// Calls `visit(depth, own)` at the triangle's pixel centres until it returns true. It skips a
    /// triangle whose winding differs from the sign of `front`.
    template <typename Visit>
    bool any_pixel(const Corners& corners, double front, Visit visit) {
        glm::dmat3 on_screen;  // Pixels times w, and w.
        double top = size_.y;
        double bottom = 0;
        for (int corner = 0; corner < 3; ++corner) {
            const glm::dvec4& clip = corners[corner];
            on_screen[corner] = {(glm::dvec2(clip) + clip.w) * 0.5 * size_ - 0.5 * clip.w, clip.w};
            top = clip.w > 0 ? std::min(top, on_screen[corner].y / clip.w) : -HUGE_VAL;
            bottom = clip.w > 0 ? std::max(bottom, on_screen[corner].y / clip.w) : HUGE_VAL;
        }
        const double winding = glm::determinant(on_screen);
        if (winding == 0 || winding * front < 0) return false;
        if (std::max({corners[0].w, corners[1].w, corners[2].w}) <= 0) return false;
        const glm::dmat3 edges = glm::transpose(glm::inverse(on_screen));
        const glm::dvec3 plane = edges * glm::dvec3(corners[0].z, corners[1].z, corners[2].z);
        const auto last_row = static_cast<int>(std::clamp(bottom, -1.0, size_.y - 1));
        for (int y = static_cast<int>(std::clamp(top, 0.0, size_.y)); y <= last_row; ++y) {
            double left = 0;
            double right = size_.x - 1;
            for (int edge = 0; edge < 3; ++edge) {
                const double crossing = -(edges[edge].y * y + edges[edge].z) / edges[edge].x;
                if (std::signbit(edges[edge].x)) {
                    right = std::min(right, crossing);
                } else {
                    left = std::max(left, crossing);
                }
            }
            if (!(left <= right)) continue;
            float* row = &depths_[static_cast<std::size_t>(y * size_.x)];
            for (auto x = static_cast<int>(std::ceil(left)); x <= right; ++x) {
                const auto own = static_cast<float>(plane.x * x + plane.y * y + plane.z);
                if (own >= 0 && own <= 1 && visit(row[x], own)) return true;
            }
        }
        return false;
    }

    glm::dvec2 size_;
    glm::dvec3 origin_;
    glm::dmat4 to_clip_;
    std::vector<float> depths_;  ///< Reversed.
};

}  // namespace

Amount find_box_floor(const tools::Model& model, const View& view,
                      std::span<const std::uint32_t> candidates) {
    Picture picture(view);
    for (const std::uint32_t id : candidates) {
        const tools::ModelInstance& instance = model.instances[id];
        const tools::Geometry& geometry = model.geometries[instance.geometry];
        const tools::Material& material = model.materials[instance.material];
        if (geometry.topology == tools::Topology::triangles &&
            material.opacity == tools::Opacity::opaque) {
            picture.draw(geometry, instance.transform, material.two_sided);
        }
    }
    std::vector<std::uint32_t> shown;
    for (const std::uint32_t id : candidates) {
        const tools::ModelInstance& instance = model.instances[id];
        if (picture.shows(model.geometries[instance.geometry].bounds, instance.transform)) {
            shown.push_back(id);
        }
    }
    return amount_of(model, shown);
}

}  // namespace sightline::bench
