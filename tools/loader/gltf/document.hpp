#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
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

struct SourceMaterial {
    Material material;
    /// It is `BLEND` with an alpha of 1, so only a vertex's alpha can make it see-through.
    bool blends_by_vertex_alpha = false;
};

struct Attribute {
    Index accessor = none;
    Index draco_id = none;  ///< Within the primitive's Draco stream.
};

/// Four of the joints that move each vertex.
struct Influences {
    Attribute joints;
    Attribute weights;
};

/// The accessors of a morph target's displacements.
struct Target {
    Index positions = none;
    Index colours = none;
};

struct Primitive {
    Attribute positions;
    Attribute colours;
    std::map<std::string, Influences> influences;  ///< By the n of JOINTS_n and WEIGHTS_n.
    std::vector<Target> targets;
    Index indices = none;
    Index material = none;
    PrimitiveMode mode = PrimitiveMode::triangles;
    Index draco_view = none;
};

struct Mesh {
    std::vector<Primitive> primitives;
    std::vector<double> weights;  ///< Of the morph targets.
};

struct Skin {
    std::vector<Index> joints;
    Index inverse_bind_matrices = none;
};

/// What a node does to the vertices of its mesh.
struct Deformation {
    Index skin = none;
    std::vector<double> weights;  ///< If there are any, they replace the mesh's.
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
    Index deformation = none;
    Index light = none;
    Index name = 0;
    Index first_child = 0;  ///< Into `Document::children`.
    Index child_count = 0;
    bool visible = true;  ///< If not, neither are its descendants.
};

struct Document {
    std::vector<Buffer> buffers;
    std::vector<BufferView> views;
    std::vector<Accessor> accessors;
    std::vector<SourceMaterial> materials;
    std::vector<Mesh> meshes;
    std::vector<Skin> skins;
    std::vector<ModelLight> lights;  ///< Of KHR_lights_punctual, in the space of a node.
    std::deque<Node> nodes;          ///< Grows without a second copy.
    std::vector<Index> children;
    std::vector<Instancing> instancings;
    std::vector<Deformation> deformations;
    std::vector<std::string> names{""};
    std::vector<std::vector<Index>> scenes;
    Index scene = none;
    DVec3 centre{};  ///< Of CESIUM_RTC: added to every world position.
};

/// Progress is reported once for so many nodes.
inline constexpr std::size_t nodes_per_report = 4096;

/// From a 4x4 matrix as glTF stores it.
template <typename Number>
Affine from_columns(const std::array<Number, 16>& matrix) {
    Affine affine;
    for (int i = 0; i < 12; ++i) affine[i / 3][i % 3] = matrix[i / 3 * 4 + i % 3];
    return affine;
}

inline std::span<const Index> children_of(const Document& document, const Node& node) {
    return std::span(document.children).subspan(node.first_child, node.child_count);
}

/// `json` must be followed by `file_padding` readable bytes, the first of them zero.
Document parse(std::string_view json, const Progress& progress);

/// Refuses a reference out of range, a count without the bytes behind it, and nodes that do not
/// form trees. It reads no buffer.
void validate(const Document& document);

/// Those that have no parent, in a scene or not.
std::vector<Index> parentless_nodes(const Document& document);

/// The nodes to start from: those of the default scene, or without scenes all that have no parent.
std::vector<Index> root_nodes(const Document& document);

/// In bytes. 0 for a type that glTF lacks.
std::size_t size_of(ComponentType type);

}  // namespace sightline::tools::gltf
