// An input is a file with the extension that SIGHTLINE_FUZZ_FORMAT gives. An OBJ file is also its
// own material library, which any mtllib statement falls back on.

#include <random>
#include <string>

#include "model_fuzzing.hpp"

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
    std::string input(sightline::fuzzing::as_text(data, size));
    std::minstd_rand random(seed);
    if (random() % 2 == 0) return LLVMFuzzerMutate(data, size, most);
    if (input.find('\0') == std::string::npos) {
        sightline::fuzzing::replace_a_number(input, size, random);
        return input.copy(reinterpret_cast<char*>(data), most);
    }
    // Binary files hold offsets, so a change that moves nothing gets further.
    const std::size_t start = random() % size;
    const std::size_t length = std::min<std::size_t>(size - start, 16);
    LLVMFuzzerMutate(data + start, length, length);
    return size;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace sightline::fuzzing;
    const char* const format = std::getenv("SIGHTLINE_FUZZ_FORMAT");
    const std::string file = std::string("scene.") + (format != nullptr ? format : "obj");
    save(file, as_text(data, size));
    if (file == "scene.obj") save("scene.mtl", as_text(data, size));
    load_and_check(file);
    return 0;
}
