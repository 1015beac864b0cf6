#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "renderer/frame.hpp"
#include "sightline/debug_lines.hpp"
#include "viewer/request.hpp"

namespace sightline::viewer {

/// What the ends of the ramp of false colours stand for.
struct ColourScale {
    std::string title;
    std::string low;
    std::string high;
};

/// The culling camera's frame. While it is frozen, many snapshots share one.
struct CulledFrame {
    std::vector<Plane> clip_planes;
    View view;  ///< It points into `clip_planes`.
    tools::Frame frame;
    std::vector<std::uint32_t> ids;  ///< Those drawn, ascending.
    std::optional<ColourScale> scale;
    std::string device;
    std::uint64_t culler_bytes = 0;
};

struct Lines {
    static constexpr std::size_t box_vertices = 24;
    /// Which of those are the far ends of the three edges from the first.
    static constexpr std::array<std::size_t, 3> edge_ends{1, 2, 4};

    /// Relative to the view's origin, in the order of drawing.
    std::vector<LineVertex> vertices;
    std::size_t first_on_top = 0;  ///< From this vertex on, they show through surfaces.
    std::size_t first_bold = 0;    ///< From this one on, they are also thicker.
    /// The instance of each box that is coloured by reason. Their vertices come first.
    std::vector<std::uint32_t> owners;
    std::array<std::uint32_t, reason_count> boxes_by_reason{};
    std::optional<ColourScale> cluster_scale;
    bool truncated = false;
};

struct Selection {
    std::uint32_t id = 0;
    Reason reason = Reason::visible;
    std::vector<std::uint32_t> covers;
    std::vector<std::string> text;  ///< Printable lines.
};

/// A picture and its view.
struct Sight {
    const View& view;
    const tools::Frame& frame;

    /// The column and row of a place in the picture, as Projector gives it.
    [[nodiscard]] std::array<std::uint32_t, 2> pixel_at(const glm::dvec2& place) const {
        const auto within = [](double share, std::uint32_t count) {
            return static_cast<std::uint32_t>(std::clamp(share * count, 0.0, count - 1.0));
        };
        return {within(place.x, view.viewport.width), within(place.y, view.viewport.height)};
    }

    /// 0 where there is no opaque surface.
    [[nodiscard]] float depth_at(const glm::dvec2& place) const {
        const auto [x, y] = pixel_at(place);
        return frame.depths[std::size_t{y} * view.viewport.width + x];
    }
};

struct Amount {
    std::uint64_t instances = 0;
    std::uint64_t triangles = 0;
};

/// What the second camera shows.
struct Observed {
    Camera camera;
    std::optional<double> ceiling;  ///< The height of the cutaway.
    tools::Frame frame;
    Amount in_frustum;  ///< Of the culling camera.
};

/// A finished frame. It never changes, so both threads may read it.
struct Snapshot {
    Request request;
    std::shared_ptr<const CulledFrame> culled;
    std::vector<Plane> clip_planes;
    /// Of the main picture. It points into `clip_planes`, or those of `culled`.
    View view;
    std::optional<Observed> observed;
    Lines lines;
    std::optional<Selection> selection;
    std::uint32_t hierarchy_levels = 0;
    std::vector<std::string> validation_messages;

    /// The one that gets the lines, and all of the window but the column.
    [[nodiscard]] Pane main_pane() const { return observed ? Pane::outside : Pane::camera; }
    [[nodiscard]] double column() const { return request.outside ? request.outside->column : 0; }

    /// The camera's, if there is no other.
    [[nodiscard]] Sight sight(Pane pane = Pane::outside) const {
        return observed && pane == Pane::outside ? Sight{view, observed->frame}
                                                 : Sight{culled->view, culled->frame};
    }
};

}  // namespace sightline::viewer
