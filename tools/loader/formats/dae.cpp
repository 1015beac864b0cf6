#include <algorithm>
#include <map>
#include <utility>

#include "loader/formats/dae_document.hpp"
#include "loader/formats/dae_mesh.hpp"
#include "loader/formats/dae_shading.hpp"
#include "loader/formats/dae_space.hpp"
#include "loader/formats/readers.hpp"
#include "loader/lights.hpp"
#include "loader/primitives.hpp"
#include "loader/read_file.hpp"
#include "loader/refuse.hpp"
#include "loader/space.hpp"
#include "sightline/limits.hpp"

namespace sightline::tools::formats {
namespace {

using namespace dae;

struct Mesh {
    std::vector<Part> parts;
    std::uint64_t piece_count = 0;
};

/// A mesh as a node or a controller uses it.
struct MeshUse {
    const Mesh* mesh = nullptr;
    Affine bind_shape{1};
    std::map<std::string_view, std::uint32_t> materials;
};

/// What a node makes, with all that is below it.
struct Totals {
    std::uint64_t nodes = 1;
    std::uint64_t instances = 0;
    std::uint64_t lights = 0;
};

/// Nodes can be instanced, so each is read once and counted before anything is placed.
struct Node {
    enum class State : std::uint8_t { unread, open, counted };

    Element element;
    State state = State::unread;
    Affine local{1};
    std::uint32_t name = 0;
    std::vector<MeshUse> meshes;
    std::vector<ModelLight> lights;
    std::vector<Node*> children;
    Totals totals;
};

class DaeReader {
public:
    DaeReader(std::string bytes, const Progress& progress)
        : document_(std::move(bytes)), progress_(progress) {}

    Model read(const SpaceOverrides& overrides) {
        const Element root = document_.root();
        const Affine to_metres = to_world(stated_space(root.child("asset"), overrides), overrides);
        if (has_mixed_spaces(root)) {
            builder_.note(
                "Parts of the file state their own units or axes, which are not applied.");
        }
        Element scene = document_.find(
            "visual_scene", root.child("scene").child("instance_visual_scene").attribute("url"));
        if (scene.empty()) scene = root.child("library_visual_scenes").child("visual_scene");
        geometry_count_ =
            static_cast<double>(root.select_nodes("library_geometries/geometry").size());
        progress_(0);
        Node& top = node_of(scene);
        read_nodes(top);
        builder_.expect_instances(top.totals.instances);
        place_nodes(top, to_metres);
        return builder_.finish();
    }

private:
    Node& node_of(Element element) {
        return nodes_.try_emplace(element, Node{element}).first->second;
    }

    /// Counts what is missing as left out.
    Element follow(std::string_view kind, pugi::xml_attribute url) {
        const Element element = document_.find(kind, url);
        if (element.empty())
            builder_.leave_out(
                "references to geometry or nodes that are missing or in other files");
        return element;
    }

    void read_nodes(Node& top) {
        std::vector<std::pair<Node*, std::size_t>> path{{&top, 0}};
        while (!path.empty()) {
            Node& node = *path.back().first;
            if (node.state == Node::State::unread) read_node(node);
            const std::size_t next = path.back().second++;
            if (next == node.children.size()) {
                add_up(node);
                path.pop_back();
            } else if (node.children[next]->state == Node::State::open) {
                refuse("the file is damaged: its nodes form a cycle");
            } else if (node.children[next]->state == Node::State::unread) {
                path.emplace_back(node.children[next], 0);
            }
        }
    }

    static void add_up(Node& node) {
        Totals& totals = node.totals;
        for (const Node* child : node.children) {
            totals.nodes += child->totals.nodes;
            totals.instances += child->totals.instances;
            totals.lights += child->totals.lights;
        }
        check_instance_count(totals.instances);
        check_light_count(totals.lights);
        constexpr std::uint64_t most_nodes = 4 * std::uint64_t{limits::instances};
        if (totals.nodes > most_nodes)
            refuse("it places more nodes than the limit of {}", most_nodes);
        node.state = Node::State::counted;
    }

