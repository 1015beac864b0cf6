#include "explain/surface.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <glm/matrix.hpp>

namespace sightline {

Volume Volume::crossing(const glm::dvec3& centre, const std::array<Vec3, 3>& half_axes,
                        double slack) const noexcept {
    Volume result;
    for (const glm::dvec4& plane : all()) {
        if (farthest_along(-plane, centre, half_axes) > slack) {
            result.add(plane + glm::dvec4(0, 0, 0, slack));
        }
    }
    return result;
}

Volume clip_volume(const ViewSetup& setup) noexcept {
    Volume volume;
    for (std::uint32_t index = setup.first_clip_plane; index < setup.plane_count; ++index) {
        volume.add(setup.planes[index]);
    }
    return volume;
}

Volume exact_frustum(const View& view, const ViewSetup& setup, double margin_pixels) noexcept {
    const glm::dmat4 rows = glm::transpose(setup.to_screen);
    const glm::dvec4 w = rows[3];
    Volume volume;
    const auto add = [&](const glm::dvec4& plane) {
        const double length = glm::length(glm::dvec3(plane));
        if (length > 0) volume.add(plane / length);
    };
    const std::array size{std::max(view.viewport.width, 1U), std::max(view.viewport.height, 1U)};
    for (int axis = 0; axis < 2; ++axis) {
        add(rows[axis] + w * margin_pixels);
        add(w * (size[axis] + margin_pixels) - rows[axis]);
    }
    if (view.near_plane) add(w - rows[2]);
    add(rows[2]);
    return volume;
}

bool Polygon::clip(const Volume& volume) noexcept {
    for (const glm::dvec4& plane : volume.all()) {
        std::array<double, std::tuple_size_v<decltype(corners)>> distances;
        std::uint32_t outside = 0;
        double sum = 0;
        for (std::uint32_t corner = 0; corner < count; ++corner) {
            distances[corner] = signed_distance(plane, corners[corner]);
            outside += distances[corner] < 0 ? 1 : 0;
            sum += distances[corner];
        }
        if (outside == 0 || !std::isfinite(sum)) continue;
        if (outside == count) return false;
        // Each corner could become two. Not to clip keeps more, which is safe.
        if (std::size_t{2} * count > corners.size()) continue;

        Polygon kept;
        for (std::uint32_t from = 0; from < count; ++from) {
            const std::uint32_t to = (from + 1) % count;
            if (distances[from] >= 0) kept.corners[kept.count++] = corners[from];
            if ((distances[from] >= 0) == (distances[to] >= 0)) continue;
            kept.corners[kept.count++] = glm::mix(
                corners[from], corners[to], distances[from] / (distances[from] - distances[to]));
        }
        count = kept.count;
        std::copy_n(kept.corners.begin(), count, corners.begin());
    }
    return true;
}

Placing::Placing(const Transform& transform, const glm::dvec3& origin) noexcept
    : basis(glm::make_mat3(transform.basis.data())),
      position(to_dvec3(transform.position) - origin) {}

bool has_known_surface(const SceneData& scene, const InstanceRecord& instance) noexcept {
    return instance.own_bounds == no_index && !instance.flags.always_drawn &&
           !instance.flags.transform_on_gpu &&
           std::ranges::none_of(scene.meshes[instance.mesh].levels,
                                [](const LevelRecord& level) { return level.indices.empty(); });
}

bool surface_is_outside(const SceneData& scene, const InstanceRecord& instance,
                        const glm::dvec3& origin, const Volume& volume) noexcept {
    if (volume.count == 0 || !has_known_surface(scene, instance)) return false;
    const Placing placing(instance.transform(), origin);
    return std::ranges::none_of(scene.meshes[instance.mesh].levels, [&](const LevelRecord& level) {
        return any_primitive(triangles_of(level), placing,
                             [&](Polygon& triangle) { return triangle.clip(volume); });
    });
}

}  // namespace sightline
