// An input is a GLB file, or the text of scene.gltf, a zero byte and the bytes of scene.bin.

#include <algorithm>
#include <array>
#include <random>
#include <string>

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

/// Keeps the JSON valid, so that the input gets past the parser.
void replace_a_number(std::string& input, std::size_t text_size, std::minstd_rand& random) {
    static constexpr std::array extremes{"-1",
                                         "0.5",
                                         "255",
                                         "65535",
                                         "1e38",
                                         "1e308",
                                         "5120",
                                         "5122",
                                         "2147483647",
                                         "4294967295",
                                         "18446744073709551615"};
    const std::size_t start = input.find_first_of("0123456789", random() % (text_size + 1));
    if (start >= text_size) return;
    const std::size_t length = input.find_first_not_of("0123456789.e-", start) - start;
    input.replace(
        start, length,
        random() % 2 == 0 ? std::to_string(random() % 9) : extremes[random() % extremes.size()]);
}

}  // namespace
}  // namespace sightline::fuzzing

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
    std::string input(sightline::fuzzing::as_text(data, size));
    const std::size_t text_size = std::min(input.find('\0'), size);
    std::minstd_rand random(seed);
    const auto choice = random() % 3;
    if (choice == 0 && text_size + 1 < size) {
        const std::size_t start = text_size + 1;
        LLVMFuzzerMutate(data + start, size - start, size - start);
        return size;
    }
    if (choice == 1) {
        sightline::fuzzing::replace_a_number(input, text_size, random);
        return input.copy(reinterpret_cast<char*>(data), most);
    }
    return LLVMFuzzerMutate(data, size, most);
}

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
