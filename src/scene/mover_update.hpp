#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "scene/scene_data.hpp"

namespace sightline {

// The steps of a commit, in order. All but the last leave the hierarchy's shape alone.

/// Lists as edited the movers whose moves changed more than their boxes.
void check_moves(SceneData& scene);

/// Finds the movers that have rested. It may take some out of the array, and list them as edited.
void review_movers(SceneData& scene, bool may_release);

/// Takes in the edited instances that keep moving, and takes out those that may not stay. After
/// a commit that failed, the list may have repeats, so none is taken in.
void sort_out_movers(SceneData& scene, bool recovering);

/// Brings the movers' leaves and nodes up to date, and joins them to the hierarchy. `rebuilt` says
/// that it has forgotten them.
void hang_movers(SceneData& scene, bool rebuilt);

/// Finds the boxes and the extent of a block's leaf from its transforms, and its doubtful lanes.
void refresh_mover_boxes(SceneData& scene, std::uint32_t block) noexcept;

/// The same, while it gives a full block new transforms. It starts loading the host's bytes that
/// are `upcoming` for the next block. Call `hwy::FlushStream` after the last.
void replace_mover_block(SceneData& scene, std::uint32_t block, const Transform* transforms,
                         std::span<const std::byte> upcoming) noexcept;

}  // namespace sightline
