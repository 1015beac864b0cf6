#include <string_view>

#include "loader/gltf/document.hpp"
#include "loader/refuse.hpp"

namespace sightline::tools::gltf {
namespace {

/// The item being checked, for messages.
struct Owner {
    std::string_view kind;
    std::size_t index = 0;
};

void check_reference(Owner owner, std::string_view kind, Index index, std::size_t count) {
    if (index == none) refuse("{} {} names no {}", owner.kind, owner.index, kind);
    if (index >= count) {
        refuse("{} {}: {} index {} is out of range: there are {}", owner.kind, owner.index, kind,
               index, count);
    }
}

void check_optional(Owner owner, std::string_view kind, Index index, std::size_t count) {
    if (index != none) check_reference(owner, kind, index, count);
}

void check_range(const Document& document, Owner owner, const ByteRange& range) {
    constexpr std::uint64_t max_stride = 256;
    check_reference(owner, "buffer", range.buffer, document.buffers.size());
    const std::uint64_t available = document.buffers[range.buffer].length;
    if (range.offset + range.length > available) {
        refuse("buffer view {} is out of range: it ends at byte {} of a buffer of {}", owner.index,
               range.offset + range.length, available);
    }
    if (range.stride > max_stride) {
        refuse("buffer view {}: the stride {} is out of range", owner.index, range.stride);
    }
}

void check_view(const Document& document, Owner owner, const BufferView& view) {
    check_range(document, owner, view.range);
    if (!view.meshopt) return;
    const MeshoptStream& stream = *view.meshopt;
    check_range(document, owner, stream.source);
    // Version 1 of the vertex codec spends 2 bits on 256 bytes that repeat.
    constexpr std::uint64_t best_ratio = 1024;
    const std::uint64_t decoded = stream.count * stream.source.stride;
    if (decoded > best_ratio * stream.source.length) {
        refuse("buffer view {}: a count of {} cannot come from {} compressed bytes", owner.index,
               stream.count, stream.source.length);
    }
    if (view.range.length > decoded) {
        refuse("buffer view {} has {} bytes, but its count of {} decodes to {}", owner.index,
               view.range.length, stream.count, decoded);
    }
}

void check_elements(const Document& document, Owner owner, const Elements& elements,
                    std::uint64_t count, std::uint32_t components) {
    check_reference(owner, "buffer view", elements.view, document.views.size());
    const ByteRange& range = document.views[elements.view].range;
    const std::uint64_t size = size_of(elements.type) * components;
    if (size == 0) refuse("accessor {} has a missing or unknown type", owner.index);
    const std::uint64_t stride = range.stride == 0 ? size : range.stride;
    if (stride < size) {
        refuse("accessor {}: elements of {} bytes do not fit a stride of {}", owner.index, size,
               stride);
    }
    if (count != 0 && elements.offset + (count - 1) * stride + size > range.length) {
        refuse("accessor {}: a count of {} from byte {} does not fit the {} bytes of its view",
               owner.index, count, elements.offset, range.length);
    }
}

void check_accessor(const Document& document, Owner owner, const Accessor& accessor) {
    if (accessor.elements.view != none) {
        check_elements(document, owner, accessor.elements, accessor.count, accessor.components);
    }
    if (const auto& sparse = accessor.sparse) {
        check_elements(document, owner, sparse->indices, sparse->count, 1);
        check_elements(document, owner, sparse->values, sparse->count, accessor.components);
    }
}

void check_mesh(const Document& document, Owner owner, const Mesh& mesh) {
    const auto check_accessors = [&](std::initializer_list<Index> accessors) {
        for (const Index accessor : accessors) {
            check_optional(owner, "accessor", accessor, document.accessors.size());
        }
    };
    for (const Primitive& primitive : mesh.primitives) {
        check_accessors(
            {primitive.positions.accessor, primitive.colours.accessor, primitive.indices});
        for (const auto& [set, influences] : primitive.influences) {
            check_accessors({influences.joints.accessor, influences.weights.accessor});
        }
        for (const Target& target : primitive.targets) {
            check_accessors({target.positions, target.colours});
        }
        check_optional(owner, "material", primitive.material, document.materials.size());
        check_optional(owner, "buffer view", primitive.draco_view, document.views.size());
    }
}

void check_skin(const Document& document, Owner owner, const Skin& skin) {
    for (const Index joint : skin.joints)
        check_reference(owner, "node", joint, document.nodes.size());
    if (skin.inverse_bind_matrices == none) return;
    check_reference(owner, "accessor", skin.inverse_bind_matrices, document.accessors.size());
    const std::uint64_t count = document.accessors[skin.inverse_bind_matrices].count;
    if (count < skin.joints.size()) {
        refuse("skin {} has {} joints, and only {} inverse bind matrices", owner.index,
               skin.joints.size(), count);
    }
}

void check_node(const Document& document, Owner owner, const Node& node) {
    check_optional(owner, "mesh", node.mesh, document.meshes.size());
    check_optional(owner, "light", node.light, document.lights.size());
    for (const Index child : children_of(document, node)) {
        check_reference(owner, "node", child, document.nodes.size());
    }
    if (node.deformation != none) {
        check_optional(owner, "skin", document.deformations[node.deformation].skin,
                       document.skins.size());
    }
    if (node.instancing == none) return;
    const Instancing& instancing = document.instancings[node.instancing];
    for (const Index accessor :
         {instancing.any, instancing.translation, instancing.rotation, instancing.scale}) {
        if (accessor == none) continue;
        check_reference(owner, "accessor", accessor, document.accessors.size());
        const std::uint64_t count = document.accessors[accessor].count;
        if (count != document.accessors[instancing.any].count) {
            refuse("node {}: its instancing attributes have counts of {} and {}", owner.index,
                   count, document.accessors[instancing.any].count);
        }
    }
}

void check_scene(const Document& document, Owner owner, const std::vector<Index>& roots) {
    for (const Index root : roots) check_reference(owner, "node", root, document.nodes.size());
}

template <typename Items, typename Check>
void check_each(const Document& document, std::string_view kind, const Items& items,
                const Check& check) {
    Owner owner{kind};
    for (const auto& item : items) {
        check(document, owner, item);
        ++owner.index;
    }
}

std::vector<Index> find_parents(const Document& document) {
    std::vector<Index> parents(document.nodes.size(), none);
    for (Index parent = 0; parent < parents.size(); ++parent) {
        for (const Index child : children_of(document, document.nodes[parent])) {
            if (parents[child] != none) {
                refuse("node {} has two parents, {} and {}: nodes must form trees, with no cycle",
                       child, parents[child], parent);
            }
            parents[child] = parent;
        }
    }
    return parents;
}

/// Climbs from each node until it meets a root or an earlier climb, so each is passed once.
void check_no_cycle(const std::vector<Index>& parents) {
    std::vector<Index> reached_from(parents.size(), none);
    for (Index start = 0; start < parents.size(); ++start) {
        Index node = start;
        for (; node != none && reached_from[node] == none; node = parents[node]) {
            reached_from[node] = start;
        }
        if (node != none && reached_from[node] == start) {
            refuse("the nodes form a cycle: node {} is its own ancestor", node);
        }
    }
}

}  // namespace

std::size_t size_of(ComponentType type) {
    switch (type) {
        case ComponentType::int8:
        case ComponentType::uint8:
            return 1;
        case ComponentType::int16:
        case ComponentType::uint16:
            return 2;
        case ComponentType::uint32:
        case ComponentType::float32:
            return 4;
    }
    return 0;
}

void validate(const Document& document) {
    check_each(document, "buffer view", document.views, check_view);
    check_each(document, "accessor", document.accessors, check_accessor);
    check_each(document, "mesh", document.meshes, check_mesh);
    check_each(document, "skin", document.skins, check_skin);
    check_each(document, "node", document.nodes, check_node);
    check_each(document, "scene", document.scenes, check_scene);
    if (document.scene != none && document.scene >= document.scenes.size()) {
        refuse("scene index {} is out of range: there are {}", document.scene,
               document.scenes.size());
    }
    check_no_cycle(find_parents(document));
}

std::vector<Index> parentless_nodes(const Document& document) {
    const std::vector<Index> parents = find_parents(document);
    std::vector<Index> nodes;
    for (Index node = 0; node < parents.size(); ++node) {
        if (parents[node] == none) nodes.push_back(node);
    }
    return nodes;
}

std::vector<Index> root_nodes(const Document& document) {
    if (document.scenes.empty()) return parentless_nodes(document);
    const std::vector<Index> parents = find_parents(document);
    std::vector<Index> roots = document.scenes[document.scene == none ? 0 : document.scene];
    std::vector<bool> listed(parents.size());
    for (const Index root : roots) {
        if (parents[root] != none) {
            refuse("node {} is a root of the scene, and also a child of {}", root, parents[root]);
        }
        if (listed[root]) refuse("the scene lists node {} twice", root);
        listed[root] = true;
    }
    return roots;
}

}  // namespace sightline::tools::gltf
