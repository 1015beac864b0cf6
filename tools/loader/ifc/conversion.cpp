#include "loader/ifc/conversion.hpp"

#include <fstream>
#include <optional>

#include "loader/formats/readers.hpp"
#include "loader/gltf/gltf_model.hpp"
#include "loader/ifc/cache.hpp"
#include "loader/ifc/converter.hpp"
#include "loader/read_file.hpp"
#include "loader/refuse.hpp"
#include "loader/strings.hpp"
#include "loader/write_file.hpp"

namespace sightline::tools::ifc {
namespace {

namespace fs = std::filesystem;

// What an entry of the cache holds beside IfcConvert's own files.
constexpr const char* stamp_file = "converter.txt";
constexpr const char* note_file = "note.txt";

/// Empty if there is no such file.
std::string first_line(const fs::path& file) {
    std::string line;
    std::getline(std::ifstream(file), line);
    return line;
}

/// The name in `FILE_SCHEMA(('IFC4'));`, as a part of `text`.
std::string_view schema_in(std::string_view text) {
    const std::size_t quote = text.find('\'', text.find("FILE_SCHEMA"));
    if (quote == std::string_view::npos) return {};
    return text.substr(quote + 1, text.find('\'', quote + 1) - quote - 1);
}

/// The last release of a schema's line, whose geometry is nearly the same. Empty if there is none.
std::string_view final_release_of(std::string_view schema) {
    const std::string name = in_lower_case(std::string(schema));
    if (name.starts_with("ifc2x")) return "IFC2X3";
    if (name.starts_with("ifc4x")) return "IFC4X3_ADD2";
    return name.starts_with("ifc4") ? "IFC4" : "";
}

/// Converts a copy where IfcConvert refuses the file only for a byte-order mark, or for the name of
/// its schema.
void convert_leniently(const fs::path& file, const fs::path& output,
                       const std::vector<std::string>& global_ids, const Progress& progress) {
    const fs::path copy = output.parent_path() / "model.ifc";
    const std::string head = read_file(file, 3);
    const bool has_mark = without_byte_order_mark(head).empty();
    if (has_mark) write_file(copy, without_byte_order_mark(read_file(file)));
    try {
        convert(has_mark ? copy : file, output, global_ids, progress);
    } catch (const InputError&) {
        if (!lacked_schema(output)) throw;
        std::string text = read_file(has_mark ? copy : file);
        const std::string_view schema = schema_in(text);
        const std::string_view release = final_release_of(schema);
        if (release.empty()) throw;
        write_file(output.parent_path() / note_file,
                   fmt::format("IfcConvert does not know {}, so the file was read as {}.", schema,
                               release));
        text.replace(static_cast<std::size_t>(schema.data() - text.data()), schema.size(), release);
        write_file(copy, text);
        std::string().swap(text);  // IfcConvert needs the memory.
        convert(copy, output, global_ids, progress);
    }
    fs::remove(copy);
}

Model read_output(const fs::path& file, const Progress& progress) {
    Model model = naming_file(file, [&] {
        return file.extension() == ".glb" ? gltf::load(file, progress)
                                          : formats::read_obj(file, {}, progress);
    });
    if (std::string note = first_line(file.parent_path() / note_file); !note.empty()) {
        model.notes.push_back(std::move(note));
    }
    const std::vector<std::string> errors = logged_errors(file);
    if (!errors.empty()) {
        model.notes.push_back(
            fmt::format("IfcConvert reported {} error{}, so elements may be incomplete or "
                        "misplaced. The first: {}",
                        errors.size(), errors.size() == 1 ? "" : "s", errors[0]));
    }
    return model;
}

}  // namespace

Model converted(const fs::path& file, const std::string& key, const std::string& format,
                const std::vector<std::string>& global_ids, const Progress& progress) {
    constexpr double converting = 0.97;
    const std::string output = "model." + format;
    const std::optional<std::string> stamp = converter_stamp();
    const auto make = [&](const fs::path& folder) {
        convert_leniently(file, folder / output, global_ids, part_of(progress, 0, converting));
        // Or the cache would give this model for other contents, from then on.
        if (content_key(read_file(file)) != key) refuse("it changed while it was being converted");
        write_file(folder / stamp_file, stamp.value_or(""));
    };
    const auto read = [&](const fs::path& folder) {
        if (stamp && *stamp != first_line(folder / stamp_file))
            refuse("another IfcConvert made it");
        return read_output(folder / output, part_of(progress, converting, 1));
    };
    return through_cache(fmt::format("{}-{}-{}", key, recipe_version, format), make, read);
}

}  // namespace sightline::tools::ifc
