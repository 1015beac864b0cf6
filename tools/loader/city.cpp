#include "loader/city.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>
#include <string_view>
#include <utility>

#include "loader/city_lights.hpp"
#include "loader/primitives.hpp"
#include "loader/shapes.hpp"

namespace sightline::tools {
namespace {

// In metres. A block is three lots by three, and a pavement runs round it.
constexpr double lot = 17;
constexpr double kerb = 1.5 * lot + 4.5;  // From a block's centre.
constexpr double pitch = 2 * kerb + 12;   // From one block's centre to the next.
constexpr double pavement_height = 0.15;
constexpr double shop_height = 4.4;
constexpr double storey = 3.3;

enum class Shape : std::uint8_t {
    cube,
    square,
    gable,
    cylinder,
    cone,
    ball,
    frames,
    windows,
    shop_windows,
    dashes,
    zebra,
    fins
};

std::vector<Geometry> make_shapes() {
    using shapes::Ring;
    constexpr std::array<Ring, 3> cylinder{{{0.5, -0.5}, {0.5, 0.5}, {0, 0.5}}};
    constexpr std::array<Ring, 3> cone{{{0, -0.5}, {0.5, -0.5}, {0, 0.5}}};
    return {shapes::cube(),          shapes::square(),
            shapes::gable(),         shapes::lathe(cylinder, 7),
            shapes::lathe(cone, 8),  shapes::sphere(9),
            shapes::panes(5, 0.56F), shapes::panes(5, 0.46F),
            shapes::panes(4, 0.8F),  shapes::panes(9, 0.45F),
            shapes::panes(9, 0.55F), shapes::panes(7, 0.12F)};
}

/// As 0xRRGGBB in sRGB.
using Colour = std::uint32_t;

constexpr std::array<Colour, 9> wall_colours{0xE8D5B5, 0xC9785A, 0xF0E6D2, 0xA8553F, 0xD9B26F,
                                             0x9FB4B8, 0xE3A587, 0xB9C2A0, 0xCFC7BC};
constexpr std::array<Colour, 3> tower_colours{0xDDE2E6, 0x8E9BA8, 0xC8BFAE};
constexpr std::array<Colour, 3> roof_colours{0x9C4A32, 0x56606B, 0x5E8F7E};
constexpr std::array<Colour, 4> window_colours{0x35506B, 0x456785, 0x2C4054, 0x5B82A3};
constexpr std::array<Colour, 4> leaf_colours{0x5C9142, 0x74A64C, 0x477D45, 0xA5B04A};
constexpr std::array<Colour, 6> paint_colours{0xC8372D, 0x2B62A8, 0xF2F2EE,
                                              0xEDB72E, 0x2F7F6F, 0x3A3F47};
constexpr Colour trim = 0xF5F1E8;
constexpr Colour stone = 0xBDB8AE;
constexpr Colour asphalt = 0x55585E;
constexpr Colour iron = 0x2E3338;
constexpr Colour bark = 0x6B4F38;
constexpr Colour grass = 0x7FAE5A;
constexpr Colour glass = 0xA9D6E8;  // The one colour that is see-through.

Material make_material(Colour colour) {
    const auto linear = [&](int shift) {
        return std::pow(static_cast<float>(colour >> shift & 0xFF) / 255, 2.2F);
    };
    const bool is_glass = colour == glass;
    return {.colour = {linear(16), linear(8), linear(0), is_glass ? 0.4F : 1.0F},
            .opacity = is_glass ? Opacity::blended : Opacity::opaque,
            .two_sided = is_glass};
}

/// A place on the ground, and the way that its +Z faces.
struct Site {
    double x = 0;
    double z = 0;
    int quarter_turns = 0;

