#include "loader/tile.hpp"

#include <algorithm>

#include "loader/measure.hpp"
#include "loader/refuse.hpp"
#include "sightline/limits.hpp"

namespace sightline::tools {
namespace {

/// `singles` are not repeated, but count toward the limit.
std::uint64_t checked_total(std::uint64_t original, std::uint64_t singles,
                            const std::array<std::uint32_t, 3>& counts, std::uint32_t limit,
                            const char* kind) {
    std::uint64_t total = original;
    for (const std::uint32_t count : counts) {
        total *= count;  // Checked after each factor, so that it cannot overflow.
        if (total + singles > limit) {
            refuse("{}x{}x{} tiles of {} {} are past the limit of {} {}", counts[0], counts[1],
                   counts[2], original, kind, limit, kind);
        }
    }
    return total + singles;
}

bool has_a_place(const ModelLight& light) {
    return light.kind != LightKind::directional;
}

}  // namespace

void tile(Model& model, std::array<std::uint32_t, 3> counts) {
    if (std::ranges::min(counts) == 0) refuse("each count of tiles must be at least 1");
    const std::size_t instances = model.instances.size();
    const std::uint64_t total = checked_total(instances, 0, counts, limits::instances, "instances");
    if (total == instances) return;
    const std::size_t lights = model.lights.size();
    const auto repeated =
        static_cast<std::size_t>(std::ranges::count_if(model.lights, has_a_place));
    model.lights.reserve(
        checked_total(repeated, lights - repeated, counts, limits::lights, "lights"));
    model.instances.reserve(total);

    constexpr double spacing = 1.1;
    const WorldBounds bounds = tight_bounds(model).value_or(WorldBounds{});
    for (std::size_t copy = 1; copy < total / instances; ++copy) {
        const std::array cell{copy % counts[0], copy / counts[0] % counts[1],
                              copy / counts[0] / counts[1]};
        const auto shift = [&](DVec3& position) {
            for (std::size_t axis = 0; axis < 3; ++axis) {
                position[axis] += static_cast<double>(cell[axis]) * spacing *
                                  (bounds.max[axis] - bounds.min[axis]);
            }
        };
        for (std::size_t id = 0; id < instances; ++id) {
            shift(model.instances.emplace_back(model.instances[id]).transform.position);
        }
        for (std::size_t id = 0; repeated != 0 && id < lights; ++id) {
            if (!has_a_place(model.lights[id])) continue;
            shift(model.lights.emplace_back(model.lights[id]).position);
        }
    }
}

}  // namespace sightline::tools
