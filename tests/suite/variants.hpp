#pragma once

#include <cstdint>
#include <ostream>
#include <string>
#include <vector>

#include "renderer/renderer.hpp"

namespace sightline::tests {

/// A method, with one choice of options, device and SIMD target.
struct Variant {
    std::string name;
    tools::RendererOptions options{.gpu = {.back_off = false},
                                   .cpu = {.back_off = false},
                                   .queries = {.weigh_costs = false},
                                   .shadow_map_size = 256};
    tools::Api api = tools::Api::vulkan;
    tools::DeviceOptions device{.validate = true};
    std::int64_t simd_target = 0;  ///< Highway's bit. 0 is the best that the machine has.
    bool is_lit = false;           ///< It also runs the cases for lights and shadows.

    friend void PrintTo(const Variant& variant, std::ostream* stream) { *stream << variant.name; }
};

// Without SIGHTLINE_FULL in the environment, several fallbacks share a variant.

/// Those that cull in shaders, on either API.
std::vector<Variant> gpu_variants();
/// One for each SIMD target.
std::vector<Variant> cpu_variants();
std::vector<Variant> all_variants();
std::vector<Variant> lit_variants();

}  // namespace sightline::tests
