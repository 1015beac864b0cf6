#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "loader/model.hpp"
#include "renderer/renderer.hpp"
#include "renderer/shader_inputs.hpp"

namespace sightline::tools {

/// A row of the sun's cascades and, with lights, three rows of their smaller maps.
Size atlas_size(std::uint32_t map_size, const Lighting& lighting);

/// The sun's cascades, then the maps of those point and spot lights that are nearest to the eye.
/// Their views are to follow the camera's in one call to a culler, and refer to its clip planes.
/// It takes the sun from `uniforms`, and fills `uniforms.maps`.
std::vector<ShadowMap> fit_shadow_maps(const View& camera, std::span<const ModelLight> lights,
                                       std::uint32_t map_size, FrameUniforms& uniforms);

}  // namespace sightline::tools
