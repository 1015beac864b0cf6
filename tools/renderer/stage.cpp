#include "renderer/stage.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <glm/matrix.hpp>
#include <limits>
#include <utility>

#include "renderer/errors.hpp"
#include "renderer/needles.hpp"
#include "renderer/stopwatch.hpp"

namespace sightline::tools {
namespace {

/// Points and lines are one pixel wide, and rasterisers differ in where they put that pixel.
constexpr float thin_margin_pixels = 1;

Triangles triangles_of(const Geometry& geometry) {
    if (geometry.topology != Topology::triangles || geometry.indices.empty()) return {};
    return {.positions = {geometry.positions.front().data(), geometry.positions.size() * 3},
            .indices = geometry.indices};
}

Box merged(Box box, const Box& other) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        box.min[axis] = std::min(box.min[axis], other.min[axis]);
        box.max[axis] = std::max(box.max[axis], other.max[axis]);
    }
    return box;
}

Bucket bucket_of(Topology topology, bool two_sided) {
    if (topology == Topology::lines) return Bucket::lines;
    if (topology == Topology::points) return Bucket::points;
    return two_sided ? Bucket::two_sided : Bucket::one_sided;
}

bool mirrors(const Transform& transform) {
    return glm::determinant(glm::dmat3(glm::make_mat3(transform.basis.data()))) < 0;
}

}  // namespace

Stage::Stage(Model model, StageOptions options)
    : model_(std::move(model)),
      options_(std::move(options)),
      scene_(or_throw(Scene::create(options_.scene))) {
    for (std::uint32_t bucket = 0; bucket < options_.material_buckets * bucket_kinds; ++bucket) {
        if (kind_of(bucket) == Bucket::one_sided) continue;
        or_throw(scene_.set_bucket(bucket, {.separate_mirrored = false}));
    }
    meshes_.resize(model_.geometries.size());
    for (std::uint32_t index = 0; index < meshes_.size(); ++index) set_up_mesh(index, {});

    const auto count = static_cast<std::uint32_t>(model_.instances.size());
    or_throw(scene_.reserve(count));
    placements_.reserve(count);
    for (std::uint32_t id = 0; id < count; ++id) place(id);
    set_lights(std::move(model_.lights));
    commit();
}

DrawRange Stage::pack(const Geometry& geometry) {
    constexpr std::size_t most = std::numeric_limits<std::int32_t>::max();
    if (indices_.size() + geometry.indices.size() > most ||
        positions_.size() + geometry.positions.size() > most) {
        throw LibraryError(ErrorCode::limit,
                           "the renderer's limit is 2,147,483,647 vertices or indices");
    }
    const DrawRange range{.first = static_cast<std::uint32_t>(indices_.size()),
                          .count = static_cast<std::uint32_t>(geometry.indices.size()),
                          .vertex_offset = static_cast<std::int32_t>(positions_.size())};
    positions_.insert(positions_.end(), geometry.positions.begin(), geometry.positions.end());
    indices_.insert(indices_.end(), geometry.indices.begin(), geometry.indices.end());
    return range;
}

void Stage::set_up_mesh(std::uint32_t index, std::span<const CoarserLevel> coarser_levels) {
    Geometry& geometry = model_.geometries[index];
    collapse_needles(geometry);
    Mesh& mesh = meshes_[index];
    mesh.levels = {pack(geometry)};
    Box bounds = geometry.bounds;
    std::vector<Level> levels;
    for (const CoarserLevel& level : coarser_levels) {
        mesh.levels.push_back(pack(level.geometry));
        levels.push_back({mesh.levels.back(), level.error, triangles_of(level.geometry)});
        bounds = merged(bounds, level.geometry.bounds);
    }
    const MeshDesc desc{
        .bounds = options_.fit_bounds && levels.empty() ? options_.fit_bounds(geometry) : bounds,
        .triangles = triangles_of(geometry),
        .range = mesh.levels.front(),
        .coarser_levels = levels};
    if (mesh.handle == MeshHandle{}) {
        mesh.handle = or_throw(scene_.add_mesh(desc));
    } else {
        or_throw(scene_.set_mesh(mesh.handle, desc));
    }
    mesh.has_clusters = desc.triangles.indices.size() / 3 > options_.max_unclustered_triangles;
    if (mesh.has_clusters) {
        std::ranges::copy(or_throw(scene_.build_clusters(mesh.handle)),
                          indices_.begin() + desc.range.first);
    }
}

void Stage::place(std::uint32_t id) {
    const ModelInstance& instance = model_.instances[id];
    const Material& material = model_.materials.at(instance.material);
    const bool thin = model_.geometries.at(instance.geometry).topology != Topology::triangles;
    InstanceDesc desc{.mesh = meshes_[instance.geometry].handle,
                      .transform = instance.transform,
                      .id = id,
                      .flags = {.see_through = thin || material.opacity != Opacity::opaque,
                                .two_sided = thin || material.two_sided},
                      .margin_pixels = thin ? thin_margin_pixels : 0};
    placements_.push_back({.geometry = instance.geometry});
    complete(desc);
    placements_.back().handle = or_throw(scene_.add(desc));
}

