#include "loader/tile.hpp"

#include "loader/measure.hpp"
#include "loader/refuse.hpp"
#include "sightline/limits.hpp"

namespace sightline::tools {

void tile(Model& model, std::array<std::uint32_t, 3> counts) {
    const std::size_t original = model.instances.size();
    const auto [along_x, along_y, along_z] = counts;
    std::uint64_t total = original;
    for (const std::uint32_t count : counts) {
        if (count == 0) refuse("each count of tiles must be at least 1");
        total *= count;  // Checked after each factor, so that it cannot overflow.
        if (total > limits::instances) {
            refuse("{}x{}x{} tiles of {} instances are past the limit of {} instances", along_x,
                   along_y, along_z, original, limits::instances);
        }
    }
    if (total == original) return;

    constexpr double spacing = 1.1;
    const WorldBounds bounds = tight_bounds(model).value_or(WorldBounds{});
    model.instances.reserve(total);
    for (std::size_t copy = 1; copy < total / original; ++copy) {
        const std::array cell{copy % along_x, copy / along_x % along_y, copy / along_x / along_y};
        for (std::size_t id = 0; id < original; ++id) {
            ModelInstance instance = model.instances[id];
            for (std::size_t axis = 0; axis < 3; ++axis) {
                instance.transform.position[axis] += static_cast<double>(cell[axis]) * spacing *
                                                     (bounds.max[axis] - bounds.min[axis]);
            }
            model.instances.push_back(instance);
        }
    }
}

}  // namespace sightline::tools
