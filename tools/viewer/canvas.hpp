#pragma once

#include <cstdint>
#include <memory>

#include "sightline/view.hpp"

namespace sightline::viewer {

struct Snapshot;

/// Shows snapshots in the current OpenGL context, whose end frees what it made.
class Canvas {
public:
    Canvas();

    /// Clears the window, and draws the main picture and its lines, if there is a snapshot.
    /// Lines behind a surface have `hidden_opacity`.
    void draw(const std::shared_ptr<const Snapshot>& snapshot, const Viewport& window,
              float hidden_opacity);

    /// For ImGui: the culling camera's picture, while another camera is shown.
    [[nodiscard]] void* inset() const;

private:
    void upload(const Snapshot& snapshot);
    void fill_boxes(const Snapshot& snapshot) const;
    void draw_lines(const Snapshot& snapshot, const Viewport& pane, float hidden_opacity) const;

    std::shared_ptr<const Snapshot> uploaded_;
    std::uint32_t picture_program_;
    std::uint32_t box_program_;
    std::uint32_t line_program_;
    std::uint32_t picture_;
    std::uint32_t depths_;
    std::uint32_t inset_;
    std::uint32_t no_vertices_ = 0;
    std::uint32_t box_vertices_ = 0;
    std::uint32_t line_vertices_ = 0;
    std::uint32_t vertex_buffer_ = 0;
};

}  // namespace sightline::viewer