/// Chooses the instance's bucket, and brings its placement in line with `desc`.
void Stage::complete(InstanceDesc& desc) {
    const Topology topology = model_.geometries[model_.instances[desc.id].geometry].topology;
    Placement& placement = placements_[desc.id];
    placement.layers = desc.layers;
    const Bucket kind = bucket_of(topology, desc.flags.two_sided);
    desc.bucket =
        desc.id % options_.material_buckets * bucket_kinds + static_cast<std::uint32_t>(kind);
    placement.bucket = static_cast<std::uint16_t>(desc.bucket);
    placement.mirrored = kind == Bucket::one_sided && mirrors(desc.transform);
    placement.drawn_whole =
        desc.flags.transform_on_gpu || !std::holds_alternative<std::monostate>(desc.bounds);
    placement.see_through = desc.flags.see_through;
    placement.hidden = desc.flags.hidden;
    placement.never_casts = desc.flags.never_casts;
    placement.only_casts = desc.flags.only_casts;
    const DistanceRange distances = desc.flags.always_drawn ? DistanceRange{} : desc.distances;
    if (desc.level || distances != DistanceRange{}) {
        own_details_[desc.id] = {desc.level, distances};
    } else {
        own_details_.erase(desc.id);
    }
}

std::uint32_t Stage::add(const ModelInstance& instance) {
    const auto id = static_cast<std::uint32_t>(model_.instances.size());
    model_.instances.push_back(instance);
    place(id);
    note_change(id);
    return id;
}

void Stage::remove(std::uint32_t id) {
    or_throw(scene_.remove(placements_.at(id).handle));
    placements_[id] = {.geometry = placements_[id].geometry, .hidden = true};
    own_details_.erase(id);
}

void Stage::move(std::uint32_t id, const Transform& transform) {
    move({&id, 1}, {&transform, 1});
}

void Stage::move(std::span<const std::uint32_t> ids, std::span<const Transform> transforms) {
    std::vector<InstanceHandle> handles(ids.size());
    std::ranges::transform(ids, handles.begin(),
                           [&](std::uint32_t id) { return placements_.at(id).handle; });
    const Stopwatch stopwatch;
    or_throw(scene_.move(handles, transforms));
    move_ms_ += stopwatch.milliseconds();
    for (std::size_t index = 0; index < ids.size(); ++index) {
        Placement& placement = placements_[ids[index]];
        placement.mirrored =
            kind_of(placement.bucket) == Bucket::one_sided && mirrors(transforms[index]);
        displace(ids[index], transforms[index]);
    }
}

void Stage::set_hidden(std::uint32_t id, bool hidden) {
    or_throw(scene_.set_hidden(placements_.at(id).handle, hidden));
    placements_[id].hidden = hidden;
}

void Stage::edit(std::uint32_t id, const std::function<void(InstanceDesc&)>& change) {
    const InstanceHandle handle = placements_.at(id).handle;
    InstanceDesc desc = or_throw(scene_.get(handle));
    const Transform before = desc.transform;
    change(desc);
    if (desc.flags.see_through != placements_[id].see_through) note_change(id);
    complete(desc);
    or_throw(scene_.set(handle, desc));
    if (desc.transform.basis != before.basis || desc.transform.position != before.position) {
        displace(id, desc.transform);
    }
}

void Stage::displace(std::uint32_t id, const Transform& drawn_transform) {
    model_.instances.at(id).transform = drawn_transform;
    note_change(id);
}

void Stage::set_geometry(std::uint32_t index, Geometry geometry,
                         std::span<const CoarserLevel> coarser_levels) {
    model_.geometries.at(index) = std::move(geometry);
    set_up_mesh(index, coarser_levels);
}

void Stage::set_lights(std::vector<ModelLight> lights) {
    std::vector<Light> reaches(lights.size());
    std::ranges::transform(lights, reaches.begin(), reach_of);
    or_throw(scene_.set_lights(reaches));
    light_summary_ = LightSummary(lights);
    model_.lights = std::move(lights);
}

double Stage::commit() {
    const Stopwatch stopwatch;
    or_throw(scene_.commit());
    return stopwatch.milliseconds() + std::exchange(move_ms_, 0);
}

void Stage::pin_levels(LevelChoices& levels) const {
    for (const auto& [id, detail] : own_details_) {
        if (!detail.level) continue;
        const std::size_t count = meshes_[placements_[id].geometry].levels.size();
        levels[id] = std::min(*detail.level, static_cast<std::uint32_t>(count - 1));
    }
}

bool Stage::is_in_range(std::uint32_t id, const DVec3& eye) const {
    const auto found = own_details_.find(id);
    if (found == own_details_.end()) return true;
    const DistanceRange& range = found->second.distances;
    const auto& [basis, position] = model_.instances[id].transform;
    const double distance = glm::length(
        glm::dmat3(glm::make_mat3(basis.data())) * glm::dvec3(glm::make_vec3(range.anchor.data())) +
        (glm::make_vec3(position.data()) - glm::make_vec3(eye.data())));
    return !(distance < range.from || distance >= range.to);
}

DrawRange Stage::range(std::uint32_t id, std::uint32_t level) const {
    return meshes_[placements_[id].geometry].levels.at(level);
}

std::span<const Cluster> Stage::clusters(std::uint32_t id) const {
    const Mesh& mesh = meshes_[placements_[id].geometry];
    if (!mesh.has_clusters || placements_[id].drawn_whole) return {};
    return or_throw(scene_.clusters(mesh.handle));
}

void Stage::note_change(std::uint32_t id) {
    constexpr std::size_t longest_memory = 1U << 20;
    if (changes_.size() == longest_memory) {
        forgotten_changes_ += changes_.size();
        changes_.clear();
    }
    changes_.push_back(id);
}

std::optional<std::span<const std::uint32_t>> Stage::changes_since(std::uint64_t revision) const {
    if (revision < forgotten_changes_) return std::nullopt;
    return std::span(changes_).subspan(static_cast<std::size_t>(revision - forgotten_changes_));
}

}  // namespace sightline::tools
