#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "loader/model.hpp"
#include "renderer/frame.hpp"
#include "renderer/picture.hpp"
#include "renderer/shader_inputs.hpp"
#include "sightline/light.hpp"

namespace sightline::tools {

Light reach_of(const ModelLight& light);

/// What holds for a model's lights from any view.
struct LightSummary {
    LightSummary() = default;
    explicit LightSummary(std::span<const ModelLight> lights);

    std::optional<std::uint32_t> sun;  ///< The first directional light.
    /// Turns the lux of point and spot lights into brightness, so that a middling one shows well.
    float exposure = 1;
};

/// Which lights a pixel walks.
enum class LightChoice : std::uint8_t { all, in_frustum, clustered };

/// Sets the sun and the time of day.
void set_sky(std::span<const ModelLight> lights, const LightSummary& summary,
             const Lighting& lighting, FrameUniforms& uniforms);

/// By ascending id. It also fills the uniforms' fields for lights.
std::vector<LightRecord> make_light_records(std::span<const ModelLight> lights,
                                            const LightSummary& summary, const View& camera,
                                            std::span<const ShadowMap> maps, LightChoice choice,
                                            FrameUniforms& uniforms);

}  // namespace sightline::tools
