#pragma once

#include "cpu/occlusion/occluder_library.hpp"
#include "cpu/occlusion/screen_space.hpp"
#include "cpu/workers.hpp"
#include "frustum/view_frustum.hpp"

namespace sightline {

/// What each step of one view's cull reads. It lives for that cull.
struct FrameView {
    const SceneData& scene;
    const OccluderLibrary& library;
    const CpuOptions& options;
    const Workers& workers;
    const View& view;
    const ViewSetup& setup;
    const ViewFrustum& frustum;
    const ScreenSpace& screen;
};

}  // namespace sightline
