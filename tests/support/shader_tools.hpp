#pragma once

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <stdexcept>
#include <string>
#include <string_view>

namespace sightline::tests {

/// Runs `command INPUT -o OUTPUT`, and returns the output. Throws if the command fails.
inline std::string run_shader_tool(const std::string& command, std::string_view input) {
    namespace fs = std::filesystem;
    std::string folder = fs::temp_directory_path() / "sightline-shader-XXXXXX";
    if (mkdtemp(folder.data()) == nullptr) throw std::runtime_error("no temporary folder");
    const std::string in = folder + "/in", out = folder + "/out";
    std::ofstream(in, std::ios::binary) << input;
    const int status = std::system((command + " '" + in + "' -o '" + out + "'").c_str());
    std::ifstream file(out, std::ios::binary);
    std::string output(std::istreambuf_iterator<char>(file), {});
    fs::remove_all(folder);
    if (status != 0) throw std::runtime_error(command + " failed");
    return output;
}

inline std::string spirv_from_hlsl(std::string_view hlsl) {
    return run_shader_tool("glslangValidator --quiet -D -V -S comp -e main", hlsl);
}

}  // namespace sightline::tests
