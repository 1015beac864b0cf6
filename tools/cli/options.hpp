#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "loader/model.hpp"
#include "loader/space_overrides.hpp"
#include "renderer/method.hpp"
#include "renderer/picture.hpp"
#include "sightline/geometry.hpp"
#include "sightline/gpu.hpp"

namespace sightline::cli {

enum class Verb : std::uint8_t { demo, info, cull, verify, render, bench, view };

/// In the order of `tools::Method`.
inline constexpr std::array<std::string_view, 6> method_names{"vulkan", "opengl",  "queries",
                                                              "cpu",    "frustum", "none"};

constexpr std::string_view name_of(tools::Method method) {
    return method_names[static_cast<std::size_t>(method)];
}

/// What the viewer can draw over its pictures.
enum class Overlay : std::uint8_t { culled, bounds, hierarchy, clusters, depth, cascades, heat };

inline constexpr std::array<std::string_view, 7> overlay_names{
    "culled", "bounds", "hierarchy", "clusters", "depth", "cascades", "heat"};

/// The command line. docs/command-line.md describes each field.
struct Options {
    Verb verb = Verb::demo;
    bool json = false;

    std::optional<std::filesystem::path> scene;
    tools::SpaceOverrides space;
    std::array<std::uint32_t, 3> tiles{1, 1, 1};
    std::vector<std::uint32_t> hidden_ids;
    std::vector<Plane> sections;
    double moving_share = 0;

    std::optional<std::filesystem::path> path;
    std::array<std::uint32_t, 2> size{1920, 1080};
    double fov_degrees = 60;
    std::optional<double> ortho_height;
    std::optional<double> near_distance;
    std::optional<double> far_distance;

    std::optional<tools::Method> chosen_method;
    std::uint32_t threads = 1;
    float min_pixels = 0;
    bool reproject = false;
    GpuFeatures features{.draw_count = true, .multi_draw = true, .first_instance = true};
    bool validate = false;
    std::optional<float> draw_ns;

    // The host that cull, verify and bench stand for.
    tools::Ties ties = tools::Ties::last_drawn;
    tools::DepthFormat depth_format = tools::DepthFormat::float32;
    std::uint32_t samples = 1;
    bool unstated = false;
    std::uint32_t buckets = 1;

    bool lights = false;
    bool shadows = false;

    // Each of the rest belongs to one verb.
    std::vector<std::uint32_t> explained_ids;
    bool both_phases = false;
    bool check_host = false;
    std::uint32_t random_frames = 0;
    std::uint32_t seed = 0;
    std::uint32_t frame = 0;
    std::filesystem::path output = "sightline.png";
    std::optional<std::filesystem::path> report;
    std::optional<std::uint32_t> frames;
    std::optional<std::filesystem::path> screenshot;
    std::optional<std::vector<Overlay>> overlays;
    std::optional<std::uint32_t> frozen_frame;
    std::optional<tools::Pose> outside_camera;
    std::optional<bool> cutaway;
    bool camera_only = false;

    [[nodiscard]] bool is_lossy() const { return reproject || min_pixels > 0; }
    [[nodiscard]] tools::Method method() const {
        return chosen_method.value_or(tools::Method::vulkan);
    }
};

/// Returns none once it has answered `--help` or `--version`. Throws InputError for bad arguments.
std::optional<Options> parse_options(int count, const char* const* arguments);

}  // namespace sightline::cli
