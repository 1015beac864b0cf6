#include "baselines.hpp"

#include <BulletCollision/BroadphaseCollision/btDbvt.h>
#include <immintrin.h>

#include <bit>
#include <cmath>

namespace sightline::bench {
namespace {

btDbvtVolume volume_of(const Box& box) {
    return btDbvtVolume::FromMM({box.min[0], box.min[1], box.min[2]},
                                {box.max[0], box.max[1], box.max[2]});
}

}  // namespace

FlatLoop::FlatLoop(std::span<const Box> boxes) : boxes_(boxes.size() / 8) {
    for (std::size_t index = 0; index < boxes_.size() * 8; ++index) {
        for (int axis = 0; axis < 3; ++axis) {
            const float low = boxes[index].min[axis];
            const float high = boxes[index].max[axis];
            boxes_[index / 8].centre[axis][index % 8] = (high + low) / 2;
            boxes_[index / 8].half[axis][index % 8] = (high - low) / 2;
        }
    }
    for (unsigned mask = 0; mask < 256; ++mask) {
        std::uint8_t* next = set_bits_[mask].data();
        for (unsigned rest = mask; rest != 0; rest &= rest - 1) {
            *next++ = static_cast<std::uint8_t>(std::countr_zero(rest));
        }
    }
}

void FlatLoop::move(std::span<const std::uint32_t> ids, std::span<const Transform> transforms) {
    for (std::size_t index = 0; index < ids.size(); ++index) {
        const auto& [basis, position] = transforms[index];
        Eight& eight = boxes_[ids[index] / 8];
        const std::uint32_t lane = ids[index] % 8;
        for (int axis = 0; axis < 3; ++axis) {
            eight.centre[axis][lane] = static_cast<float>(position[axis]);
            eight.half[axis][lane] =
                std::abs(basis[axis]) + std::abs(basis[3 + axis]) + std::abs(basis[6 + axis]);
        }
    }
}

void FlatLoop::move(std::span<const std::uint32_t> ids, std::span<const Matrix4> matrices) {
    for (std::size_t index = 0; index < ids.size(); ++index) {
        const Matrix4& matrix = matrices[index];
        Eight& eight = boxes_[ids[index] / 8];
        const std::uint32_t lane = ids[index] % 8;
        for (int axis = 0; axis < 3; ++axis) {
            eight.centre[axis][lane] = matrix[12 + axis];
            eight.half[axis][lane] =
                std::abs(matrix[axis]) + std::abs(matrix[4 + axis]) + std::abs(matrix[8 + axis]);
        }
    }
}

std::uint32_t FlatLoop::cull(const Frustum& frustum, std::uint32_t* ids) const {
    struct WidePlane {
        __m256 x, y, z, offset, abs_x, abs_y, abs_z;
    };
    std::array<WidePlane, 6> planes{};
    for (std::size_t index = 0; index < planes.size(); ++index) {
        const auto wide = [](double value) { return _mm256_set1_ps(static_cast<float>(value)); };
        const auto [x, y, z] = frustum.planes()[index].normal;
        planes[index] = {wide(x),           wide(y),
                         wide(z),           wide(frustum.planes()[index].offset),
                         wide(std::abs(x)), wide(std::abs(y)),
                         wide(std::abs(z))};
    }
    std::uint32_t count = 0;
    int first = 0;
    for (const Eight& eight : boxes_) {
        const auto load = [](const std::array<float, 8>& row) {
            return _mm256_load_ps(row.data());
        };
        const auto reach = [&](const WidePlane& plane) {
            __m256 sum = _mm256_fmadd_ps(plane.x, load(eight.centre[0]), plane.offset);
            sum = _mm256_fmadd_ps(plane.y, load(eight.centre[1]), sum);
            sum = _mm256_fmadd_ps(plane.z, load(eight.centre[2]), sum);
            sum = _mm256_fmadd_ps(plane.abs_x, load(eight.half[0]), sum);
            sum = _mm256_fmadd_ps(plane.abs_y, load(eight.half[1]), sum);
            return _mm256_fmadd_ps(plane.abs_z, load(eight.half[2]), sum);
        };
        const auto signs_of_pair = [&](int index) {
            return _mm256_or_ps(reach(planes[index]), reach(planes[index + 1]));
        };
        const __m256 signs =
            _mm256_or_ps(_mm256_or_ps(signs_of_pair(0), signs_of_pair(2)), signs_of_pair(4));
        const unsigned kept = ~_mm256_movemask_ps(signs) & 255U;
        const __m256i lanes = _mm256_cvtepu8_epi32(_mm_loadu_si64(set_bits_[kept].data()));
        _mm256_storeu_si256(reinterpret_cast<__m256i*>(ids + count),
                            _mm256_add_epi32(lanes, _mm256_set1_epi32(first)));
        count += static_cast<std::uint32_t>(std::popcount(kept));
        first += 8;
    }
    return count;
}

BulletTree::BulletTree(std::span<const Box> boxes) : tree_(std::make_unique<btDbvt>()) {
    int id = 0;
    for (const Box& box : boxes) tree_->insert(volume_of(box), nullptr)->dataAsInt = id++;
}

BulletTree::~BulletTree() = default;

std::uint32_t BulletTree::cull(const Frustum& frustum, std::uint32_t* ids) const {
    struct Collector : btDbvt::ICollide {
        using ICollide::Process;
        void Process(const btDbvtNode* leaf) override { *next++ = leaf->dataAsInt; }
        std::uint32_t* next = nullptr;
    } collector;
    collector.next = ids;
    std::array<btVector3, 6> normals;
    std::array<float, 6> offsets{};
    for (std::size_t index = 0; index < normals.size(); ++index) {
        const Plane& plane = frustum.planes()[index];
        for (int axis = 0; axis < 3; ++axis) {
            normals[index][axis] = static_cast<float>(plane.normal[axis]);
        }
        offsets[index] = static_cast<float>(plane.offset);
    }
    btDbvt::collideKDOP(tree_->m_root, normals.data(), offsets.data(), 6, collector);
    return static_cast<std::uint32_t>(collector.next - ids);
}

}  // namespace sightline::bench
