#pragma once

#include <memory>
#include <ostream>
#include <vector>

#include "renderer/device.hpp"

namespace sightline::tests {

/// What lies between the culler's plans and the API.
enum class Layer : std::uint8_t {
    none,
    sdl,
    sdl_with_hlsl,  ///< The passes reach SDL3 as HLSL, which glslang compiles back to SPIR-V.
};

/// A parameter of the tests that run on each back end.
struct BackEnd {
    BackEnd(tools::Api own_api, Layer own_layer = Layer::none) : api(own_api), layer(own_layer) {}
    operator tools::Api() const { return api; }

    [[nodiscard]] const char* name() const {
        if (layer != Layer::none) return layer == Layer::sdl ? "sdl" : "sdl_hlsl";
        return api == tools::Api::vulkan ? "vulkan" : "opengl";
    }
    friend std::ostream& operator<<(std::ostream& out, const BackEnd& back_end) {
        return out << back_end.name();
    }

    tools::Api api;
    Layer layer;
};

/// Those that are built.
inline std::vector<BackEnd> every_back_end() {
    std::vector<BackEnd> all{tools::Api::vulkan, tools::Api::opengl};
#ifdef SIGHTLINE_TEST_SDL
    all.emplace_back(tools::Api::vulkan, Layer::sdl);
    all.emplace_back(tools::Api::vulkan, Layer::sdl_with_hlsl);
#endif
    return all;
}

/// With SDL3, which runs on it.
inline std::vector<BackEnd> back_ends_on_vulkan() {
    std::vector<BackEnd> all = every_back_end();
    std::erase_if(all, [](const BackEnd& back_end) { return back_end.api != tools::Api::vulkan; });
    return all;
}

std::unique_ptr<tools::Device> open_sdl_device(Layer layer);

inline std::unique_ptr<tools::Device> open_validated(const BackEnd& back_end) {
#ifdef SIGHTLINE_TEST_SDL
    if (back_end.layer != Layer::none) return open_sdl_device(back_end.layer);
#endif
    return tools::open_device(back_end.api, {.validate = true});
}

}  // namespace sightline::tests
