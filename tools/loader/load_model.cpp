#include "loader/load_model.hpp"

#include <string_view>

#include "loader/formats/readers.hpp"
#include "loader/gltf/gltf_model.hpp"
#include "loader/ifc/ifc_model.hpp"
#include "loader/ifc/length_unit.hpp"
#include "loader/read_file.hpp"
#include "loader/refuse.hpp"
#include "loader/space.hpp"
#include "loader/strings.hpp"

namespace sightline::tools {
namespace {

bool starts_like_json(std::string_view head) {
    head = without_byte_order_mark(head);
    const std::size_t first = head.find_first_not_of(" \t\r\n");
    return first != std::string_view::npos && head[first] == '{';
}

Model read_gltf(const std::filesystem::path& file, const SpaceOverrides& overrides,
                const Progress& progress) {
    Model model = gltf::load(file, progress);
    apply_overrides(model, {}, overrides);
    return model;
}

Model read_ifc(const std::filesystem::path& file, const SpaceOverrides& overrides,
               const Progress& progress) {
    Model model = ifc::load(file, progress);
    // Only a new scale needs the file's own, and finding that takes another pass over it.
    const double unit = overrides.metres_per_unit ? ifc::length_unit(read_file(file)) : 1;
    apply_overrides(model, {axes_with_up(Axis::z), unit}, overrides);
    return model;
}

/// None for glTF, which is known by its contents.
formats::Reader* reader_for(std::string_view extension) {
    if (extension == ".dae") return formats::read_dae;
    if (extension == ".fbx") return formats::read_fbx;
    if (extension == ".ifc") return read_ifc;
    if (extension == ".obj") return formats::read_obj;
    if (extension == ".ply") return formats::read_ply;
    if (extension == ".stl") return formats::read_stl;
    return nullptr;
}

Model load_by_format(const std::filesystem::path& file, const SpaceOverrides& overrides,
                     const Progress& progress) {
    constexpr std::size_t head_size = 4096;
    const std::string head = read_file(file, head_size);
    const std::string extension = in_lower_case(file.extension().string());

    if (head.starts_with("version https://git-lfs")) {
        refuse("it is a Git LFS pointer, not a scene: run `git lfs pull`");
    }
    if (head.starts_with(gltf::binary_magic)) return read_gltf(file, overrides, progress);
    if (formats::Reader* read = reader_for(extension)) return read(file, overrides, progress);
    if (starts_like_json(head)) return read_gltf(file, overrides, progress);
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
    Model model = naming_file(file, [&] { return load_by_format(file, overrides, progress); });
    progress(1);
    return model;
}

}  // namespace sightline::tools
