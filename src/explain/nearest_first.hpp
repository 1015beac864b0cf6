#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "explain/surface.hpp"
#include "sightline/debug_lines.hpp"

namespace sightline {

/// Where a LineLimit looks from, and what it lets through.
class Outlook {
public:
    /// Throws for a bad view.
    Outlook(const LineLimit& limit, const glm::dvec3& lines_origin);

    /// From the eye to the box, squared. None if the box is out of view.
    [[nodiscard]] std::optional<float> distance_to(const WorldBox& box) const noexcept;

private:
    glm::dvec3 origin_;
    glm::dvec3 eye_{0};
    Volume frustum_;
};

/// Walks a hierarchy outward from an eye, so that the work follows what is taken from it.
class NearestFirst {
public:
    struct Wanted {
        /// Stops at the groups of this level. Without one, it goes on to the instances.
        std::optional<std::uint32_t> level{};
        bool hidden_too = true;
    };

    struct Found {
        WorldBox box;
        std::uint32_t slot;  ///< `no_index` for a group.
    };

    /// The scene and the outlook must outlive the walk.
    void start(const SceneData& scene, const Outlook& outlook, const Wanted& wanted);
    std::optional<Found> next();

private:
    struct Entry {
        float distance;
        std::uint32_t level;  ///< `no_index` for an instance.
        std::uint32_t index;  ///< Its slot, or a Child's bits.

        bool operator<(const Entry& other) const noexcept { return distance > other.distance; }
    };

    void push(std::uint32_t level, std::uint32_t index);
    [[nodiscard]] WorldBox box_at(std::uint32_t level, std::uint32_t index) const noexcept;

    const SceneData* scene_ = nullptr;
    const Outlook* outlook_ = nullptr;
    Wanted wanted_;
    std::vector<Entry> heap_;
};

}  // namespace sightline
