#include "light_oracle.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <numbers>
#include <random>

namespace sightline::tests {
namespace {

using glm::dmat4, glm::dvec3, glm::dvec4;
constexpr double pi = std::numbers::pi;

class Dice {
public:
    explicit Dice(std::uint32_t seed) : engine_(seed) {}

    double between(double low, double high) {
        return low + (high - low) * static_cast<double>(engine_()) / std::mt19937::max();
    }
    double decades(double low, double high) { return std::pow(10, between(low, high)); }
    std::uint32_t below(std::uint32_t end) { return static_cast<std::uint32_t>(engine_() % end); }
    bool one_in(std::uint32_t count) { return below(count) == 0; }
    dvec3 direction() {
        const double z = between(-1, 1);
        const double turn = between(0, 2 * pi);
        return {std::sqrt(1 - z * z) * std::cos(turn), std::sqrt(1 - z * z) * std::sin(turn), z};
    }

private:
    std::mt19937 engine_;
};

template <typename Scalar>
dvec3 vector_of(const std::array<Scalar, 3>& values) {
    return {values[0], values[1], values[2]};
}

Vec3 rounded(const dvec3& point) {
    return {static_cast<float>(point.x), static_cast<float>(point.y), static_cast<float>(point.z)};
}

dmat4 matrix_of(const Matrix4& values) {
    return {glm::make_mat4(values.data())};
}

dvec4 clip_of(const View& view, const Vec3& point) {
    return matrix_of(view.projection) * (matrix_of(view.view) * dvec4(vector_of(point), 1));
}

bool is_in_view(const View& view, const Vec3& point) {
    const dvec4 clip = clip_of(view, point);
    const double least = view.clip.depth_range == DepthRange::zero_to_one ? 0 : -clip.w;
    return std::abs(clip.x) < clip.w && std::abs(clip.y) < clip.w && least <= clip.z &&
           clip.z <= clip.w;
}

bool reaches(const Light& light, const View& view, const Vec3& point) {
    if ((light.layers & view.layers) == 0) return false;
    const dvec3 offset = vector_of(point) - (vector_of(light.position) - vector_of(view.origin));
    if (glm::length(offset) > light.range) return false;
    const dvec3 axis = vector_of(light.direction);
    return std::atan2(glm::length(glm::cross(axis, offset)), glm::dot(axis, offset)) <=
           light.half_angle;
}

dvec3 exact_point_at(const View& view, double x, double y, double distance) {
    const double clip_y = (2 * y / view.viewport.height - 1) * (view.clip.flipped_y ? -1 : 1);
    const dmat4 rows = glm::transpose(matrix_of(view.projection));
    const dvec4 across = rows[0] - rows[3] * (2 * x / view.viewport.width - 1);
    const dvec4 down = rows[1] - rows[3] * clip_y;
    const dvec3 in_eye = glm::inverse(glm::transpose(glm::dmat3(across, down, dvec3(0, 0, 1)))) *
                         dvec3(-across.w, -down.w, -distance);
    return glm::inverse(matrix_of(view.view)) * dvec4(in_eye, 1);
}

template <typename Visit>
void each_pixel(const View& view, std::uint32_t step, const Visit& visit) {
    for (std::uint32_t y = 0; y < view.viewport.height; y += step) {
        for (std::uint32_t x = 0; x < view.viewport.width; x += step) visit(x + 0.5, y + 0.5);
    }
}

/// Sees from `near` to 100 times `scale`, or on to infinity.
dmat4 random_projection(Dice& dice, const ClipConvention& clip, double scale, bool parallel) {
    const double near_distance = scale * (parallel ? dice.between(-50, 1) : dice.decades(-2, 0.5));
    const double half =
        parallel ? scale * dice.between(5, 60) : near_distance * dice.decades(-1.5, 0.7);
    const double left = half * (dice.one_in(3) ? dice.between(-3, 1) : -1);
    const double bottom = half * (dice.one_in(3) ? dice.between(-3, 1) : -1);
    const double top = bottom + half * dice.between(1, 3);
    const auto make = parallel ? glm::orthoRH_ZO<double> : glm::frustumRH_ZO<double>;
    dmat4 rows =
        glm::transpose(make(left, left + 2 * half, bottom, top, near_distance, 100 * scale));
    if (!parallel && dice.one_in(3)) rows[2] = dvec4(0, 0, -1, -near_distance);
    if (parallel && dice.one_in(3)) rows[0].z = rows[0].x * 0.5;  // A cabinet projection.
    if (dice.one_in(4)) rows[2].x = std::abs(rows[2].z) * 0.2;    // An oblique near plane.
    if (clip.reversed_depth) rows[2] = rows[3] - rows[2];
    if (clip.depth_range == DepthRange::minus_one_to_one) rows[2] = 2.0 * rows[2] - rows[3];
    return glm::transpose(rows);
}

Matrix4 floats_of(const dmat4& matrix) {
    Matrix4 values{};
    std::ranges::transform(std::span(glm::value_ptr(matrix), 16), values.begin(),
                           [](double value) { return static_cast<float>(value); });
    return values;
}

Light random_light(Dice& dice, const View& view, double scale, bool parallel) {
    const double x = view.viewport.width * dice.between(-0.3, 1.3);
    const double y = view.viewport.height * dice.between(-0.3, 1.3);
    const double distance = scale * (parallel ? dice.between(-60, 110) : dice.decades(-1.5, 2.1));
    const double range = scale * dice.decades(-1, 1.4);
    const dvec3 place = exact_point_at(view, x, y, distance) + dice.direction() * range * 0.9 +
                        vector_of(view.origin);
    Light light{.position = {place.x, place.y, place.z},
                .range = static_cast<float>(range),
                .direction = rounded(dice.direction() * 7.0),
                .layers = dice.one_in(10) ? 2U : 3U};
    constexpr std::array<double, 6> awkward{0, 1e-4, 0.02, pi / 2, 3.1, 3.14159};
    if (!dice.one_in(3)) {
        light.half_angle =
            static_cast<float>(dice.one_in(3) ? awkward[dice.below(6)] : dice.between(0, pi));
    }
    if (dice.one_in(60)) light.range = std::numeric_limits<float>::infinity();
    return light;
}

}  // namespace

Vec3 point_at(const View& view, double x, double y, double distance) {
    return rounded(exact_point_at(view, x, y, distance));
}

float stored_depth(const View& view, const Vec3& point) {
    const dvec4 clip = clip_of(view, point);
    const double depth = clip.z / clip.w;
    return static_cast<float>(view.clip.depth_range == DepthRange::zero_to_one ? depth
                                                                               : depth / 2 + 0.5);
}

std::vector<Vec3> wall_points(const View& view, double distance, std::uint32_t step) {
    std::vector<Vec3> points;
    each_pixel(view, step,
               [&](double x, double y) { points.push_back(point_at(view, x, y, distance)); });
    return points;
}

std::vector<Vec3> floor_points(const View& view, double height, std::uint32_t step) {
    std::vector<Vec3> points;
    each_pixel(view, step, [&](double x, double y) {
        const dvec3 start = exact_point_at(view, x, y, 0);
        const dvec3 way = exact_point_at(view, x, y, 1) - start;
        const Vec3 point = rounded(start + way * ((height - view.origin[1] - start.y) / way.y));
        if (is_in_view(view, point)) points.push_back(point);
    });
    return points;
}

std::vector<Vec3> lit_points(const View& view, std::span<const Light> lights, int tries,
                             std::uint32_t seed) {
    Dice dice(seed);
    const auto share = [&] { return dice.one_in(2) ? 0.99999 : dice.between(0, 1); };
    std::vector<Vec3> points;
    for (const Light& light : lights) {
        const dvec3 axis = glm::normalize(vector_of(light.direction));
        for (int i = 0; i < tries && std::isfinite(light.range); ++i) {
            const double angle = light.half_angle * share();
            const dvec3 aside = glm::normalize(glm::cross(axis, dice.direction()));
            const dvec3 way = axis * std::cos(angle) + aside * std::sin(angle);
            const Vec3 point = rounded(vector_of(light.position) - vector_of(view.origin) +
                                       way * (light.range * share()));
            if (is_in_view(view, point)) points.push_back(point);
        }
    }
    return points;
}

Verdict judge(const View& view, std::span<const Light> lights, std::span<const Vec3> points,
              std::span<const Found> found) {
    Verdict verdict;
    for (std::size_t point = 0; point < points.size(); ++point) {
        const auto blame = [&](const char* cause, std::uint32_t id) {
            if (!verdict.fault.empty()) return;
            verdict.fault = "point " + std::to_string(point) + cause + std::to_string(id);
        };
        const Ids& ids = found[point].ids;
        std::size_t next = 0;
        for (std::uint32_t id = 0; id < lights.size(); ++id) {
            const bool listed = next < ids.size() && ids[next] == id;
            const bool lit = reaches(lights[id], view, points[point]);
            const bool in_layers = (lights[id].layers & view.layers) != 0;
            if (listed && !in_layers) blame(" lists another layer's light ", id);
            if (!listed && (lit || (in_layers && std::isinf(lights[id].range))))
                blame(" lost light ", id);
            next += listed ? 1 : 0;
            verdict.reaching += lit ? 1 : 0;
        }
        if (next != ids.size()) blame(" is out of order at light ", ids[next]);
        verdict.listed += ids.size();
    }
    return verdict;
}

World random_world(std::uint32_t seed) {
    Dice dice(seed);
    World world;
    View& view = world.view;
    const double scale = dice.decades(-3, 3);
    const bool parallel = dice.one_in(3);
    view.clip = {dice.one_in(2) ? DepthRange::zero_to_one : DepthRange::minus_one_to_one,
                 dice.one_in(2), dice.one_in(2)};
    view.viewport = {dice.below(9), dice.below(9), 1 + dice.below(190), 1 + dice.below(110)};
    view.projection = floats_of(random_projection(dice, view.clip, scale, parallel));
    const dvec3 eye = dice.direction() * (dice.one_in(2) ? 0 : scale * dice.decades(0, 3));
    const dvec3 target = eye + dice.direction();
    dmat4 to_eye = glm::lookAt(eye, target, dice.direction());
    if (dice.one_in(5)) to_eye = glm::scale(dmat4(1), {-1.5, 1, 1}) * to_eye;
    view.view = floats_of(to_eye);
    if (dice.one_in(2)) view.origin = {5e6 * scale, -7e5 * scale, 3.3};
    view.layers = 1;
    view.occlusion = false;

    world.grid = {.tile_pixels = 7 + dice.below(40),
                  .slices = 1 + dice.below(limits::light_slices),
                  .spacing = static_cast<SliceSpacing>(dice.below(3))};
    if (dice.one_in(3)) {
        const auto start = static_cast<float>(scale * dice.between(-5, 10));
        world.grid.depths = {start, start + static_cast<float>(scale * dice.decades(-1, 2.5))};
    }
    world.lights.resize(1 + dice.below(300));
    for (Light& light : world.lights) light = random_light(dice, view, scale, parallel);
    return world;
}

std::vector<Light> scattered_lights(std::uint32_t count, double side, float range) {
    Dice dice(count);
    std::vector<Light> lights(count);
    for (Light& light : lights) {
        light.position = {side * dice.between(-0.5, 0.5), dice.between(1, 8),
                          side * dice.between(-0.5, 0.5)};
        light.range = range * static_cast<float>(dice.between(0.5, 1.5));
        if (dice.one_in(2)) continue;
        light.direction = rounded(dice.direction() - dvec3(0, 1.2, 0));
        light.half_angle = static_cast<float>(dice.between(0.1, 1.2));
    }
    return lights;
}

}  // namespace sightline::tests
