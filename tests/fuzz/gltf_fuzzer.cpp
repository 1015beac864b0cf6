// An input is a GLB file, or the text of scene.gltf, a zero byte and the bytes of scene.bin.

#include <algorithm>

#include "fuzzing.hpp"
#include "loader/input_error.hpp"
#include "loader/load_model.hpp"
#include "loader/measure.hpp"

namespace sightline::fuzzing {
namespace {

/// What the tools rely on without checking.
void check(const tools::Model& model) {
    for (const tools::Geometry& geometry : model.geometries) {
        const std::size_t corners = geometry.topology == tools::Topology::triangles ? 3
                                    : geometry.topology == tools::Topology::lines   ? 2
                                                                                    : 1;
        insist(geometry.indices.size() % corners == 0);
        for (const std::uint32_t index : geometry.indices)
            insist(index < geometry.positions.size());
    }
    for (const tools::ModelInstance& instance : model.instances) {
        insist(instance.geometry < model.geometries.size() &&
               instance.material < model.materials.size() && instance.name < model.names.size());
    }
    for (const tools::ModelLight& light : model.lights) insist(light.range >= 0);
    if (const auto bounds = tools::tight_bounds(model)) insist(!(bounds->min > bounds->max));
}

}  // namespace
}  // namespace sightline::fuzzing

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace sightline;
    const std::string_view input = fuzzing::as_text(data, size);
    const std::size_t end = input.starts_with("glTF") ? size : std::min(input.find('\0'), size);
    fuzzing::save("scene.gltf", input.substr(0, end));
    fuzzing::save("scene.bin", input.substr(std::min(end + 1, size)));
    try {
        fuzzing::check(tools::load_model("scene.gltf"));
    } catch (const tools::InputError& error) {
        fuzzing::insist(std::string_view(error.what()).starts_with("scene.gltf"));
    }
    return 0;
}
