#pragma once

#include <bitset>
#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "cli/workload.hpp"
#include "renderer/picture.hpp"
#include "sightline/explain.hpp"
#include "viewer/camera.hpp"

namespace sightline::viewer {

/// Keeps the side that `normal`, of unit length, points to. Its handle is at `anchor`.
struct Section {
    glm::dvec3 anchor{};
    glm::dvec3 normal{};

    bool operator==(const Section&) const = default;
    [[nodiscard]] Plane plane() const {
        return {to_array(normal),
                -(normal.x * anchor.x + normal.y * anchor.y + normal.z * anchor.z)};
    }
};

/// What the user has done to instances, by id.
struct Edits {
    std::set<std::uint32_t> hidden;
    std::set<std::uint32_t> see_through;
    std::optional<std::uint32_t> isolated;

    bool operator==(const Edits&) const = default;
};

/// The window's thread reads the model, but for its transforms. Those, the rest of the stage and
/// its edits are the render thread's.
struct LoadedScene {
    LoadedScene(cli::Options chosen, const cli::LoadProgress& progress)
        : options(std::move(chosen)), workload(options, progress) {
        if (options.frozen_frame) workload.check_frame("--freeze", *options.frozen_frame);
        staged_edits.hidden.insert(options.hidden_ids.begin(), options.hidden_ids.end());
    }

    [[nodiscard]] const tools::Model& model() { return workload.stage().model(); }

    const cli::Options options;
    cli::Workload workload;
    const std::uint64_t triangles = tools::triangle_count(model());
    Edits staged_edits;
    bool has_spare_layer = false;
};

/// All that a renderer is made from. A change makes a new one.
struct Setup {
    std::shared_ptr<LoadedScene> scene;
    tools::Method method = tools::Method::vulkan;
    bool back_off = false;

    bool operator==(const Setup&) const = default;
};

/// What replaces or tints the culling camera's picture.
enum class FalseColour : std::uint8_t { none, depth, cascades, lights };

/// All that decides the culling camera's lists and picture.
struct Culling {
    Setup setup;
    tools::Lighting lighting;
    Camera camera;
    std::array<std::uint32_t, 2> size{};
    std::vector<Section> sections;
    Edits edits;
    std::size_t motion_frame = 0;  ///< Of `--moving`.
    FalseColour false_colour = FalseColour::none;
    int pyramid_level = 1;  ///< Its cells are 4 pixels wide on level 0.

    bool operator==(const Culling&) const = default;
};

inline constexpr int pyramid_levels = 5;

/// After a change, a method's lists can shrink for this many frames.
inline constexpr int settling_frames = 4;

struct LineChoices {
    bool reasons = false;
    std::bitset<reason_count> muted_reasons;
    bool bounds = false;
    bool hierarchy = false;
    int hierarchy_level = 3;
    bool light_clusters = false;
    bool clusters_in_air = false;  ///< Also those that hold no visible surface.
    int max_boxes = 40000;         ///< Of each kind, so that a frame's work is bounded.

    bool operator==(const LineChoices&) const = default;
};

/// One of the two pictures.
enum class Pane : std::uint8_t { camera, outside };

/// A place in a picture, as Projector gives it.
struct Spot {
    Pane pane = Pane::camera;
    glm::dvec2 place{};

    bool operator==(const Spot&) const = default;
};

/// A second camera, which shows what the culling camera kept and dropped. What is left open is
/// chosen to suit the culling camera's picture, and a snapshot's request holds the choice.
struct Outside {
    std::optional<Camera> camera;
    /// It leaves out what is above the culling camera, so that it can look into a building.
    std::optional<bool> cutaway;
    /// The share of the window's width, on the left, that holds the camera's picture and the
    /// counts.
    double column = 0;

    bool operator==(const Outside&) const = default;
};

/// A frame that the window wants.
struct Request {
    Culling culling;
    std::optional<Outside> outside;
    LineChoices lines;
    std::optional<std::uint32_t> selected;
    /// In the last frame. What is there replaces `selected`.
    std::optional<Spot> click;

    bool operator==(const Request&) const = default;
};

}  // namespace sightline::viewer
