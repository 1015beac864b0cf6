#include "scene/clusters.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "geometry/conversions.hpp"
#include "scene/extents.hpp"
#include "scene/spatial_split.hpp"
#include "scene/world_box.hpp"

namespace sightline {
namespace {

constexpr std::size_t cluster_size = 128;
constexpr std::size_t cluster_vertices = 255;  // The most that meshoptimizer allows.

SplitKey key_of(const Extent& extent, std::uint32_t index) noexcept {
    const Vec3 size = to_floats(to_dvec3(extent.max) - to_dvec3(extent.min));
    const Vec3 centre = std::isfinite(size[0]) ? to_floats(to_dvec3(centre_of(extent))) : Vec3{};
    return {centre, std::max({size[0], size[1], size[2]}), index};
}

/// Orders the keys so that each run of `leaf_size` lies close together.
void order_in_runs(std::span<SplitKey> keys) noexcept {
    while (keys.size() > leaf_size) {
        const std::size_t cut = split_keys(keys, KeySpread(keys), leaf_size, SplitRule::median);
        order_in_runs(keys.first(cut));
        keys = keys.subspan(cut);
    }
}

class Clusterer {
public:
    explicit Clusterer(std::span<const Vec3> positions) noexcept : positions_(positions) {}

    ClusteredTriangles run(std::span<const std::uint32_t> indices) {
        // meshoptimizer takes no NaN, and searches a heap of collapsed triangles one by one.
        std::vector<std::uint32_t> sound;
        std::vector<std::uint32_t> odd;
        sound.reserve(indices.size());
        for (std::size_t first = 0; first < indices.size(); first += 3) {
            const std::span<const std::uint32_t> corners = indices.subspan(first, 3);
            const double size = girth(extent_of(corners));
            std::vector<std::uint32_t>& list = std::isfinite(size) && size > 0 ? sound : odd;
            list.insert(list.end(), corners.begin(), corners.end());
        }
        unordered_.indices.reserve(indices.size());
        if (!sound.empty()) add_meshlets(sound);
        for (std::size_t first = 0; first < odd.size(); first += 3 * cluster_size) {
            add_cluster(
                std::span(odd).subspan(first, std::min(3 * cluster_size, odd.size() - first)));
        }
        return in_runs();
    }

private:
    [[nodiscard]] Extent extent_of(std::span<const std::uint32_t> corners) const noexcept {
        Extent extent;
        for (const std::uint32_t corner : corners) {
            const auto [x, y, z] = positions_[corner];
            const bool trusted = std::abs(x) + std::abs(y) + std::abs(z) < farthest_trusted;
            if (!trusted) return {Extent{}.max, Extent{}.min};
            include(extent, {{x, y, z}, {x, y, z}});
        }
        return extent;
    }

    void add_meshlets(std::span<const std::uint32_t> indices) {
        std::vector<meshopt_Meshlet> meshlets(
            meshopt_buildMeshletsBound(indices.size(), cluster_vertices, cluster_size));
        std::vector<std::uint32_t> meshlet_vertices(meshlets.size() * cluster_vertices);
        std::vector<std::uint8_t> meshlet_corners(meshlets.size() * cluster_size * 3);
        meshlets.resize(meshopt_buildMeshlets(
            meshlets.data(), meshlet_vertices.data(), meshlet_corners.data(), indices.data(),
            indices.size(), positions_[0].data(), positions_.size(), sizeof(Vec3), cluster_vertices,
            cluster_size, 0));
        std::vector<std::uint32_t> corners;
        for (const meshopt_Meshlet& meshlet : meshlets) {
            corners.clear();
            for (std::uint32_t corner = 0; corner < 3 * meshlet.triangle_count; ++corner) {
                const std::uint8_t vertex = meshlet_corners[meshlet.triangle_offset + corner];
                corners.push_back(meshlet_vertices[meshlet.vertex_offset + vertex]);
            }
            add_cluster(corners);
        }
    }

    void add_cluster(std::span<const std::uint32_t> corners) {
        const Extent extent = extent_of(corners);
        Cluster cluster{
            .first_index = static_cast<std::uint32_t>(unordered_.indices.size()),
            .index_count = static_cast<std::uint32_t>(corners.size()),
            .bounds = {to_floats(to_dvec3(extent.min)), to_floats(to_dvec3(extent.max))}};
        if (std::isfinite(girth(extent))) fit_cone(cluster, corners);
        cluster_keys_.push_back(key_of(extent, static_cast<std::uint32_t>(cluster_keys_.size())));
        unordered_.clusters.push_back(cluster);
        unordered_.indices.insert(unordered_.indices.end(), corners.begin(), corners.end());
    }

    ClusteredTriangles in_runs() {
        ClusteredTriangles result;
        result.indices.reserve(unordered_.indices.size());
        result.clusters.reserve(cluster_keys_.size());
        order_in_runs(cluster_keys_);
        for (const SplitKey& key : cluster_keys_) {
            Cluster& cluster = result.clusters.emplace_back(unordered_.clusters[key.index()]);
            const auto first = unordered_.indices.begin() + cluster.first_index;
            cluster.first_index = static_cast<std::uint32_t>(result.indices.size());
            result.indices.insert(result.indices.end(), first, first + cluster.index_count);
        }
        return result;
    }

    /// meshoptimizer finds the axis. The cosine is measured again in doubles, since the normals of
    /// slivers are wrong in floats.
    void fit_cone(Cluster& cluster, std::span<const std::uint32_t> corners) const {
        const meshopt_Bounds bounds = meshopt_computeClusterBounds(
            corners.data(), corners.size(), positions_[0].data(), positions_.size(), sizeof(Vec3));
        const Vec3 axis{bounds.cone_axis[0], bounds.cone_axis[1], bounds.cone_axis[2]};
        const bool is_unit = std::abs(glm::length(to_dvec3(axis)) - 1) < 1e-5;
        if (!is_unit) return;

        double cosine = 1;
        for (std::size_t corner = 0; corner < corners.size(); corner += 3) {
            const auto at = [&](int which) {
                return to_dvec3(positions_[corners[corner + which]]);
            };
            const glm::dvec3 normal = glm::cross(at(1) - at(0), at(2) - at(0));
            const double length = glm::length(normal);
            if (length > 0) cosine = std::min(cosine, glm::dot(normal, to_dvec3(axis)) / length);
        }
        cluster.cone_axis = axis;
        cluster.cone_cosine = static_cast<float>(std::max(cosine - 2e-5, -1.0));
    }

    std::span<const Vec3> positions_;
    ClusteredTriangles unordered_;
    std::vector<SplitKey> cluster_keys_;
};

}  // namespace

ClusteredTriangles cluster_triangles(std::span<const Vec3> positions,
                                     std::span<const std::uint32_t> indices) {
    return Clusterer(positions).run(indices);
}

}  // namespace sightline
