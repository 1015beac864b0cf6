#include "loader/formats/fbx_properties.hpp"

#include <glm/gtc/quaternion.hpp>

#include <array>
#include <cmath>
#include <string>

namespace sightline::tools::formats::fbx {
namespace {

/// `order` is FBX's number for the sequence of axes, in which the first turn comes first.
glm::dmat3 euler_rotation(const glm::dvec3& degrees, double order = 0) {
    constexpr std::array<std::array<int, 3>, 6> sequences{
        {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}};
    glm::dquat rotation(1, 0, 0, 0);
    for (const int axis :
         sequences[order >= 0 && order < 6 ? static_cast<std::size_t>(order) : 0]) {
        rotation = glm::angleAxis(glm::radians(degrees[axis]), glm::dmat3(1)[axis]) * rotation;
    }
    return glm::mat3_cast(rotation);
}

glm::dmat3 rotation_of(const Properties& node) {
    const glm::dvec3 degrees = node.vector("Lcl Rotation");
    if (node.number("RotationActive", 1) == 0 || node.number("RotationSpaceForLimitOnly") != 0) {
        return euler_rotation(degrees);
    }
    return euler_rotation(node.vector("PreRotation")) *
           euler_rotation(degrees, node.number("RotationOrder")) *
           glm::transpose(euler_rotation(node.vector("PostRotation")));
}

Affine scaled(const Affine& matrix, const glm::dvec3& scale) {
    return {matrix[0] * scale.x, matrix[1] * scale.y, matrix[2] * scale.z, matrix[3]};
}

Affine rigid(const glm::dmat3& rotation, const glm::dvec3& translation) {
    return {rotation[0], rotation[1], rotation[2], translation};
}

}  // namespace

Properties::Properties(const Records& records, const Record& object, const Properties* defaults)
    : defaults_(defaults) {
    const Record& list = object["Properties70"] ? object["Properties70"] : object["Properties60"];
    for (const Record& property : list.children) {
        // A name, two or three strings for its type and flags, and the value.
        const std::vector<Value> values = records.values(property);
        glm::dvec3 numbers(0);
        int count = 0;
        for (const Value& value : values) {
            if (const auto number = as_number(value); number && count < 3)
                numbers[count++] = *number;
        }
        if (count > 0) values_[text_at(values, 0)] = numbers;
    }
}

std::optional<glm::dvec3> Properties::find(std::string_view name) const {
    if (const auto own = values_.find(name); own != values_.end()) return own->second;
    return defaults_ != nullptr ? defaults_->find(name) : std::nullopt;
}

glm::dvec3 Properties::vector(std::string_view name, double otherwise) const {
    return find(name).value_or(glm::dvec3(otherwise));
}

double Properties::number(std::string_view name, double otherwise) const {
    return vector(name, otherwise).x;
}

std::optional<glm::dmat3> stated_axes(const Properties& settings) {
    glm::dmat3 axes(0);
    int row = 0;
    for (const std::string name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
        const double stored = settings.number(name, row);
        if (stored != 0 && stored != 1 && stored != 2) return std::nullopt;
        axes[static_cast<int>(stored)][row++] = settings.number(name + "Sign", 1) > 0 ? 1 : -1;
    }
    if (glm::determinant(axes) != 0) return axes;
    // A file that names only its up axis.
    if (settings.find("CoordAxis") && settings.find("FrontAxis")) return std::nullopt;
    const int up = static_cast<int>(settings.number("UpAxis", 1));
    return axes_with_up(static_cast<Axis>(up + (settings.number("UpAxisSign", 1) > 0 ? 0 : 3)));
}

std::optional<double> stated_unit(const Properties& settings) {
    const double centimetres = settings.number("UnitScaleFactor", 1);
    return centimetres > 0 && std::isfinite(centimetres) ? std::optional(centimetres / 100)
                                                         : std::nullopt;
}

// The FBX SDK's guide gives the product T Roff Rp Rpre R Rpost^-1 Rp^-1 Soff Sp S Sp^-1.
Placement Placement::child(const Properties& node) const {
    const glm::dmat3 rotation = rotation_of(node);
    const glm::dvec3 own_scale = node.vector("Lcl Scaling", 1);
    const glm::dvec3 rotation_pivot = node.vector("RotationPivot");
    const glm::dvec3 scaling_pivot = node.vector("ScalingPivot");
    const glm::dvec3 translation = node.vector("Lcl Translation") + node.vector("RotationOffset") +
                                   rotation_pivot +
                                   rotation * (node.vector("ScalingOffset") + scaling_pivot -
                                               own_scale * scaling_pivot - rotation_pivot);

    constexpr double scale_after_turning = 0;
    constexpr double skip_parents_scale = 2;
    const double inheritance = node.number("InheritType", 1);
    if (inheritance != scale_after_turning && inheritance != skip_parents_scale) {
        return {compose(world(), rigid(rotation, translation)), own_scale};
    }
    const glm::dvec3 inherited = inheritance == scale_after_turning ? scale : inherited_scale;
    return {compose(unscaled, rigid(rotation, scale * translation)), inherited * own_scale,
            inherited};
}

Affine Placement::world() const {
    return scaled(unscaled, scale);
}

Affine geometric_transform(const Properties& node) {
    return scaled(rigid(euler_rotation(node.vector("GeometricRotation")),
                        node.vector("GeometricTranslation")),
                  node.vector("GeometricScaling", 1));
}

}  // namespace sightline::tools::formats::fbx
