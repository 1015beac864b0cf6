#include "loader/formats/dae_space.hpp"

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <cmath>

#include "loader/formats/text_reader.hpp"
#include "loader/refuse.hpp"

namespace sightline::tools::formats::dae {
namespace {

std::string_view written_unit(Element asset) {
    return trimmed(asset.child("unit").attribute("meter").as_string("1"));
}

Axis up_axis(Element asset) {
    const std::string_view up = trimmed(asset.child_value("up_axis"));
    if (equal_in_any_case(up, "Z_UP")) return Axis::z;
    return equal_in_any_case(up, "X_UP") ? Axis::x : Axis::y;
}

/// From an angle and two axes. Points slide along the second, until the first has turned so far.
glm::dmat4 skew(const std::vector<double>& numbers) {
    if (numbers[0] == 0) return glm::dmat4(1);
    const glm::dvec3 turned = glm::make_vec3(&numbers[1]);
    const glm::dvec3 along = glm::normalize(glm::make_vec3(&numbers[4]));
    const glm::dvec3 across = turned - glm::dot(turned, along) * along;
    const double before = std::atan2(glm::dot(turned, along), glm::length(across));
    const double after = before + glm::radians(numbers[0]);
    if (!(glm::length(across) > 0 && std::abs(after) < glm::half_pi<double>())) {
        refuse("a <skew> of {} degrees is impossible with its axes", numbers[0]);
    }
    return {glm::dmat3(1) + (std::tan(after) - std::tan(before)) *
                                glm::outerProduct(along, glm::normalize(across))};
}

}  // namespace

FileSpace stated_space(Element asset, const SpaceOverrides& overrides) {
    const double unit = to_number(written_unit(asset)).value_or(0);
    if (!(unit > 0 && std::isfinite(unit)) && !overrides.metres_per_unit) {
        refuse("its unit of {} metres is impossible: give the unit with --scale",
               quoted_word(written_unit(asset)));
    }
    return {axes_with_up(up_axis(asset)), unit};
}

bool has_mixed_spaces(Element root) {
    const Element whole = root.child("asset");
    const auto differs = [&](Element asset) {
        const Element owner = asset.parent();
        if (!is(asset, "asset") ||
            !(is(owner, "node") || is(owner, "geometry") || is(owner, "visual_scene"))) {
            return false;
        }
        return (!asset.child("up_axis").empty() && up_axis(asset) != up_axis(whole)) ||
               (!asset.child("unit").empty() &&
                to_number(written_unit(asset)) != to_number(written_unit(whole)));
    };
    return !root.find_node(differs).empty();
}

glm::dmat4 transform_in(Element element) {
    const glm::dmat4 identity(1);
    if (is(element, "matrix") || is(element, "bind_shape_matrix")) {
        return glm::transpose(glm::make_mat4(numbers_in(element, 16).data()));
    }
    if (is(element, "translate"))
        return glm::translate(identity, glm::make_vec3(numbers_in(element, 3).data()));
    if (is(element, "scale"))
        return glm::scale(identity, glm::make_vec3(numbers_in(element, 3).data()));
    if (is(element, "rotate")) {
        const std::vector<double> numbers = numbers_in(element, 4);
        const glm::dvec3 axis = glm::make_vec3(numbers.data());
        return axis == glm::dvec3(0) ? identity
                                     : glm::rotate(identity, glm::radians(numbers[3]), axis);
    }
    if (is(element, "lookat")) {
        const glm::dmat3 points = glm::make_mat3(numbers_in(element, 9).data());
        return glm::inverse(glm::lookAtRH(points[0], points[1], points[2]));
    }
    return is(element, "skew") ? skew(numbers_in(element, 7)) : identity;
}

}  // namespace sightline::tools::formats::dae
