#include "c/scene.hpp"

#include <variant>

#include "sightline/limits.hpp"
#include "support/vectors.hpp"

namespace sightline::c {

SIGHTLINE_TWINS(SceneDesc, split_rule);
SIGHTLINE_TWINS(DrawRange, first, count, vertex_offset);
SIGHTLINE_TWINS(Cluster, first_index, index_count, bounds, cone_axis, cone_cosine);
SIGHTLINE_TWINS(BucketDesc, indexed, order, separate_mirrored);
SIGHTLINE_TWINS(DistanceRange, from, to, fade_in, fade_out, anchor);
SIGHTLINE_TWINS(Light, position, range, direction, half_angle, layers);
static_assert(SIGHTLINE_HAS_FIELDS(Triangles, positions, indices, stride, indices16, indices64,
                                   vertices, stride_bytes, base_vertex, topology));
static_assert(numbered_alike({SL_TOPOLOGY_LIST, SL_TOPOLOGY_STRIP, SL_TOPOLOGY_FAN,
                              SL_TOPOLOGY_STRIP_WITH_RESTART, SL_TOPOLOGY_FAN_WITH_RESTART},
                             {Topology::list, Topology::strip, Topology::fan,
                              Topology::strip_with_restart, Topology::fan_with_restart}));
static_assert(SIGHTLINE_HAS_FIELDS(Level, range, error, triangles));
static_assert(SIGHTLINE_HAS_FIELDS(MeshDesc, bounds, triangles, range, coarser_levels));
static_assert(SIGHTLINE_HAS_FIELDS(InstanceDesc, mesh, transform, id, bucket, layers, flags, bounds,
                                   margin_pixels, level, distances));
static_assert(SIGHTLINE_HAS_FIELDS(MatrixArray, bytes, format, doubles, stride_bytes, origin));
static_assert(numbered_alike({SL_MATRIX_COLUMNS_4X4, SL_MATRIX_ROWS_4X4, SL_MATRIX_COLUMNS_3X4,
                              SL_MATRIX_ROWS_3X4},
                             {MatrixFormat::columns_4x4, MatrixFormat::rows_4x4,
                              MatrixFormat::columns_3x4, MatrixFormat::rows_3x4}));
static_assert(numbered_alike({SL_SPLIT_MIDDLE, SL_SPLIT_MEAN, SL_SPLIT_MEDIAN},
                             {SplitRule::middle, SplitRule::mean, SplitRule::median}));
static_assert(numbered_alike({SL_BUCKET_BY_MESH, SL_BUCKET_BY_ID},
                             {BucketOrder::by_mesh, BucketOrder::by_id}));

namespace {

constexpr std::uint32_t from_defaults = 0x51647E1E;

/// Room for a batch of up to this many is kept, so that streaming allocates nothing.
constexpr std::size_t kept_descs = 1 << 14;

HWY_INLINE Bounds from_c(const SlBounds& bounds) {
    switch (bounds.kind) {
        case SL_BOUNDS_NONE:
            return {};
        case SL_BOUNDS_BOX:
            return twin(bounds.as.box);
        case SL_BOUNDS_ORIENTED_BOX:
            return twin(bounds.as.oriented_box);
        default:
            throw make_error(ErrorCode::invalid_argument, "%d is no kind of bounds", bounds.kind);
    }
}

SlBounds to_c(const Bounds& bounds) noexcept {
    if (const Box* box = std::get_if<Box>(&bounds)) return {SL_BOUNDS_BOX, {.box = twin(*box)}};
    if (const OrientedBox* box = std::get_if<OrientedBox>(&bounds)) {
        return {SL_BOUNDS_ORIENTED_BOX, {.oriented_box = twin(*box)}};
    }
    return {SL_BOUNDS_NONE};
}

Triangles from_c(const SlTriangles& triangles) {
    const auto if_set = [&](const auto* indices) {
        return std::span(indices, indices != nullptr ? triangles.index_count : 0);
    };
    const bool other_width = triangles.indices16 != nullptr || triangles.indices64 != nullptr;
    return {array(triangles.positions, triangles.float_count, "positions"),
            other_width ? if_set(triangles.indices)
                        : array(triangles.indices, triangles.index_count, "indices"),
            triangles.stride,
            if_set(triangles.indices16),
            if_set(triangles.indices64),
            array(static_cast<const std::byte*>(triangles.vertices), triangles.vertex_bytes,
                  "vertices"),
            triangles.stride_bytes,
            triangles.base_vertex,
            Topology{triangles.topology}};
}

constexpr SlTriangles no_triangles{.stride = Triangles{}.stride};

/// The result refers to `levels`.
MeshDesc from_c(const SlMeshDesc& desc, std::vector<Level>& levels) {
    for (const SlLevel& level : array(desc.coarser_levels, desc.coarser_level_count,
                                      "coarser_levels", limits::levels - 1)) {
        levels.push_back({twin(level.range), level.error, from_c(level.triangles)});
    }
    return {from_c(desc.bounds), from_c(desc.triangles), twin(desc.range), levels};
}

constexpr InstanceFlags unpack(SlInstanceFlags bits) noexcept {
    return {.hidden = (bits & SL_INSTANCE_HIDDEN) != 0,
            .see_through = (bits & SL_INSTANCE_SEE_THROUGH) != 0,
            .never_occludes = (bits & SL_INSTANCE_NEVER_OCCLUDES) != 0,
            .two_sided = (bits & SL_INSTANCE_TWO_SIDED) != 0,
            .always_drawn = (bits & SL_INSTANCE_ALWAYS_DRAWN) != 0,
            .keep_when_small = (bits & SL_INSTANCE_KEEP_WHEN_SMALL) != 0,
            .transform_on_gpu = (bits & SL_INSTANCE_TRANSFORM_ON_GPU) != 0,
            .never_casts = (bits & SL_INSTANCE_NEVER_CASTS) != 0,
            .only_casts = (bits & SL_INSTANCE_ONLY_CASTS) != 0};
}

/// The order of bit-fields is the compiler's choice, and a table is the fastest way around that.
constexpr auto flags_by_bits = [] {
    std::array<InstanceFlags, std::size_t{2} * SL_INSTANCE_ONLY_CASTS> table{};
    for (SlInstanceFlags bits = 0; bits < table.size(); ++bits) table[bits] = unpack(bits);
    return table;
}();

SlInstanceFlags to_c(InstanceFlags flags) noexcept {
    const auto [hidden, see_through, never_occludes, two_sided, always_drawn, keep_when_small,
                transform_on_gpu, never_casts, only_casts] = flags;
    SlInstanceFlags bits = 0;
    for (const bool flag : {only_casts, never_casts, transform_on_gpu, keep_when_small,
                            always_drawn, two_sided, never_occludes, see_through, hidden}) {
        bits = 2 * bits + (flag ? 1 : 0);
    }
    return bits;
}

std::optional<std::uint32_t> pinned_level(std::uint32_t level) noexcept {
    return level == SL_ANY_LEVEL ? std::nullopt : std::optional(level);
}

HWY_INLINE InstanceDesc from_c(const SlInstanceDesc& desc) {
    if (desc.from_defaults != from_defaults) {
        throw Error(ErrorCode::invalid_argument,
                    "the instance's descriptor must start from sl_default_instance_desc()");
    }
    if (desc.flags >= flags_by_bits.size()) {
        throw make_error(ErrorCode::invalid_argument,
                         "the instance's flags 0x%x have an unknown bit", desc.flags);
    }
    return {twin(desc.mesh),     twin(desc.transform), desc.id,
            desc.bucket,         desc.layers,          flags_by_bits[desc.flags],
            from_c(desc.bounds), desc.margin_pixels,   pinned_level(desc.level),
            twin(desc.distances)};
}

SlInstanceDesc to_c(const InstanceDesc& desc) noexcept {
    return {twin(desc.mesh),
            twin(desc.transform),
            desc.id,
            desc.bucket,
            desc.layers,
            to_c(desc.flags),
            to_c(desc.bounds),
            desc.margin_pixels,
            from_defaults,
            desc.level.value_or(SL_ANY_LEVEL),
            twin(desc.distances)};
}

}  // namespace
}  // namespace sightline::c

