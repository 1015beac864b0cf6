#include "scene/scene_data.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "scene/world_box.hpp"
#include "support/errors.hpp"

namespace sightline {
namespace {

/// Gershgorin's bound on the greatest singular value, which is exact for orthogonal columns.
float greatest_stretch(const std::array<float, 9>& basis) noexcept {
    const glm::dvec3 x(basis[0], basis[1], basis[2]);
    const glm::dvec3 y(basis[3], basis[4], basis[5]);
    const glm::dvec3 z(basis[6], basis[7], basis[8]);
    const double xy = std::abs(glm::dot(x, y));
    const double xz = std::abs(glm::dot(x, z));
    const double yz = std::abs(glm::dot(y, z));
    return static_cast<float>(std::sqrt(
        std::max({glm::dot(x, x) + xy + xz, glm::dot(y, y) + xy + yz, glm::dot(z, z) + xz + yz})));
}

}  // namespace

Result<void> SceneData::check_committed() const noexcept {
    if (!has_edits()) return {};
    return Error(ErrorCode::out_of_order, "the scene has been edited: call Scene::commit first");
}

std::uint64_t SceneData::version() const noexcept {
    return log.version();
}

std::optional<SceneChanges> SceneData::changes_since(std::uint64_t version) const noexcept {
    return log.since(version);
}

BucketDesc SceneData::bucket(std::uint32_t index) const noexcept {
    return index < buckets.size() ? buckets[index] : BucketDesc{};
}

WorldBox SceneData::world_box(const InstanceRecord& instance) const noexcept {
    WorldBox box = place_box(local_box(instance), instance);
    box.scale = greatest_stretch(instance.transform().basis);
    return box;
}

void require_draw_ranges(const SceneData& scene, const InstanceRecord& instance) {
    const std::vector<LevelRecord>& levels = scene.meshes[instance.mesh].levels;
    for (std::size_t level = 0; level < levels.size(); ++level) {
        // An empty range is how a host draws nothing, from afar or at all. It is no range if it
        // has triangles, or is the finest level's and was left as it started.
        const DrawRange& range = levels[level].range;
        const bool untouched = level == 0 && range.first == 0 && range.vertex_offset == 0;
        if (range.count != 0 || (levels[level].indices.empty() && !untouched)) continue;
        throw bad_argument(
            "level %zu of mesh %u, which the instance with id %u uses, has no draw range: a GPU "
            "culler needs its `range`, the place of its indices in your buffers",
            level, instance.mesh, instance.id);
    }
}

std::uint32_t SceneData::leaf_count() const noexcept {
    return hierarchy.leaf_count;
}

LeafSummary SceneData::leaf(std::uint32_t index) const noexcept {
    const Leaf& found = hierarchy.leaves[index];
    if (found.count == 0) return {};
    const Summary& summary = found.summary;
    // An empty extent, turned inside out, is all of space.
    const Extent extent = found.unbounded ? Extent{Extent{}.max, Extent{}.min} : summary.extent;
    return {extent.min, extent.max, summary.any_layers, summary.margin_pixels, found.count};
}

std::span<const std::uint32_t> SceneData::leaf_slots(std::uint32_t index) const noexcept {
    return std::span(hierarchy.lanes[index].slots).first(hierarchy.leaves[index].count);
}

}  // namespace sightline