    void read_node(Node& node) {
        node.state = Node::State::open;
        node.name = builder_.add_name(
            node.element.attribute("name").as_string(node.element.attribute("id").value()));
        for (const Element element : node.element.children()) {
            const pugi::xml_attribute url = element.attribute("url");
            if (is(element, "node")) {
                node.children.push_back(&node_of(element));
            } else if (is(element, "instance_node")) {
                if (const Element other = follow("node", url))
                    node.children.push_back(&node_of(other));
            } else if (is(element, "instance_geometry")) {
                add_mesh(node, element, {mesh_of(follow("geometry", url))});
            } else if (is(element, "instance_controller")) {
                add_mesh(node, element, controlled_mesh(follow("controller", url)));
            } else if (is(element, "instance_light")) {
                const auto [entry, is_new] = lights_.try_emplace(document_.find("light", url));
                auto& [source, light] = *entry;
                if (is_new) light = read_light(source);
                if (light) node.lights.push_back(*light);
            } else {
                node.local = node.local * transform_in(element);
            }
        }
        node.totals.lights = node.lights.size();
    }

    const Mesh* mesh_of(Element geometry) {
        const auto [entry, is_new] = meshes_.try_emplace(geometry);
        Mesh& mesh = entry->second;
        if (is_new && !geometry.empty()) {
            mesh.parts = read_geometry(geometry, builder_);
            for (const Part& part : mesh.parts) mesh.piece_count += part.pieces.size();
            progress_(std::min(static_cast<double>(meshes_.size()) / (geometry_count_ + 1), 1.0));
        }
        return &mesh;
    }

    /// A skin in its bind shape, or the base of a morph. One may be built on the other.
    MeshUse controlled_mesh(Element controller, int depth = 0) {
        if (controller.empty()) return {mesh_of({})};
        if (const auto known = controllers_.find(controller); known != controllers_.end())
            return known->second;
        if (depth > 16) refuse("the file is damaged: its controllers form a cycle");
        const Element deformer =
            controller.child(controller.child("skin").empty() ? "morph" : "skin");
        const pugi::xml_attribute source = deformer.attribute("source");
        const Element geometry = document_.find("geometry", source);
        MeshUse use = geometry.empty() ? controlled_mesh(follow("controller", source), depth + 1)
                                       : MeshUse{mesh_of(geometry)};
        use.bind_shape =
            compose(Affine(transform_in(deformer.child("bind_shape_matrix"))), use.bind_shape);
        return controllers_[controller] = use;
    }

    void add_mesh(Node& node, Element instance, MeshUse use) {
        if (use.mesh->parts.empty()) return;
        for (const Element binding :
             instance.child("bind_material").child("technique_common").children()) {
            const Element material = document_.find("material", binding.attribute("target"));
            const auto [entry, is_new] = effects_.try_emplace(
                document_.find("effect", material.child("instance_effect").attribute("url")));
            if (is_new) entry->second = read_effect(entry->first, builder_);
            use.materials[binding.attribute("symbol").value()] = entry->second;
        }
        node.totals.instances += use.mesh->piece_count;
        node.meshes.push_back(std::move(use));
    }

    void place_nodes(const Node& top, const Affine& to_metres) {
        std::vector<std::pair<const Node*, Affine>> unvisited{{&top, to_metres}};
        while (!unvisited.empty()) {
            const Node& node = *unvisited.back().first;
            const Affine world = compose(unvisited.back().second, node.local);
            unvisited.pop_back();
            for (auto child = node.children.rbegin(); child != node.children.rend(); ++child) {
                const Totals& totals = (*child)->totals;
                if (totals.instances + totals.lights > 0) unvisited.emplace_back(*child, world);
            }
            for (const ModelLight& light : node.lights) builder_.place(light, world);
            for (const MeshUse& use : node.meshes) {
                for (const Part& part : use.mesh->parts) {
                    const auto bound = use.materials.find(part.material_symbol);
                    builder_.place(part.pieces, compose(world, use.bind_shape),
                                   bound == use.materials.end() ? ModelBuilder::default_material
                                                                : bound->second,
                                   node.name);
                }
            }
        }
    }

    Document document_;
    const Progress& progress_;
    ModelBuilder builder_;
    double geometry_count_ = 0;
    std::map<Element, Node> nodes_;
    std::map<Element, Mesh> meshes_;
    std::map<Element, MeshUse> controllers_;
    std::map<Element, std::uint32_t> effects_;
    std::map<Element, std::optional<ModelLight>> lights_;
};

}  // namespace

Model read_dae(const std::filesystem::path& file, const SpaceOverrides& overrides,
               const Progress& progress) {
    return DaeReader(read_file(file), part_of(progress, 0.2, 0.95)).read(overrides);
}

}  // namespace sightline::tools::formats
