#include "loader/gltf/gltf_model.hpp"

#include <cstring>
#include <utility>

#include "loader/gltf/accessors.hpp"
#include "loader/gltf/node_walk.hpp"
#include "loader/gltf/parts.hpp"
#include "loader/lights.hpp"
#include "loader/read_file.hpp"
#include "loader/refuse.hpp"

namespace sightline::tools::gltf {
namespace {

struct Chunks {
    std::string_view json;
    std::string_view binary;
};

std::string_view take(std::string_view& bytes, std::size_t count) {
    if (count > bytes.size()) {
        refuse("the file is truncated: {} bytes are due where {} are left", count, bytes.size());
    }
    const std::string_view taken = bytes.substr(0, count);
    bytes.remove_prefix(count);
    return taken;
}

std::uint32_t take_word(std::string_view& bytes) {
    std::uint32_t word = 0;
    std::memcpy(&word, take(bytes, sizeof(word)).data(), sizeof(word));
    return word;
}

Chunks split_glb(std::string& file) {
    constexpr std::size_t header_size = 12;
    std::string_view rest = std::string_view(file).substr(binary_magic.size());
    const std::uint32_t version = take_word(rest);
    if (version != 2) refuse("it is GLB version {}: convert it to glTF 2.0", version);
    const std::size_t length = std::max<std::size_t>(take_word(rest), header_size);
    rest = take(rest, length - header_size);

    Chunks chunks;
    while (!rest.empty() && chunks.binary.empty()) {
        const std::uint32_t size = take_word(rest);
        const std::string_view type = take(rest, 4);
        const std::string_view contents = take(rest, size);
        if (type == "JSON" && chunks.json.empty()) chunks.json = contents;
        if (type.starts_with("BIN")) chunks.binary = contents;
    }
    // Some writers pad with zeros, not spaces.
    chunks.json = chunks.json.substr(0, chunks.json.find_last_not_of('\0') + 1);
    if (chunks.json.empty()) refuse("the GLB has no JSON chunk");
    // The next chunk's header has been read, and must not pass for more JSON.
    file[chunks.json.data() + chunks.json.size() - file.data()] = '\0';
    return chunks;
}

class ModelBuilder {
public:
    ModelBuilder(const Document& document, Buffers& buffers, Progress progress)
        : document_(document),
          progress_(std::move(progress)),
          accessors_(document, buffers),
          parts_(document, accessors_, model_) {}

    Model build() && {
        const std::vector<Index> roots = root_nodes(document_);
        std::uint64_t count = 0;
        std::uint64_t lights = 0;
        each_node(document_, roots, HiddenNodes::skipped, [&](const Node& node, const Affine&) {
            if (node.light != none) ++lights;
            if (node.mesh == none) return;
            check_instance_count(placement_count(node));
            count += placement_count(node) * document_.meshes[node.mesh].primitives.size();
            check_instance_count(count);
        });
        check_light_count(lights);
        model_.instances.reserve(count);
        model_.lights.reserve(lights);
        std::size_t nodes = 0;
        each_node(document_, roots, HiddenNodes::skipped,
                  [&](const Node& node, const Affine& world) {
                      if (node.light != none) {
                          model_.lights.push_back(placed(document_.lights[node.light], world));
                      }
                      const std::size_t decoded = model_.geometries.size();
                      if (node.mesh != none) add_node(node, world);
                      if (++nodes % nodes_per_report == 0 || model_.geometries.size() != decoded) {
                          progress_(static_cast<double>(nodes) /
                                    static_cast<double>(document_.nodes.size()));
                      }
                  });
        if (parts_.left_out() > 0) {
            model_.notes.push_back(fmt::format(
                "Left out {} of the file's triangles, lines or points, which lack a finite vertex.",
                parts_.left_out()));
        }
        return std::move(model_);
    }

private:
    [[nodiscard]] std::uint64_t placement_count(const Node& node) const {
        if (node.instancing == none) return 1;
        const Index attribute = document_.instancings[node.instancing].any;
        return attribute == none ? 1 : document_.accessors[attribute].count;
    }

    template <std::size_t size>
    std::vector<std::array<float, size>> attribute(Index accessor) {
        if (accessor == none) return {};
        return accessors_.vectors<size>(accessor);
    }

    template <std::size_t size>
    static std::array<double, size> element_or(const std::vector<std::array<float, size>>& values,
                                               std::size_t index, std::array<double, size> result) {
        if (!values.empty()) std::copy(values[index].begin(), values[index].end(), result.begin());
        return result;
    }

    /// Each relative to the node.
    std::vector<Affine> gpu_instances(const Node& node) {
        const Instancing& instancing = document_.instancings[node.instancing];
        const auto translations = attribute<3>(instancing.translation);
        const auto rotations = attribute<4>(instancing.rotation);
        const auto scales = attribute<3>(instancing.scale);
        std::vector<Affine> locals(placement_count(node));
        for (std::size_t i = 0; i < locals.size(); ++i) {
            locals[i] = make_affine(element_or(translations, i, {0, 0, 0}),
                                    element_or(rotations, i, {0, 0, 0, 1}),
                                    element_or(scales, i, {1, 1, 1}));
        }
        return locals;
    }

    void add_node(const Node& node, const Affine& node_world) {
        const std::span<const Part> parts = parts_.of(node);
        if (parts.empty()) return;
        const bool is_instanced = node.instancing != none;
        const std::vector<Affine> locals =
            is_instanced ? gpu_instances(node) : std::vector<Affine>();
        for (const Part& part : parts) {
            const Affine& world = part.world ? *part.world : node_world;
            const auto add = [&](const Affine& placement) {
                model_.instances.push_back(
                    {to_transform(placement), part.geometry, part.material, node.name});
            };
            if (!is_instanced) add(world);
            for (const Affine& local : locals) add(compose(world, local));
        }
    }

    const Document& document_;
    Progress progress_;
    Accessors accessors_;
    Model model_;
    Parts parts_;
};

}  // namespace

Model load(const std::filesystem::path& file, const Progress& progress) {
    constexpr double read = 0.1;
    constexpr double parsed = 0.5;
    std::string bytes = read_file(file);
    progress(read);
    const Chunks chunks = bytes.starts_with(binary_magic) ? split_glb(bytes) : Chunks{bytes, {}};
    Document document =
        parse(without_byte_order_mark(chunks.json), part_of(progress, read, parsed));
    if (chunks.binary.empty()) std::string().swap(bytes);  // Makes room for the instances.
    validate(document);

    Buffers buffers(document, file.parent_path(), chunks.binary);
    Model model = ModelBuilder(document, buffers, part_of(progress, parsed, 1)).build();
    model.names = std::move(document.names);
    return model;
}

}  // namespace sightline::tools::gltf
