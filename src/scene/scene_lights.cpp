#include "scene/scene_lights.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>

#include "scene/editing.hpp"
#include "sightline/limits.hpp"

namespace sightline {
namespace {

const char* fault_of(const Light& light) {
    const auto is_finite = [](double value) { return std::isfinite(value); };
    if (!std::ranges::all_of(light.position, is_finite)) return "its position is not finite";
    if (!(light.range >= 0)) return "its range is negative or NaN";
    if (!(light.half_angle >= 0 && light.half_angle <= std::numbers::pi_v<float>)) {
        return "its half_angle is not from 0 to pi radians";
    }
    const bool is_spot = light.half_angle < std::numbers::pi_v<float>;
    if (is_spot &&
        (!std::ranges::all_of(light.direction, is_finite) || light.direction == Vec3{})) {
        return "its direction is zero or not finite";
    }
    return nullptr;
}

/// A culler that is further behind than half of this uploads all lights, which then costs as much.
std::size_t remembered_edits(std::size_t lights) {
    return lights / 4 + 64;
}

}  // namespace

void check_lights(std::span<const Light> lights, std::uint32_t first_id) {
    if (lights.size() > limits::lights) {
        throw make_error(ErrorCode::limit, "%zu lights are past the limit of %u", lights.size(),
                         limits::lights);
    }
    for (std::size_t i = 0; i < lights.size(); ++i) {
        if (const char* fault = fault_of(lights[i])) {
            throw make_error(ErrorCode::invalid_argument, "light %zu: %s", first_id + i, fault);
        }
    }
}

std::optional<std::span<const LightEdit>> light_edits_since(const LightTable& table,
                                                            std::uint64_t revision) noexcept {
    const std::uint64_t behind = table.revision - revision;
    if (behind > table.edits.size()) return std::nullopt;
    return std::span(table.edits).last(static_cast<std::size_t>(behind));
}

Result<void> Scene::set_lights(std::span<const Light> lights) noexcept {
    return with_data(data_, [&](SceneData& scene) -> Result<void> {
        check_lights(lights, 0);
        LightTable& table = scene.light_table;
        table.edits.reserve(remembered_edits(lights.size()));
        if (lights.size() > table.lights.size()) table.lights.resize(lights.size());
        // They may be some of the scene's own.
        if (!lights.empty()) std::memmove(table.lights.data(), lights.data(), lights.size_bytes());
        table.lights.resize(lights.size());
        table.edits.clear();
        ++table.revision;
        return {};
    });
}

Result<void> Scene::update_lights(std::uint32_t first, std::span<const Light> lights) noexcept {
    return with_data(data_, [&](SceneData& scene) -> Result<void> {
        LightTable& table = scene.light_table;
        if (first > table.lights.size() || lights.size() > table.lights.size() - first) {
            return make_error(ErrorCode::invalid_argument,
                              "%zu lights from the id %u on reach past the scene's %zu",
                              lights.size(), first, table.lights.size());
        }
        check_lights(lights, first);
        if (lights.empty()) return {};
        std::memmove(&table.lights[first], lights.data(), lights.size_bytes());
        if (table.edits.size() >= remembered_edits(table.lights.size())) {
            table.edits.erase(table.edits.begin(),
                              table.edits.begin() + std::ssize(table.edits) / 2);
        }
        table.edits.push_back({first, first + static_cast<std::uint32_t>(lights.size())});
        ++table.revision;
        return {};
    });
}

std::span<const Light> Scene::lights() const noexcept {
    return data_ ? data_->light_table.lights : std::span<const Light>{};
}

}  // namespace sightline
