#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "loader/load_model.hpp"
#include "scratch_files.hpp"

namespace sightline::tests {

template <typename Value>
std::string bytes_of(const std::vector<Value>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)};
}

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
    return text.replace(text.find(from), from.size(), to);
}

/// One triangle, until a test changes it.
class Gltf : public ScratchFiles {
protected:
    /// Adds the next buffer view.
    void store(const std::string& bytes, const std::string& more_members = "") {
        append("bufferViews", R"({"buffer":0,"byteOffset":)" + std::to_string(binary.size()) +
                                  R"(,"byteLength":)" + std::to_string(bytes.size()) +
                                  more_members + "}");
        binary += bytes;
    }

    void append(const std::string& array, const std::string& element) {
        arrays[array] += (arrays[array].empty() ? "" : ",") + element;
    }

    void edit(const std::string& array, std::string_view from, std::string_view to) {
        arrays[array] = replaced(arrays[array], from, to);
    }

    [[nodiscard]] std::string json(const std::string& buffer_members = "") const {
        std::string text = R"({"asset":{"version":"2.0"},"buffers":[{)" + buffer_members +
                           R"("byteLength":)" + std::to_string(binary.size()) + "}" + more_buffers +
                           "]";
        for (const auto& [name, elements] : arrays) {
            text.append(",\"").append(name).append("\":[").append(elements).append("]");
        }
        return text + top_members + "}";
    }

    [[nodiscard]] std::string glb() const {
        const auto word = [](std::size_t value) {
            return bytes_of<std::uint32_t>({static_cast<std::uint32_t>(value)});
        };
        const std::string chunks = word(json().size()) + "JSON" + json() + word(binary.size()) +
                                   std::string("BIN\0", 4) + binary;
        return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
    }

    tools::Model load() { return tools::load_model(write("scene.glb", glb())); }

    void expect_refused(const std::string& cause) {
        expect_bad_model(write("scene.glb", glb()), cause);
    }

    /// Makes the edit for this one check.
    void expect_refused(const std::string& array, std::string_view from, std::string_view to,
                        const std::string& cause) {
        const auto before = arrays;
        edit(array, from, to);
        expect_refused(cause);
        arrays = before;
    }

    /// Adds an accessor with a view of its own, and returns its index.
    template <typename Value>
    std::string accessor(const std::string& type, const std::vector<Value>& values,
                         const std::string& more_members = "") {
        const std::size_t components = type == "MAT4" ? 16 : type == "SCALAR" ? 1 : type[3] - '0';
        const std::string component = sizeof(Value) == 1   ? "5121"
                                      : sizeof(Value) == 2 ? "5123"
                                                           : "5126";
        store(bytes_of(values));
        append("accessors", R"({"bufferView":)" + last_index("bufferViews", R"("buffer":0)") +
                                R"(,"count":)" + std::to_string(values.size() / components) +
                                R"(,"componentType":)" + component + R"(,"type":")" + type + '"' +
                                more_members + "}");
        return last_index("accessors", R"("type")");
    }

    /// Of an array whose elements each hold `mark` once.
    std::string last_index(const std::string& array, const std::string& mark) {
        int last = -1;
        for (auto at = arrays[array].find(mark); at != std::string::npos;
             at = arrays[array].find(mark, at + 1))
            ++last;
        return std::to_string(last);
    }

    void add_attribute(const std::string& name, const std::string& accessor) {
        edit("meshes", R"("POSITION")", '"' + name + "\":" + accessor + R"(,"POSITION")");
    }

    void instance_by(const std::string& attributes) {
        edit("nodes", "}",
             R"(,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{)" + attributes + "}}}}");
    }

    std::string top_members;   ///< Each after a comma.
    std::string more_buffers;  ///< Likewise.
    std::string binary =
        bytes_of<float>({0, 0, 0, 1, 0, 0, 0, 2, 0}) + bytes_of<std::uint32_t>({0, 1, 2});
    std::map<std::string, std::string> arrays{
        {"bufferViews",
         R"({"buffer":0,"byteLength":36},{"buffer":0,"byteOffset":36,"byteLength":12})"},
        {"accessors", R"({"bufferView":0,"count":3,"componentType":5126,"type":"VEC3"},)"
                      R"({"bufferView":1,"count":3,"componentType":5125,"type":"SCALAR"})"},
        {"meshes", R"({"primitives":[{"attributes":{"POSITION":0},"indices":1}]})"},
        {"nodes", R"({"mesh":0})"},
        {"scenes", R"({"nodes":[0]})"}};
};

}  // namespace sightline::tests
