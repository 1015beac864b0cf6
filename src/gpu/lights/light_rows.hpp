#pragma once

#include <optional>
#include <vector>

#include "gpu/lights/shaders/light_layout.h"
#include "scene/scene_data.hpp"

namespace sightline::gpu {

/// Follows a scene's lights: which rows of the device's table are stale, and which lights are
/// global.
class LightRows {
public:
    /// Returns how many rows to upload, and takes them as uploaded.
    std::size_t catch_up(const LightTable& table);

    /// Those rows. The memory may be slow to read.
    void write_uploads(const LightTable& table, LightUpload* uploads) const;

    /// Makes every row stale.
    void forget() { revision_.reset(); }

    /// Ascending, of all layers.
    [[nodiscard]] std::span<const std::uint32_t> global_ids() const { return global_ids_; }

private:
    std::optional<std::uint64_t> revision_;
    std::vector<LightEdit> stale_;
    std::vector<std::uint32_t> global_ids_;
};

}  // namespace sightline::gpu
