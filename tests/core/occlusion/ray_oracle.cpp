#include "ray_oracle.hpp"

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "support/left_handed.hpp"

namespace sightline::test {
namespace {

constexpr int sample_count = 5;
constexpr std::array<std::array<int, 2>, sample_count> sample_signs{
    {{0, 0}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}}};

class Tracer {
public:
    Tracer(const View& view, double spread)
        : view_(view),
          spread_(spread),
          size_(view.viewport.width, view.viewport.height),
          to_eye_(glm::make_mat4(view.view.data())),
          projection_(glm::make_mat4(view.projection.data())) {}

    /// Calls `hit(sample, nearness)` wherever the instance's triangles are drawn.
    template <typename Hit>
    void draw(const World::Entry& entry, Hit hit) const {
        const InstanceDesc& desc = entry.desc;
        if (desc.flags.hidden || (desc.layers & view_.layers) == 0) return;
        const glm::dmat3 basis(glm::make_mat3(desc.transform.basis.data()));
        const glm::dvec3 offset =
            glm::make_vec3(desc.transform.position.data()) - glm::make_vec3(view_.origin.data());
        for (std::size_t first = 0; first < entry.shape.indices.size(); first += 3) {
            glm::dmat3 corners;
            for (int corner = 0; corner < 3; ++corner) {
                const std::size_t vertex = entry.shape.indices[first + corner];
                const glm::dvec3 local = glm::make_vec3(&entry.shape.positions[3 * vertex]);
                corners[corner] = basis * local + offset;
            }
            const bool front = faces_eye(corners) != (glm::determinant(basis) < 0);
            const CulledFaces side = front ? CulledFaces::front : CulledFaces::back;
            if (desc.flags.two_sided || view_.culled_faces != side) draw_triangle(corners, hit);
        }
    }

private:
    [[nodiscard]] bool faces_eye(const glm::dmat3& corners) const {
        const glm::dmat4 from_eye = glm::inverse(to_eye_);
        const bool parallel = projection_[2][3] == 0;
        const glm::dvec3 to_viewer = parallel ? glm::dvec3(from_eye[2]) * -tests::sight_z(view_)
                                              : glm::dvec3(from_eye[3]) - corners[0];
        return glm::dot(glm::cross(corners[1] - corners[0], corners[2] - corners[0]), to_viewer) >
               0;
    }

    template <typename Hit>
    void draw_triangle(const glm::dmat3& corners, Hit hit) const {
        glm::dmat3 on_screen;  // Pixels times w, and w.
        glm::dvec3 depths;
        glm::dvec2 low = size_;
        glm::dvec2 high(0);
        for (int corner = 0; corner < 3; ++corner) {
            glm::dvec4 clip = projection_ * to_eye_ * glm::dvec4(corners[corner], 1);
            if (view_.clip.flipped_y) clip.y = -clip.y;
            const glm::dvec2 pixel = (glm::dvec2(clip) + clip.w) * 0.5 * size_;
            on_screen[corner] = {pixel, clip.w};
            const bool from_zero = view_.clip.depth_range == DepthRange::zero_to_one;
            depths[corner] = from_zero ? clip.z : (clip.z + clip.w) / 2;
            low = clip.w > 0 ? glm::min(low, pixel / clip.w - 2.0) : glm::dvec2(0);
            high = clip.w > 0 ? glm::max(high, pixel / clip.w + 2.0) : size_;
        }
        if (std::max({on_screen[0].z, on_screen[1].z, on_screen[2].z}) <= 0) return;
        const glm::dmat3 to_weights = glm::inverse(on_screen);
        const glm::ivec2 first = glm::max(low, 0.0);
        const glm::ivec2 end = glm::clamp(high, glm::dvec2(0), size_);
        for (int y = first.y; y < end.y; ++y) {
            for (int x = first.x; x < end.x; ++x) {
                for (int sample = 0; sample < sample_count; ++sample) {
                    const auto [right, down] = sample_signs[sample];
                    const glm::dvec3 weights = to_weights * glm::dvec3(x + 0.5 + right * spread_,
                                                                       y + 0.5 + down * spread_, 1);
                    if (!(weights.x >= 0 && weights.y >= 0 && weights.z >= 0)) continue;
                    const double depth = glm::dot(weights, depths);
                    const glm::dvec3 point =
                        corners * weights / (weights.x + weights.y + weights.z);
                    if (depth < 0 || depth > 1 || is_cut_away(point)) continue;
                    hit((std::size_t{view_.viewport.width} * y + x) * sample_count + sample,
                        view_.clip.reversed_depth ? depth : 1 - depth);
                }
            }
        }
    }

    [[nodiscard]] bool is_cut_away(const glm::dvec3& point) const {
        const glm::dvec3 in_world = point + glm::make_vec3(view_.origin.data());
        return std::any_of(
            view_.clip_planes.begin(), view_.clip_planes.end(), [&](const Plane& plane) {
                return glm::dot(glm::make_vec3(plane.normal.data()), in_world) + plane.offset < 0;
            });
    }

    const View& view_;
    double spread_;
    glm::dvec2 size_;
    glm::dmat4 to_eye_;
    glm::dmat4 projection_;
};

}  // namespace

TruePicture trace(const World& world, const View& view, double spread) {
    const Tracer tracer(view, spread);
    std::vector<double> samples(std::size_t{view.viewport.width} * view.viewport.height *
                                sample_count);
    for (const World::Entry& entry : world.entries) {
        if (entry.desc.flags.see_through) continue;
        tracer.draw(entry, [&](std::size_t sample, double nearness) {
            samples[sample] = std::max(samples[sample], nearness);
        });
    }

    TruePicture picture;
    for (const World::Entry& entry : world.entries) {
        bool shows = false;
        tracer.draw(entry, [&](std::size_t sample, double nearness) {
            shows |= nearness >= samples[sample];
        });
        if (shows) picture.visible.push_back(entry.desc.id);
    }
    for (auto pixel = samples.begin(); pixel != samples.end(); pixel += sample_count) {
        picture.nearness.push_back(*std::min_element(pixel, pixel + sample_count));
    }
    return picture;
}

}  // namespace sightline::test