using namespace sightline;
using namespace sightline::c;

SlSceneDesc sl_default_scene_desc() {
    return twin(SceneDesc{});
}

SlMeshDesc sl_default_mesh_desc() {
    const MeshDesc desc;
    return {to_c(desc.bounds), no_triangles, twin(desc.range)};
}

SlLevel sl_default_level() {
    const Level level;
    return {twin(level.range), level.error, no_triangles};
}

SlTransform sl_default_transform() {
    return twin(Transform{});
}

SlInstanceDesc sl_default_instance_desc() {
    return to_c(InstanceDesc{});
}

SlBucketDesc sl_default_bucket_desc() {
    return twin(BucketDesc{});
}

SlLight sl_default_light() {
    return twin(Light{});
}

SlStatus sl_scene_create(const SlSceneDesc* desc, SlScene** scene, SlError* error) {
    return create(scene, error, [&] { return Scene::create(twin_at(desc, "desc")); });
}

void sl_scene_destroy(SlScene* scene) {
    delete scene;
}

SlStatus sl_scene_add_mesh(SlScene* scene, const SlMeshDesc* desc, SlMeshHandle* mesh,
                           SlError* error) {
    return call(error, [&] {
        SlMeshHandle& added = required(mesh, "mesh");
        std::vector<Level> levels;
        added = twin(value_or_throw(of(scene).add_mesh(from_c(required(desc, "desc"), levels))));
    });
}

