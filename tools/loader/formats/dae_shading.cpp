#include "loader/formats/dae_shading.hpp"

#include <glm/geometric.hpp>

namespace sightline::tools::formats::dae {
namespace {

glm::dvec4 colour_in(Element parent, const glm::dvec4& otherwise) {
    const std::vector<double> numbers = numbers_in(parent.child("color"));
    if (numbers.size() < 3) return otherwise;
    return {numbers[0], numbers[1], numbers[2], numbers.size() > 3 ? numbers[3] : 1};
}

double number_in(Element element, double otherwise) {
    const std::vector<double> numbers = numbers_in(element);
    return numbers.empty() ? otherwise : numbers[0];
}

}  // namespace

std::uint32_t read_effect(Element effect, ModelBuilder& builder) {
    const Element shader =
        effect.child("profile_COMMON").child("technique").find_child([](Element element) {
            return is(element, "phong") || is(element, "blinn") || is(element, "lambert") ||
                   is(element, "constant");
        });
    const glm::dvec4 diffuse = colour_in(shader.child("diffuse"), {0.8, 0.8, 0.8, 1});
    const Element transparent = shader.child("transparent");
    const bool has_texture = !transparent.child("texture").empty();

    // The mode says which channels of the colour count, and whether 1 or 0 is opaque.
    const std::string_view mode = transparent.attribute("opaque").as_string("A_ONE");
    const glm::dvec4 filter = colour_in(transparent, glm::dvec4(1));
    constexpr glm::dvec4 luminance(0.212671, 0.715160, 0.072169, 0);
    const double amount = number_in(shader.child("transparency").child("float"), 1) *
                          (mode.starts_with("RGB") ? glm::dot(filter, luminance) : filter.a);
    const double opacity = has_texture ? 1 : mode.ends_with("ZERO") ? 1 - amount : amount;
    return builder.add_material(diffuse, std::min(opacity, diffuse.a), has_texture);
}

std::optional<ModelLight> read_light(Element light) {
    const Element shape = light.child("technique_common").first_child();
    if (!is(shape, "point") && !is(shape, "spot") && !is(shape, "directional")) return std::nullopt;
    const LightKind kind = is(shape, "point")  ? LightKind::point
                           : is(shape, "spot") ? LightKind::spot
                                               : LightKind::directional;
    const Element intensity =
        light.child("extra").find_node([](Element element) { return is(element, "intensity"); });
    const double cone = number_in(shape.child("falloff_angle"), 180);
    return make_light(kind, colour_in(shape, glm::dvec4(1)) * number_in(intensity, 1), cone, cone);
}

}  // namespace sightline::tools::formats::dae
