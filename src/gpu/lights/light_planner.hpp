#pragma once

#include <memory>
#include <vector>

#include "gpu/plan/plan_builder.hpp"
#include "gpu/tables/frame_view.hpp"
#include "sightline/light_grid.hpp"

namespace sightline {
struct SceneData;
}

namespace sightline::gpu {

/// Turns the building of a view's light grid into a Plan, with bindings of its own. It has no
/// buffers until it is used. Its functions throw `Error` and `std::bad_alloc`.
class LightPlanner {
public:
    LightPlanner(std::shared_ptr<const SceneData> scene, PlanBuilder& builder);
    ~LightPlanner();

    static std::vector<Program> all_programs();

    /// A plan is valid until the next.
    Plan plan(const FrameView& source, const LightGridDesc& desc);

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
