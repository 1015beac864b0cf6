#include <vtkCommand.h>
#include <vtkCuller.h>
#include <vtkCullerCollection.h>
#include <vtkObjectFactory.h>
#include <vtkRenderWindow.h>

#include "sightline/vtk.hpp"
#include "vtk/prop_filter.hpp"

namespace sightline {
namespace {

/// These draw the props from other eyes, or in other ways.
const char* find_obstacle(vtkRenderer& renderer) {
    if (renderer.GetSelector() != nullptr) return "the frame is for picking";
    if (renderer.GetPass() != nullptr) return "the renderer has a render pass of its own";
    if (renderer.GetUseShadows() != 0) return "the renderer draws shadows";
    if (renderer.GetUseHiddenLineRemoval() != 0) return "the renderer removes hidden lines";
    if (renderer.GetRenderWindow()->GetStereoRender() != 0) return "the window is in stereo";
    return nullptr;
}

class OcclusionCuller final : public vtkCuller {
public:
    static OcclusionCuller* New();

    /// Returns the time of all that it was given, so that each prop's share stays as it was.
    double Cull(vtkRenderer* renderer, vtkProp** first, int& count, int& initialized) override {
        const std::span props(first, count);
        double time = 0;
        for (vtkProp* prop : props) time += initialized != 0 ? prop->GetRenderTimeMultiplier() : 1;
        const auto offered = static_cast<std::uint32_t>(count);
        report = {.offered = offered, .drawn = offered};
        if (!enabled) return time;
        if (const char* obstacle = find_obstacle(*renderer)) {
            report.error = Error(ErrorCode::unsupported, obstacle);
            return time;
        }
        // This runs the props' pipelines, which a culler before this one has done otherwise.
        if (initialized == 0) {
            for (vtkProp* prop : props) prop->GetBounds();
        }
        count = static_cast<int>(filter->run(*renderer, props, report));
        return time;
    }

    void finish_frame() { filter->finish_frame(); }

    std::optional<adapter::PropFilter> filter;
    bool enabled = true;
    AdapterReport report;
};

vtkStandardNewMacro(OcclusionCuller);

}  // namespace

struct VtkCulling::State {
    vtkWeakPointer<vtkRenderer> renderer;
    vtkNew<OcclusionCuller> culler;
    unsigned long observer = 0;
};

VtkCulling::VtkCulling(vtkRenderer& renderer, const CpuOptions& options)
    : state_(std::make_unique<State>()) {
    CpuOptions stated = options;
    // VTK draws into a framebuffer of its own, with 24 bits or more.
    if (stated.depth_bits == 0) stated.depth_bits = 24;
    state_->renderer = &renderer;
    state_->culler->filter.emplace(stated);
    renderer.AddCuller(state_->culler);
    constexpr float before_the_users = 1e9F;
    state_->observer = renderer.AddObserver(vtkCommand::EndEvent, state_->culler.Get(),
                                            &OcclusionCuller::finish_frame, before_the_users);
}

VtkCulling::~VtkCulling() {
    if (state_->renderer == nullptr) return;
    state_->renderer->RemoveObserver(state_->observer);
    state_->renderer->RemoveCuller(state_->culler);
}

void VtkCulling::set_enabled(bool enabled) noexcept {
    state_->culler->enabled = enabled;
}

bool VtkCulling::enabled() const noexcept {
    return state_->culler->enabled;
}

void VtkCulling::vouch_for(vtkActor& actor) {
    state_->culler->filter->vouch_for(actor);
}

AdapterReport VtkCulling::report() const {
    return state_->culler->report;
}

}  // namespace sightline
