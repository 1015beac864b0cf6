#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

namespace sightline::tools {

std::vector<std::uint32_t> sorted_once_each(std::vector<std::uint32_t> ids);

/// The level of detail of each instance that is not drawn at its finest, by id.
using LevelChoices = std::unordered_map<std::uint32_t, std::uint32_t>;

inline std::uint32_t level_of(const LevelChoices& levels, std::uint32_t id) {
    const auto found = levels.find(id);
    return found == levels.end() ? 0 : found->second;
}

/// Ids in the order of their draws. An instance is named once for each of its clusters.
struct DrawnLists {
    std::vector<std::uint32_t> early;  ///< For a method with one phase, all that is opaque.
    std::vector<std::uint32_t> late;
    std::vector<std::uint32_t> see_through;
    std::vector<std::uint32_t> combined;  ///< Only with `GpuOptions::combined_list`.
    LevelChoices levels;
    std::uint64_t triangles = 0;  ///< Of the early, late and see-through draws.

    /// Those of the early, late and see-through lists, ascending and once each.
    [[nodiscard]] std::vector<std::uint32_t> ids() const;

    void erase(std::uint32_t id);
};

/// Which instances show where. The samples of the viewport come in rows from its row 0, with those
/// of one pixel side by side.
struct IdPicture {
    static constexpr std::uint32_t background = 1U << 24;

    std::uint32_t samples_per_pixel = 1;
    std::vector<std::uint32_t> ids;
    /// For each sample, a sum of hashes of the see-through surfaces that no opaque one hides.
    std::vector<std::uint32_t> see_through_sums;
    /// The instances that have a part in those sums, ascending.
    std::vector<std::uint32_t> see_through_ids;

    /// Those that own a sample or show through to one, ascending.
    [[nodiscard]] std::vector<std::uint32_t> visible_ids() const;
};

struct Difference {
    std::uint64_t pixels = 0;
    /// The instances that are missing from a sample which they have in the reference, ascending.
    std::vector<std::uint32_t> lost;
};

/// The pictures must be of one size and kind.
Difference compare(const IdPicture& picture, const IdPicture& reference);

struct FrameTimes {
    double cull_host_ms = 0;  ///< In the library's calls.
    double cull_gpu_ms = 0;   ///< In the library's two phases.
    double frame_gpu_ms = 0;  ///< Culling and drawing, without uploads and read-backs.

    [[nodiscard]] double cull_ms() const { return cull_host_ms + cull_gpu_ms; }
};

struct Frame {
    DrawnLists lists;
    FrameTimes times;
    IdPicture picture;
    std::vector<std::uint8_t> rgba;  ///< The shaded picture, in sRGB, from the viewport's row 0.
};

}  // namespace sightline::tools