    [[nodiscard]] DVec3 rotate(DVec3 vector) const {
        for (int turn = 0; turn < quarter_turns; ++turn)
            vector = {vector[2], vector[1], -vector[0]};
        return vector;
    }
    [[nodiscard]] Site moved(double right, double forward) const {
        const DVec3 step = rotate({right, 0, forward});
        return {x + step[0], z + step[2], quarter_turns};
    }
    [[nodiscard]] Site turned(int turns) const { return {x, z, quarter_turns + turns}; }
};

/// The coordinate of the street before block `index`.
double street_line(std::uint32_t index, std::uint32_t blocks) {
    return (index - blocks / 2.0) * pitch;
}

template <typename Item>
std::uint32_t find_or_add(std::vector<Item>& items, const Item& item) {
    const auto index = std::find(items.begin(), items.end(), item) - items.begin();
    if (index == std::ssize(items)) items.push_back(item);
    return static_cast<std::uint32_t>(index);
}

class CityBuilder {
public:
    Model build(std::uint32_t blocks) && {
        model_.geometries = make_shapes();
        for (std::uint32_t row = 0; row < blocks; ++row) {
            for (std::uint32_t column = 0; column < blocks; ++column) {
                const Site site{street_line(column, blocks) + pitch / 2,
                                street_line(row, blocks) + pitch / 2};
                add_streets(site);
                if ((3 * row + column) % 11 == 2) {
                    add_park(site);
                } else {
                    const double outward = std::hypot(site.x, site.z) / (blocks * pitch / 2);
                    add_buildings(site, std::max(0.0, 1 - outward));
                }
                check_instance_count(model_.instances.size());
            }
        }
        for (const Colour colour : colours_) model_.materials.push_back(make_material(colour));
        return std::move(model_);
    }

private:
    // The standard's distributions differ between libraries. Its engines do not.
    double between(double low, double high) {
        return low + (high - low) * static_cast<double>(random_()) / std::mt19937::max();
    }
    bool chance(double probability) { return between(0, 1) < probability; }
    template <std::size_t size>
    Colour one_of(const std::array<Colour, size>& colours) {
        return colours[random_() % size];
    }

    void name(std::string_view text) { name_ = find_or_add(model_.names, std::string(text)); }

    void add(const Site& site, Shape shape, Colour colour, double height,
             const std::array<DVec3, 3>& axes) {
        Transform transform{.position = {site.x, height, site.z}};
        for (std::size_t i = 0; i < transform.basis.size(); ++i) {
            transform.basis[i] = static_cast<float>(site.rotate(axes[i / 3])[i % 3]);
        }
        model_.instances.push_back(
            {transform, static_cast<std::uint32_t>(shape), find_or_add(colours_, colour), name_});
    }

    void stand(const Site& site, Shape shape, Colour colour, double base, const DVec3& size) {
        add(site, shape, colour, base + size[1] / 2,
            {{{size[0], 0, 0}, {0, size[1], 0}, {0, 0, size[2]}}});
    }

    /// Lays a flat shape on its back.
    void lay(const Site& site, Shape shape, Colour colour, double height, double width,
             double depth) {
        add(site, shape, colour, height, {{{width, 0, 0}, {0, 0, -depth}, {0, 1, 0}}});
    }

    void shine(const Site& site, Fixture fixture, double height) {
        const DVec3 forward = site.rotate({0, 0, 1});
        model_.lights.push_back(
            city_light(fixture, {site.x, height, site.z}, forward, model_.lights.size()));
    }

    void add_tree(const Site& site) {
        name("tree");
        const double crown = between(3, 4.6);
        const Colour leaves = one_of(leaf_colours);
        stand(site, Shape::cylinder, bark, 0, {0.35, 3.2, 0.35});
        if (chance(0.2)) {
            stand(site, Shape::cone, leaves, 2.4, {crown, 1.8 * crown, crown});
        } else {
            stand(site, Shape::ball, leaves, 2.7, {crown, 1.1 * crown, crown});
        }
    }

    void add_lamp(const Site& site) {
        name("street lamp");
        stand(site, Shape::cylinder, iron, 0, {0.14, 6, 0.14});
        stand(site.moved(0, 0.7), Shape::cube, iron, 6, {0.25, 0.14, 1.7});
        shine(site.moved(0, 1.3), Fixture::street_lamp, 5.9);
    }

