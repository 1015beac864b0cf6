#include "sightline/light_grid.hpp"

#include <algorithm>

#include "geometry/conversions.hpp"
#include "scene/light_space.hpp"
#include "scene/scene_lights.hpp"
#include "support/errors.hpp"

namespace sightline {

using namespace clustering;

struct LightGrid::Data {
    GridSetup setup;
    DVec3 view_origin;
};

LightGrid::LightGrid(std::shared_ptr<const Data> data) noexcept : data_(std::move(data)) {}

Result<LightGrid> LightGrid::create(std::span<const Light> lights, const View& view,
                                    const LightGridDesc& desc) noexcept {
    return guarded([&]() -> Result<LightGrid> {
        check_lights(lights, 0);
        const ViewSetup setup = value_or_throw(set_up_view(view));
        return LightGrid(std::make_shared<const Data>(
            Data{set_up_grid(lights, view, setup, desc), view.origin}));
    });
}

std::array<std::uint32_t, 3> LightGrid::size() const noexcept {
    if (!data_) return {};
    const SightlineLightGrid& grid = data_->setup.space.grid;
    return {grid.columns, grid.rows, grid.slices};
}

std::uint32_t LightGrid::cluster_at(const DVec3& world) const noexcept {
    if (!data_) return 0;
    const SightlineLightGrid& grid = data_->setup.space.grid;
    const vec3 position(to_dvec3(world) - to_dvec3(data_->view_origin));
    return sightline_cluster_index(grid, sightline_cells_at(grid, position));
}

std::array<DVec3, 8> LightGrid::corners(std::uint32_t cluster) const noexcept {
    std::array<DVec3, 8> corners{};
    if (!data_) return corners;
    const LightSpace& space = data_->setup.space;
    const SightlineLightGrid& grid = space.grid;
    const TileShape tile =
        tile_shape(space, {cluster % grid.columns, cluster / grid.columns % grid.rows});
    for (std::uint32_t i = 0; i < corners.size(); ++i) {
        const std::uint32_t slice = cluster / grid.columns / grid.rows + i / 4;
        const auto depth =
            static_cast<float>(slice == 0 ? data_->setup.near_depth : depth_at(grid, slice));
        const vec3 across = tile.centre + ((i & 1) != 0 ? tile.half_x : -tile.half_x) +
                            ((i & 2) != 0 ? tile.half_y : -tile.half_y);
        const vec3 point = across * sightline_spread(grid, depth) + tile.depth_step * depth;
        for (int axis = 0; axis < 3; ++axis) {
            corners[i][axis] = data_->view_origin[axis] + grid.apex[axis] + point[axis];
        }
    }
    return corners;
}

Result<std::vector<std::uint32_t>> LightGrid::count(std::span<const Light> lights) const noexcept {
    return guarded([&]() -> Result<std::vector<std::uint32_t>> {
        if (!data_) return Error(ErrorCode::invalid_argument, "the grid was moved from");
        check_lights(lights, 0);
        const GridSetup& setup = data_->setup;
        const SightlineLightGrid& grid = setup.space.grid;
        std::vector<std::uint32_t> counts(std::size_t{grid.columns} * grid.rows * grid.slices);
        for (const Light& light : lights) {
            const LightRow row = light_row(light);
            const LightShape shape = shape_of(row, setup.space);
            const auto parts = [&](const vec4& plane) { return is_behind(shape, plane); };
            if ((row.layers & setup.space.layers) == 0 ||
                std::ranges::any_of(setup.planes, parts)) {
                continue;
            }
            const ivec4 tiles = tiles_within(screen_bounds(shape, setup.space, 1));
            for (int y = tiles.y; y < tiles.w; ++y) {
                for (int x = tiles.x; x < tiles.z; ++x) {
                    const uvec2 slices =
                        slices_in_tile(shape, tile_shape(setup.space, {x, y}), grid);
                    for (uint slice = slices.x; slice < slices.y; ++slice) {
                        ++counts[sightline_cluster_index(grid, {x, y, slice})];
                    }
                }
            }
        }
        return counts;
    });
}

}  // namespace sightline
