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
    offset = position - frame.screen.origin;
    distance = glm::length(offset) + frame.screen.magnitude;
    for (int axis = 0; axis < 3; ++axis) squared_scales[axis] = glm::dot(basis[axis], basis[axis]);
    const FaceRule& faces = frame.setup.target.faces;
    two_sided = is_two_sided || faces.doubted_side == 0;
    drawn_winding =
        frame.screen.drawn_winding * (glm::determinant(basis) < 0 ? -faces.mirrored_sign : 1);
}

void aim_query(const PlacedOccluder& occluder, const ScreenSpace& screen, Detail detail,
               PolygonQuery& query) noexcept {
    query.count = 0;
    if (occluder.mesh == nullptr || occluder.mesh->polygons.empty()) return;
    const OccluderMesh& mesh = *occluder.mesh;
    glm::dmat4 to_screen;
    for (int axis = 0; axis < 3; ++axis) {
        to_screen[axis] = screen.to_screen * glm::dvec4(occluder.basis[axis], 0);
    }
    to_screen[3] = screen.to_screen * glm::dvec4(occluder.offset, 1);
    const glm::dmat4 rows = glm::transpose(to_screen);

    const auto local = [](const Vec3& vector) { return glm::dvec3(glm::make_vec3(vector.data())); };
    const glm::dvec3 w_axis(rows[3]);
    double w_radius = 0;
    for (const Vec3& half : occluder.bounds->half_axes) {
        w_radius += std::abs(glm::dot(w_axis, local(half)));
    }
    // Around the eye, few of a mesh's polygons are as near as its box is.
    constexpr double least_share_of_radius = 0.25;
    const double w =
        std::max(glm::dot(w_axis, local(occluder.bounds->centre)) + rows[3].w - w_radius,
                 w_radius * least_share_of_radius);
    const double weight = mesh.weight(detail);
    const double units_per_pixel = w / screen.pixels_per_unit;
    const double least_area = query.least_pixels * units_per_pixel * units_per_pixel /
                              (greatest_area_scale(occluder.basis) * weight);
    constexpr double huge = 1e37;
    if (!(least_area < huge)) return;

    // A vector of polygons is judged sooner than it is searched.
    query.count = mesh.polygons.size() <= max_lanes
                      ? static_cast<std::uint32_t>(mesh.polygons.size())
                      : mesh.count_at_least(static_cast<float>(least_area));
    query.sketches = mesh.sketches.data();
    query.stride = mesh.polygons.size();
    for (int row = 0; row < 4; ++row) query.rows[row] = rows[row];
    const auto column = [&](int index) {
        return glm::dvec3(to_screen[index].x, to_screen[index].y, to_screen[index].w);
    };
    const glm::dmat3 across{glm::cross(column(1), column(2)), glm::cross(column(2), column(0)),
                            glm::cross(column(0), column(1))};
    query.facing = glm::dvec4(column(3) * across, glm::dot(column(0), across[0])) *
                   (weight * occluder.drawn_winding);
    query.either_side &= occluder.two_sided;
    query.w_gain = static_cast<float>(glm::length(w_axis));
    const glm::dvec3& scales = occluder.squared_scales;
    const double scale = std::sqrt(std::max({scales.x, scales.y, scales.z}));
    query.pixel_gain = static_cast<float>(scale * screen.pixel_gain);
    query.pixels_per_unit = static_cast<float>(scale * screen.pixels_per_unit);
}

}  // namespace sightline
