#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "sightline/result.hpp"
#include "sightline/scene.hpp"
#include "sightline/view.hpp"

namespace sightline {

/// The host's whole depth buffer, from its row 0, after a frame that was drawn with no culling.
/// Set one of the three arrays. It holds one value for each pixel, or all of a pixel's samples.
struct DepthPicture {
    std::span<const float> depths{};  ///< From 0 to 1, as `glReadPixels` gives any format.
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    /// Of the target, or 0 if unknown. The check then looks for them in the depths.
    std::uint32_t samples = 0;
    std::span<const std::uint16_t> depths16{};
    std::span<const std::uint32_t> depths24{};  ///< In the low 24 bits.
};

/// What a finding is about.
enum class Fact : std::uint8_t {
    depth_range,
    reversed_depth,
    flipped_y,
    viewport,
    samples,
    winding,   ///< Or `View::culled_faces`, `View::flips_mirrored` or `two_sided`.
    bounds,    ///< They do not hold all that is drawn.
    occluder,  ///< An opaque instance is not drawn where the scene has it.
    matrices,  ///< Nothing else accounts for the picture.
};

/// The enumerator's own name, such as "flipped_y".
const char* name_of(Fact fact) noexcept;

struct Finding {
    Fact fact = Fact::matrices;
    InstanceHandle instance{};  ///< `{}` unless it is about one instance.
    std::uint32_t id = 0;       ///< That instance's own.
    std::string message{};      ///< In English, with the remedy.
};

struct HostReport {
    /// Where the picture disagrees with the scene or the view. Those of the view come first, then
    /// at most 16 instances of each kind, with the largest first.
    std::vector<Finding> mistakes{};
    /// What this picture cannot tell. Another camera may.
    std::vector<Finding> doubts{};
    /// All of it, a line for each, ready to print.
    std::string text{};
};

/// Compares what the host drew with what it told the library, and says what disagrees.
///
///     // Draw one frame without culling, and read its depth buffer back.
///     const HostReport report = *check_host(scene, view, {depths, width, height});
///     std::fputs(report.text.c_str(), stderr);
///
/// The picture may hold geometry that the scene lacks. Meshes with triangles tell more than those
/// with bounds alone. It rasterises the scene in software, so call it to find a fault and not in
/// every frame. The scene must be committed.
Result<HostReport> check_host(const Scene& scene, const View& view,
                              const DepthPicture& picture) noexcept;

}  // namespace sightline
