#include "loader/ifc/length_unit.hpp"

#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "loader/formats/text_reader.hpp"
#include "loader/ifc/step.hpp"
#include "loader/refuse.hpp"

namespace sightline::tools::ifc {
namespace {

/// Empty if the list is shorter.
std::string_view item(std::string_view list, std::size_t place) {
    const std::vector<std::string_view> items = split_list(list);
    return place < items.size() ? formats::trimmed(items[place]) : std::string_view();
}

/// 1 for a value that is no prefix.
double prefix_factor(std::string_view value) {
    constexpr std::array<std::pair<std::string_view, double>, 8> prefixes{{{".KILO.", 1e3},
                                                                           {".HECTO.", 1e2},
                                                                           {".DECA.", 10},
                                                                           {".DECI.", 0.1},
                                                                           {".CENTI.", 1e-2},
                                                                           {".MILLI.", 1e-3},
                                                                           {".MICRO.", 1e-6},
                                                                           {".NANO.", 1e-9}}};
    for (const auto& [name, factor] : prefixes) {
        if (value == name) return factor;
    }
    return 1;
}

/// The number in a value such as `IFCLENGTHMEASURE(0.3048)`, or 0.
double measured(std::string_view value) {
    const std::size_t bracket = value.find('(');
    return formats::to_number(bracket == std::string_view::npos ? value
                                                                : item(value.substr(bracket), 0))
        .value_or(0);
}

}  // namespace

double length_unit(std::string_view text) {
    std::string_view project;
    std::map<std::uint64_t, std::string_view> units;
    each_entity(text, [&](const Entity& entity) {
        if (entity.type == "IFCPROJECT" && project.empty()) project = entity.attributes;
        if (entity.type.find("UNIT") != std::string_view::npos)
            units[entity.id] = entity.attributes;
    });
    const auto attributes_of = [&](std::string_view value) {
        const auto entry = units.find(reference(value).value_or(0));
        return entry == units.end() ? std::string_view() : entry->second;
    };
    constexpr std::size_t units_in_context = 8;
    std::string_view unit;
    for (const std::string_view assigned :
         split_list(item(attributes_of(item(project, units_in_context)), 0))) {
        if (item(attributes_of(assigned), 1) == ".LENGTHUNIT.") unit = attributes_of(assigned);
    }
    // A foot may be given in inches, and those in millimetres.
    double metres = 1;
    for (int step = 0; step < 8 && !unit.empty(); ++step) {
        const std::string_view conversion = attributes_of(item(unit, 3));
        metres *= conversion.empty() ? prefix_factor(item(unit, 2)) : measured(item(conversion, 0));
        unit = attributes_of(item(conversion, 1));
    }
    if (!(metres > 0 && std::isfinite(metres)))
        refuse("its unit of {} metres is impossible", metres);
    return metres;
}

}  // namespace sightline::tools::ifc
