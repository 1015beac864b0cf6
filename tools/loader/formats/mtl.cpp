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

/// A # can also be part of a name, as in "Material #1".
std::string_view without_comment(std::string_view name) {
    const std::size_t mark = name.rfind('#');
    const bool is_number = to_integer(name.substr(mark + 1)).has_value();
    return is_number ? name : trimmed(name.substr(0, mark));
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
        const std::uint32_t material =
            builder.add_material(entry.colour, opacity, entry.has_opacity_texture);
        names[std::string(entry.name)] = material;
        const std::string_view plain = without_comment(entry.name);
        if (!plain.empty()) names.try_emplace(std::string(plain), material);
    }
}

/// The name may be quoted, and may hold the folders of the computer that wrote it, whose file names
/// may have ignored case.
std::optional<fs::path> find_library(const fs::path& folder, std::string_view written) {
    std::string name(written);
    std::erase(name, '"');
    std::ranges::replace(name, '\\', '/');
    for (const fs::path& candidate : {folder / name, folder / fs::path(name).filename()}) {
        std::error_code error;
        if (fs::is_regular_file(candidate, error)) return fs::canonical(candidate, error);
    }
    const std::string file_name = fs::path(name).filename().string();
    if (!equal_in_any_case(fs::path(name).extension().string(), ".mtl")) return std::nullopt;
    std::error_code error;
    for (fs::directory_iterator entry(folder / ".", error), end; !error && entry != end;
         entry.increment(error)) {
        if (equal_in_any_case(entry->path().filename().string(), file_name))
            return fs::canonical(entry->path(), error);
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

std::uint32_t material_named(const MaterialNames& names, std::string_view name) {
    auto entry = names.find(name);
    if (entry == names.end()) entry = names.find(without_comment(name));
    return entry == names.end() ? ModelBuilder::default_material : entry->second;
}

}  // namespace sightline::tools::formats