SlStatus sl_scene_set_mesh(SlScene* scene, SlMeshHandle mesh, const SlMeshDesc* desc,
                           SlError* error) {
    return call(error, [&] {
        std::vector<Level> levels;
        return of(scene).set_mesh(twin(mesh), from_c(required(desc, "desc"), levels));
    });
}

SlStatus sl_scene_remove_mesh(SlScene* scene, SlMeshHandle mesh, SlError* error) {
    return call(error, [&] { return of(scene).remove_mesh(twin(mesh)); });
}

SlStatus sl_scene_build_clusters(SlScene* scene, SlMeshHandle mesh, SlWords* indices,
                                 SlError* error) {
    return call(error, [&] {
        SlWords& reordered = required(indices, "indices");
        std::vector<std::uint32_t> built = value_or_throw(of(scene).build_clusters(twin(mesh)));
        scene->clustered_indices = std::move(built);
        reordered = words(scene->clustered_indices);
    });
}

SlStatus sl_scene_clusters(const SlScene* scene, SlMeshHandle mesh, SlClusters* clusters,
                           SlError* error) {
    return call(error, [&] {
        const std::span<const Cluster> found = value_or_throw(of(scene).clusters(twin(mesh)));
        required(clusters, "clusters") = {twin_pointer(found.data()), found.size()};
    });
}

SlStatus sl_scene_set_bucket(SlScene* scene, uint32_t bucket, const SlBucketDesc* desc,
                             SlError* error) {
    return call(error, [&] { return of(scene).set_bucket(bucket, twin_at(desc, "desc")); });
}

SlStatus sl_scene_reserve(SlScene* scene, uint32_t instances, SlError* error) {
    return call(error, [&] { return of(scene).reserve(instances); });
}

SlStatus sl_scene_reserve_meshes(SlScene* scene, uint32_t meshes, SlError* error) {
    return call(error, [&] { return of(scene).reserve_meshes(meshes); });
}

SlStatus sl_scene_add(SlScene* scene, const SlInstanceDesc* desc, SlInstanceHandle* instance,
                      SlError* error) {
    return call(error, [&] {
        // Handing the result to `value_or_throw` would copy its room for a message.
        const Result<InstanceHandle> added = of(scene).add(from_c(required(desc, "desc")));
        if (!added) throw Error(added.error());
        if (instance != nullptr) *instance = twin(*added);
    });
}

SlStatus sl_scene_add_many(SlScene* scene, const SlInstanceDesc* descs, SlInstanceHandle* instances,
                           size_t count, SlError* error) {
    return call(error, [&] {
        Scene& target = of(scene);
        const std::span<const SlInstanceDesc> given =
            array(descs, count, "descs", limits::instances);
        scene->descs.clear();
        scene->descs.reserve(count);
        for (const SlInstanceDesc& desc : given) scene->descs.push_back(from_c(desc));
        const Result<void> added = target.add(
            scene->descs,
            {reinterpret_cast<InstanceHandle*>(instances), instances != nullptr ? count : 0});
        if (count > kept_descs) release(scene->descs);
        return added;
    });
}

