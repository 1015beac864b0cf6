#pragma once

#include <pugixml.hpp>

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sightline::tools::formats::dae {

using Element = pugi::xml_node;

/// A COLLADA file's XML, and its elements by id.
class Document {
public:
    explicit Document(std::string bytes);

    [[nodiscard]] Element root() const { return xml_.document_element(); }

    /// Null if the element is missing, or is in another file. Writers give one id to elements of
    /// different kinds, so the kind is part of the question.
    [[nodiscard]] Element find(std::string_view kind, pugi::xml_attribute url) const;

private:
    std::string bytes_;
    pugi::xml_document xml_;
    std::map<std::pair<std::string_view, std::string_view>, Element> by_id_;
};

inline bool is(Element element, std::string_view kind) {
    return element.name() == kind;
}

/// The id that a URL within the file names.
std::string_view id_in(pugi::xml_attribute url);

/// Refuses a word that is not a number, and fewer numbers than `least`.
std::vector<double> numbers_in(Element element, std::size_t least = 0);

}  // namespace sightline::tools::formats::dae
