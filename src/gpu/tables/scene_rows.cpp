#include "gpu/tables/scene_rows.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/type_ptr.hpp>

#include "geometry/conversions.hpp"
#include "gpu/tables/shaders/box_packing.h"
#include "sightline/limits.hpp"

namespace sightline::gpu {
namespace {

// A point or a line can touch a pixel without covering its centre, and both are see-through.
constexpr float see_through_margin = 0.5F;

vec3 to_vec3(const Vec3& v) {
    return {v[0], v[1], v[2]};
}

bool is_in_range(const DVec3& point) {
    return std::abs(point[0]) + std::abs(point[1]) + std::abs(point[2]) < largest_coordinate;
}

float margin_of(float pixels, bool see_through) {
    return std::clamp(pixels, see_through ? see_through_margin : 0.0F, 1e6F);
}

struct CentredBox {
    vec3 centre;
    vec3 half_size;
};

CentredBox centred(const vec3& low, const vec3& high) {
    const vec3 centre = (low + high) * 0.5F;
    return {centre, glm::max(high - centre, centre - low)};
}

}  // namespace

bool is_testable(const WorldBox& box) {
    float size = box.slack;
    for (const Vec3& axis : box.half_axes) {
        size += std::abs(axis[0]) + std::abs(axis[1]) + std::abs(axis[2]);
    }
    return box.trusted && is_in_range(box.centre) && size < largest_coordinate;
}

Item item_row(const SceneData& scene, std::uint32_t slot, Seat seat, std::uint32_t distances) {
    const InstanceRecord& instance = scene.instances[slot];
    const WorldBox box = scene.world_box(instance);
    const DetailRecord& detail = scene.detail_of(instance);
    const uint pin =
        detail.level == no_level ? 0 : std::min<uint>(detail.level + 1, limits::levels);
    const InstanceFlags flags = instance.flags;
    const bool testable = is_testable(box);
    const uint bits =
        (testable ? 0 : item_untrusted) |
        (flags.see_through || flags.never_occludes ? item_never_early : 0) |
        (flags.keep_when_small ? item_keep_when_small : 0) |
        (flags.two_sided ? item_two_sided : 0) | (flags.never_casts ? item_never_casts : 0) |
        (flags.only_casts ? item_only_casts : 0) |
        ((flags.transform_on_gpu || instance.moving) && !flags.always_drawn ? item_placed : 0) |
        (detail.ranged ? item_ranged : 0) | pin << item_pin_shift;
    Item item{
        .box = {.slot_exponent = slot,
                .axis_margin = pack_margin(margin_of(instance.margin_pixels, flags.see_through)),
                .residue_z_flags = bits << 16,
                .layers = host_layers(layers_of(instance))},
        .batch = seat.batch_row,
        .place = seat.place,
        .id = instance.id,
        .detail = detail.ranged ? distances : floatBitsToUint(std::max(box.scale, least_scale))};
    if (testable) {
        const SplitPoint centre = split(box.centre);
        item.box = pack_box(item.box, centre.value, centre.residue, to_vec3(box.half_axes[0]),
                            to_vec3(box.half_axes[1]), to_vec3(box.half_axes[2]), box.slack);
    }
    return item;
}

Distances distances_row(const SceneData& scene, const InstanceRecord& instance) {
    const DistanceRange& range = scene.detail_of(instance).distances;
    const Transform& transform = instance.transform();
    const SplitPoint anchor =
        split(glm::dmat3(glm::make_mat3(transform.basis.data())) * to_dvec3(range.anchor) +
              to_dvec3(transform.position));
    const float to = std::min(range.to, 4 * largest_coordinate);
    return {.anchor = anchor.value,
            .scale = std::max(scene.world_box(instance).scale, least_scale),
            .anchor_residue = anchor.residue,
            .local_anchor = vec4(to_vec3(range.anchor), 0),
            .limits = {range.from, range.from + range.fade_in, to - range.fade_out, to}};
}

Leaf leaf_row(const LeafSummary& leaf) {
    Leaf row{.layers = host_layers(leaf.layers),
             .count_margin = leaf.count | pack_margin(margin_of(leaf.margin_pixels, true))};
    if (!is_in_range(leaf.min) || !is_in_range(leaf.max)) {
        row.count_margin |= leaf_unbounded;
        return row;
    }
    const vec3 low = split(leaf.min).value;
    const vec3 high = split(leaf.max).value;
    row.low = low - glm::abs(low) * (2 * float_rounding);
    row.high = high + glm::abs(high) * (2 * float_rounding);
    return row;
}

LocalBox local_box_row(const OrientedBox& box) {
    const auto row = [&](int axis) { return vec4(to_vec3(box.half_axes[axis]), box.centre[axis]); };
    return {row(0), row(1), row(2)};
}

ClusterBounds cluster_row(const Cluster& cluster) {
    const CentredBox box = centred(to_vec3(cluster.bounds.min), to_vec3(cluster.bounds.max));
    return {.centre = box.centre,
            .cone_cosine = cluster.cone_cosine,
            .half_size = box.half_size,
            .cone_sine = std::sqrt(std::max(1 - cluster.cone_cosine * cluster.cone_cosine, 0.0F)),
            .cone_axis = to_vec3(cluster.cone_axis)};
}

Patch mesh_patch(std::span<const Cluster> clusters, std::uint32_t first_part,
                 std::uint32_t first_cluster) {
    clusters = clusters.subspan(first_part);
    clusters = clusters.first(std::min<std::size_t>(clusters.size(), group_size));
    vec3 low = to_vec3(clusters[0].bounds.min);
    vec3 high = to_vec3(clusters[0].bounds.max);
    for (const Cluster& cluster : clusters) {
        low = glm::min(low, to_vec3(cluster.bounds.min));
        high = glm::max(high, to_vec3(cluster.bounds.max));
    }
    const CentredBox box = centred(low, high);
    return {.first_cluster = first_cluster + first_part * cluster_vectors,
            .first_part = first_part,
            .count = static_cast<uint>(clusters.size()),
            .centre = box.centre,
            .half_size = box.half_size};
}

Patch placed_patch(Patch patch, const InstanceRecord& instance, const WorldBox& box) {
    const std::array<float, 9>& basis = instance.transform().basis;
    const SplitPoint position = split(instance.transform().position);
    patch.basis_x = {basis[0], basis[1], basis[2]};
    patch.basis_y = {basis[3], basis[4], basis[5]};
    patch.basis_z = {basis[6], basis[7], basis[8]};
    patch.position = position.value;
    patch.position_residue = position.residue;
    patch.item = instance.item;
    // The shader rounds `basis * centre` as the host's rounds its vertices.
    patch.slack = 2 * box.slack;
    patch.layers = host_layers(layers_of(instance));
    patch.margin = margin_of(instance.margin_pixels, instance.flags.see_through);
    return patch;
}

}  // namespace sightline::gpu
