#include "loader/load_model.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <string_view>

#include "loader/assimp_model.hpp"
#include "loader/gltf/gltf_model.hpp"
#include "loader/ifc/ifc_model.hpp"
#include "loader/read_file.hpp"
#include "loader/refuse.hpp"
#include "loader/space.hpp"
#include "loader/truncation.hpp"

namespace sightline::tools {
namespace {

std::string lower_case_extension(const std::filesystem::path& file) {
    std::string extension = file.extension().string();
    for (char& letter : extension) {
        letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    }
    return extension;
}

bool starts_like_json(std::string_view head) {
    head = without_byte_order_mark(head);
    const std::size_t first = head.find_first_not_of(" \t\r\n");
    return first != std::string_view::npos && head[first] == '{';
}

Model load_by_format(const std::filesystem::path& file, const Progress& progress) {
    constexpr std::array assimp_extensions{".obj", ".fbx", ".ply", ".stl", ".dae"};
    constexpr std::size_t head_size = 4096;
    const std::string head = read_file(file, head_size);
    const std::string extension = lower_case_extension(file);

    if (head.starts_with("version https://git-lfs")) {
        refuse("it is a Git LFS pointer, not a scene: run `git lfs pull`");
    }
    if (head.starts_with(gltf::binary_magic)) return gltf::load(file, progress);
    if (extension == ".ifc") return ifc::load(file, progress);
    if (std::count(assimp_extensions.begin(), assimp_extensions.end(), extension) != 0) {
        if (extension == ".ply") check_ply_is_whole(file);
        return load_with_assimp(file, progress);
    }
    if (starts_like_json(head)) return gltf::load(file, progress);
    if (extension == ".gltf" || extension == ".glb") {
        refuse(
            "it is truncated or not glTF: it starts with neither \"glTF\" nor UTF-8 JSON. If it is "
            "text, save it as UTF-8");
    }
    refuse("unknown format: convert it to glTF, GLB, OBJ, FBX, PLY, STL, DAE or IFC");
}

}  // namespace

Model load_model(const std::filesystem::path& file, const Progress& progress,
                 const SpaceOverrides& overrides) {
    progress(0);
    Model model = naming_file(file, [&] {
        Model loaded = load_by_format(file, progress);
        apply_overrides(loaded, {}, overrides);
        return loaded;
    });
    progress(1);
    return model;
}

}  // namespace sightline::tools
