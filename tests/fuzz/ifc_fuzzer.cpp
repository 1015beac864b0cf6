// An input is an IFC file. Only our own reading of its text is run, and not IfcConvert.

#include "fuzzing.hpp"
#include "loader/ifc/elements.hpp"
#include "loader/ifc/length_unit.hpp"
#include "loader/input_error.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace sightline;
    const std::string_view text = fuzzing::as_text(data, size);
    try {
        for (const auto& [id, element] : tools::ifc::find_elements(text)) {
            fuzzing::insist(!element.name.empty());
        }
        fuzzing::insist(tools::ifc::length_unit(text) > 0);
    } catch (const tools::InputError& error) {
        fuzzing::insist(*error.what() != 0);
    }
    return 0;
}
