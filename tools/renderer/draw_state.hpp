#pragma once

#include <cstdint>
#include <tuple>

#include "renderer/picture.hpp"
#include "renderer/shader_code.hpp"
#include "renderer/stage.hpp"
#include "sightline/gpu.hpp"
#include "sightline/view.hpp"

namespace sightline::tools {

/// What a draw of instances tests and writes.
enum class Pass : std::uint8_t {
    depth,
    ids,              ///< And depth.
    ids_over,         ///< Likewise, but leaves the depth as it is.
    lowest_tied_ids,  ///< Where the depth equals the finished depth.
    hashes,           ///< Adds to the see-through sums.
    glass,            ///< Adds to the see-through colours.
};

enum class DepthTest : std::uint8_t {
    always,
    equal,
    less_or_equal,
    greater_or_equal,
    less,
    greater
};

enum class Blend : std::uint8_t {
    replace,
    add,
    minimum,
    over,  ///< Adds, after fading what is there by the source's alpha. The order of draws shows.
};

/// What differs between devices.
struct DeviceTraits {
    bool is_software = false;
    std::uint32_t subpixel_bits = 8;
    std::uint32_t max_texture_side = 0;
    bool clips_zero_to_one = true;
    bool clips_minus_one_to_one = false;
};

/// All that tells one graphics pipeline from another, but for its targets.
struct DrawState {
    /// For one triangle over the whole target.
    explicit DrawState(Shader screen_shader) : fragment(screen_shader) {}
    /// For unmirrored, one-sided triangles.
    DrawState(Pass pass, const View& view, Ties ties, float polygon_offset,
              const DeviceTraits& device);

    [[nodiscard]] DrawState for_range(const BucketRange& range, const View& view) const;
    [[nodiscard]] auto fields() const {
        return std::tie(vertex, fragment, bucket, culled_faces, clockwise, clamps_depth, depth_test,
                        writes_depth, blend, slope_bias, material);
    }
    bool operator==(const DrawState&) const = default;

    Shader vertex = Shader::screen;
    Shader fragment;
    Bucket bucket = Bucket::one_sided;
    CulledFaces culled_faces = CulledFaces::none;
    bool clockwise = false;  ///< Of front faces, seen with row 0 on top.
    bool clamps_depth = false;
    DepthTest depth_test = DepthTest::always;
    bool writes_depth = false;
    Blend blend = Blend::replace;
    float slope_bias = 0;
    /// Changes nothing, but gives buckets programs of their own, as a host's materials have.
    std::uint32_t material = 0;
};

}  // namespace sightline::tools
