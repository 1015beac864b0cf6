#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "loader/model.hpp"
#include "sightline/view.hpp"

namespace sightline::bench {

/// A row of `paths.tsv`.
struct PathEntry {
    std::string name;
    std::string scene;
    double near_distance = 0;
    double far_distance = 0;
};

/// Of drawing.
struct Amount {
    double instances = 0;
    double triangles = 0;

    void operator+=(const Amount& more) {
        instances += more.instances;
        triangles += more.triangles;
    }
    bool operator==(const Amount&) const = default;
};

Amount amount_of(const tools::Model& model, std::span<const std::uint32_t> ids);

/// What ray tracing found in one frame.
struct Truth {
    std::vector<std::uint32_t> visible;
    Amount floor;  ///< What a perfect test of boxes keeps.
};

struct Walk {
    std::vector<View> views;
    std::map<std::size_t, Truth> truths;  ///< By frame, for some frames.
    bool moves_instances = false;         ///< A tenth of them sway in every frame.
};

std::vector<PathEntry> read_paths(const std::filesystem::path& folder);

/// Plays the path `speed` times, taking every `speed`th frame, back and forth.
Walk read_walk(const std::filesystem::path& folder, const PathEntry& path, std::size_t speed);

/// The same route half a step on, and backwards. A walk looks to the side, by a share of a turn. An
/// orbit would then see nothing, so it goes a share of the way in.
Walk read_turned_walk(const std::filesystem::path& folder, const PathEntry& path, double turns,
                      double inward);

/// Stops for four frames at each frame that has a truth, which is compared with the last of them.
Walk read_pausing_walk(const std::filesystem::path& folder, const PathEntry& path);

}  // namespace sightline::bench
