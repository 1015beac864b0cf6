#include "loader/formats/dae_mesh.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "loader/formats/text_reader.hpp"
#include "loader/primitives.hpp"
#include "loader/refuse.hpp"

namespace sightline::tools::formats::dae {
namespace {

std::uint64_t count_in(Element element, const char* attribute, unsigned otherwise = 0) {
    return element.attribute(attribute).as_uint(otherwise);
}

std::vector<DVec3> read_positions(Element mesh) {
    const Element input =
        mesh.child("vertices").find_child_by_attribute("input", "semantic", "POSITION");
    const std::string id(id_in(input.attribute("source")));
    const Element source = mesh.find_child_by_attribute("source", "id", id.c_str());
    const Element accessor = source.child("technique_common").child("accessor");
    const std::vector<double> numbers =
        numbers_in(source.child(source.child("int_array").empty() ? "float_array" : "int_array"));
    const std::uint64_t count = count_in(accessor, "count");
    const std::uint64_t offset = count_in(accessor, "offset");
    const std::uint64_t stride = std::max<std::uint64_t>(count_in(accessor, "stride", 3), 1);

    // A parameter without a name is skipped.
    std::vector<std::uint64_t> places;
    std::uint64_t place = 0;
    for (const Element parameter : accessor.children("param")) {
        if (!parameter.attribute("name").empty() && places.size() < 3) places.push_back(place);
        ++place;
    }
    if (places.size() < 2) places = {0, 1, 2};
    if (count > 0 && (places.back() >= stride ||
                      offset + (count - 1) * stride + places.back() >= numbers.size())) {
        refuse("the file is damaged: {} has {} numbers for {} vertices at a stride of {}",
               quoted_word(id), numbers.size(), count, stride);
    }
    std::vector<DVec3> positions(count);
    for (std::size_t i = 0; i < count; ++i) {
        for (std::size_t axis = 0; axis < places.size(); ++axis) {
            positions[i][axis] = numbers[offset + i * stride + places[axis]];
        }
    }
    return positions;
}

/// A corner has an index for each input, of which only the vertex's is wanted.
class CornerLayout {
public:
    explicit CornerLayout(Element list) {
        for (const Element input : list.children("input")) {
            const std::uint64_t offset = count_in(input, "offset");
            stride_ = std::max(stride_, offset + 1);
            if (input.attribute("semantic").value() == std::string_view("VERTEX")) offset_ = offset;
        }
    }

    [[nodiscard]] Indices corners_in(Element element) const {
        const std::vector<double> numbers = numbers_in(element);
        if (numbers.size() % stride_ != 0)
            refuse("the file is damaged: <{}> ends inside a corner", element.name());
        Indices corners;
        for (std::uint64_t i = offset_; i < numbers.size(); i += stride_)
            corners.push_back(to_index(numbers[i]));
        return corners;
    }

private:
    std::uint64_t offset_ = 0;
    std::uint64_t stride_ = 1;
};

/// For `<triangles>`, `<lines>` and `<polylist>`, whose primitives follow each other.
Primitives read_packed(Element list) {
    const CornerLayout layout(list);
    Indices corners;
    for (const Element element : list.children("p")) {
        const Indices more = layout.corners_in(element);
        corners.insert(corners.end(), more.begin(), more.end());
    }
    const std::size_t size = is(list, "lines") ? 2 : 3;
    const std::vector<double> sizes =
        is(list, "polylist")
            ? numbers_in(list.child("vcount"))
            : std::vector<double>(corners.size() / size, static_cast<double>(size));
    Primitives primitives;
    std::span<const std::uint32_t> left = corners;
    // Some writers count the ends of lines.
    bool matches = is(list, "lines") || sizes.size() >= count_in(list, "count");
    for (const double stated : sizes) {
        const std::size_t taken = to_index(stated);
        matches = matches && taken <= left.size();
        if (!matches) break;
        primitives.add_polygon(left.first(taken));
        left = left.subspan(taken);
    }
    if (!matches || !left.empty()) {
        refuse("the file is damaged: the {} corners of <{}> do not match its counts",
               corners.size(), list.name());
    }
    return primitives;
}

/// For the other lists, which have an element for each primitive.
Primitives read_separate(Element list, std::span<const DVec3> positions,
                         Triangulator& triangulator) {
    const CornerLayout layout(list);
    const auto corners_in = [&](Element element) {
        Indices corners = layout.corners_in(element);
        check_indices(corners, positions.size());
        return corners;
    };
    Primitives primitives;
    for (const Element element : list.children()) {
        if (is(element, "ph")) {
            std::vector<Indices> holes;
            for (const Element hole : element.children("h")) holes.push_back(corners_in(hole));
            primitives.add_polygon(triangulator.join_holes(
                positions, corners_in(element.child("p")), std::move(holes)));
        }
        if (!is(element, "p")) continue;
        const Indices corners = corners_in(element);
        if (is(list, "polygons")) primitives.add_polygon(corners);
        if (is(list, "linestrips")) primitives.add_line_strip(corners);
        if (is(list, "tristrips")) primitives.add_triangle_strip(corners);
        for (std::size_t i = 2; i < corners.size() && is(list, "trifans"); ++i) {
            primitives.add_polygon(std::array{corners[0], corners[i - 1], corners[i]});
        }
    }
    return primitives;
}

}  // namespace

std::vector<Part> read_geometry(Element geometry, ModelBuilder& builder) {
    const Element mesh = geometry.child("mesh");
    if (mesh.empty()) builder.leave_out("splines, hulls and B-reps: export them as meshes");
    const std::vector<DVec3> positions = read_positions(mesh);
    std::vector<Part> parts;
    for (const Element list : mesh.children()) {
        Primitives primitives;
        if (is(list, "triangles") || is(list, "lines") || is(list, "polylist")) {
            primitives = read_packed(list);
        } else if (is(list, "polygons") || is(list, "linestrips") || is(list, "tristrips") ||
                   is(list, "trifans")) {
            primitives = read_separate(list, positions, builder.triangulator());
        }
        Part part{list.attribute("material").value(), builder.add_mesh(positions, primitives)};
        if (!part.pieces.empty()) parts.push_back(std::move(part));
    }
    if (parts.empty() && !positions.empty()) {
        Part points{{},
                    builder.add_mesh(positions, {.points = ascending_indices(positions.size())})};
        if (!points.pieces.empty()) parts.push_back(std::move(points));
    }
    return parts;
}

}  // namespace sightline::tools::formats::dae
