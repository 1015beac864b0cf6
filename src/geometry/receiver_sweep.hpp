#pragma once

#include <array>
#include <cstddef>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <span>

#include "geometry/view_setup.hpp"

namespace sightline {

/// A list that needs no allocation. Its user sees to it that there is room.
template <typename Value, std::size_t capacity>
class ShortList {
public:
    void push_back(const Value& value) noexcept { values_[size_++] = value; }
    void shorten(std::size_t size) noexcept { size_ = size < size_ ? size : size_; }
    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] std::size_t room() const noexcept { return capacity - size_; }
    [[nodiscard]] std::span<Value> all() noexcept { return {values_.data(), size_}; }
    [[nodiscard]] std::span<const Value> all() const noexcept { return {values_.data(), size_}; }

private:
    std::array<Value, capacity> values_;
    std::size_t size_ = 0;
};

/// Finds planes around what a shadow map's readers see and all that lies between it and the light.
///
/// It works in the map's own (x, y, nearness), where every light is parallel and shines along the
/// last axis. There the volume is a prism over an outline in the map, cut off below by floors.
/// Leaving out any plane only makes it larger.
class ReceiverSweep {
public:
    /// It refers to its arguments.
    ReceiverSweep(const View& map, const ShadowDesc& shadow, const ViewSetup& setup) noexcept;

    void add_reader(const View& reader, const ViewSetup& setup) noexcept;

    /// Sets the volume's planes. False if the readers see nothing that the map covers.
    [[nodiscard]] bool finish(CasterVolume& volume) const noexcept;

private:
    using Outline = ShortList<glm::dvec2, 64>;
    using Planes = ShortList<glm::dvec4, 48>;

    /// For a plane with a unit normal, relative to the map's origin, that holds the receivers: one
    /// in the map's space that holds all the texels that they read, at the depths that they ask
    /// for.
    [[nodiscard]] glm::dvec4 around_lookups(const glm::dvec4& plane,
                                            double magnitude) const noexcept;
    void add_planes_of_range(Planes& planes) const noexcept;
    [[nodiscard]] Outline outline_of(const Planes& planes) const noexcept;
    void merge(const Outline& outline, const Planes& floors) noexcept;
    void add_plane(const glm::dvec4& plane, CasterVolume& volume) const noexcept;

    const View& map_;
    const ShadowDesc& shadow_;
    const ViewSetup& setup_;
    glm::dmat4 to_world_;
    glm::dvec2 size_;
    LookupOffset offset_;

    bool bounded_ = true;
    Outline outline_;  // Convex and anticlockwise.
    Planes floors_;    // Each has a nearness coefficient of 1.
};

}  // namespace sightline
