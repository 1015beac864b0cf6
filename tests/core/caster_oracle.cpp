#include "caster_oracle.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/type_ptr.hpp>
#include <numeric>
#include <optional>

#include "sightline/shadows.hpp"
#include "support/left_handed.hpp"

namespace sightline::test {
namespace {

using glm::dvec2, glm::dvec3, glm::dvec4;

constexpr float speck_size = 1e-4F;
constexpr double farthest = 400;
constexpr double wall_distance = 20;

dvec3 vector_of(const DVec3& v) {
    return {v[0], v[1], v[2]};
}

dvec3 direction_of(const Vec3& v) {
    return glm::normalize(dvec3(v[0], v[1], v[2]));
}

/// From the world less `site` to clip space.
glm::dmat4 matrix_of(const View& view, const dvec3& site) {
    glm::dmat4 shift(1);
    shift[3] = {site - vector_of(view.origin), 1};
    return glm::dmat4(glm::make_mat4(view.projection.data())) *
           glm::dmat4(glm::make_mat4(view.view.data())) * shift;
}

std::vector<dvec4> planes_of(const View& view, std::span<const Plane> more, const dvec3& site) {
    const glm::dmat4 rows = glm::transpose(matrix_of(view, site));
    const dvec4 low =
        view.clip.depth_range == DepthRange::zero_to_one ? rows[2] : rows[3] + rows[2];
    const dvec4 high = rows[3] - rows[2];
    std::vector<dvec4> planes{rows[3] + rows[0], rows[3] - rows[0], rows[3] + rows[1],
                              rows[3] - rows[1], view.clip.reversed_depth ? low : high};
    if (view.near_plane) planes.push_back(view.clip.reversed_depth ? high : low);
    for (const std::span<const Plane> list : {view.clip_planes, more}) {
        for (const auto& [normal, offset] : list) {
            planes.emplace_back(vector_of(normal), offset + glm::dot(vector_of(normal), site));
        }
    }
    std::erase_if(planes, [](const dvec4& plane) { return glm::length(dvec3(plane)) < 1e-12; });
    for (dvec4& plane : planes) plane /= glm::length(dvec3(plane));
    return planes;
}

/// What a camera sees before the wall, and beside it.
std::vector<std::vector<dvec4>> split_by_wall(const View& camera, const std::vector<dvec4>& frustum,
                                              const dvec3& site) {
    View unprojected = camera;
    unprojected.projection = identity_matrix;
    const dvec4 to_the_right = glm::transpose(matrix_of(camera, site))[0];
    std::vector<std::vector<dvec4>> regions{frustum, frustum};
    regions[0].push_back(glm::transpose(matrix_of(unprojected, site))[2] * -tests::sight_z(camera) +
                         dvec4(0, 0, 0, wall_distance));
    regions[1].push_back(to_the_right / glm::length(dvec3(to_the_right)));
    return regions;
}

struct Ray {
    dvec3 start;
    dvec3 step;
    [[nodiscard]] dvec3 at(double depth) const { return start + step * depth; }
};

/// One map, relative to the site. A place in it is a texel and a depth along the light's axis.
class Map {
public:
    Map(const View& view, const dvec3& site)
        : shadow(*view.shadow),
          side(view.viewport.width),
          parallel(view.projection[11] == 0),
          planes(planes_of(view, {}, site)),
          scale_(view.projection[0], view.projection[5]) {
        View unprojected = view;
        unprojected.projection = identity_matrix;
        to_eye_ = matrix_of(unprojected, site);
        to_site_ = glm::inverse(to_eye_);
        if (const auto* sphere = std::get_if<SphereVolume>(&shadow.reach)) range = sphere->radius;
        if (const auto* cone = std::get_if<ConeVolume>(&shadow.reach)) {
            range = cone->range;
            axis_ = direction_of(cone->direction);
            half_angle_ = cone->half_angle;
        }
    }

