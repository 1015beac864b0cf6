#include "cpu/occlusion/placed_occluder.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/type_ptr.hpp>
#include <glm/matrix.hpp>

#include "scene/level_choice.hpp"

namespace sightline {

PlacedOccluder::PlacedOccluder(const FrameView& frame, std::uint32_t name) noexcept {
    const SceneData& scene = frame.scene;
    if ((name & host_occluder_bit) != 0) {
        const Occluder& occluder = frame.library.host_occluders()[name & ~host_occluder_bit];
        if ((occluder.layers & frame.view.layers) == 0 || !is_live(scene, occluder.mesh)) return;
        place(frame, occluder.transform, occluder.mesh.slot, 0, occluder.two_sided);
        return;
    }
    if (name >= scene.instances.size()) return;
    const InstanceRecord& instance = scene.instances[name];
    if (!may_occlude(instance) || (layers_of(instance) & frame.setup.layers) == 0) return;
    if (frame.view.min_pixels > 0 && !frame.frustum.keeps(scene, instance, 0)) return;
    if (presence_of(scene, instance, frame.setup.levels) != Presence::solid) return;

    const std::uint32_t level = choose_level(scene, instance, frame.setup.levels);
    place(frame, instance.transform(), instance.mesh, level, instance.flags.two_sided);
}

void PlacedOccluder::place(const FrameView& frame, const Transform& transform,
                           std::uint32_t mesh_slot, std::uint32_t level,
                           bool is_two_sided) noexcept {
    const MeshRecord& record = frame.scene.meshes[mesh_slot];
    mesh = &frame.library.mesh(mesh_slot, level);
    positions = record.levels[level].positions.data();
    bounds = &record.bounds;
    basis = glm::make_mat3(transform.basis.data());
    position = glm::make_vec3(transform.position.data());
    for (int axis = 0; axis < 3; ++axis) squared_scales[axis] = glm::dot(basis[axis], basis[axis]);
    const FaceRule& faces = frame.setup.target.faces;
    two_sided = is_two_sided || faces.doubted_side == 0;
    drawn_winding =
        frame.screen.drawn_winding * (glm::determinant(basis) < 0 ? -faces.mirrored_sign : 1);
}

OccluderSize measure_occluder(const PlacedOccluder& occluder, const ScreenSpace& screen,
                              float least_pixels, Detail detail) noexcept {
    if (occluder.mesh == nullptr || occluder.mesh->polygons.empty()) return {};
    const auto local = [](const Vec3& vector) { return glm::dvec3(glm::make_vec3(vector.data())); };
    const glm::dvec3 centre =
        occluder.basis * local(occluder.bounds->centre) + (occluder.position - screen.origin);
    const glm::dvec4 projected = screen.to_screen * glm::dvec4(centre, 1);
    const glm::dvec3 w_axis(screen.to_screen[0].w, screen.to_screen[1].w, screen.to_screen[2].w);
    const glm::dvec3 local_w_axis = w_axis * occluder.basis;
    double w_radius = 0;
    for (const Vec3& half : occluder.bounds->half_axes) {
        w_radius += std::abs(glm::dot(local_w_axis, local(half)));
    }
    // Around the eye, few of a mesh's polygons are as near as its box is.
    constexpr double least_share_of_radius = 0.25;
    const double w = std::max(projected.w - w_radius, w_radius * least_share_of_radius);

    const double area_scale = greatest_area_scale(occluder.basis);
    const double units_per_pixel = w / screen.pixels_per_unit;
    const double least_area = least_pixels * units_per_pixel * units_per_pixel /
                              (area_scale * occluder.mesh->weight(detail));
    const double distance = screen.eye.w == 0 ? -projected.z : w;
    constexpr double huge = 1e37;
    if (!(least_area < huge && std::abs(distance) < huge)) return {};
    return {occluder.mesh->count_at_least(static_cast<float>(least_area)),
            occluder.mesh->area_weight > 1, static_cast<float>(distance)};
}

}  // namespace sightline
