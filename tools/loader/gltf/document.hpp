#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "loader/affine.hpp"
#include "loader/model.hpp"
#include "loader/primitives.hpp"
#include "loader/progress.hpp"

/// The parts of a glTF 2.0 file that decide what is drawn where, with the specification's names.
namespace sightline::tools::gltf {

/// Into one of the document's arrays.
using Index = std::uint32_t;
inline constexpr Index none = ~Index{0};

struct Buffer {
    std::string uri;
    std::uint64_t length = 0;
};

struct ByteRange {
    Index buffer = none;
    std::uint64_t offset = 0;
    std::uint64_t length = 0;
    std::uint64_t stride = 0;  ///< 0 if the elements are packed.
};

struct MeshoptStream {
    ByteRange source;
    std::uint64_t count = 0;
    std::string mode;
    std::string filter = "NONE";
};

struct BufferView {
    ByteRange range;
    std::optional<MeshoptStream> meshopt;
};

enum class ComponentType : std::uint32_t {
    int8 = 5120,
    uint8 = 5121,
    int16 = 5122,
    uint16 = 5123,
    uint32 = 5125,
    float32 = 5126,
};

/// Where an array of elements starts.
struct Elements {
    Index view = none;
    std::uint64_t offset = 0;
    ComponentType type{};
};

struct Sparse {
    std::uint64_t count = 0;
    Elements indices;
    Elements values;
};

struct Accessor {
    Elements elements;
    std::uint64_t count = 0;
    std::uint32_t components = 0;
    bool normalized = false;
    std::optional<Sparse> sparse;
};

struct Primitive {
    Index positions = none;
    Index indices = none;
    Index material = none;
    PrimitiveMode mode = PrimitiveMode::triangles;
    Index draco_view = none;
    Index draco_positions = none;  ///< The attribute's id within the Draco stream.
};

/// The accessors of EXT_mesh_gpu_instancing.
struct Instancing {
    Index translation = none;
    Index rotation = none;
    Index scale = none;
    Index any = none;  ///< One of its attributes, custom ones included, for their shared count.
};

/// Flat, since a file may hold millions.
struct Node {
    Affine local{1};
    Index mesh = none;
    Index instancing = none;
    Index light = none;
    Index name = 0;
    Index first_child = 0;  ///< Into `Document::children`.
    Index child_count = 0;
};

struct Document {
    std::vector<Buffer> buffers;
    std::vector<BufferView> views;
    std::vector<Accessor> accessors;
    std::vector<Material> materials;
    std::vector<std::vector<Primitive>> meshes;
    std::vector<ModelLight> lights;  ///< Of KHR_lights_punctual, in the space of a node.
    std::deque<Node> nodes;          ///< Grows without a second copy.
    std::vector<Index> children;
    std::vector<Instancing> instancings;
    std::vector<std::string> names{""};
    std::vector<std::vector<Index>> scenes;
    Index scene = none;
};

/// Progress is reported once for so many nodes.
inline constexpr std::size_t nodes_per_report = 4096;

inline std::span<const Index> children_of(const Document& document, const Node& node) {
    return std::span(document.children).subspan(node.first_child, node.child_count);
}

/// `json` must be followed by `file_padding` readable bytes, the first of them zero.
Document parse(std::string_view json, const Progress& progress);

/// Refuses a reference out of range, a count without the bytes behind it, and nodes that do not
/// form trees. It reads no buffer.
void validate(const Document& document);

/// The nodes to start from: those of the default scene, or without scenes all that have no parent.
std::vector<Index> root_nodes(const Document& document);

/// In bytes. 0 for a type that glTF lacks.
std::size_t size_of(ComponentType type);

}  // namespace sightline::tools::gltf
