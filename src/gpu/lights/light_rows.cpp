#include "gpu/lights/light_rows.hpp"

#include <algorithm>

#include "scene/scene_lights.hpp"

namespace sightline::gpu {

std::size_t LightRows::catch_up(const LightTable& table) {
    const auto edits = revision_ ? light_edits_since(table, *revision_) : std::nullopt;
    const auto all = static_cast<std::uint32_t>(table.lights.size());
    revision_.reset();
    std::uint64_t count = 0;
    for (const LightEdit& edit : edits.value_or(std::span<const LightEdit>{})) {
        count += edit.end - edit.first;
    }

    const auto changes_globals = [&](const LightEdit& edit) {
        auto known = std::ranges::lower_bound(global_ids_, edit.first);
        for (std::uint32_t id = edit.first; id < edit.end; ++id) {
            const bool was_global = known != global_ids_.end() && *known == id;
            if (was_global != clustering::is_global(table.lights[id])) return true;
            if (was_global) ++known;
        }
        return false;
    };
    const bool follows_edits = edits && count < all;
    if (follows_edits) {
        stale_.assign(edits->begin(), edits->end());
    } else {
        stale_.assign(1, {0, all});
        count = all;
    }
    if (!follows_edits || std::ranges::any_of(stale_, changes_globals)) {
        global_ids_.clear();
        for (std::uint32_t id = 0; id < all; ++id) {
            if (clustering::is_global(table.lights[id])) global_ids_.push_back(id);
        }
    }
    revision_ = table.revision;
    return static_cast<std::size_t>(count);
}

void LightRows::write_uploads(const LightTable& table, LightUpload* uploads) const {
    for (const LightEdit& edit : stale_) {
        for (std::uint32_t id = edit.first; id < edit.end; ++id) {
            *uploads++ = {clustering::light_row(table.lights[id]), uvec4(id)};
        }
    }
}

}  // namespace sightline::gpu
