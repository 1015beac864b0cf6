#include "loader/formats/model_builder.hpp"

#include <meshoptimizer.h>
#include <glm/common.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

#include "loader/formats/local_origins.hpp"
#include "loader/lights.hpp"
#include "loader/primitives.hpp"
#include "loader/refuse.hpp"

namespace sightline::tools::formats {
namespace {

constexpr std::uint32_t unset = ~0U;
constexpr double greatest_float = std::numeric_limits<float>::max();

/// NaN becomes 0.
float within(double value, double most) {
    return value > 0 ? static_cast<float>(std::min(value, most)) : 0;
}

bool is_usable(const DVec3& position) {
    return std::ranges::all_of(position, [](double x) { return std::abs(x) < greatest_float / 4; });
}

/// Some formats give each corner a vertex of its own, and clusters need triangles that share them.
void weld(std::vector<Vec3>& positions, Indices& indices) {
    Indices remap(positions.size());
    const std::size_t count =
        meshopt_generateVertexRemap(remap.data(), indices.data(), indices.size(), positions.data(),
                                    positions.size(), sizeof(Vec3));
    meshopt_remapIndexBuffer(indices.data(), indices.data(), indices.size(), remap.data());
    std::vector<Vec3> welded(count);
    meshopt_remapVertexBuffer(welded.data(), positions.data(), positions.size(), sizeof(Vec3),
                              remap.data());
    positions = std::move(welded);
}

struct ListShape {
    std::size_t corners;
    PrimitiveMode mode;
};

ListShape shape_of(Topology topology) {
    if (topology == Topology::triangles) return {3, PrimitiveMode::triangles};
    if (topology == Topology::lines) return {2, PrimitiveMode::lines};
    return {1, PrimitiveMode::points};
}

}  // namespace

void Primitives::add_polygon(std::span<const std::uint32_t> corners) {
    Indices& list = corners.size() >= 3 ? polygon_corners : corners.size() == 2 ? lines : points;
    list.insert(list.end(), corners.begin(), corners.end());
    if (corners.size() >= 3) polygon_sizes.push_back(static_cast<std::uint32_t>(corners.size()));
}

void Primitives::add_triangle_strip(std::span<const std::uint32_t> corners) {
    for (std::size_t i = 0; i + 2 < corners.size(); ++i) {
        add_polygon(std::array{corners[i], corners[i + 1 + i % 2], corners[i + 2 - i % 2]});
    }
}

void Primitives::add_line_strip(std::span<const std::uint32_t> corners) {
    if (corners.size() == 1) add_polygon(corners);
    for (std::size_t i = 0; i + 1 < corners.size(); ++i) add_polygon(corners.subspan(i, 2));
}

ModelLight make_light(LightKind kind, const glm::dvec3& shine, double inner_cone,
                      double outer_cone) {
    ModelLight light{.kind = kind};
    for (int i = 0; i < 3; ++i) light.colour[i] = within(shine[i], greatest_float);
    light.intensity = std::ranges::max(light.colour);
    for (float& channel : light.colour) channel = channel > 0 ? channel / light.intensity : 0;
    if (kind == LightKind::spot) {
        light.inner_angle = within(glm::radians(inner_cone / 2), std::numbers::pi);
        light.outer_angle =
            std::max(within(glm::radians(outer_cone / 2), std::numbers::pi), light.inner_angle);
    }
    return light;
}

// These formats promise no winding, and their viewers draw both sides.
ModelBuilder::ModelBuilder() {
    model_.materials.push_back({.two_sided = true});
}

std::uint32_t ModelBuilder::add_material(const glm::dvec3& colour, double opacity,
                                         bool has_opacity_texture) {
    Material material{.colour = {within(colour.r, 1), within(colour.g, 1), within(colour.b, 1),
                                 within(opacity, 1)},
                      .two_sided = true};
    if (has_opacity_texture) material.opacity = Opacity::masked;
    if (material.colour[3] < 1) material.opacity = Opacity::blended;
    model_.materials.push_back(material);
    return static_cast<std::uint32_t>(model_.materials.size() - 1);
}

std::uint32_t ModelBuilder::add_name(std::string_view name) {
    if (name.empty()) return 0;
    model_.names.emplace_back(name);
    return static_cast<std::uint32_t>(model_.names.size() - 1);
}

std::vector<Piece> ModelBuilder::add_mesh(std::span<const DVec3> positions,
                                          const Primitives& primitives) {
    for (const Indices* list :
         {&primitives.polygon_corners, &primitives.lines, &primitives.points}) {
        check_indices(*list, positions.size());
    }
    Indices triangles;
    triangles.reserve(3 *
                      (primitives.polygon_corners.size() - 2 * primitives.polygon_sizes.size()));
    std::span<const std::uint32_t> corners = primitives.polygon_corners;
    for (const std::uint32_t size : primitives.polygon_sizes) {
        triangulator_.triangulate(positions, corners.first(size), triangles);
        corners = corners.subspan(size);
    }
    std::vector<Piece> pieces;
    add_pieces(Topology::triangles, positions, std::move(triangles), pieces);
    add_pieces(Topology::lines, positions, primitives.lines, pieces);
    add_pieces(Topology::points, positions, primitives.points, pieces);
    return pieces;
}

void ModelBuilder::add_pieces(Topology topology, std::span<const DVec3> positions, Indices indices,
                              std::vector<Piece>& pieces) {
    const std::size_t corners = shape_of(topology).corners;
    std::size_t kept = 0;
    for (std::size_t first = 0; first < indices.size(); first += corners) {
        const auto primitive = std::span(indices).subspan(first, corners);
        if (std::ranges::all_of(primitive, [&](auto i) { return is_usable(positions[i]); })) {
            for (const std::uint32_t index : primitive) indices[kept++] = index;
        } else {
            leave_out("triangles, lines or points with a vertex that is not finite");
        }
    }
    indices.resize(kept);
    if (indices.empty()) return;
    for (Indices& part : split_for_precision(positions, std::move(indices), corners)) {
        pieces.push_back(add_piece(topology, positions, std::move(part)));
    }
}

Piece ModelBuilder::add_piece(Topology topology, std::span<const DVec3> positions,
                              Indices indices) {
    const glm::dvec3 origin = local_origin(positions, indices);
    if (new_indices_.size() < positions.size()) new_indices_.resize(positions.size(), unset);
    Indices used;
    for (std::uint32_t& index : indices) {
        if (new_indices_[index] == unset) {
            new_indices_[index] = static_cast<std::uint32_t>(used.size());
            used.push_back(index);
        }
        index = new_indices_[index];
    }
    std::vector<Vec3> local;
    local.reserve(used.size());
    for (const std::uint32_t index : used) {
        new_indices_[index] = unset;
        // Adding 0 turns -0 into 0, which then welds with it.
        const glm::vec3 offset = glm::vec3(glm::make_vec3(positions[index].data()) - origin) + 0.0F;
        local.push_back({offset.x, offset.y, offset.z});
    }
    if (topology == Topology::triangles) weld(local, indices);
    model_.geometries.push_back(make_geometry(shape_of(topology).mode, local, std::move(indices)));
    return {static_cast<std::uint32_t>(model_.geometries.size() - 1), origin};
}

void ModelBuilder::expect_instances(std::uint64_t count) {
    check_instance_count(count);
    model_.instances.reserve(static_cast<std::size_t>(count));
}

void ModelBuilder::place(std::span<const Piece> pieces, const Affine& world, std::uint32_t material,
                         std::uint32_t name) {
    check_instance_count(model_.instances.size() + pieces.size());
    for (const Piece& piece : pieces) {
        Affine moved = world;
        moved[3] = world * glm::dvec4(piece.origin, 1);
        model_.instances.push_back({to_transform(moved), piece.geometry, material, name});
    }
}

void ModelBuilder::place(const ModelLight& light, const Affine& world) {
    check_light_count(model_.lights.size() + 1);
    model_.lights.push_back(placed(light, world));
}

void ModelBuilder::leave_out(std::string_view things) {
    auto entry = left_out_.find(things);
    if (entry == left_out_.end()) entry = left_out_.emplace(things, 0).first;
    ++entry->second;
}

void ModelBuilder::note(std::string text) {
    model_.notes.push_back(std::move(text));
}

Model ModelBuilder::finish() {
    for (const auto& [things, count] : left_out_) {
        note(fmt::format("Left out {} of the file's {}.", count, things));
    }
    if (model_.instances.empty()) {
        refuse("no geometry was found in it{}",
               model_.notes.empty() ? "" : ". " + model_.notes.back());
    }
    return std::move(model_);
}

}  // namespace sightline::tools::formats
