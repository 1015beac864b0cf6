#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "sightline/light.hpp"
#include "sightline/result.hpp"
#include "sightline/view.hpp"

namespace sightline {

namespace limits {
inline constexpr std::uint32_t light_tiles = 256;   ///< Along a side of a light grid.
inline constexpr std::uint32_t light_slices = 128;  ///< In a light grid.
}  // namespace limits

enum class SliceSpacing : std::uint8_t {
    automatic,  ///< Logarithmic in a perspective view, and linear in a parallel one.
    linear,
    logarithmic,
};

/// Distances from the eye along the direction of view, in world units.
struct SliceDepths {
    float start = 0;
    float end = 0;
};

enum class LightOutput : std::uint8_t {
    /// A count and an offset for each cluster, into one list of ascending ids.
    lists,
    /// Only a bit for each light in each column, row and slice. They are faster to build, but
    /// looser, and a look-up reads three words for every 32 lights in the scene.
    masks,
};

/// How a view is cut into clusters: tiles of the screen by slices of depth. No choice here changes
/// the picture.
struct LightGridDesc {
    /// The side of a tile. 0 puts 30 to 50 tiles along the viewport's longer side, by the number of
    /// lights.
    std::uint32_t tile_pixels = 0;
    std::uint32_t slices = 64;
    SliceSpacing spacing = SliceSpacing::automatic;
    /// What the slices divide; by default, the depths where the lights are. The first slice also
    /// holds all that is nearer, and the last all that is farther.
    std::optional<SliceDepths> depths{};
    LightOutput output = LightOutput::lists;
    /// After the late phase, drops the lights that reach nothing in front of the depth image.
    bool drop_hidden = true;
    /// Room in the list of ids. 0 lets it grow as it is needed.
    std::uint32_t list_capacity = 0;
};

/// What a finished frame's light grid held, read without waiting for the GPU.
struct LightReport {
    /// As `GpuReport::frame`. 0 until the first grid has come back.
    std::uint64_t frame = 0;
    std::uint32_t global_lights = 0;  ///< Without a range.
    std::uint32_t kept_lights = 0;    ///< With a range, in the view and not hidden.
    std::uint32_t hidden_lights = 0;
    std::uint32_t listed_ids = 0;  ///< What all the lists together needed room for.
    std::uint32_t list_capacity = 0;
    /// Tiles whose lists did not fit. Their look-ups read the masks, so no light was lost.
    std::uint32_t overflowed_tiles = 0;
};

/// The geometry of the grid that a GPU culler builds from the same lights, view and description,
/// for tools that draw or count clusters. Cluster `(slice * rows + row) * columns + column` is
/// what `sightline_cluster_at` of lights.glsl returns.
class LightGrid {
public:
    static Result<LightGrid> create(std::span<const Light> lights, const View& view,
                                    const LightGridDesc& desc = {}) noexcept;

    /// Columns, rows and slices. Column 0 and row 0 hold the viewport's first pixel.
    [[nodiscard]] std::array<std::uint32_t, 3> size() const noexcept;

    /// A point outside the view gets a cluster on the grid's edge.
    [[nodiscard]] std::uint32_t cluster_at(const DVec3& world) const noexcept;

    /// In the world. Bits 0, 1 and 2 of the index choose the next column, row and slice. The
    /// first slice is drawn from the near plane, and the last up to the end of the slices' depths.
    [[nodiscard]] std::array<DVec3, 8> corners(std::uint32_t cluster) const noexcept;

    /// How many of `lights` each cluster lists, without those that have no range, and with none
    /// taken as hidden.
    [[nodiscard]] Result<std::vector<std::uint32_t>> count(
        std::span<const Light> lights) const noexcept;

private:
    struct Data;
    explicit LightGrid(std::shared_ptr<const Data> data) noexcept;

    std::shared_ptr<const Data> data_;
};

}  // namespace sightline
