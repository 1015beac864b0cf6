#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cpu/occlusion/polygon_batch.hpp"

namespace sightline {

/// The polygons that lately brought a view's depth nearer. They are a few hundred of a scene's
/// millions, and mostly do so again in the next frame.
class PolygonMemory {
public:
    static constexpr std::size_t capacity = 1 << 15;

    /// Comes first. Nothing else allocates.
    void reserve();

    /// Sorted.
    [[nodiscard]] std::span<const PolygonName> names() const noexcept { return names_; }

    /// Takes one entry for each of `names`.
    void record_replay(std::span<const std::uint8_t> useful) noexcept;

    /// Takes polygons that are not among `names`.
    void record_trials(std::span<const PolygonName> names,
                       std::span<const std::uint8_t> useful) noexcept;

    /// Clears the bits of an occluder's polygons that are remembered.
    void drop_known(std::uint32_t occluder, std::span<std::uint64_t> polygons) const noexcept;

    /// Applies what was recorded.
    void end_frame() noexcept;

private:
    std::vector<PolygonName> names_;
    std::vector<std::uint8_t> lives_;  ///< The replays that each may still fail.
    std::vector<PolygonName> additions_;
};

}  // namespace sightline
