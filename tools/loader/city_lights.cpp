#include "loader/city_lights.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "sightline/limits.hpp"

namespace sightline::tools {
namespace {

constexpr Vec3 sodium{1, 0.72F, 0.4F};
constexpr Vec3 daylight{0.85F, 0.92F, 1};
constexpr std::array<Vec3, 7> sign_colours{{{1, 0.8F, 0.55F},
                                            {1, 0.3F, 0.45F},
                                            {1, 0.85F, 0.7F},
                                            {0.3F, 0.75F, 1},
                                            {1, 0.55F, 0.2F},
                                            {0.5F, 1, 0.65F},
                                            {0.7F, 0.45F, 1}}};

/// Level `forward`, dipped by an angle in radians.
Vec3 dipped(const DVec3& forward, double dip) {
    return {static_cast<float>(forward[0] * std::cos(dip)), static_cast<float>(-std::sin(dip)),
            static_cast<float>(forward[2] * std::cos(dip))};
}

}  // namespace

ModelLight city_light(Fixture fixture, const DVec3& position, const DVec3& forward,
                      std::size_t serial) {
    const auto point = [&](const Vec3& colour, float intensity, float range) {
        return ModelLight{
            .position = position, .colour = colour, .intensity = intensity, .range = range};
    };
    const auto spot = [&](ModelLight light, double dip, float inner_angle, float outer_angle) {
        light.kind = LightKind::spot;
        light.direction = dipped(forward, dip);
        light.inner_angle = inner_angle;
        light.outer_angle = outer_angle;
        return light;
    };
    const Vec3& sign = sign_colours[serial % sign_colours.size()];
    switch (fixture) {
        case Fixture::street_lamp:
            return spot(point(sodium, 160, 18), 1.4, 0.6F, 1.15F);
        case Fixture::headlight:
            return spot(point(daylight, 220, 24), 0.1, 0.15F, 0.45F);
        case Fixture::shop:
            return point(sign, 18, 12);
        case Fixture::shelter:
            return point(daylight, 8, 7);
        case Fixture::lantern:
            return point(sign, 14, 10);
    }
    return {};
}

void thin_out(std::vector<ModelLight>& lights, std::uint64_t count) {
    const std::uint64_t all = lights.size();
    count = std::min<std::uint64_t>({count, all, limits::lights});
    for (std::uint64_t kept = 0; kept < count; ++kept) lights[kept] = lights[kept * all / count];
    lights.resize(count);
}

}  // namespace sightline::tools
