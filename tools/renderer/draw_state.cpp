#include "renderer/draw_state.hpp"

#include <cmath>

#include "renderer/shader_inputs.hpp"

namespace sightline::tools {
namespace {

Shader fragment_shader(Pass pass) {
    if (pass == Pass::depth) return Shader::depth;
    if (pass == Pass::hashes) return Shader::hash;
    return pass == Pass::glass ? Shader::glass : Shader::id;
}

/// Mesa decides coverage from snapped vertices, but takes depth from the unsnapped plane. Just
/// outside an edge-on triangle that plane can lie metres nearer than any of its vertices, and poke
/// through a wall. Pushing depth back by its slope over one snapping step undoes that.
float extrapolation_guard(const View& view, const DeviceTraits& device) {
    if (!device.is_software) return 0;
    constexpr float rounding_allowance = 1.25F;
    const float step = std::ldexp(rounding_allowance, -static_cast<int>(device.subpixel_bits));
    return view.clip.reversed_depth ? -step : step;
}

}  // namespace

DrawState::DrawState(Pass pass, const View& view, const DeviceTraits& device)
    : vertex(view.clip_planes.empty() && view.near_plane ? Shader::place : Shader::place_clipped),
      fragment(fragment_shader(pass)),
      culled_faces(view.culled_faces),
      clockwise(front_is_clockwise(view)),
      clamps_depth(!view.near_plane),
      depth_test(view.clip.reversed_depth ? DepthTest::greater_or_equal : DepthTest::less_or_equal),
      writes_depth(pass == Pass::depth || pass == Pass::ids),
      blend(pass == Pass::hashes || pass == Pass::glass ? Blend::add : Blend::replace),
      slope_bias(extrapolation_guard(view, device)) {
    if (pass == Pass::lowest_tied_ids) {
        depth_test = DepthTest::equal;
        blend = Blend::minimum;
    }
}

DrawState DrawState::for_range(const BucketRange& range) const {
    DrawState state = *this;
    state.bucket = static_cast<Bucket>(range.bucket);
    state.clockwise = clockwise != range.mirrored;
    if (state.bucket != Bucket::one_sided) state.culled_faces = CulledFaces::none;
    if (state.bucket == Bucket::two_sided) state.bucket = Bucket::one_sided;
    if (state.culled_faces == CulledFaces::none) state.clockwise = false;
    return state;
}

}  // namespace sightline::tools
