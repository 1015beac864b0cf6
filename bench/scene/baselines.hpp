#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "sightline/frustum.hpp"

struct btDbvt;

namespace sightline::bench {

/// Every box against all six planes, eight at a time in AVX2, with the ids packed by a table.
class FlatLoop {
public:
    explicit FlatLoop(std::span<const Box> boxes);

    /// Finds new boxes for the cube from -1 to 1.
    void move(std::span<const std::uint32_t> ids, std::span<const Transform> transforms);
    void move(std::span<const std::uint32_t> ids, std::span<const Matrix4> matrices);

    /// `ids` has room for every box, plus 8. Returns the count.
    std::uint32_t cull(const Frustum& frustum, std::uint32_t* ids) const;

private:
    struct alignas(32) Eight {
        std::array<std::array<float, 8>, 3> centre;
        std::array<std::array<float, 8>, 3> half;
    };
    std::vector<Eight> boxes_;
    std::array<std::array<std::uint8_t, 8>, 256> set_bits_{};
};

/// Bullet's dynamic tree, as its own broad phase and culling demo use it.
class BulletTree {
public:
    explicit BulletTree(std::span<const Box> boxes);
    ~BulletTree();

    std::uint32_t cull(const Frustum& frustum, std::uint32_t* ids) const;

private:
    std::unique_ptr<btDbvt> tree_;
};

}  // namespace sightline::bench
