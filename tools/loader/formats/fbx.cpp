#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <string>
#include <unordered_map>
#include <utility>

#include "loader/formats/fbx_properties.hpp"
#include "loader/formats/fbx_records.hpp"
#include "loader/formats/model_builder.hpp"
#include "loader/formats/readers.hpp"
#include "loader/formats/text_reader.hpp"
#include "loader/primitives.hpp"
#include "loader/read_file.hpp"
#include "loader/refuse.hpp"

namespace sightline::tools::formats {
namespace {

using namespace fbx;

/// What a mesh draws with the material at one place in its node's list.
struct Part {
    double material_slot = 0;
    std::vector<Piece> pieces;
};

struct Object {
    const Record* record = nullptr;
    std::string_view name;
    std::string_view type;

    // From the connections.
    const Object* parent = nullptr;
    std::vector<Object*> children;
    std::vector<Object*> attributes;
    std::vector<const Object*> materials;
    bool has_opacity_texture = false;

    // What it becomes.
    std::vector<Part> parts;
    std::size_t piece_count = 0;
    std::optional<ModelLight> light;
    std::uint32_t material = ModelBuilder::default_material;

    [[nodiscard]] bool is(std::string_view kind) const { return record->name == kind; }
};

/// Text has "Class::Name", and binary files have the name, bytes 0 and 1, and the class.
std::string_view plain_name(std::string_view name) {
    if (const std::size_t end = name.find('\0'); end != std::string_view::npos)
        return name.substr(0, end);
    const std::size_t colons = name.find("::");
    return colons == std::string_view::npos ? name : name.substr(colons + 2);
}

bool controls_opacity(std::string_view property) {
    return std::ranges::any_of(
        std::array{"ransparen", "pacity", "cutout", "ransmission"},
        [&](const char* part) { return property.find(part) != std::string_view::npos; });
}

/// Calls `add` with each run of indices. The last of a run is stored as its complement.
template <typename Add>
void for_each_run(const std::vector<double>& stored, const Add& add) {
    Indices corners;
    for (const double index : stored) {
        corners.push_back(to_index(index < 0 ? -index - 1 : index));
        if (index >= 0) continue;
        add(corners);
        corners.clear();
    }
    if (!corners.empty()) add(corners);
}

class FbxReader {
public:
    explicit FbxReader(std::string_view bytes) : records_(bytes), root_(records_.root()) {
        if (!root_["Objects"] && root_["Model"])
            refuse("its FBX version is too old: save it as FBX 6 or later");
        for (const char* section : {"Objects", "Connections"}) {
            if (!root_[section]) refuse("the file is truncated or not FBX: it has no {}", section);
        }
        for (const Record& definition : root_["Definitions"].children) {
            templates_.try_emplace(records_.text(definition), records_,
                                   definition["PropertyTemplate"]);
        }
        for (const Record& record : root_["Objects"].children) add_object(record);
        for (const Record& record : root_["Connections"].children) connect(records_.values(record));
    }

    Model read(const SpaceOverrides& overrides, const Progress& progress) {
        const Affine to_metres = to_world(stated_space(overrides), overrides);
        double converted = 0;
        for (Object& object : objects_) {
            convert(object);
            progress(++converted / static_cast<double>(objects_.size()));
        }
        place_nodes(to_metres);
        return builder_.finish();
    }

private:
    /// From version 7 an object starts with a number. Before that, its name identifies it.
    void add_object(const Record& record) {
        const std::vector<Value> values = records_.values(record);
        if (values.empty()) return;
        const std::size_t name = as_number(values[0]) ? 1 : 0;
        Object& object = objects_.emplace_back(
            Object{&record, plain_name(text_at(values, name)), text_at(values, name + 1)});
        const bool is_new = by_id_.try_emplace(values[0], &object).second;
        if (!is_new && (object.is("Model") || object.is("Geometry"))) {
            refuse("the file is damaged: {} has the id of another object",
                   quoted_word(object.name));
        }
        if (!object.is("Model")) return;
        // Before version 7 a node holds its own mesh or light, which others can share by name.
        nodes_.push_back(&object);
        if (name == 0) object.attributes.push_back(&object);
        const std::string_view shared = records_.text(record["NodeAttributeName"]);
        if (!shared.empty()) shared_attributes_.try_emplace(shared, &object);
    }

