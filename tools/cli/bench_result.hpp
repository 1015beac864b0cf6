#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "renderer/method.hpp"

namespace sightline::cli {

/// One frame of the path. Its times are means over the replays.
struct Sample {
    std::size_t frame = 0;
    double frame_ms = 0;
    double cull_ms = 0;
    double cull_gpu_ms = 0;
    double gpu_ms = 0;
    double host_ms = 0;
    double instances = 0;
    double triangles = 0;
};

using Figure = double Sample::*;

/// Some frames, compared with the unculled ones.
struct Verification {
    std::size_t frames = 0;
    std::uint64_t differing_pixels = 0;
    std::string first_loss;  ///< A sentence, if any pixel differs.
};

/// One way to draw the path.
struct Row {
    std::string name;
    tools::Api api = tools::Api::vulkan;
    std::vector<Sample> samples{};
    std::uint64_t culler_bytes = 0;  ///< On the device.

    [[nodiscard]] double mean(Figure figure) const;
    /// As if each instance cost the host this much more to draw.
    [[nodiscard]] Row with_dearer_draws(double added_ms) const;
};

/// The time of the baseline's frame over that of the row's.
double speed_up(const Row& row, const Row& baseline);

/// How the renderer that a row stands for issues its draws.
enum class Host : std::uint8_t {
    one_draw_each,  ///< A call for each instance.
    merged_draws,   ///< Instanced or indirect ones.
};

/// A method that culls by occlusion, and the rows that it is measured against, by index.
struct Contest {
    tools::Method method = tools::Method::vulkan;
    std::size_t row = 0;
    std::size_t baseline = 0;  ///< The same back end, with occlusion off.
    std::size_t ideal = 0;     ///< On the same API.
    std::optional<Verification> verification{};
    /// The exact frame, where `row` draws colour in both phases and so is not that.
    std::optional<std::size_t> exact{};
    std::optional<std::size_t> sorted{};  ///< As `row`, with the early list from near to far.
    Host host = Host::merged_draws;
};

struct BenchDevice {
    tools::Api api = tools::Api::vulkan;
    std::string name;
    bool is_software = false;
};

struct SkippedMethod {
    tools::Method method = tools::Method::vulkan;
    std::string reason;
};

struct BenchResult {
    std::vector<BenchDevice> devices;
    std::vector<Row> rows;
    std::vector<Contest> contests;
    std::vector<SkippedMethod> skipped;
    /// By API, the row of a host with one draw for each instance and the frustum alone.
    std::map<tools::Api, std::size_t> one_draw_baselines;
    /// What `--draw-cost` adds to each draw of such a host.
    std::optional<double> added_draw_ms;
    /// By id, the frames in which it owns a pixel or shows through to one.
    std::vector<std::uint32_t> frames_seen;
    std::string picture_png;  ///< Only for a report.
};

const char* name_of(tools::Api api);

}  // namespace sightline::cli
