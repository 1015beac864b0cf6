#include "loader/ifc/ifc_model.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "loader/ifc/cache.hpp"
#include "loader/ifc/conversion.hpp"
#include "loader/ifc/converter.hpp"
#include "loader/ifc/elements.hpp"
#include "loader/read_file.hpp"
#include "loader/refuse.hpp"

namespace sightline::tools::ifc {
namespace {

namespace fs = std::filesystem;
using Ids = std::set<std::uint64_t>;

/// What is kept of a file's text while IfcConvert needs the memory.
struct Source {
    fs::path file;
    std::string key;
    Elements elements;
};

Source survey(const fs::path& file) {
    const std::string bytes = read_file(file);
    return {file, content_key(bytes), find_elements(without_byte_order_mark(bytes))};
}

/// An instance of a converted model.
struct Piece {
    std::uint64_t element = 0;
    Model* model = nullptr;
    const ModelInstance* instance = nullptr;

    [[nodiscard]] Geometry& geometry() const { return model->geometries[instance->geometry]; }
    [[nodiscard]] const Material& material() const { return model->materials[instance->material]; }
};

std::vector<Piece> pieces_of(Model& model) {
    std::vector<Piece> pieces;
    pieces.reserve(model.instances.size());
    for (const ModelInstance& instance : model.instances) {
        pieces.push_back({element_id(model.names[instance.name]).value_or(0), &model, &instance});
    }
    return pieces;
}

Ids elements_of(const std::vector<Piece>& pieces) {
    Ids ids;
    for (const Piece& piece : pieces) ids.insert(piece.element);
    return ids;
}

/// Whether its vertices are so far from their own origin that floats lose a tenth of a millimetre.
bool is_rounded(const Piece& piece) {
    constexpr float far_metres = 2048;
    const auto& [low, high] = piece.geometry().bounds;
    float distance = 0;
    float size = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        distance = std::max({distance, std::abs(low[axis]), std::abs(high[axis])});
        size = std::max(size, high[axis] - low[axis]);
    }
    return distance > std::max(far_metres, size);
}

/// Some writers put map coordinates in the vertices, where glTF has only floats. Those elements are
/// taken from an OBJ file, which has every digit but shares no geometry. It is kept in `exact`.
void restore_precision(const Source& source, std::vector<Piece>& pieces, Model& exact,
                       std::vector<std::string>& notes, const Progress& progress) {
    Ids rounded;
    std::vector<std::string> global_ids;
    for (const Piece& piece : pieces) {
        const auto element = source.elements.find(piece.element);
        if (element != source.elements.end() && is_rounded(piece) &&
            rounded.insert(piece.element).second) {
            global_ids.push_back(element->second.global_id);
        }
    }
    if (rounded.empty()) return;
    exact = converted(source.file, source.key, "obj", global_ids, progress);
    std::vector<Piece> replacements = pieces_of(exact);
    std::erase_if(replacements,
                  [&](const Piece& piece) { return !rounded.contains(piece.element); });
    const Ids replaced = elements_of(replacements);
    std::erase_if(pieces, [&](const Piece& piece) { return replaced.contains(piece.element); });
    pieces.insert(pieces.end(), replacements.begin(), replacements.end());
    if (replaced.size() < rounded.size()) {
        notes.push_back(
            fmt::format("{} of its elements lie far from zero and are rounded to floats",
                        rounded.size() - replaced.size()));
    }
}

void note_dropped_elements(const Elements& elements, const Ids& present,
                           std::vector<std::string>& notes) {
    constexpr std::size_t most_named = 3;
    std::size_t drawn = 0;
    std::size_t dropped = 0;
    std::string names;
    for (const auto& [id, element] : elements) {
        if (element.is_drawn || present.contains(id)) ++drawn;
        if (!element.is_drawn || present.contains(id) || ++dropped > most_named) continue;
        names += fmt::format("{}\"{}\" (#{})", dropped == 1 ? "" : ", ", element.name, id);
    }
    if (dropped == 0) return;
    notes.insert(notes.begin(),
                 fmt::format("IfcConvert dropped {} of {} elements: {}{}", dropped, drawn, names,
                             dropped > most_named ? " and others" : ""));
}

/// IfcConvert's threads finish in any order, and ids must be the same in every run.
void put_in_order(std::vector<Piece>& pieces) {
    std::ranges::stable_sort(pieces, {}, [](const Piece& piece) {
        const Geometry& geometry = piece.geometry();
        return std::tuple(piece.element, geometry.bounds.min, geometry.bounds.max,
                          geometry.indices.size(), piece.material().colour);
    });
}

/// Moves the pieces' geometries out of their models.
Model assemble(const std::vector<Piece>& pieces, const Elements& elements) {
    Model model;
    std::map<const void*, std::uint32_t> places;
    const auto place = [&](auto& items, auto& item) {
        const auto [entry, is_new] =
            places.try_emplace(&item, static_cast<std::uint32_t>(items.size()));
        if (is_new) items.push_back(std::move(item));
        return entry->second;
    };
    for (const Piece& piece : pieces) {
        const auto element = elements.find(piece.element);
        const std::string& name = element == elements.end()
                                      ? piece.model->names[piece.instance->name]
                                      : element->second.name;
        model.instances.push_back(
            {piece.instance->transform, place(model.geometries, piece.geometry()),
             place(model.materials, piece.material()), place(model.names, name)});
    }
    return model;
}

}  // namespace

Model load(const fs::path& file, const Progress& progress) {
    constexpr double surveyed = 0.02;
    constexpr double first_pass = 0.95;
    const Source source = survey(file);
    Model shared =
        converted(source.file, source.key, "glb", {}, part_of(progress, surveyed, first_pass));
    Model exact;
    std::vector<Piece> pieces = pieces_of(shared);
    restore_precision(source, pieces, exact, shared.notes, part_of(progress, first_pass, 1));
    note_dropped_elements(source.elements, elements_of(pieces), shared.notes);
    put_in_order(pieces);
    Model model = assemble(pieces, source.elements);
    model.notes = std::move(shared.notes);
    return model;
}

}  // namespace sightline::tools::ifc
