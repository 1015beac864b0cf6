#pragma once

#include <cstdint>

namespace sightline {

/// The host's 32 layers as cameras see them, and above those as shadow views do. So the one test
/// for a shared bit also applies `hidden`, `never_casts` and `only_casts`.
using LayerMask = std::uint64_t;

constexpr LayerMask camera_layers(std::uint32_t layers) noexcept {
    return layers;
}

constexpr LayerMask shadow_layers(std::uint32_t layers) noexcept {
    return LayerMask{layers} << 32;
}

constexpr LayerMask layers_for_both(std::uint32_t layers) noexcept {
    return camera_layers(layers) | shadow_layers(layers);
}

/// The host's layers that are set for either kind of view.
constexpr std::uint32_t host_layers(LayerMask mask) noexcept {
    return static_cast<std::uint32_t>(mask | mask >> 32);
}

}  // namespace sightline
