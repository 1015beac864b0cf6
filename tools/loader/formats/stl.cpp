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

constexpr std::size_t title_size = 80;
constexpr std::size_t header_size = title_size + 4;
constexpr std::size_t facet_size = 50;

std::uint64_t binary_count(std::string_view bytes) {
    ByteReader reader(bytes);
    reader.take(title_size);
    return reader.read<std::uint32_t>();
}

/// Many binary files start with "solid" too, but their count has a byte of 0.
bool is_binary(std::string_view bytes) {
    if (bytes.size() < header_size) return false;
    if (header_size + binary_count(bytes) * facet_size == bytes.size()) return true;
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) return false;
    std::string_view text = without_byte_order_mark(bytes);
    return bytes[header_size - 1] == '\0' ||
           !equal_in_any_case(take_word(text).substr(0, 5), "solid");
}

void read_binary(std::string_view bytes, const Affine& world, ModelBuilder& builder) {
    const std::uint64_t count = binary_count(bytes);
    const std::uint64_t held = (bytes.size() - header_size) / facet_size;
    const bool is_padded =
        held > count &&
        bytes.find_first_not_of('\0', header_size + count * facet_size) == std::string_view::npos;
    if (held != count && !is_padded) {
        refuse("the file is truncated or damaged: it counts {} triangles and holds {}", count,
               held);
    }
    ByteReader reader(bytes.substr(header_size));
    std::vector<DVec3> positions;
    positions.reserve(3 * count);
    for (std::uint64_t facet = 0; facet < count; ++facet) {
        reader.take(3 * sizeof(float));
        for (int corner = 0; corner < 3; ++corner) {
            positions.push_back({reader.read<float>(), reader.read<float>(), reader.read<float>()});
        }
        reader.take(sizeof(std::uint16_t));
    }
    const Primitives triangles{ascending_indices(positions.size()), Indices(count, 3)};
    builder.place(builder.add_mesh(positions, triangles), world);
}

/// Passes over comments, which people add though STL has none.
std::string_view next_keyword(TextReader& text) {
    std::string_view word = text.word_on_any_line();
    for (; word.starts_with('#') || word.starts_with(';'); word = text.word_on_any_line()) {
        text.skip_rest_of_line();
    }
    return word;
}

bool is_at_facet(TextReader text) {
    return equal_in_any_case(text.word_on_any_line(), "facet") &&
           equal_in_any_case(text.word(), "normal");
}

/// To the end of the line, or to a facet on the same line.
std::string_view take_name(TextReader& text) {
    const std::string_view line = text.rest_of_line();
    while (!text.rest_of_line().empty() && !is_at_facet(text)) text.word();
    return trimmed(line.substr(0, line.size() - text.rest_of_line().size()));
}

/// Reads from after the name of a solid to after its closing name.
std::vector<Piece> read_solid(TextReader& text, ModelBuilder& builder, const Progress& progress) {
    std::vector<DVec3> positions;
    Primitives primitives;
    Indices corners;
    for (;;) {
        const std::string_view word = next_keyword(text);
        const auto is = [&](std::string_view keyword) { return equal_in_any_case(word, keyword); };
        if (is("vertex")) {
            corners.push_back(static_cast<std::uint32_t>(positions.size()));
            for (double& value : positions.emplace_back())
                value = text.number(text.word_on_any_line());
            if (positions.size() % 65536 == 0) progress(text.share_read());
        } else if (is("endloop") || is("endfacet")) {
            primitives.add_polygon(corners);
            corners.clear();
        } else if ((equal_in_any_case(word.substr(0, 8), "endsolid") ||
                    (is("end") && equal_in_any_case(text.word(), "solid"))) &&
                   corners.empty()) {
            take_name(text);
            return builder.add_mesh(positions, primitives);
        } else if (word.empty() || (text.line_is_unfinished() && text.rest_of_line().empty())) {
            text.refuse_line("the file is truncated: it ends without endsolid");
        } else if (!is("facet") && !is("normal") && !is("outer") && !is("loop") && !is("color") &&
                   !to_number(word)) {
            text.refuse_line(quoted_word(word) + " has no meaning here in STL");
        }
    }
}

}  // namespace

Model read_stl(const std::filesystem::path& file, const SpaceOverrides& overrides,
               const Progress& progress) {
    const std::string bytes = read_file(file);
    const Affine world = to_world({}, overrides);
    ModelBuilder builder;
    if (is_binary(bytes)) {
        read_binary(bytes, world, builder);
        return builder.finish();
    }
    TextReader text(as_text(bytes));
    for (;;) {
        std::uint32_t name = 0;
        // Where files were joined, a solid's first line can be the end of the line before.
        if (!is_at_facet(text)) {
            const std::string_view word = without_byte_order_mark(next_keyword(text));
            if (word.empty()) break;
            if (!equal_in_any_case(word.substr(0, 5), "solid")) {
                text.refuse_line("the file is truncated or damaged: " + quoted_word(word) +
                                 " stands where a solid should start");
            }
            name = builder.add_name(take_name(text));
        }
        builder.place(read_solid(text, builder, progress), world, ModelBuilder::default_material,
                      name);
    }
    return builder.finish();
}

}  // namespace sightline::tools::formats
