// Loads a generated glTF file of a million nodes with our reader and with tinygltf. Each load has a
// process of its own, so that its peak memory can be told apart.

#include <sys/resource.h>
#include <sys/wait.h>
#include <tiny_gltf.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "loader/load_model.hpp"

namespace {

namespace fs = std::filesystem;

constexpr std::size_t node_count = 1'000'000;

void write_scene(const fs::path& file) {
    std::ofstream json(file);
    json << R"({"asset":{"version":"2.0"},"buffers":[{"byteLength":36,"uri":)"
            R"("data:application/octet-stream;base64,)"
            R"(AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}],)"
            R"("bufferViews":[{"buffer":0,"byteLength":36}],"accessors":[{"bufferView":0,)"
            R"("componentType":5126,"count":3,"type":"VEC3","min":[0,0,0],"max":[1,1,0]}],)"
            R"("meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],"nodes":[)";
    for (std::size_t node = 0; node < node_count; ++node) {
        const auto angle = static_cast<double>(node);
        json << (node == 0 ? "" : ",") << R"({"name":"part )" << node
             << R"(","mesh":0,"translation":[)" << node % 1000 << ".5,0," << node / 1000
             << R"(.25],"rotation":[0,)" << std::sin(angle) << ",0," << std::cos(angle) << "]}";
    }
    json << R"(],"scenes":[{"nodes":[0)";
    for (std::size_t node = 1; node < node_count; ++node) json << ',' << node;
    json << "]}]}";
}

/// Ends the process, so that freeing the result is not timed.
[[noreturn]] void finish(std::size_t nodes) {
    _exit(nodes == node_count ? 0 : 1);
}

void load_with_sightline(const fs::path& file) {
    finish(sightline::tools::load_model(file).instances.size());
}

void load_with_tinygltf(const fs::path& file) {
    tinygltf::Model model;
    tinygltf::TinyGLTF().LoadASCIIFromFile(&model, nullptr, nullptr, file.string());
    finish(model.nodes.size());
}

struct Cost {
    double seconds = HUGE_VAL;
    double mebibytes = 0;
};

Cost best_of_three(void (*load)(const fs::path&), const fs::path& file) {
    Cost cost;
    for (int run = 0; run < 3; ++run) {
        const auto start = std::chrono::steady_clock::now();
        const pid_t child = fork();
        if (child == 0) load(file);
        int status = 0;
        rusage usage{};
        if (child < 0 || wait4(child, &status, 0, &usage) != child || status != 0) {
            throw std::runtime_error("a load failed");
        }
        const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
        cost = {std::min(cost.seconds, time.count()), static_cast<double>(usage.ru_maxrss) / 1024};
    }
    return cost;
}

}  // namespace

int main() try {
    const fs::path file =
        fs::temp_directory_path() / ("million-nodes-" + std::to_string(getpid()) + ".gltf");
    write_scene(file);
    const Cost ours = best_of_three(load_with_sightline, file);
    const Cost theirs = best_of_three(load_with_tinygltf, file);
    std::printf("%zu nodes, %ju MiB of JSON\n", node_count, fs::file_size(file) >> 20);
    std::printf("sightline %6.2f s %6.0f MiB\n", ours.seconds, ours.mebibytes);
    std::printf("tinygltf  %6.2f s %6.0f MiB\n", theirs.seconds, theirs.mebibytes);
    fs::remove(file);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
