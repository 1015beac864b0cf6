#pragma once

#include <memory>
#include <vector>

#include "gpu/pass_plan.hpp"
#include "sightline/light_grid.hpp"

namespace sightline {
struct SceneData;
}

namespace sightline::gpu {

class Planner;

/// Turns the building of a view's light grid into a PassPlan, with bindings of its own. It has no
/// buffers until it is used. Its functions throw `Error` and `std::bad_alloc`.
class LightPlanner {
public:
    LightPlanner(std::shared_ptr<const SceneData> scene, const DeviceLimits& limits,
                 std::uint32_t frames_in_flight, BufferStore& store);
    ~LightPlanner();

    /// For a view of the frame that `planner` last began. A plan is valid until the next.
    const PassPlan& plan(const Planner& planner, std::uint32_t view, const LightGridDesc& desc);

    /// Says that the last plan was not run.
    void forget_uploads() noexcept;

    /// Says that no plan of the frame `next_frame`, or of a later one, will be submitted.
    void discard_frame(std::uint64_t next_frame) noexcept;

    /// What the view's last plan filled.
    [[nodiscard]] BufferId buffer(std::uint32_t view) const noexcept;

    [[nodiscard]] LightReport report(std::uint32_t view) const noexcept;

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace sightline::gpu
