#pragma once

#include <vector>

#include "gpu/culling/view_state.hpp"
#include "gpu/culling/work_shapes.hpp"

namespace sightline::gpu {

/// Which variant of each shader a frame runs.
class CullPrograms {
public:
    CullPrograms(const Settings& settings, const WorkShapes& shapes)
        : settings_(settings), shapes_(shapes) {}

    /// The bits of a variant that depend on the phase, the scene and the views.
    static std::uint32_t frame_bits(Phase phase, const SceneTables& scene,
                                    std::span<const ViewState> views);

    [[nodiscard]] Program pyramid(std::uint32_t samples) const;
    [[nodiscard]] Program receivers() const;
    [[nodiscard]] Program groups(std::uint32_t frame_bits) const;
    [[nodiscard]] Program members(std::uint32_t frame_bits, bool faces,
                                  std::uint32_t samples) const;
    [[nodiscard]] Program lists(std::uint64_t blocks) const;
    [[nodiscard]] Program sort() const;

    /// Those that a frame with one view and single-sampled depth runs.
    [[nodiscard]] std::vector<Program> usual(const SceneData& scene) const;

    /// Every one that any frame can run, since hosts are told before the first.
    [[nodiscard]] std::vector<Program> all() const;

private:
    const Settings& settings_;
    const WorkShapes& shapes_;
};

}  // namespace sightline::gpu
