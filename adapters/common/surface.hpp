#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sightline/mesh.hpp"

namespace sightline::adapter {

/// A host's geometry, as the culler needs it.
struct Surface {
    void add_strip(std::span<const std::uint32_t> corners);
    void add_fan(std::span<const std::uint32_t> corners);
    /// Hosts and drivers split polygons as they like, so only a flat, convex one occludes.
    void add_polygon(std::span<const std::uint32_t> corners);

    [[nodiscard]] Triangles triangles() const noexcept;

    Box bounds{};  ///< Of all that is drawn.
    std::vector<Vec3> positions;
    std::vector<std::uint32_t> strips;  ///< With primitive restart. They may be a part of it.
    bool has_lines = false;
    bool has_points = false;
};

/// Geometry that a host owns, and may change or delete between frames.
class Source {
public:
    virtual ~Source() = default;

    [[nodiscard]] virtual bool is_gone() const = 0;

    /// Changes whenever the host says that the geometry has. It is asked for in each frame.
    virtual std::uint64_t stamp() = 0;

    /// Of the data, if the host draws changes that it is not told of. It is asked for only while
    /// the geometry is kept and may occlude.
    virtual std::uint64_t checksum() { return 0; }

    /// False if the adapter does not understand it.
    virtual bool read(bool with_triangles, Surface& surface) = 0;
};

inline std::uint64_t mix(std::uint64_t hash, std::uint64_t value) noexcept {
    hash = (hash ^ value) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 29;
}

}  // namespace sightline::adapter