    [[nodiscard]] Ray ray(const dvec2& texel) const {
        const dvec2 across = (texel / side * 2.0 - 1.0) / scale_;
        return {to_site_ * dvec4(parallel ? across : dvec2(0), 0, 1),
                to_site_ * dvec4(parallel ? dvec2(0) : across, -1, 0)};
    }
    [[nodiscard]] dvec3 place_of(const dvec3& point) const {
        const dvec3 eye = to_eye_ * dvec4(point, 1);
        return {(dvec2(eye) * scale_ / (parallel ? 1 : -eye.z) + 1.0) * side / 2.0, -eye.z};
    }
    /// At a distance from the light.
    [[nodiscard]] double texel_width(double distance) const {
        return 2 / side / scale_.x * (parallel ? 1 : distance);
    }
    [[nodiscard]] double angle_past_cone(const Ray& ray) const {
        return std::acos(std::clamp(glm::dot(glm::normalize(ray.step), axis_), -1.0, 1.0)) -
               half_angle_;
    }

    const ShadowDesc& shadow;
    double side;
    bool parallel;
    std::vector<dvec4> planes;
    double range = HUGE_VAL;

private:
    dvec2 scale_;
    glm::dmat4 to_eye_{};
    glm::dmat4 to_site_{};
    dvec3 axis_{0, 0, 1};
    double half_angle_ = HUGE_VAL;
};

/// The last depth from `first` to `last` at which the ray is inside the planes, each moved out by
/// `room.x + room.y * depth`.
std::optional<double> last_inside(const Ray& ray, const std::vector<dvec4>& planes, double first,
                                  double last, const dvec2& room = {0, 0}) {
    for (const dvec4& plane : planes) {
        const double height = glm::dot(plane, dvec4(ray.start, 1)) + room.x;
        const double slope = glm::dot(dvec3(plane), ray.step) + room.y;
        if (slope == 0 && height < 0) return std::nullopt;
        if (slope > 0) first = std::max(first, -height / slope);
        if (slope < 0) last = std::min(last, -height / slope);
    }
    return first <= last ? std::optional(last) : std::nullopt;
}

/// The deepest lit point that a reader sees under some texel, which is often on their outline.
std::optional<dvec3> find_receiver(Random& random, const Map& map, const std::vector<dvec4>& seen) {
    const auto receiver_under = [&](const dvec2& texel) -> std::optional<dvec3> {
        const Ray ray = map.ray(texel);
        const double last = std::min(farthest, map.range / glm::length(ray.step));
        const std::optional<double> depth =
            last_inside(ray, seen, map.parallel ? -farthest : 0, last);
        if (!depth || map.angle_past_cone(ray) > 0) return std::nullopt;
        return ray.at(*depth);
    };
    // Some lie just off the map, and reach into it with their filter.
    const auto any_texel = [&] {
        const auto side = static_cast<float>(map.side);
        const auto any = [&] {
            return std::clamp(random.between(-0.1F, 1.1F) * side, -2.0F, side + 2);
        };
        return dvec2{any(), any()};
    };
    dvec2 hit = any_texel();
    dvec2 miss = any_texel();
    if (!receiver_under(hit)) return std::nullopt;
    for (int step = 0; step < 24 && !receiver_under(miss); ++step) {
        const dvec2 middle = (hit + miss) * 0.5;
        (receiver_under(middle) ? hit : miss) = middle;
    }
    return receiver_under(hit);
}

/// A point that can shade the receiver, by the farthest lookup that the host may make.
std::optional<dvec3> find_caster(Random& random, const Map& map, const dvec3& receiver,
                                 double margin) {
    const auto any_corner = [&] {
        return dvec2{random.one_in(2) ? 1 : -1, random.one_in(2) ? 1 : -1};
    };
    const double texel = map.texel_width(glm::distance(receiver, map.ray({0, 0}).start));
    const dvec3 lookup = map.place_of(
        receiver + direction_of(random.vector(1)) *
                       (map.shadow.receiver_offset + map.shadow.receiver_offset_texels * texel));
    const dvec2 tap = dvec2(lookup) + any_corner() * (map.shadow.filter_texels + 0.5);
    double depth = lookup.z;
    // A map of distances from the light.
    if (random.one_in(2))
        depth *= glm::length(map.ray(lookup).step) / glm::length(map.ray(tap).step);
    if (random.one_in(2)) {
        depth = map.parallel ? depth - random.between(0, 300) : depth * random.between(0, 1);
    }
    const Ray ray = map.ray(tap);
    const bool drawn = std::min(tap.x, tap.y) >= 0.5 && std::max(tap.x, tap.y) <= map.side - 0.5 &&
                       last_inside(ray, map.planes, depth, depth, {-1e-3, 0});
    return drawn ? std::optional(map.ray(tap + any_corner() * margin).at(depth)) : std::nullopt;
}

bool is_needless(const Map& map, const std::vector<dvec4>* seen, const dvec3& point,
                 double margin) {
    const dvec3 place = map.place_of(point);
    if (!map.parallel && place.z < 1) return false;
    const Ray ray = map.ray(place);
    const double texels = map.shadow.filter_texels + map.shadow.receiver_offset_texels + margin + 2;
    const double spread = 4 * texels * map.texel_width(glm::length(ray.step));
    const double fixed = 2 * map.shadow.receiver_offset + 0.05;
    const dvec2 room = map.parallel ? dvec2(fixed + spread, 0) : dvec2(fixed, spread);
    const double distance = place.z * glm::length(ray.step);
    const double room_here = room.x + room.y * place.z;
    if (!map.parallel && (distance > map.range + room_here ||
                          std::min(map.angle_past_cone(ray), 1.0) * distance > 2 * room_here)) {
        return true;
    }
    // What 16 bits of depth cannot tell apart.
    const double rounding =
        map.parallel ? 0 : place.z * place.z / LightMapDesc{}.near_distance / 30000;
    return seen != nullptr && !last_inside(ray, *seen, place.z - rounding, HUGE_VAL, room);
}

}  // namespace

void CasterTrial::add_maps(Random& random, const DVec3& site) {
    const ShadowMapDesc map{
        .texels = 200 + random.below(2000),
        .clip = random_camera(random, site, 1).clip,
        .shadow = {.readers = readers_,
                   .filter_texels = random.one_in(3) ? 0 : random.between(0, 6),
                   .receiver_offset = random.one_in(2) ? 0 : random.between(0, 0.5F),
                   .receiver_offset_texels = random.one_in(2) ? 0 : random.between(0, 4)},
        .origin = random.one_in(2) ? std::optional(site) : std::nullopt};
    const ConeVolume cone{random.near(site, 40), random.vector(1),
                          random.one_in(4) ? HUGE_VALF : random.between(10, 90),
                          random.between(0.02F, 3)};
    const std::uint32_t kind = random.below(4);
    if (kind == 0) {
        std::array<Cascade, 4> cascades;
        const Vec3 sun = random.one_in(4) ? Vec3{0, -1, 0} : cone.direction;
        require(fit_cascades(views[0], {.direction = sun, .distance = 120, .blend = 0.2F}, map,
                             cascades));
        for (const Cascade& cascade : cascades) views.push_back(cascade.view);
    } else if (kind != 1 && cone.half_angle <= widest_spot_view) {
        views.push_back(require(fit_spot_view(cone, map)));
    } else {
        const std::array<View, 6> faces =
            require(kind == 1 ? fit_cube_views(SphereVolume{cone.apex, cone.range}, map)
                              : fit_cube_views(cone, map));
        views.insert(views.end(), faces.begin(), faces.end());
    }
}

void CasterTrial::add_wall() {
    View& camera = views[0];
    camera.viewport = {0, 0, 128, 96};
    camera.occlusion = true;
    for (View& map : std::span(views).subspan(1)) map.shadow.value().by_readers_depth = true;

    const glm::dmat4 projection(glm::make_mat4(camera.projection.data()));
    const dvec4 middle = projection * dvec4(0, 0, tests::sight_z(camera) * wall_distance, 1);
    const double depth = middle.z / middle.w;
    wall_depth = static_cast<float>(
        camera.clip.depth_range == DepthRange::zero_to_one ? depth : (depth + 1) / 2);
    const glm::dmat4 to_world = glm::inverse(matrix_of(camera, vector_of(camera.origin)));
    const auto at = [&](double x, double y) {
        const dvec4 point = to_world * dvec4(x, y, depth, 1);
        return dvec3(point) / point.w;
    };
    const dvec3 right = (at(-1, 0) - at(0, 0)) * tests::sight_z(camera);
    const dvec3 up = at(0, 2) - at(0, 0);
    const glm::mat3 basis(right, up, glm::cross(right, up));
    std::copy_n(glm::value_ptr(basis), 9, wall.basis.begin());
    const dvec3 centre = vector_of(camera.origin) + at(-1, 0);
    wall.position = {centre.x, centre.y, centre.z};
}

CasterTrial::CasterTrial(std::uint32_t seed, Wall wall_kind) {
    const bool has_wall = wall_kind != Wall::none;
    Random random(seed);
    const DVec3 world_site = seed % 2 == 0 ? DVec3{} : DVec3{5e6, -3e5, 4e6};
    const dvec3 site = vector_of(world_site);
    readers_.resize(!has_wall && random.one_in(3) ? 2 + random.below(3) : 1);
    std::iota(readers_.begin(), readers_.end(), 0);
    while (views.size() < readers_.size()) {
        views.push_back(view_of(random_camera(random, world_site, 30)));
        views.back().occlusion = false;
    }
    while (clip_planes_.size() < limits::clip_planes && random.one_in(3)) {
        const dvec3 normal = direction_of(random.vector(1)) * 3.0;
        clip_planes_.push_back({{normal.x, normal.y, normal.z}, 60 - glm::dot(normal, site)});
    }
    views[0].clip_planes = clip_planes_;
    add_maps(random, world_site);
    if (has_wall) add_wall();

    const bool has_margins = random.one_in(3);
    const auto any_margin = [&] {
        return has_margins && random.one_in(2) ? random.between(0, 20) : 0;
    };
    const auto add_speck = [&](const dvec3& point, float margin) {
        const dvec3 world = site + point;
        specks.push_back({.transform = {{speck_size, 0, 0, 0, speck_size, 0, 0, 0, speck_size},
                                        {world.x, world.y, world.z}},
                          .id = static_cast<std::uint32_t>(specks.size()),
                          .margin_pixels = margin});
        return specks.back().id;
    };
    needed.resize(views.size());
    needless.resize(views.size());
    for (std::size_t index = readers_.size(); index < views.size(); ++index) {
        const Map map(views[index], site);
        std::vector<std::vector<dvec4>> seen;
        seen.reserve(readers_.size());
        for (const std::uint32_t reader : readers_) {
            seen.push_back(planes_of(views[reader], map.shadow.receiver_planes, site));
        }
        const std::vector<dvec4> in_frustum = seen[0];
        if (has_wall) seen = split_by_wall(views[0], in_frustum, site);
        for (int attempt = 0; attempt < 200; ++attempt) {
            const float margin = any_margin();
            const auto receiver = find_receiver(random, map, seen[random.below(seen.size())]);
            const auto caster =
                receiver ? find_caster(random, map, *receiver, margin) : std::nullopt;
            if (caster) needed[index].push_back(add_speck(*caster, margin));
        }
        // Several readers share one convex volume, which holds more than each of theirs.
        for (int attempt = 0; attempt < 60; ++attempt) {
            const float margin = any_margin();
            const dvec2 texel = dvec2{random.between(0, 1), random.between(0, 1)} * map.side;
            const dvec3 point = map.ray(texel).at(random.between(map.parallel ? -100 : 0, 70));
            const auto misses = [&](const std::vector<dvec4>& region) {
                return is_needless(map, readers_.size() == 1 ? &region : nullptr, point, margin);
            };
            if (std::ranges::all_of(seen, misses) && !(has_wall && misses(in_frustum))) {
                needless[index].push_back(add_speck(point, margin));
            }
        }
    }
}

void CasterScore::add(const CasterTrial& trial, std::size_t view, const Ids& listed) {
    const auto count_listed = [&](const Ids& ids) {
        return static_cast<std::size_t>(std::ranges::count_if(
            ids, [&](std::uint32_t id) { return std::ranges::binary_search(listed, id); }));
    };
    needed += trial.needed[view].size();
    lost += trial.needed[view].size() - count_listed(trial.needed[view]);
    needless += trial.needless[view].size();
    kept_needlessly += count_listed(trial.needless[view]);
}

}  // namespace sightline::test
