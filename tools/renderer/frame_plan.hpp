#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "renderer/backend.hpp"

namespace sightline::tools {

/// What one frame draws and reads back.
struct FramePlan {
    [[nodiscard]] const View& camera() const { return views.front(); }
    [[nodiscard]] bool has_hashes() const {
        return picture == Picture::ids || picture == Picture::ids_and_shaded;
    }
    [[nodiscard]] bool is_shaded() const {
        return picture == Picture::shaded || picture == Picture::ids_and_shaded;
    }
    /// Whether it draws just what a host would, and is so fit to be timed.
    [[nodiscard]] bool is_plain() const { return picture == Picture::plain_ids; }
    /// Whether the colour pass of an exact frame can start from the depth pass's depth. With LESS,
    /// each surface of that pass would fail against its own depth.
    [[nodiscard]] bool can_keep_depth() const { return ties == Ties::last_drawn; }
    [[nodiscard]] bool draws_shadows() const {
        return views.size() > 1 && (is_shaded() || is_plain());
    }

    [[nodiscard]] bool reads_picture() const {
        return picture != Picture::none && read_back >= ReadBack::everything;
    }
    [[nodiscard]] bool reads_depths() const {
        return reads_picture() && read_back == ReadBack::surfaces;
    }
    [[nodiscard]] bool reads_ids() const {
        return reads_depths() || (reads_picture() && picture != Picture::shaded);
    }
    /// Samples come back through `Target::samples`.
    [[nodiscard]] bool spreads_samples() const {
        return (reads_ids() && camera().samples > 1) ||
               (reads_depths() && depth_format != DepthFormat::float32);
    }

    /// The camera's, then those of the shadow maps. Their spans last only while the frame is
    /// recorded.
    std::vector<View> views;
    /// The same, as the culler is told of them.
    std::vector<View> stated_views;
    Picture picture = Picture::none;
    ReadBack read_back = ReadBack::everything;
    Ties ties = Ties::lowest_id;
    float polygon_offset = 0;
    /// Colour comes from one ordered list, after a pass that draws only depth.
    bool is_exact = false;
    DepthFormat depth_format = DepthFormat::float32;
    Size target_size;
    std::size_t seen_words = 0;
    bool culls_in_shaders = false;
    bool clusters_lights = false;
    bool counts_lights = false;
};

}  // namespace sightline::tools
