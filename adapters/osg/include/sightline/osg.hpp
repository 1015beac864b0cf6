#pragma once

#include <memory>

#include "sightline/adapter_report.hpp"
#include "sightline/cpu.hpp"

namespace osg {
class Program;
class View;
}  // namespace osg

namespace sightline {

/// Occlusion culling for an OpenSceneGraph view, for as long as this object lives.
///
///     osgViewer::Viewer viewer;
///     sightline::OsgCulling culling(viewer);
///
/// It takes hidden drawables out of the render bins after OpenSceneGraph's own cull and sort, and
/// changes nothing in the scene graph. Create and destroy it between frames. Its members may be
/// called from any thread.
class OsgCulling {
public:
    /// It serves the view's camera, its slaves, and the cameras in its scene.
    explicit OsgCulling(osg::View& view, const CpuOptions& options = {});

    OsgCulling(const OsgCulling&) = delete;
    OsgCulling& operator=(const OsgCulling&) = delete;
    ~OsgCulling();

    void set_enabled(bool enabled) noexcept;
    [[nodiscard]] bool enabled() const noexcept;

    /// Promises that the program puts each vertex where the fixed pipeline would, discards no
    /// fragment and writes no depth of its own. What it draws can then hide and be hidden.
    void vouch_for(const osg::Program& program);

    /// The sum over all cameras, of the last frame that each culled.
    [[nodiscard]] AdapterReport report() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace sightline
