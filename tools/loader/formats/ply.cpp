#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "loader/formats/byte_reader.hpp"
#include "loader/formats/model_builder.hpp"
#include "loader/formats/readers.hpp"
#include "loader/formats/text_reader.hpp"
#include "loader/primitives.hpp"
#include "loader/read_file.hpp"
#include "loader/space.hpp"

namespace sightline::tools::formats {
namespace {

struct Type {
    std::string_view name;
    std::string_view sized_name;
    double (*read)(ByteReader&);
};

template <typename Number>
double read_as(ByteReader& bytes) {
    return static_cast<double>(bytes.read<Number>());
}

constexpr std::array<Type, 10> types{{
    {"char", "int8", read_as<std::int8_t>},
    {"uchar", "uint8", read_as<std::uint8_t>},
    {"short", "int16", read_as<std::int16_t>},
    {"ushort", "uint16", read_as<std::uint16_t>},
    {"int", "int32", read_as<std::int32_t>},
    {"uint", "uint32", read_as<std::uint32_t>},
    {"int64", "int64", read_as<std::int64_t>},
    {"uint64", "uint64", read_as<std::uint64_t>},
    {"float", "float32", read_as<float>},
    {"double", "float64", read_as<double>},
}};

struct Property {
    std::string_view name;
    const Type* type = nullptr;
    const Type* length_type = nullptr;  ///< Only for a list.
};

struct Element {
    std::string_view name;
    std::uint64_t count = 0;
    std::vector<Property> properties;

    [[nodiscard]] bool is(std::string_view kind) const { return equal_in_any_case(name, kind); }

    /// The place of the first property with one of the names.
    [[nodiscard]] std::optional<std::size_t> find(std::initializer_list<std::string_view> names,
                                                  bool list = false) const {
        for (std::size_t i = 0; i < properties.size(); ++i) {
            const auto matches = [&](auto wanted) {
                return equal_in_any_case(properties[i].name, wanted);
            };
            if (std::ranges::any_of(names, matches) &&
                list == (properties[i].length_type != nullptr))
                return i;
        }
        return std::nullopt;
    }
};

struct Header {
    std::optional<std::endian> byte_order;  ///< None for text.
    std::vector<Element> elements;
};

const Type& type_named(std::string_view name, const TextReader& text) {
    for (const Type& type : types) {
        if (equal_in_any_case(name, type.name) || equal_in_any_case(name, type.sized_name))
            return type;
    }
    text.refuse_line(quoted_word(name) + " is not a type of PLY");
}

Property read_property(TextReader& text) {
    Property property;
    std::string_view type = text.word();
    if (equal_in_any_case(type, "list")) {
        property.length_type = &type_named(text.word(), text);
        type = text.word();
    }
    property.type = &type_named(type, text);
    property.name = text.word();
    return property;
}

std::optional<std::endian> read_format(TextReader& text) {
    const std::string_view format = text.word();
    if (equal_in_any_case(format, "ascii")) return std::nullopt;
    if (equal_in_any_case(format, "binary_little_endian")) return std::endian::little;
    if (equal_in_any_case(format, "binary_big_endian")) return std::endian::big;
    text.refuse_line(quoted_word(format) + " is not a format of PLY");
}

bool has_unseen_characters(std::string_view line) {
    const auto is_control = [](char c) {
        return static_cast<unsigned char>(c) < ' ' && !is_space(c);
    };
    return std::ranges::any_of(line, is_control) || line.find("\xC2\xA0") != std::string_view::npos;
}

Header read_header(TextReader& text) {
    if (!equal_in_any_case(text.word_on_any_line(), "ply")) {
        refuse("it is truncated or not PLY: it does not start with \"ply\"");
    }
    Header header;
    // Lines that start with any other word are comments, which not every writer marks.
    while (text.next_line() && !text.later_lines().empty()) {
        const std::string_view line = text.rest_of_line();
        const std::string_view keyword = text.word();
        if (keyword != "comment" && keyword != "obj_info" && has_unseen_characters(line)) {
            text.refuse_line(quoted_word(line) + " holds a control character or a no-break space");
        }
        if (equal_in_any_case(keyword, "end_header")) return header;
        if (equal_in_any_case(keyword, "format")) header.byte_order = read_format(text);
        if (equal_in_any_case(keyword, "element")) {
            header.elements.push_back({text.word(), to_index(text.number(text.word()))});
        }
        if (equal_in_any_case(keyword, "property")) {
            if (header.elements.empty()) text.refuse_line("a property comes before any element");
            header.elements.back().properties.push_back(read_property(text));
        }
    }
    refuse("the file is truncated or empty: no data follows an end_header line");
}

bool is_padding(std::string_view bytes) {
    return std::ranges::all_of(bytes, [](char c) { return is_space(c) || c == '\0'; });
}

/// Numbers in text keep all their digits, whatever type the header gives them.
class TextValues {
public:
    explicit TextValues(TextReader& text) : text_(text) {}

