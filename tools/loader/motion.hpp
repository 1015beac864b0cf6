#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "loader/measure.hpp"

namespace sightline::tools {

/// Moves a share of a model's instances, as a function of the frame alone. Each circles near its
/// place and turns to and fro about the vertical. On frame 0 all are in their places.
class Motion {
public:
    Motion() = default;
    Motion(const Model& model, const WorldBounds& bounds, double share);

    /// Ascending, and spread evenly over the model's ids.
    [[nodiscard]] std::span<const std::uint32_t> ids() const { return ids_; }
    /// In the order of `ids`.
    [[nodiscard]] std::vector<Transform> at(std::size_t frame) const;
    /// Null for an instance that does not move.
    [[nodiscard]] const Transform* home_of(std::uint32_t id) const;

private:
    struct Mover {
        Transform home;
        DVec3 to_centre;  ///< From its position to the centre of its box.
        double radius;    ///< Of its circle.
    };

    std::vector<std::uint32_t> ids_;
    std::vector<Mover> movers_;
};

}  // namespace sightline::tools