    void connect(const std::vector<Value>& values) {
        if (values.size() < 3 || text_at(values, 0).starts_with('P')) return;
        const auto source = by_id_.find(values[1]);
        const auto target = by_id_.find(values[2]);
        if (target == by_id_.end()) return;
        Object& owner = *target->second;
        if (text_at(values, 0) == "OP") {
            if (source == by_id_.end() || !source->second->record->name.ends_with("Texture"))
                return;
            owner.has_opacity_texture |= controls_opacity(text_at(values, 3));
        } else if (!owner.is("Model")) {
            return;
        } else if (source != by_id_.end()) {
            attach(*source->second, owner);
        } else if (const auto shared = shared_attributes_.find(text_at(values, 1));
                   shared != shared_attributes_.end()) {
            if (shared->second != &owner) owner.attributes.push_back(shared->second);
        }
    }

    void attach(Object& object, Object& node) {
        if (object.is("Material")) node.materials.push_back(&object);
        if (object.is("Geometry") || object.is("NodeAttribute")) node.attributes.push_back(&object);
        if (!object.is("Model") || object.parent == &node) return;
        if (object.parent != nullptr) return builder_.leave_out("second parents of nodes");
        object.parent = &node;
        node.children.push_back(&object);
    }

    [[nodiscard]] Properties properties_of(const Object& object) const {
        const auto defaults = templates_.find(object.record->name);
        return {records_, *object.record,
                defaults == templates_.end() ? nullptr : &defaults->second};
    }

    [[nodiscard]] FileSpace stated_space(const SpaceOverrides& overrides) const {
        const Record& record =
            root_["GlobalSettings"] ? root_["GlobalSettings"] : root_["Objects"]["GlobalSettings"];
        const Properties settings(records_, record);
        const auto axes = stated_axes(settings);
        const auto unit = stated_unit(settings);
        if (!axes && !overrides.up) refuse("its axes are impossible: say which is up with --up");
        if (!unit && !overrides.metres_per_unit)
            refuse("its UnitScaleFactor is not positive: give the unit with --scale");
        return {axes.value_or(glm::dmat3(1)), unit.value_or(1)};
    }

    void convert(Object& object) {
        if (object.is("Material")) return convert_material(object);
        if (!object.is("Geometry") && !object.is("NodeAttribute") && !object.is("Model")) return;
        const Record& record = *object.record;
        if (record["PolygonVertexIndex"]) {
            convert_mesh(object);
        } else if (record["PointsIndex"]) {
            Primitives lines;
            for_each_run(records_.numbers(record["PointsIndex"]),
                         [&](const Indices& run) { lines.add_line_strip(run); });
            object.parts.push_back({0, builder_.add_mesh(positions_in(record["Points"]), lines)});
        } else if (record["Points"]) {
            builder_.leave_out("NURBS curves and surfaces: export them as polygons");
        } else if (object.type == "Mesh" && record["Vertices"]) {
            const std::vector<DVec3> positions = positions_in(record["Vertices"]);
            object.parts.push_back(
                {0, builder_.add_mesh(positions, {.points = ascending_indices(positions.size())})});
        } else if (object.type == "Light") {
            convert_light(object);
        }
        for (const Part& part : object.parts) object.piece_count += part.pieces.size();
    }

    std::vector<DVec3> positions_in(const Record& record) {
        const std::vector<double> numbers = records_.numbers(record);
        if (numbers.size() % 3 != 0)
            refuse("the file is damaged: {} numbers do not make whole vertices", numbers.size());
        std::vector<DVec3> positions(numbers.size() / 3);
        for (std::size_t i = 0; i < numbers.size(); ++i) positions[i / 3][i % 3] = numbers[i];
        return positions;
    }

    void convert_mesh(Object& object) {
        const Record& record = *object.record;
        const Record& layer = record["LayerElementMaterial"];
        std::vector<double> slots = records_.numbers(layer["Materials"]);
        if (slots.empty() || records_.text(layer["MappingInformationType"]) == "AllSame")
            slots.resize(1);

        std::map<double, std::size_t> part_of_slot;
        std::vector<Primitives> primitives;
        std::size_t polygon = 0;
        for_each_run(records_.numbers(record["PolygonVertexIndex"]), [&](const Indices& corners) {
            const double slot = std::fmax(slots[std::min(polygon++, slots.size() - 1)], 0);
            const auto [entry, is_new] = part_of_slot.try_emplace(slot, primitives.size());
            if (is_new) {
                constexpr std::size_t most_materials = 65536;
                if (primitives.size() == most_materials)
                    refuse("a mesh has over {} materials", most_materials);
                primitives.emplace_back();
                object.parts.push_back({slot});
            }
            primitives[entry->second].add_polygon(corners);
        });
        const std::vector<DVec3> positions = positions_in(record["Vertices"]);
        for (std::size_t i = 0; i < primitives.size(); ++i) {
            object.parts[i].pieces = builder_.add_mesh(positions, primitives[i]);
        }
        std::erase_if(object.parts, [](const Part& part) { return part.pieces.empty(); });
    }

