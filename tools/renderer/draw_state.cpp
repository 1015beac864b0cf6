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
float extrapolation_guard(const DeviceTraits& device) {
    if (!device.is_software) return 0;
    constexpr float rounding_allowance = 1.25F;
    return std::ldexp(rounding_allowance, -static_cast<int>(device.subpixel_bits));
}

DepthTest plain_depth_test(const View& view, Ties ties) {
    if (ties == Ties::first_drawn) {
        return view.clip.reversed_depth ? DepthTest::greater : DepthTest::less;
    }
    return view.clip.reversed_depth ? DepthTest::greater_or_equal : DepthTest::less_or_equal;
}

}  // namespace

DrawState::DrawState(Pass pass, const View& view, Ties ties, float polygon_offset,
                     const DeviceTraits& device)
    : vertex(view.clip_planes.empty() && view.near_plane ? Shader::place : Shader::place_clipped),
      fragment(fragment_shader(pass)),
      culled_faces(view.culled_faces),
      clockwise(front_is_clockwise(view)),
      clamps_depth(!view.near_plane),
      depth_test(plain_depth_test(view, ties)),
      writes_depth(pass == Pass::depth || pass == Pass::ids),
      blend(pass == Pass::hashes || pass == Pass::glass ? Blend::add : Blend::replace),
      slope_bias((polygon_offset + extrapolation_guard(device)) *
                 (view.clip.reversed_depth ? -1.0F : 1.0F)) {
    if (pass == Pass::hashes && ties != Ties::lowest_id) blend = Blend::over;
    if (pass == Pass::lowest_tied_ids) {
        depth_test = DepthTest::equal;
        blend = Blend::minimum;
    }
}

DrawState DrawState::for_range(const BucketRange& range, const View& view) const {
    DrawState state = *this;
    // Enough that no driver finds a binding to be redundant, and few enough to compile quickly.
    constexpr std::uint32_t programs = 4;
    state.bucket = kind_of(range.bucket);
    state.material = range.bucket / bucket_kinds % programs;
    state.clockwise = clockwise != (range.mirrored && view.flips_mirrored);
    if (state.bucket != Bucket::one_sided) state.culled_faces = CulledFaces::none;
    if (state.bucket == Bucket::two_sided) state.bucket = Bucket::one_sided;
    if (state.culled_faces == CulledFaces::none) state.clockwise = false;
    return state;
}

}  // namespace sightline::tools
