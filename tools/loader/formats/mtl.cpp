#include "loader/formats/mtl.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <vector>

#include "loader/formats/text_reader.hpp"
#include "loader/read_file.hpp"
#include "loader/refuse.hpp"

namespace sightline::tools::formats {
namespace {

namespace fs = std::filesystem;

struct Entry {
    std::string_view name;
    glm::dvec3 colour{0.8};
    std::optional<double> dissolve;
    double transparency = 0;
    bool has_opacity_texture = false;
};

void read_statement(std::string_view keyword, TextReader& text, Entry& entry) {
    if (equal_in_any_case(keyword, "Kd")) {
        // One number is a grey, and a word starts a spectrum.
        if (const auto red = to_number(text.word())) {
            entry.colour = {*red, to_number(text.word()).value_or(*red),
                            to_number(text.word()).value_or(*red)};
        }
    } else if (equal_in_any_case(keyword, "d")) {
        const std::string_view word = text.word();
        entry.dissolve = text.number(word == "-halo" ? text.word() : word);
    } else if (equal_in_any_case(keyword, "Tr")) {
        entry.transparency = text.number(text.word());
    } else if (equal_in_any_case(keyword, "map_d") || equal_in_any_case(keyword, "map_Tr")) {
        entry.has_opacity_texture = true;
    }
}

void read_library(const fs::path& file, ModelBuilder& builder, MaterialNames& names) {
    const std::string bytes = read_file(file);
    std::vector<Entry> entries;
    for (TextReader text(as_text(bytes)); text.next_line();) {
        const std::string_view keyword = text.word();
        if (equal_in_any_case(keyword, "newmtl")) entries.push_back({text.rest_of_line()});
        if (!entries.empty()) read_statement(keyword, text, entries.back());
    }
    for (const Entry& entry : entries) {
        const double opacity = entry.dissolve.value_or(1 - entry.transparency);
        names[std::string(entry.name)] =
            builder.add_material(entry.colour, opacity, entry.has_opacity_texture);
    }
}

/// The name may be quoted, and may hold the folders of the computer that wrote it.
std::optional<fs::path> find_library(const fs::path& folder, std::string_view written) {
    std::string name(written);
    std::erase(name, '"');
    std::ranges::replace(name, '\\', '/');
    for (const fs::path& candidate : {folder / name, folder / fs::path(name).filename()}) {
        std::error_code error;
        if (fs::is_regular_file(candidate, error)) return fs::canonical(candidate, error);
    }
    return std::nullopt;
}

/// Spaces may be part of one name, or part several. Files that were renamed together keep a stale
/// name inside, so the last resort is the OBJ file's own.
std::vector<fs::path> find_libraries(const fs::path& obj_file, std::string_view statement) {
    const fs::path folder = obj_file.parent_path();
    if (const auto whole = find_library(folder, statement)) return {*whole};
    std::vector<fs::path> files;
    for (std::string_view word; !(word = take_word(statement)).empty();) {
        if (const auto file = find_library(folder, word)) files.push_back(*file);
    }
    if (files.empty()) {
        if (const auto own = find_library(folder, obj_file.stem().string() + ".mtl")) return {*own};
    }
    return files;
}

}  // namespace

MaterialNames read_material_libraries(const fs::path& obj_file,
                                      std::span<const std::string_view> statements,
                                      ModelBuilder& builder) {
    MaterialNames names;
    std::set<std::string_view> seen_statements;
    std::set<fs::path> seen_files;
    std::string failure;
    for (const std::string_view statement : statements) {
        if (statement.empty() || !seen_statements.insert(statement).second) continue;
        try {
            const std::vector<fs::path> files = find_libraries(obj_file, statement);
            if (files.empty()) refuse("there is no such file");
            for (const fs::path& file : files) {
                if (seen_files.insert(file).second) read_library(file, builder, names);
            }
        } catch (const InputError& error) {
            failure = fmt::format("The materials of {} are taken as grey and opaque: {}.",
                                  quoted_word(statement), error.what());
        }
    }
    if (!failure.empty()) builder.note(failure);
    return names;
}

}  // namespace sightline::tools::formats
