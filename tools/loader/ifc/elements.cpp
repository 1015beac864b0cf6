#include "loader/ifc/elements.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <vector>

#include "loader/ifc/step.hpp"
#include "loader/refuse.hpp"
#include "loader/strings.hpp"

namespace sightline::tools::ifc {
namespace {

/// Given the attributes of an IfcShapeRepresentation: context, identifier, type and items.
bool has_surface(const std::vector<std::string_view>& attributes) {
    if (attributes.size() < 4 || split_list(attributes[3]).empty()) return false;
    const std::string identifier = in_lower_case(decode_string(attributes[1]));
    const std::string type = in_lower_case(decode_string(attributes[2]));
    const auto type_has = [&](std::string_view word) {
        return type.find(word) != std::string::npos;
    };
    constexpr std::array flat{"curve", "point", "annotation", "boundingbox", "2d"};
    constexpr std::array solid{"solid", "brep", "csg", "clipping", "tessellation", "surfacemodel"};
    if (std::ranges::any_of(flat, type_has)) return false;
    return identifier.starts_with("body") || identifier == "facetation" ||
           std::ranges::any_of(solid, type_has);
}

bool is_empty_space(std::string_view type) {
    return type == "IFCSPACE" || type.starts_with("IFCOPENING");
}

}  // namespace

Elements find_elements(std::string_view text) {
    constexpr std::size_t head_size = 4096;
    if (text.substr(0, head_size).find("ISO-10303-21") == std::string_view::npos) {
        refuse(
            "the file is truncated or not IFC: it does not start with ISO-10303-21. If it was "
            "saved as UTF-16, save it as UTF-8");
    }
    // Every schema gives a product these first attributes.
    enum : std::uint8_t { global_id = 0, name = 2, representation = 6 };
    Elements elements;
    std::map<std::uint64_t, std::uint64_t> shape_of;
    std::map<std::uint64_t, std::string_view> representations_of_shape;
    std::set<std::uint64_t> surfaces;
    const bool is_whole = each_entity(text, [&](const Entity& entity) {
        if (entity.type == "IFCSHAPEREPRESENTATION") {
            if (has_surface(split_list(entity.attributes))) surfaces.insert(entity.id);
        } else if (entity.type == "IFCPRODUCTDEFINITIONSHAPE" ||
                   entity.type == "IFCPRODUCTREPRESENTATION") {
            const auto attributes = split_list(entity.attributes);
            if (attributes.size() > 2) representations_of_shape[entity.id] = attributes[2];
        } else if (!entity.attributes.starts_with("((") &&
                   !entity.attributes.starts_with("(#")) {  // Geometry.
            const auto attributes = split_list(entity.attributes);
            if (attributes.size() <= representation) return;
            const auto shape = reference(attributes[representation]);
            if (!shape) return;
            shape_of[entity.id] = *shape;
            Element& element = elements[entity.id] = {decode_string(attributes[global_id]),
                                                      decode_string(attributes[name]),
                                                      !is_empty_space(entity.type)};
            if (element.name.empty()) element.name = fmt::format("{} #{}", entity.type, entity.id);
        }
    });
    if (!is_whole)
        refuse(
            "the file is truncated, or a quote is not closed: it does not end with "
            "END-ISO-10303-21");

    for (const auto& [id, shape] : shape_of) {
        const auto list = representations_of_shape.find(shape);
        if (list == representations_of_shape.end()) {
            elements.erase(id);
            continue;
        }
        elements[id].is_drawn &= std::ranges::any_of(
            split_list(list->second),
            [&](std::string_view item) { return surfaces.contains(reference(item).value_or(0)); });
    }
    return elements;
}

}  // namespace sightline::tools::ifc