    void add_car(const Site& site) {
        name("car");
        const Colour paint = one_of(paint_colours);
        stand(site, Shape::cube, paint, 0.3, {4.2, 0.65, 1.75});
        stand(site.moved(-0.25, 0), Shape::cube, window_colours[0], 0.95, {2.2, 0.5, 1.6});
        stand(site.moved(-0.25, 0), Shape::cube, paint, 1.45, {2.3, 0.07, 1.65});
        shine(site.turned(1).moved(0, 2.2), Fixture::headlight, 0.75);
        for (const double axle : {-1.3, 1.3}) {
            for (const int turns : {0, 2}) {
                add(site.turned(turns).moved(axle, 0.8), Shape::cylinder, iron, 0.34,
                    {{{0.7, 0, 0}, {0, 0, 0.25}, {0, -0.7, 0}}});
            }
        }
    }

    void add_shelter(const Site& site) {
        name("bus shelter");
        stand(site.moved(0, -0.6), Shape::square, glass, 0.3, {4, 2.2, 1});
        for (const double end : {-2.0, 2.0}) {
            stand(site.moved(end, 0).turned(1), Shape::square, glass, 0.3, {1.2, 2.2, 1});
            stand(site.moved(end, -0.6), Shape::cube, iron, 0, {0.1, 2.5, 0.1});
        }
        stand(site, Shape::cube, paint_colours[0], 2.5, {4.4, 0.12, 1.7});
        shine(site, Fixture::shelter, 2.2);
    }

    void add_streets(const Site& block) {
        name("street");
        lay(block, Shape::square, asphalt, 0, pitch, pitch);
        stand(block, Shape::cube, stone, 0, {2 * kerb, pavement_height, 2 * kerb});
        for (int turns = 0; turns < 2; ++turns) {
            const Site middle = block.turned(turns).moved(0, pitch / 2);
            lay(middle, Shape::dashes, trim, 0.02, 2 * kerb - 12, 0.18);
            for (const double end : {2 - kerb, kerb - 2}) {
                lay(middle.moved(end, 0).turned(1), Shape::zebra, trim, 0.02, 11, 3);
            }
        }
        for (int turns = 0; turns < 4; ++turns) {
            const Site edge = block.turned(turns).moved(0, kerb);
            for (const double along : {-22.0, -7.5, 7.5, 22.0}) {
                add_tree(edge.moved(along, -1.2));
                if (chance(0.4)) add_car(edge.moved(along, 1.2));
            }
            for (const double along : {-15.0, 15.0}) add_lamp(edge.moved(along, -0.5));
            if (chance(0.3)) add_shelter(edge.moved(0, -1.4));
        }
    }

    void add_park(const Site& block) {
        name("park");
        stand(block, Shape::cube, grass, pavement_height, {3 * lot, 0.1, 3 * lot});
        stand(block, Shape::cube, glass, 0.25, {10, 4, 8});
        stand(block, Shape::gable, glass, 4.25, {10, 2.5, 8});
        for (int tree = 0; tree < 32; ++tree) {
            const double along = between(-22, 8);
            add_tree(block.turned(tree % 4).moved(along, between(9, 23)));
        }
        for (int turns = 0; turns < 4; ++turns) {
            for (const double along : {-lot, 0.0, lot}) {
                shine(block.turned(turns).moved(along, 7), Fixture::lantern, 2);
            }
        }
    }

    void add_shops(const Site& site, double width) {
        for (int turns = 0; turns < 4; ++turns) {
            const Site face = site.turned(turns).moved(0, width / 2);
            stand(face.moved(0, 0.05), Shape::shop_windows, one_of(window_colours), 0.6,
                  {width - 1, 2.7, 1});
            if (chance(0.5)) {
                stand(face, Shape::gable, one_of(paint_colours), 3.3, {width - 2, 0.7, 2.6});
            }
        }
        stand(site, Shape::cube, trim, shop_height - 0.3, {width + 0.4, 0.3, width + 0.4});
    }