    void convert_material(Object& object) {
        // A template's Opacity, which is 1, must not hide the material's own transparency.
        const Properties own(records_, *object.record);
        const Properties all = properties_of(object);
        const glm::dvec3 tint = all.vector("TransparentColor");
        const double transparency =
            all.number("TransparencyFactor") * (tint.r + tint.g + tint.b) / 3;
        object.material = builder_.add_material(
            all.vector("DiffuseColor", 0.8) * all.number("DiffuseFactor", 1),
            own.number("Opacity", 1 - transparency), object.has_opacity_texture);
    }

    void convert_light(Object& object) const {
        // From version 7 the node has the type too, but the light is its attribute.
        if (object.is("Model") &&
            (object.attributes.size() != 1 || object.attributes[0] != &object))
            return;
        const Properties light = properties_of(object);
        const double type = light.number("LightType");
        if (type != 0 && type != 1 && type != 2) return;
        object.light = make_light(type == 0   ? LightKind::point
                                  : type == 1 ? LightKind::directional
                                              : LightKind::spot,
                                  light.vector("Color", 1) * light.number("Intensity", 100) / 100.0,
                                  light.number("InnerAngle", light.number("HotSpot")),
                                  light.number("OuterAngle", light.number("Cone angle", 45)));
        object.light->direction = {0, -1, 0};
    }

    static bool draws(const Object& node) {
        const auto has_pieces = [](const Object* object) { return object->piece_count > 0; };
        return std::ranges::any_of(node.attributes, has_pieces) ||
               std::ranges::any_of(node.children, [&](const Object* child) {
                   return std::ranges::any_of(child->attributes, has_pieces);
               });
    }

    void place_nodes(const Affine& to_metres) {
        std::uint64_t instances = 0;
        std::vector<std::pair<const Object*, Placement>> unvisited;
        for (auto node = nodes_.rbegin(); node != nodes_.rend(); ++node) {
            for (const Object* attribute : (*node)->attributes) instances += attribute->piece_count;
            if ((*node)->parent == nullptr) unvisited.emplace_back(*node, Placement{to_metres});
        }
        builder_.expect_instances(instances);
        std::size_t visited = 0;
        std::size_t hidden = 0;
        std::string_view first_hidden;
        for (; !unvisited.empty(); ++visited) {
            const Object& node = *unvisited.back().first;
            const Properties properties = properties_of(node);
            const Placement placement = unvisited.back().second.child(properties);
            unvisited.pop_back();
            for (auto child = node.children.rbegin(); child != node.children.rend(); ++child) {
                unvisited.emplace_back(*child, placement);
            }
            place_attributes(node, compose(placement.world(), geometric_transform(properties)));
            const bool is_hidden =
                properties.number("Visibility", 1) == 0 || properties.number("Show", 1) == 0;
            if (is_hidden && draws(node) && hidden++ == 0) first_hidden = node.name;
        }
        // Writers differ on whether it is inherited, and on whether it means more than a viewport.
        if (hidden > 0) {
            builder_.note(fmt::format(
                "The file hides {} of its nodes, which are drawn all the same. The first is {}.",
                hidden, quoted_word(first_hidden)));
        }
        if (visited < nodes_.size()) refuse("the file is damaged: its nodes form a cycle");
    }

    void place_attributes(const Object& node, const Affine& world) {
        if (node.type == "Mesh" && node.attributes.empty())
            builder_.leave_out("nodes whose mesh is missing");
        const std::uint32_t name = builder_.add_name(node.name);
        for (const Object* attribute : node.attributes) {
            if (attribute->light) builder_.place(*attribute->light, world);
            for (const auto& [slot, pieces] : attribute->parts) {
                const std::uint32_t material =
                    slot < static_cast<double>(node.materials.size())
                        ? node.materials[static_cast<std::size_t>(slot)]->material
                        : ModelBuilder::default_material;
                builder_.place(pieces, world, material, name);
            }
        }
    }

    Records records_;
    const Record& root_;
    ModelBuilder builder_;
    std::map<std::string_view, Properties> templates_;
    std::deque<Object> objects_;
    std::vector<const Object*> nodes_;
    std::unordered_map<Value, Object*> by_id_;
    std::map<std::string_view, Object*> shared_attributes_;
};

}  // namespace

Model read_fbx(const std::filesystem::path& file, const SpaceOverrides& overrides,
               const Progress& progress) {
    const std::string bytes = read_file(file);
    return FbxReader(bytes).read(overrides, part_of(progress, 0.2, 0.95));
}

}  // namespace sightline::tools::formats