SlStatus sl_scene_set(SlScene* scene, SlInstanceHandle instance, const SlInstanceDesc* desc,
                      SlError* error) {
    return call(error,
                [&] { return of(scene).set(twin(instance), from_c(required(desc, "desc"))); });
}

SlStatus sl_scene_get(const SlScene* scene, SlInstanceHandle instance, SlInstanceDesc* desc,
                      SlError* error) {
    return call(error, [&] {
        required(desc, "desc") = to_c(value_or_throw(of(scene).get(twin(instance))));
    });
}

SlStatus sl_scene_move(SlScene* scene, SlInstanceHandle instance, const SlTransform* transform,
                       SlError* error) {
    return call(error,
                [&] { return of(scene).move(twin(instance), twin_at(transform, "transform")); });
}

SlStatus sl_scene_move_many(SlScene* scene, const SlInstanceHandle* instances,
                            const SlTransform* transforms, size_t count, SlError* error) {
    return call(error, [&] {
        return of(scene).move(twin_array(instances, count, "instances"),
                              twin_array(transforms, count, "transforms"));
    });
}

SlStatus sl_scene_move_matrices(SlScene* scene, const SlInstanceHandle* instances, size_t count,
                                const SlMatrixArray* matrices, SlError* error) {
    return call(error, [&] {
        const SlMatrixArray& given = required(matrices, "matrices");
        return of(scene).move(twin_array(instances, count, "instances"),
                              MatrixArray{array(static_cast<const std::byte*>(given.bytes),
                                                given.byte_count, "bytes"),
                                          MatrixFormat{given.format}, given.doubles,
                                          given.stride_bytes, std::to_array(given.origin)});
    });
}

SlStatus sl_scene_set_hidden(SlScene* scene, SlInstanceHandle instance, bool hidden,
                             SlError* error) {
    return call(error, [&] { return of(scene).set_hidden(twin(instance), hidden); });
}

SlStatus sl_scene_set_hidden_many(SlScene* scene, const SlInstanceHandle* instances, size_t count,
                                  bool hidden, SlError* error) {
    return call(error, [&] {
        return of(scene).set_hidden(twin_array(instances, count, "instances"), hidden);
    });
}

SlStatus sl_scene_set_level(SlScene* scene, SlInstanceHandle instance, uint32_t level,
                            SlError* error) {
    return call(error, [&] { return of(scene).set_level(twin(instance), pinned_level(level)); });
}

SlStatus sl_scene_set_bounds(SlScene* scene, SlInstanceHandle instance, const SlBounds* bounds,
                             SlError* error) {
    return call(error, [&] {
        return of(scene).set_bounds(twin(instance), from_c(required(bounds, "bounds")));
    });
}

SlStatus sl_scene_remove(SlScene* scene, SlInstanceHandle instance, SlError* error) {
    return call(error, [&] { return of(scene).remove(twin(instance)); });
}

SlStatus sl_scene_remove_many(SlScene* scene, const SlInstanceHandle* instances, size_t count,
                              SlError* error) {
    return call(error, [&] { return of(scene).remove(twin_array(instances, count, "instances")); });
}

SlStatus sl_scene_set_lights(SlScene* scene, const SlLight* lights, size_t count, SlError* error) {
    return call(error, [&] { return of(scene).set_lights(twin_array(lights, count, "lights")); });
}

SlStatus sl_scene_update_lights(SlScene* scene, uint32_t first, const SlLight* lights, size_t count,
                                SlError* error) {
    return call(
        error, [&] { return of(scene).update_lights(first, twin_array(lights, count, "lights")); });
}

SlLights sl_scene_lights(const SlScene* scene) {
    if (scene == nullptr) return {};
    const std::span<const Light> lights = scene->scene.lights();
    return {twin_pointer(lights.data()), lights.size()};
}

SlStatus sl_scene_commit(SlScene* scene, SlError* error) {
    return call(error, [&] { return of(scene).commit(); });
}

uint32_t sl_scene_instance_count(const SlScene* scene) {
    return scene != nullptr ? scene->scene.instance_count() : 0;
}

size_t sl_scene_bytes(const SlScene* scene) {
    return scene != nullptr ? scene->scene.bytes() : 0;
}