    double next(const Type& /*type*/) { return text_.number(next_word()); }

    /// Shows up a wrong count or a missing property, which would shift all that follows.
    void end_row() {
        const std::string_view word = text_.word();
        text_.skip_rest_of_line();
        if (word.empty() || starts_comment(word)) return;
        text_.refuse_line("its values do not match the header's counts and properties");
    }

    [[nodiscard]] std::string_view unread() const { return text_.later_lines(); }
    bool is_at_end() { return is_padding(next_word()) && is_padding(unread()); }

private:
    /// The format's own description has them in braces.
    static bool starts_comment(std::string_view word) {
        return word.starts_with('#') || word.starts_with('{') || word == "comment";
    }

    std::string_view next_word() {
        std::string_view word = text_.word_on_any_line();
        for (; starts_comment(word); word = text_.word_on_any_line()) text_.skip_rest_of_line();
        return word;
    }

    TextReader& text_;
};

class BinaryValues : public ByteReader {
public:
    using ByteReader::ByteReader;

    double next(const Type& type) { return type.read(*this); }
    void end_row() const {}
    [[nodiscard]] bool is_at_end() const { return is_padding(unread()); }
};

/// One element's values. A list stands in `scalars` as its length.
struct Row {
    std::vector<double> scalars;
    std::vector<double> corners;
};

struct Mesh {
    std::vector<DVec3> positions;
    Primitives primitives;
    bool has_faces = false;
    std::string_view unread_element;  ///< One that lists vertices, to no known end.
};

/// A corner of -1 starts another strip.
void add_strips(const std::vector<double>& list, Primitives& primitives) {
    Indices strip;
    for (const double corner : list) {
        if (corner == -1) {
            primitives.add_triangle_strip(strip);
            strip.clear();
        } else {
            strip.push_back(to_index(corner));
        }
    }
    primitives.add_triangle_strip(strip);
}

template <typename Values>
void read_row(const Element& element, std::optional<std::size_t> corner_list, Values& values,
              Row& row) {
    row.scalars.clear();
    row.corners.clear();
    for (const Property& property : element.properties) {
        const bool holds_corners = row.scalars.size() == corner_list;
        const bool is_list = property.length_type != nullptr;
        row.scalars.push_back(values.next(is_list ? *property.length_type : *property.type));
        for (std::uint32_t left = is_list ? to_index(row.scalars.back()) : 0; left > 0; --left) {
            const double value = values.next(*property.type);
            if (holds_corners) row.corners.push_back(value);
        }
    }
    values.end_row();
}

template <typename Values, typename Report>
void read_element(const Element& element, Values& values, Mesh& mesh, const Report& report) {
    const auto x = element.find({"x"});
    const auto y = element.find({"y"});
    const auto z = element.find({"z"});
    const auto start = element.find({"vertex1"});
    const auto end = element.find({"vertex2"});
    const auto list = element.find(
        {"vertex_indices", "vertex_index", "vertex_indexes", "vertex_ids", "vertices"}, true);
    const bool is_vertex = element.is("vertex");
    const bool is_strips = element.is("tristrips");
    const bool is_face = std::ranges::any_of(std::array{"face", "faces", "polygon", "polygons",
                                                        "triangle", "triangles", "quad", "quads"},
                                             [&](const char* name) { return element.is(name); });
    const bool is_edge = element.is("edge") && start && end;
    if (is_vertex && !(x && y)) refuse("its vertices have no properties x and y");
    if ((is_face || is_strips) && !list) refuse("its faces have no list of vertex_indices");
    mesh.has_faces |= is_face || is_strips;
    // A scanner's grid only says which pixel each vertex came from.
    if (list && !is_vertex && !is_face && !is_strips && !element.is("edge") &&
        !element.is("range_grid")) {
        mesh.unread_element = element.name;
    }

    Row row;
    Indices corners;
    for (std::uint64_t i = 0; i < element.count && !element.properties.empty(); ++i) {
        if (i % 65536 == 0) report();
        read_row(element, list, values, row);
        if (is_vertex && x && y) {
            mesh.positions.push_back({row.scalars[*x], row.scalars[*y], z ? row.scalars[*z] : 0});
        } else if (is_strips) {
            add_strips(row.corners, mesh.primitives);
        } else if (is_face || element.is("edge")) {
            if (is_edge && start && end) row.corners = {row.scalars[*start], row.scalars[*end]};
            corners.resize(row.corners.size());
            std::ranges::transform(row.corners, corners.begin(), to_index);
            mesh.primitives.add_polygon(corners);
        }
    }
}

template <typename Values>
Mesh read_body(const Header& header, Values values, const Progress& progress) {
    const auto size = static_cast<double>(values.unread().size() + 1);
    const auto report = [&] { progress(1 - static_cast<double>(values.unread().size()) / size); };
    Mesh mesh;
    for (const Element& element : header.elements) {
        if (element.count == 0) continue;
        try {
            read_element(element, values, mesh, report);
        } catch (const InputError& error) {
            refuse("{} (in {}, with a count of {})", error.what(), quoted_word(element.name),
                   element.count);
        }
    }
    if (const std::size_t left = values.unread().size(); !values.is_at_end()) {
        refuse("{} bytes follow the last element: a count or a type in its header is wrong", left);
    }
    return mesh;
}

/// A header whose lines end in CR alone may be followed by bytes that look like more of an ending.
std::string_view binary_body(std::string_view bytes, const TextReader& text) {
    const auto start = static_cast<std::size_t>(text.later_lines().data() - bytes.data());
    const bool took_too_much = bytes.find('\n') + 1 == start && bytes.find('\r') + 3 < start;
    return bytes.substr(took_too_much ? bytes.find_last_not_of("\r\n", start - 1) + 2 : start);
}

}  // namespace

Model read_ply(const std::filesystem::path& file, const SpaceOverrides& overrides,
               const Progress& progress) {
    const std::string bytes = read_file(file);
    TextReader text(as_text(bytes));
    const Header header = read_header(text);
    const Progress reading = part_of(progress, 0, 0.8);
    Mesh mesh =
        header.byte_order
            ? read_body(header, BinaryValues(binary_body(bytes, text), *header.byte_order), reading)
            : read_body(header, TextValues(text), reading);
    if (!mesh.has_faces) mesh.primitives.points = ascending_indices(mesh.positions.size());
    ModelBuilder builder;
    if (!mesh.unread_element.empty()) {
        builder.note(fmt::format("Left out the file's {} elements, which are not faces or edges.",
                                 quoted_word(mesh.unread_element)));
    }
    builder.place(builder.add_mesh(mesh.positions, mesh.primitives), to_world({}, overrides));
    return builder.finish();
}

}  // namespace sightline::tools::formats
