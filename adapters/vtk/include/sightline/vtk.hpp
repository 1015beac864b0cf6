#pragma once

#include <memory>

#include "sightline/adapter_report.hpp"
#include "sightline/cpu.hpp"

class vtkActor;
class vtkRenderer;

namespace sightline {

/// Occlusion culling for a VTK renderer, for as long as this object lives.
///
///     vtkNew<vtkRenderer> renderer;
///     sightline::VtkCulling culling(*renderer);
///
/// It joins the renderer's cullers, after those that are there. Use it on the thread that renders.
class VtkCulling {
public:
    explicit VtkCulling(vtkRenderer& renderer, const CpuOptions& options = {});

    VtkCulling(const VtkCulling&) = delete;
    VtkCulling& operator=(const VtkCulling&) = delete;
    ~VtkCulling();

    void set_enabled(bool enabled) noexcept;
    [[nodiscard]] bool enabled() const noexcept;

    /// Promises that the actor's own shader code moves no vertex, discards no fragment, and writes
    /// no depth or opacity of its own. It can then hide and be hidden.
    void vouch_for(vtkActor& actor);

    /// Of the last frame. A part of an assembly and a block of composite data each count as a draw.
    [[nodiscard]] AdapterReport report() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace sightline
