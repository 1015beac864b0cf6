#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "sightline/cpu.hpp"
#include "sightline/gpu.hpp"
#include "sightline/queries.hpp"
#include "sightline/view.hpp"

namespace sightline::tools {

/// The indices of the bits that are set, ascending.
std::vector<std::uint32_t> set_bits(std::span<const std::uint32_t> words);

std::vector<std::uint32_t> sorted_once_each(std::vector<std::uint32_t> ids);

/// The level of detail of each instance that is not drawn at its finest, by id.
using LevelChoices = std::unordered_map<std::uint32_t, std::uint32_t>;

inline std::uint32_t level_of(const LevelChoices& levels, std::uint32_t id) {
    const auto found = levels.find(id);
    return found == levels.end() ? 0 : found->second;
}

/// Adds those of a culler, which come in the order of `ids`.
void note_levels(std::span<const std::uint32_t> ids, std::span<const std::uint8_t> chosen,
                 LevelChoices& levels);

/// Ids in the order of their draws. An instance is named once for each of its clusters.
struct DrawnLists {
    std::vector<std::uint32_t> early;  ///< For a method with one phase, all that is opaque.
    std::vector<std::uint32_t> late;
    std::vector<std::uint32_t> see_through;
    std::vector<std::uint32_t> combined;  ///< Only of a GPU culler's exact frame.
    LevelChoices levels;                  ///< Also of the shadow casters.
    std::uint64_t triangles = 0;          ///< Of the early, late and see-through draws.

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
    /// Unless ties go to the lowest id, it depends on their order, as blending does.
    std::vector<float> see_through_sums;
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
    /// In the library's calls. With queries, that includes their stalls and the draws that they ask
    /// for.
    double cull_host_ms = 0;
    double host_ms = 0;       ///< All of the host's time: editing, culling and recording the draws.
    double cull_gpu_ms = 0;   ///< In the library's passes.
    double frame_gpu_ms = 0;  ///< Culling and drawing, without uploads and read-backs.

    [[nodiscard]] double cull_ms() const { return cull_host_ms + cull_gpu_ms; }
    /// The host and the device work side by side, so the slower one sets the pace.
    [[nodiscard]] double frame_ms() const { return std::max(frame_gpu_ms, cull_host_ms); }
};

struct LightCounts {
    /// The length of each pixel's list, in rows from the viewport's row 0. 0 for the background.
    std::vector<std::uint32_t> listed;
    /// Means over the pixels that an opaque surface covers.
    double listed_per_pixel = 0;
    double reaching_per_pixel = 0;  ///< Lights whose range and cone hold the surface's point.
};

/// One shadow map of a frame.
struct ShadowMap {
    View view;  ///< Without its clip planes, and with its viewport in the atlas.
    /// Its index in the model, or none for a cascade of the sun. Those come first.
    std::optional<std::uint32_t> light;
    std::uint64_t draws = 0;  ///< Instances drawn into it.
};

struct Shadows {
    std::vector<ShadowMap> maps;
    std::uint64_t draws = 0;           ///< Over all maps.
    std::uint64_t unculled_draws = 0;  ///< Every caster into every map. Only with `ids_and_shaded`.
};

/// Of the camera. Each is there if its culler made the frame.
struct Counters {
    /// The latest that the culler has read back, so from `frames_in_flight` frames before.
    std::optional<CullCounters> gpu;
    std::optional<CpuCounters> cpu;
    std::optional<QueryCounters> queries;
};

struct Frame {
    DrawnLists lists;
    FrameTimes times;
    IdPicture picture;
    std::vector<std::uint8_t> rgba;  ///< The shaded picture, in sRGB, from the viewport's row 0.
    /// From 0 to 1 as the view's depth buffer holds them, laid out as `picture.ids`.
    std::vector<float> depths;
    Counters counters;
    LightCounts lights;
    Shadows shadows;
};

/// Compares the id pictures and the shaded ones, whichever the frames have. A pixel that differs in
/// both counts once.
Difference compare(const Frame& frame, const Frame& reference);

}  // namespace sightline::tools
