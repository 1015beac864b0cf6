#pragma once

#include <array>
#include <random>
#include <string>

#include "fuzzing.hpp"
#include "loader/input_error.hpp"
#include "loader/load_model.hpp"
#include "loader/measure.hpp"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

namespace sightline::fuzzing {

/// What the tools rely on without checking.
inline void check(const tools::Model& model) {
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

/// Keeps the syntax valid, so that the input gets past the parser.
inline void replace_a_number(std::string& input, std::size_t text_size, std::minstd_rand& random) {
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

/// A file must give a sound model, or an error that names it.
inline void load_and_check(const std::string& file) {
    try {
        check(tools::load_model(file));
    } catch (const tools::InputError& error) {
        insist(std::string_view(error.what()).starts_with(file));
    }
}

}  // namespace sightline::fuzzing
