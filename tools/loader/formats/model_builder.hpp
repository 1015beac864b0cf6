#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "loader/affine.hpp"
#include "loader/formats/triangulator.hpp"
#include "loader/model.hpp"

namespace sightline::tools::formats {

/// What a file draws with one material, as indices of its vertices.
struct Primitives {
    Indices polygon_corners;
    Indices polygon_sizes;
    Indices lines;
    Indices points;

    /// Two corners make a line, and one a point.
    void add_polygon(std::span<const std::uint32_t> corners);
    void add_triangle_strip(std::span<const std::uint32_t> corners);
    void add_line_strip(std::span<const std::uint32_t> corners);
};

/// A geometry, and where its zero lies among the file's coordinates.
struct Piece {
    std::uint32_t geometry = 0;
    glm::dvec3 origin{0};
};

/// From a colour that includes the intensity, and angles in degrees that span the whole cone.
ModelLight make_light(LightKind kind, const glm::dvec3& shine, double inner_cone,
                      double outer_cone);

/// Does what the readers have in common once they know a file's meshes and where those stand.
class ModelBuilder {
public:
    static constexpr std::uint32_t default_material = 0;

    ModelBuilder();

    /// An opacity below 1, or a texture for it, is see-through.
    std::uint32_t add_material(const glm::dvec3& colour, double opacity, bool has_opacity_texture);
    std::uint32_t add_name(std::string_view name);

    /// Checks the indices, triangulates and welds. There is a piece for each topology, and more
    /// where floats from one origin would lose a survey's millimetres.
    std::vector<Piece> add_mesh(std::span<const DVec3> positions, const Primitives& primitives);

    /// Refuses a count past the limit, before any instance is made.
    void expect_instances(std::uint64_t count);
    void place(std::span<const Piece> pieces, const Affine& world,
               std::uint32_t material = default_material, std::uint32_t name = 0);
    void place(const ModelLight& light, const Affine& world);

    /// Counts something that the file draws and the model lacks, for the model's notes.
    void leave_out(std::string_view things);
    void note(std::string text);

    Triangulator& triangulator() { return triangulator_; }

    /// Refuses a model without geometry.
    Model finish();

private:
    void add_pieces(Topology topology, std::span<const DVec3> positions, Indices indices,
                    std::vector<Piece>& pieces);
    Piece add_piece(Topology topology, std::span<const DVec3> positions, Indices indices);

    Model model_;
    Triangulator triangulator_;
    Indices new_indices_;  ///< For each vertex of a mesh. All are unset between pieces.
    std::map<std::string, std::uint64_t, std::less<>> left_out_;
};

}  // namespace sightline::tools::formats
