#pragma once

#include <cstdint>
#include <vector>

#include "support.hpp"

namespace sightline::test {

/// Random cameras, the maps of a random light that they read, and specks of casters around them. It
/// judges the specks by rays in doubles, and shares no code with the cullers.
class CasterTrial {
public:
    /// With a wall there is one camera, of 128x96 pixels, and the maps test against its depth.
    enum class Wall : std::uint8_t { none, over_the_left_half };

    CasterTrial(std::uint32_t seed, Wall wall_kind);
    CasterTrial(const CasterTrial&) = delete;
    CasterTrial& operator=(const CasterTrial&) = delete;

    std::vector<View> views;           ///< The cameras, then the maps.
    std::vector<InstanceDesc> specks;  ///< For a unit cube. An id is an index.

    /// For each view: specks at the very edge of what can shade a point that a reader sees, and
    /// specks that plainly cannot: with a wall, only because of it.
    std::vector<Ids> needed;
    std::vector<Ids> needless;

    Transform wall;  ///< Of a square from -1 to 1 along x and y.
    float wall_depth = 0;

private:
    void add_maps(Random& random, const DVec3& site);
    void add_wall();

    std::vector<std::uint32_t> readers_;
    std::vector<Plane> clip_planes_;
};

/// Sums up how a culler did over many trials.
struct CasterScore {
    /// `listed` is ascending.
    void add(const CasterTrial& trial, std::size_t view, const Ids& listed);

    std::size_t needed = 0;
    std::size_t lost = 0;
    std::size_t needless = 0;
    std::size_t kept_needlessly = 0;
};

}  // namespace sightline::test
