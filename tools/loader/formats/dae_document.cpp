#include "loader/formats/dae_document.hpp"

#include "loader/formats/text_reader.hpp"
#include "loader/refuse.hpp"
#include "loader/strings.hpp"

namespace sightline::tools::formats::dae {

Document::Document(std::string bytes) : bytes_(std::move(bytes)) {
    const pugi::xml_parse_result result = xml_.load_buffer_inplace(bytes_.data(), bytes_.size());
    if (!result) {
        refuse("the file is truncated, damaged or not XML: {} at byte {}", result.description(),
               result.offset);
    }
    if (!is(root(), "COLLADA"))
        refuse("it is not COLLADA: its root is {}", quoted_word(root().name()));
    root().find_node([&](Element element) {
        if (const auto id = element.attribute("id"))
            by_id_.try_emplace({element.name(), id.value()}, element);
        return false;
    });
}

Element Document::find(std::string_view kind, pugi::xml_attribute url) const {
    const std::string_view id = id_in(url);
    auto entry = by_id_.find({kind, id});
    if (entry == by_id_.end()) entry = by_id_.find({kind, without_percent_escapes(id)});
    return entry == by_id_.end() ? Element() : entry->second;
}

std::string_view id_in(pugi::xml_attribute url) {
    const std::string_view text = url.value();
    return text.substr(text.starts_with('#') ? 1 : 0);
}

std::vector<double> numbers_in(Element element, std::size_t least) {
    std::vector<double> numbers;
    // A comment parts the text.
    for (const Element part : element.children()) {
        std::string_view text = part.value();
        for (std::string_view word; !(word = take_word(text)).empty();) {
            const std::optional<double> number = to_number(word);
            if (!number) refuse("{} in <{}> is not a number", quoted_word(word), element.name());
            numbers.push_back(*number);
        }
    }
    if (numbers.size() < least) {
        refuse("the file is damaged: <{}> has {} numbers and needs {}", element.name(),
               numbers.size(), least);
    }
    return numbers;
}

}  // namespace sightline::tools::formats::dae