    void add_house(const Site& site, int storeys) {
        name("house");
        const double width = lot - between(0.1, 0.9);
        const double top = shop_height + storeys * storey;
        stand(site, Shape::cube, one_of(wall_colours), 0, {width, top, width});
        add_shops(site, width);
        for (int floor = 0; floor < storeys; ++floor) {
            const double sill = shop_height + floor * storey + 0.7;
            for (int turns = 0; turns < 4; ++turns) {
                const Site face = site.turned(turns).moved(0, width / 2);
                stand(face.moved(0, 0.04), Shape::frames, trim, sill, {width - 1, 2.1, 1});
                stand(face.moved(0, 0.08), Shape::windows, one_of(window_colours), sill + 0.15,
                      {width - 1, 1.8, 1});
            }
        }
        stand(site, Shape::cube, trim, top, {width + 0.8, 0.4, width + 0.8});
        if (chance(0.65)) {
            stand(site, Shape::gable, one_of(roof_colours), top + 0.4, {width, 4.5, width});
            stand(site.moved(4, 2), Shape::cube, wall_colours[3], top, {1.4, 5.5, 0.9});
        } else {
            stand(site.moved(-3, 2), Shape::cylinder, bark, top, {3, 3.5, 3});
            stand(site.moved(-3, 2), Shape::cone, iron, top + 3.5, {3.4, 1.2, 3.4});
        }
    }

    void add_tower(const Site& site, int storeys) {
        name("tower");
        const double width = lot - 1;
        const double top = shop_height + storeys * storey;
        const Colour cladding = one_of(tower_colours);
        const Colour glazing = one_of(window_colours);
        stand(site, Shape::cube, cladding, 0, {width, top, width});
        add_shops(site, width);
        for (int floor = 0; floor < storeys; ++floor) {
            const double sill = shop_height + floor * storey + 0.5;
            stand(site, Shape::cube, glazing, sill, {width + 0.2, 2.2, width + 0.2});
        }
        for (int turns = 0; turns < 4; ++turns) {
            const Site face = site.turned(turns).moved(0, width / 2);
            stand(face.moved(0, 0.2), Shape::fins, cladding, shop_height,
                  {width, top - shop_height, 1});
            stand(face, Shape::square, glass, top, {width, 1.3, 1});
        }
        stand(site, Shape::cube, cladding, top, {width / 2, 4, width / 2});
        stand(site, Shape::cone, trim, top + 4, {0.7, between(4, 14), 0.7});
    }

    /// `centrality` falls from 1 in the middle of the city to 0 at its edge.
    void add_buildings(const Site& block, double centrality) {
        for (int turns = 0; turns < 4; ++turns) {
            for (const double along : {0.0, lot}) {
                const Site site = block.turned(turns).moved(along, lot);
                if (chance(0.35 * centrality)) {
                    add_tower(site, static_cast<int>(between(10, 14 + 16 * centrality)));
                } else {
                    add_house(site, static_cast<int>(between(2, 6 + 2 * centrality)));
                }
            }
            for (const double along : {-lot, 0.0, lot}) {
                shine(block.turned(turns).moved(along, 1.5 * lot + 1.6), Fixture::shop, 2.6);
            }
        }
        add_tree(block);
    }

    Model model_;
    std::vector<Colour> colours_;  ///< Of each material.
    std::uint32_t name_ = 0;
    std::mt19937 random_;
};

}  // namespace

Model generate_city(std::uint32_t blocks_per_side, std::optional<std::uint32_t> lights) {
    Model city = CityBuilder().build(blocks_per_side);
    const std::uint64_t usual = std::uint64_t{blocks_per_side} * blocks_per_side * 1500 / 64;
    thin_out(city.lights, lights ? *lights : usual);
    return city;
}

std::vector<Pose> city_tour(std::uint32_t blocks_per_side) {
    constexpr int frames = 60;
    constexpr double step = 2;
    constexpr double turn_length = 24;
    constexpr double eye_height = 1.8;
    // Toward -Z, then right at a crossing near the middle, keeping to the road.
    const double crossing = street_line(blocks_per_side / 2, blocks_per_side);
    DVec3 eye{crossing - 1.5, eye_height, crossing + step * frames / 2 + 2};
    std::vector<Pose> tour;
    for (int frame = 0; frame < frames; ++frame) {
        const double past_crossing = (frame - frames / 2.0) * step;
        const double turned = std::clamp(past_crossing / turn_length + 0.5, 0.0, 1.0);
        const double heading = turned * std::numbers::pi / 2;
        const double gaze = heading + 0.12;  // A little to the right, along the shop fronts.
        tour.push_back(
            {eye, {eye[0] + 10 * std::sin(gaze), eye_height + 1.6, eye[2] - 10 * std::cos(gaze)}});
        eye[0] += step * std::sin(heading);
        eye[2] -= step * std::cos(heading);
    }
    return tour;
}

}  // namespace sightline::tools
