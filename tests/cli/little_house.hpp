#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <random>
#include <string>

namespace sightline::tests {

/// A folder of its own with `house.gltf` and `walk.csv`. From each of the walk's three cameras, a
/// wall (id 0) hides a crate (1), and a pane (2) stands before the wall and a small sign (3).
/// A lamp lights a part of the wall.
class LittleHouse : public testing::Test {
protected:
    LittleHouse() {
        std::filesystem::create_directory(folder);
        // The buffer is a strip of (-1, -1, 0), (1, -1, 0), (-1, 1, 0) and (1, 1, 0).
        write("house.gltf",
              R"({
            "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, 1, 2, 3, 4]}],
            "extensionsUsed": ["KHR_lights_punctual"],
            "extensions": {"KHR_lights_punctual": {"lights": [
                {"type": "point", "range": 4, "intensity": 20}]}},
            "nodes": [
                {"name": "wall", "mesh": 0, "translation": [0, 0, -10], "scale": [5, 5, 1]},
                {"name": "crate", "mesh": 0, "translation": [0, 0, -15]},
                {"name": "pane\u001b[2J", "mesh": 1, "translation": [0, 0, -5]},
                {"name": "sign", "mesh": 0, "translation": [0, 0, -9], "scale": [0.3, 0.3, 1]},
                {"translation": [1, 1, -7], "extensions": {"KHR_lights_punctual": {"light": 0}}}],
            "meshes": [
                {"primitives": [{"attributes": {"POSITION": 0}, "mode": 5}]},
                {"primitives": [{"attributes": {"POSITION": 0}, "mode": 5, "material": 0}]}],
            "materials": [
                {"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 1, 0.5]}}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3",
                           "min": [-1, -1, 0], "max": [1, 1, 0]}],
            "bufferViews": [{"buffer": 0, "byteLength": 48}],
            "buffers": [{"byteLength": 48, "uri": "data:application/octet-stream;base64,)"
              R"(AACAvwAAgL8AAAAAAACAPwAAgL8AAAAAAACAvwAAgD8AAAAAAACAPwAAgD8AAAAA"}]})");
        write("walk.csv",
              "eye_x,eye_y,eye_z,target_x,target_y,target_z\n"
              "0,0,0,0,0,-10\n0.1,0,0,0,0,-10\n0.2,0,0,0,0,-10\n");
    }

    ~LittleHouse() override {
        std::error_code ignored;
        std::filesystem::remove_all(folder, ignored);
    }

    void write(const std::string& name, const std::string& contents) const {
        std::ofstream(folder / name, std::ios::binary) << contents;
    }

    [[nodiscard]] std::string read(const std::string& name) const {
        std::ifstream file(folder / name, std::ios::binary);
        return {std::istreambuf_iterator<char>(file), std::istreambuf_iterator<char>()};
    }

    const std::filesystem::path folder =
        std::filesystem::temp_directory_path() /
        ("sightline-cli-" + std::to_string(std::random_device()()));
};

}  // namespace sightline::tests
