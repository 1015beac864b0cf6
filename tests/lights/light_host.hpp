#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "renderer/device.hpp"
#include "sightline/light_grid.hpp"
#include "sightline/scene.hpp"

namespace sightline::tests {

using Ids = std::vector<std::uint32_t>;

/// What lights.glsl gives for one point.
struct Found {
    std::uint32_t cluster = 0;
    Ids ids;
};

struct LightHostDesc {
    std::uint32_t max_workgroups = ~0U;
    bool counters = true;
};

/// A culler of either API, a depth image that the test fills, and a shader that looks lights up. It
/// adds no barrier for the culler's sake.
class LightHost {
public:
    static constexpr std::uint32_t depth_width = 200;
    static constexpr std::uint32_t depth_height = 120;
    static constexpr std::uint32_t frames_in_flight = 2;

    static std::unique_ptr<LightHost> create(const tools::Device& device, const Scene& scene,
                                             const LightHostDesc& desc = {});
    LightHost() = default;
    LightHost(const LightHost&) = delete;
    LightHost& operator=(const LightHost&) = delete;
    virtual ~LightHost() = default;

    /// Finishes the last frame first.
    virtual void early(std::span<const View> views) = 0;
    /// Of a frame with one view.
    virtual void late(std::span<const float> depths) = 0;
    virtual Result<void> build(const LightGridDesc& grid, std::uint32_t view) = 0;
    /// Drops what was recorded since the early phase, where the API can.
    virtual void discard() = 0;
    [[nodiscard]] virtual LightReport report() const = 0;

    /// Points are relative to the view's origin. Throws if one has more than `most` lights.
    std::vector<Found> look_up(std::span<const Vec3> points, std::uint32_t most,
                               std::uint32_t view = 0);

private:
    /// Runs look_up.comp on these contents of its buffer, and waits.
    virtual void run(std::uint32_t view, std::span<std::uint32_t> words, std::uint32_t groups) = 0;
};

/// Null if the device is not SDL's.
std::unique_ptr<LightHost> make_sdl_light_host(const tools::Device& device, const Scene& scene,
                                               const LightHostDesc& desc);

}  // namespace sightline::tests
