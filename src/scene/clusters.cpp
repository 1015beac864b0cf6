#include "scene/clusters.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>
#include <utility>

#include "geometry/conversions.hpp"
#include "scene/extents.hpp"
#include "scene/spatial_split.hpp"
#include "scene/world_box.hpp"

namespace sightline {
namespace {

constexpr std::size_t cluster_size = 128;
constexpr std::size_t run_triangles = cluster_size * leaf_size;

class Clusterer {
public:
    Clusterer(std::span<const Vec3> positions, std::span<const std::uint32_t> indices)
        : positions_(positions), indices_(indices), local_of_(positions.size(), no_index) {}

    ClusteredTriangles run() && {
        std::vector<SplitKey> keys(indices_.size() / 3);
        for (std::uint32_t triangle = 0; triangle < keys.size(); ++triangle) {
            keys[triangle] = key_of(triangle);
        }
        result_.indices.reserve(indices_.size());
        result_.clusters.reserve((keys.size() - 1) / cluster_size + 1);
        divide(keys);
        return std::move(result_);
    }

private:
    [[nodiscard]] std::span<const std::uint32_t> corners_of(std::size_t triangle) const noexcept {
        return indices_.subspan(3 * triangle, 3);
    }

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

    [[nodiscard]] SplitKey key_of(std::uint32_t triangle) const noexcept {
        const Extent extent = extent_of(corners_of(triangle));
        const Vec3 size = to_floats(to_dvec3(extent.max) - to_dvec3(extent.min));
        const Vec3 centre =
            std::isfinite(size[0]) ? to_floats(to_dvec3(centre_of(extent))) : Vec3{};
        return {centre, std::max({size[0], size[1], size[2]}), triangle};
    }

    void divide(std::span<SplitKey> keys) {
        while (keys.size() > cluster_size) {
            const std::size_t unit = keys.size() > run_triangles ? run_triangles : cluster_size;
            const std::size_t cut = split_keys(keys, KeySpread(keys), unit, SplitRule::median);
            divide(keys.first(cut));
            keys = keys.subspan(cut);
        }
        add_cluster(keys);
    }

    void add_cluster(std::span<const SplitKey> keys) {
        // meshoptimizer's cost follows the number of vertices, so it is given only the cluster's.
        vertices_.clear();
        local_indices_.clear();
        for (const SplitKey& key : keys) {
            for (const std::uint32_t vertex : corners_of(key.index())) {
                if (local_of_[vertex] == no_index) {
                    local_of_[vertex] = static_cast<std::uint32_t>(vertices_.size());
                    vertices_.push_back(vertex);
                }
                local_indices_.push_back(local_of_[vertex]);
            }
        }
        for (const std::uint32_t vertex : vertices_) local_of_[vertex] = no_index;
        meshopt_optimizeVertexCache(local_indices_.data(), local_indices_.data(),
                                    local_indices_.size(), vertices_.size());

        const std::size_t first = result_.indices.size();
        for (const std::uint32_t local : local_indices_)
            result_.indices.push_back(vertices_[local]);
        const std::span<const std::uint32_t> corners = std::span(result_.indices).subspan(first);
        const Extent extent = extent_of(corners);
        Cluster cluster{
            .first_index = static_cast<std::uint32_t>(first),
            .index_count = static_cast<std::uint32_t>(corners.size()),
            .bounds = {to_floats(to_dvec3(extent.min)), to_floats(to_dvec3(extent.max))}};
        if (std::isfinite(girth(extent))) fit_cone(cluster, corners);
        result_.clusters.push_back(cluster);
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
    std::span<const std::uint32_t> indices_;
    std::vector<std::uint32_t> local_of_;
    std::vector<std::uint32_t> vertices_;
    std::vector<std::uint32_t> local_indices_;
    ClusteredTriangles result_;
};

}  // namespace

ClusteredTriangles cluster_triangles(std::span<const Vec3> positions,
                                     std::span<const std::uint32_t> indices) {
    return Clusterer(positions, indices).run();
}

}  // namespace sightline
