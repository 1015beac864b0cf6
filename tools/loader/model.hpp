#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "sightline/geometry.hpp"

namespace sightline::tools {

/// Strips, fans and loops are expanded to lists.
enum class Topology : std::uint8_t { triangles, lines, points };

enum class Opacity : std::uint8_t { opaque, masked, blended, transmissive };

struct Material {
    std::array<float, 4> colour{0.8F, 0.8F, 0.8F, 1};  ///< Linear, with alpha.
    Opacity opacity = Opacity::opaque;
    bool two_sided = false;
};

struct Geometry {
    Topology topology = Topology::triangles;
    std::vector<Vec3> positions;
    std::vector<std::uint32_t> indices;  ///< Whole primitives, each index in range.
    Box bounds{};                        ///< Of the vertices that the indices name.
};

/// One primitive at one placement. Its id is its index in the model.
struct ModelInstance {
    Transform transform{};
    std::uint32_t geometry = 0;
    std::uint32_t material = 0;
    std::uint32_t name = 0;  ///< Of its node.
};

enum class LightKind : std::uint8_t { point, spot, directional };

/// A punctual light at one placement, in the terms of glTF's KHR_lights_punctual.
struct ModelLight {
    LightKind kind = LightKind::point;
    DVec3 position{};
    Vec3 direction{0, 0, -1};  ///< Of unit length: the way that it shines.
    Vec3 colour{1, 1, 1};      ///< Linear.
    float intensity = 1;       ///< Candela, or lux for a directional light.
    float range = std::numeric_limits<float>::infinity();
    float inner_angle = 0;  ///< Of a spot light: half-angles in radians, up to pi.
    float outer_angle = 0;
};

/// A scene as the tools see it, whether it was read from a file or generated.
struct Model {
    std::vector<Geometry> geometries;
    std::vector<Material> materials;
    std::vector<ModelInstance> instances;
    std::vector<ModelLight> lights;
    std::vector<std::string> names{""};  ///< The first is for nodes without one.
    std::vector<std::string> notes;      ///< For the user: what the file holds that was left out.
};

/// One frame of a camera path.
struct Pose {
    DVec3 eye{};
    DVec3 target{};
};

}  // namespace sightline::tools
