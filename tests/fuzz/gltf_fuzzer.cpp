// An input is a GLB file, or the text of scene.gltf, a zero byte and the bytes of scene.bin.

#include <algorithm>
#include <random>
#include <string>

#include "model_fuzzing.hpp"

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
    fuzzing::load_and_check("scene.gltf");
    return 0;
}
