#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "renderer/frame.hpp"
#include "renderer/method.hpp"
#include "renderer/stage.hpp"
#include "sightline/cpu.hpp"

namespace sightline::tools {

/// Splits `ids` into the early and the see-through list, keeping their order.
DrawnLists list_instances(const Stage& stage, std::span<const std::uint32_t> ids,
                          LevelChoices levels = {});

/// All that is not hidden, is in the view's layers and is within its own range of distances, by
/// ascending id. Pinned levels replace `levels`. No culler is involved.
DrawnLists list_unculled(const Stage& stage, const View& view, LevelChoices levels = {});

/// The opaque casters of each shadow map, or one list for all of them.
using CasterLists = std::vector<std::vector<std::uint32_t>>;

/// For the views after the first, which must share their layers. No culler is involved.
CasterLists list_all_casters(const Stage& stage, std::span<const View> views);

struct HostLists {
    Frame frame;
    CasterLists casters;
};

/// The methods that need no GPU: `cpu`, `frustum` and `none`.
class HostCuller {
public:
    /// The stage must outlive it.
    HostCuller(const Stage& stage, Method method, CpuOptions options);

    /// A frame with lists and a host time. The stage's edits must be committed.
    Frame cull(const View& view) { return cull({&view, 1}).frame; }
    /// Likewise, for a camera and the shadow views after it.
    HostLists cull(std::span<const View> views);

    [[nodiscard]] const CpuCuller* cpu_culler() const { return culler_ ? &*culler_ : nullptr; }

private:
    const Stage* stage_;
    Method method_;
    std::optional<CpuCuller> culler_;
};

}  // namespace sightline::tools
