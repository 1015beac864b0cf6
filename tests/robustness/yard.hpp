#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "sightline/cpu.hpp"
#include "sightline/debug_lines.hpp"
#include "sightline/explain.hpp"
#include "sightline/frustum.hpp"
#include "sightline/light_grid.hpp"
#include "sightline/queries.hpp"
#include "sightline/shadows.hpp"

/// A small scene for the tests that abuse the interface: a wall, and crates on both sides of it.
namespace sightline::yard {

using Ids = std::vector<std::uint32_t>;

template <typename Value>
Value require(Result<Value> result) {
    if (!result) throw std::runtime_error(result.error().message());
    if constexpr (!std::is_void_v<Value>) return *std::move(result);
}

inline Ids sorted(std::span<const std::uint32_t> ids) {
    Ids copy(ids.begin(), ids.end());
    std::sort(copy.begin(), copy.end());
    return copy;
}

inline constexpr std::array<float, 12> square_corners{-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};
inline constexpr std::array<std::uint32_t, 6> square_indices{0, 1, 2, 0, 2, 3};
inline constexpr MeshDesc square{.triangles = {square_corners, square_indices}};

inline constexpr std::uint32_t wall_id = 0;
inline constexpr Transform wall_place{{40, 0, 0, 0, 40, 0, 0, 0, 1}, {0, 0, -10}};

/// Those with odd ids stand before the wall, and the others behind it.
inline InstanceDesc crate(MeshHandle mesh, std::uint32_t id) {
    const std::uint32_t row = id / 17 % 9;
    return {.mesh = mesh,
            .transform = {{0.1F, 0, 0, 0, 0.1F, 0, 0, 0, 0.1F},
                          {id % 17 * 0.5 - 4, row * 0.5 - 2, id % 2 == 1 ? -6.0 : -20.0}},
            .id = id};
}

/// The wall and the crates before it, of those up to `last_id`.
inline Ids in_sight(std::uint32_t last_id) {
    Ids ids{wall_id};
    for (std::uint32_t id = 1; id <= last_id; id += 2) ids.push_back(id);
    return ids;
}

/// At the origin, looking down -Z, with reversed depth and no far plane.
inline View camera() {
    return {.projection = {0.6F, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, -1, 0, 0, 0.1F, 0},
            .viewport = {0, 0, 160, 96},
            .clip = {.reversed_depth = true}};
}

struct Yard {
    explicit Yard(std::uint32_t crates) {
        require(scene.add({.mesh = mesh, .transform = wall_place, .id = wall_id}));
        for (std::uint32_t id = 1; id <= crates; ++id) last = require(scene.add(crate(mesh, id)));
        require(scene.commit());
    }

    Scene scene = require(Scene::create());
    MeshHandle mesh = require(scene.add_mesh(square));
    InstanceHandle last;
};

/// Every query passes.
class OpenDevice final : public QueryDevice {
public:
    Result<TargetPrecision> begin(const View&) override { return TargetPrecision{}; }
    void draw(DrawStage, const InstanceList&) override {}
    void draw_in_query(std::uint32_t, const InstanceList&) override {}
    void query(std::span<const ProxyQuery>, std::span<const ProxyBox>) override {}
    bool is_ready(std::uint32_t) override { return true; }
    bool passed(std::uint32_t) override { return true; }
};

}  // namespace sightline::yard
