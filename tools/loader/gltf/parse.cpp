// Reads the JSON in one pass, without building a tree. What we do not use is skipped by a loop, so
// no nesting in a file can exhaust the stack.

#include <simdjson.h>

#include <algorithm>
#include <array>
#include <numbers>
#include <string_view>

#include "loader/gltf/document.hpp"
#include "loader/gltf/json_values.hpp"
#include "loader/gltf/json_walk.hpp"
#include "loader/read_file.hpp"
#include "loader/refuse.hpp"

namespace sightline::tools::gltf {
namespace {

static_assert(file_padding >= simdjson::SIMDJSON_PADDING);

Buffer read_buffer(Json json) {
    Buffer buffer;
    each_member(json, [&](Key key, Json value) {
        if (key == "uri") buffer.uri = text(value);
        if (key == "byteLength") buffer.length = whole_number(value);
    });
    return buffer;
}

void read_range_member(Key key, Json value, ByteRange& range) {
    if (key == "buffer") range.buffer = index(value);
    if (key == "byteOffset") range.offset = whole_number(value);
    if (key == "byteLength") range.length = whole_number(value);
    if (key == "byteStride") range.stride = whole_number(value);
}

bool is_meshopt(Key extension) {
    return extension == "EXT_meshopt_compression" || extension == "KHR_meshopt_compression";
}

MeshoptStream read_meshopt(Json json) {
    MeshoptStream stream;
    each_member(json, [&](Key key, Json value) {
        read_range_member(key, value, stream.source);
        if (key == "count") stream.count = whole_number(value);
        if (key == "mode") stream.mode = text(value);
        if (key == "filter") stream.filter = text(value);
    });
    return stream;
}

BufferView read_view(Json json) {
    BufferView view;
    each_member(json, [&](Key key, Json value) {
        read_range_member(key, value, view.range);
        if (key != "extensions") return;
        each_member(value, [&](Key name, Json extension) {
            if (is_meshopt(name)) view.meshopt = read_meshopt(extension);
        });
    });
    return view;
}

void read_elements_member(Key key, Json value, Elements& elements) {
    if (key == "bufferView") elements.view = index(value);
    if (key == "byteOffset") elements.offset = whole_number(value);
    if (key == "componentType") elements.type = ComponentType{index(value)};
}

Elements read_elements(Json json) {
    Elements elements;
    each_member(json, [&](Key key, Json value) { read_elements_member(key, value, elements); });
    return elements;
}

Sparse read_sparse(Json json) {
    Sparse sparse;
    each_member(json, [&](Key key, Json value) {
        if (key == "count") sparse.count = whole_number(value);
        if (key == "indices") sparse.indices = read_elements(value);
        if (key == "values") sparse.values = read_elements(value);
    });
    return sparse;
}

std::uint32_t components_of(std::string_view type) {
    constexpr std::array<std::pair<Key, std::uint32_t>, 7> types{{{"SCALAR", 1},
                                                                  {"VEC2", 2},
                                                                  {"VEC3", 3},
                                                                  {"VEC4", 4},
                                                                  {"MAT2", 4},
                                                                  {"MAT3", 9},
                                                                  {"MAT4", 16}}};
    for (const auto& [name, components] : types) {
        if (name == type) return components;
    }
    refuse("an accessor has the unknown type \"{}\"", type);
}

Accessor read_accessor(Json json) {
    Accessor accessor;
    each_member(json, [&](Key key, Json value) {
        read_elements_member(key, value, accessor.elements);
        if (key == "count") accessor.count = whole_number(value);
        if (key == "type") accessor.components = components_of(text(value));
        if (key == "normalized") accessor.normalized = value.get_bool();
        if (key == "sparse") accessor.sparse = read_sparse(value);
    });
    if (accessor.sparse) accessor.sparse->values.type = accessor.elements.type;
    return accessor;
}

SourceMaterial read_material(Json json) {
    Material material{.colour = {1, 1, 1, 1}};
    bool has_alpha = false;
    bool transmits = false;
    const auto read_base_colour = [&](Key key, Json value) {
        if (key == "baseColorTexture" || key == "diffuseTexture") has_alpha = true;
        if (key != "baseColorFactor" && key != "diffuseFactor") return;
        const auto colour = numbers<4>("colour", value);
        for (std::size_t i = 0; i < colour.size(); ++i) {
            material.colour[i] = static_cast<float>(std::clamp(colour[i], 0.0, 1.0));
        }
        has_alpha = has_alpha || material.colour[3] < 1;
    };
    const auto read_extension = [&](Key name, Json extension) {
        if (name == "KHR_materials_pbrSpecularGlossiness") {
            each_member(extension, read_base_colour);
        } else if (name == "KHR_materials_transmission") {
            member(extension, "transmissionFactor",
                   [&](Json factor) { transmits = number(factor) > 0; });
        } else if (name.starts_with("KHR_techniques_")) {
            has_alpha = true;  // The file's own shader decides.
        }
    };
    std::string_view mode;
    each_member(json, [&](Key key, Json value) {
        if (key == "pbrMetallicRoughness") each_member(value, read_base_colour);
        if (key == "doubleSided") material.two_sided = value.get_bool();
        if (key == "extensions") each_member(value, read_extension);
        if (key == "alphaMode") mode = text(value);
    });
    if (transmits) material.opacity = Opacity::transmissive;
    if (mode == "MASK") material.opacity = Opacity::masked;
    if (mode == "BLEND" && has_alpha) material.opacity = Opacity::blended;
    return {material, mode == "BLEND" && !has_alpha};
}

/// A primitive and its Draco extension each list the attributes, and fill one `field` of them.
void read_attributes(Json json, Primitive& primitive, Index Attribute::*field) {
    each_member(json, [&](Key name, Json value) {
        const auto influences = [&]() -> Influences& {
            return primitive.influences[std::string(name.substr(name.find('_') + 1))];
        };
        if (name == "POSITION") primitive.positions.*field = index(value);
        if (name == "COLOR_0") primitive.colours.*field = index(value);
        if (name.starts_with("JOINTS_")) influences().joints.*field = index(value);
        if (name.starts_with("WEIGHTS_")) influences().weights.*field = index(value);
    });
}

Target read_target(Json json) {
    Target target;
    each_member(json, [&](Key name, Json value) {
        if (name == "POSITION") target.positions = index(value);
        if (name == "COLOR_0") target.colours = index(value);
    });
    return target;
}

PrimitiveMode read_mode(Json value) {
    const Index mode = index(value);
    if (mode > static_cast<Index>(PrimitiveMode::triangle_fan)) {
        refuse("primitive mode {} is out of range", mode);
    }
    return static_cast<PrimitiveMode>(mode);
}

Primitive read_primitive(Json json) {
    Primitive primitive;
    const auto read_draco = [&](Json draco) {
        each_member(draco, [&](Key key, Json value) {
            if (key == "bufferView") primitive.draco_view = index(value);
            if (key == "attributes") read_attributes(value, primitive, &Attribute::draco_id);
        });
    };
    each_member(json, [&](Key key, Json value) {
        if (key == "attributes") read_attributes(value, primitive, &Attribute::accessor);
        if (key == "targets") append_each(value, primitive.targets, read_target);
        if (key == "indices") primitive.indices = index(value);
        if (key == "material") primitive.material = index(value);
        if (key == "mode") primitive.mode = read_mode(value);
        if (key == "extensions") member(value, "KHR_draco_mesh_compression", read_draco);
    });
    return primitive;
}

Mesh read_mesh(Json json) {
    Mesh mesh;
    each_member(json, [&](Key key, Json value) {
        if (key == "primitives") append_each(value, mesh.primitives, read_primitive);
        if (key == "weights") append_each(value, mesh.weights, number);
    });
    return mesh;
}

Skin read_skin(Json json) {
    Skin skin;
    each_member(json, [&](Key key, Json value) {
        if (key == "joints") append_each(value, skin.joints, index);
        if (key == "inverseBindMatrices") skin.inverse_bind_matrices = index(value);
    });
    return skin;
}

Instancing read_instancing(Json json) {
    Instancing instancing;
    member(json, "attributes", [&](Json attributes) {
        each_member(attributes, [&](Key key, Json value) {
            instancing.any = index(value);
            if (key == "TRANSLATION") instancing.translation = instancing.any;
            if (key == "ROTATION") instancing.rotation = instancing.any;
            if (key == "SCALE") instancing.scale = instancing.any;
        });
    });
    return instancing;
}

constexpr Key lights_extension = "KHR_lights_punctual";
constexpr Key visibility_extension = "KHR_node_visibility";
constexpr Key centre_extension = "CESIUM_RTC";

LightKind light_kind(std::string_view type, std::size_t id) {
    if (type == "point") return LightKind::point;
    if (type == "spot") return LightKind::spot;
    if (type == "directional") return LightKind::directional;
    refuse("light {} has the type \"{}\", and needs point, spot or directional", id, type);
}

ModelLight read_light(Json json, std::size_t id) {
    constexpr float pi = std::numbers::pi_v<float>;
    const auto amount = [](double value) {
        return static_cast<float>(std::clamp<double>(value, 0, std::numeric_limits<float>::max()));
    };
    // Past glTF's right angle too. Pi may have been rounded up in writing.
    const auto angle = [&](Key key, double value) {
        if (value < 0 || value > pi + 0.01) {
            refuse("light {}: its {} of {} is not from 0 to pi radians", id, key, value);
        }
        return std::min(static_cast<float>(value), pi);
    };
    ModelLight light{.outer_angle = pi / 4};
    std::string_view type;
    double range = 0;
    each_member(json, [&](Key key, Json value) {
        if (key == "type") type = text(value);
        if (key == "intensity") light.intensity = amount(number(value));
        if (key == "range") range = number(value);
        if (key == "color") {
            std::ranges::transform(numbers<3>(key, value), light.colour.begin(), amount);
        }
        if (key != "spot") return;
        each_member(value, [&](Key name, Json radians) {
            if (name == "innerConeAngle") light.inner_angle = angle(name, number(radians));
            if (name == "outerConeAngle") light.outer_angle = angle(name, number(radians));
        });
    });
    light.kind = light_kind(type, id);
    if (range < 0) refuse("light {} has the negative range {}", id, range);
    // Some exporters write 0 for none.
    if (range > 0 && light.kind != LightKind::directional) light.range = amount(range);
    if (light.kind != LightKind::spot) light.outer_angle = 0;
    light.inner_angle = std::min(light.inner_angle, light.outer_angle);
    return light;
}

void read_lights(Json extension, std::vector<ModelLight>& lights) {
    member(extension, "lights", [&](Json array) {
        append_each(array, lights, [&](Json light) { return read_light(light, lights.size()); });
    });
}

template <typename Container>
Index size_as_index(const Container& container) {
    return static_cast<Index>(container.size());
}

Node read_node(Json json, Document& document) {
    Node node{.first_child = size_as_index(document.children)};
    DVec3 translation{};
    std::array<double, 4> rotation{0, 0, 0, 1};
    DVec3 scale{1, 1, 1};
    std::optional<std::array<double, 16>> matrix;
    const auto read_extension = [&](Key name, Json extension) {
        if (name == lights_extension) {
            member(extension, "light", [&](Json value) { node.light = index(value); });
        } else if (name == "EXT_mesh_gpu_instancing") {
            node.instancing = size_as_index(document.instancings);
            document.instancings.push_back(read_instancing(extension));
        } else if (name == visibility_extension) {
            member(extension, "visible", [&](Json value) { node.visible = value.get_bool(); });
        }
    };
    const auto deformation = [&]() -> Deformation& {
        if (node.deformation == none) {
            node.deformation = size_as_index(document.deformations);
            document.deformations.emplace_back();
        }
        return document.deformations.back();
    };
    each_member(json, [&](Key key, Json value) {
        if (key == "mesh") node.mesh = index(value);
        if (key == "translation") translation = numbers<3>(key, value);
        if (key == "rotation") rotation = numbers<4>(key, value);
        if (key == "scale") scale = numbers<3>(key, value);
        if (key == "matrix") matrix = numbers<16>(key, value);
        if (key == "skin") deformation().skin = index(value);
        if (key == "weights") append_each(value, deformation().weights, number);
        if (key == "children") append_each(value, document.children, index);
        if (key == "extensions") each_member(value, read_extension);
        if (key == "name" && !value.is_null()) {
            node.name = size_as_index(document.names);
            document.names.emplace_back(text(value));
        }
    });
    node.child_count = size_as_index(document.children) - node.first_child;
    node.local = matrix ? from_columns(*matrix) : make_affine(translation, rotation, scale);
    return node;
}

std::vector<Index> read_scene(Json json) {
    std::vector<Index> roots;
    member(json, "nodes", [&](Json array) { append_each(array, roots, index); });
    return roots;
}

bool is_supported(Key extension) {
    constexpr std::array<Key, 5> geometry{"KHR_draco_mesh_compression", "KHR_mesh_quantization",
                                          "EXT_mesh_gpu_instancing", visibility_extension,
                                          centre_extension};
    // These change how a surface is coloured or lit, and not where it is.
    constexpr std::array<Key, 8> appearance{"KHR_materials_",  "KHR_texture_", "KHR_lights_",
                                            "KHR_techniques_", "EXT_texture_", "EXT_lights_",
                                            "EXT_materials_",  "MSFT_texture_"};
    return is_meshopt(extension) || std::count(geometry.begin(), geometry.end(), extension) != 0 ||
           std::any_of(appearance.begin(), appearance.end(),
                       [&](Key family) { return extension.starts_with(family); });
}

void check_required_extensions(Json array) {
    for (const std::string_view extension : array.get_array()) {
        if (!is_supported(extension)) {
            refuse("it requires the unsupported extension {}: export it without", extension);
        }
    }
}

void check_version(Json asset) {
    member(asset, "version", [](Json value) {
        const std::string_view version = text(value);
        if (!version.starts_with('2')) refuse("it is glTF {}: convert it to glTF 2.0", version);
    });
}

/// `reached` is told now and then where in the text the reader is.
template <typename Reached>
void read_section(Key key, Json value, Document& document, const Reached& reached) {
    if (key == "asset") check_version(value);
    if (key == "extensionsRequired") check_required_extensions(value);
    if (key == "buffers") append_each(value, document.buffers, read_buffer);
    if (key == "bufferViews") append_each(value, document.views, read_view);
    if (key == "accessors") append_each(value, document.accessors, read_accessor);
    if (key == "materials") append_each(value, document.materials, read_material);
    if (key == "meshes") append_each(value, document.meshes, read_mesh);
    if (key == "scenes") append_each(value, document.scenes, read_scene);
    if (key == "scene") document.scene = index(value);
    if (key == "skins") append_each(value, document.skins, read_skin);
    if (key == "extensions") {
        each_member(value, [&](Key name, Json extension) {
            if (name == lights_extension) read_lights(extension, document.lights);
            if (name != centre_extension) return;
            member(extension, "center",
                   [&](Json centre) { document.centre = numbers<3>("center", centre); });
        });
    }
    if (key == "nodes") {
        append_each(value, document.nodes, [&](Json node) {
            if (document.nodes.size() % nodes_per_report == 0)
                reached(node.raw_json_token().data());
            return read_node(node, document);
        });
    }
}

}  // namespace

Document parse(std::string_view json, const Progress& progress) {
    constexpr std::string_view malformed = "its JSON is truncated, or is not valid glTF 2.0";
    Document document;
    bool has_asset = false;
    try {
        simdjson::ondemand::parser parser;
        simdjson::ondemand::document root = parser.iterate(json, json.size() + file_padding);
        each_member(root, [&](Key key, Json value) {
            has_asset = has_asset || key == "asset";
            read_section(key, value, document, [&](const char* letter) {
                progress(static_cast<double>(letter - json.data()) /
                         static_cast<double>(json.size()));
            });
        });
    } catch (const JsonFault& fault) {
        const std::string_view path = std::string_view(fault.path).substr(1);
        if (fault.is_malformed) refuse("{} at {}: {}", malformed, path, fault.what());
        refuse("{} (at {})", fault.what(), path);
    } catch (const simdjson::simdjson_error& error) {
        if (error.error() == simdjson::MEMALLOC) throw std::bad_alloc();
        if (error.error() == simdjson::UTF8_ERROR) {
            refuse("its JSON is truncated, or is not UTF-8: save it as UTF-8, as glTF requires");
        }
        refuse("{}: {}", malformed, error.what());
    }
    if (!has_asset) refuse("it is JSON, but not glTF: it has no \"asset\"");
    return document;
}

}  // namespace sightline::tools::gltf
