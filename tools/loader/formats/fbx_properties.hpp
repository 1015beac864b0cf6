#pragma once

#include <glm/vec3.hpp>

#include <map>
#include <optional>
#include <string_view>

#include "loader/affine.hpp"
#include "loader/formats/fbx_records.hpp"
#include "loader/space.hpp"

namespace sightline::tools::formats::fbx {

/// The numeric properties of an object. Those that it leaves out come from its type's template.
class Properties {
public:
    Properties() = default;
    Properties(const Records& records, const Record& object, const Properties* defaults = nullptr);

    [[nodiscard]] std::optional<glm::dvec3> find(std::string_view name) const;
    [[nodiscard]] glm::dvec3 vector(std::string_view name, double otherwise = 0) const;
    [[nodiscard]] double number(std::string_view name, double otherwise = 0) const;

private:
    std::map<std::string_view, glm::dvec3> values_;
    const Properties* defaults_ = nullptr;
};

/// None if the settings are impossible. The defaults are Y up and centimetres.
std::optional<glm::dmat3> stated_axes(const Properties& settings);
std::optional<double> stated_unit(const Properties& settings);

/// A node in the scene. Its scale is kept apart, since children have three ways to inherit it.
struct Placement {
    Affine unscaled{1};
    glm::dvec3 scale{1};
    glm::dvec3 inherited_scale{1};  ///< The part of `scale` that is not the node's own.

    [[nodiscard]] Placement child(const Properties& node) const;
    [[nodiscard]] Affine world() const;
};

/// Applies to a node's own mesh, and not to its children.
Affine geometric_transform(const Properties& node);

}  // namespace sightline::tools::formats::fbx
