#include "loader/truncation.hpp"

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "loader/read_file.hpp"
#include "loader/refuse.hpp"

namespace sightline::tools {
namespace {

/// Sizes are in bytes.
struct Property {
    std::uint32_t length_size = 0;  ///< 0 unless it is a list.
    std::uint32_t value_size = 0;
};

struct Element {
    std::string name;
    std::uint64_t count = 0;
    std::vector<Property> properties;
};

struct Header {
    std::string format;
    std::vector<Element> elements;
};

std::uint32_t size_of(const std::string& type) {
    if (type.ends_with("char") || type.ends_with("int8")) return 1;
    if (type.ends_with("short") || type.ends_with("16")) return 2;
    return type == "double" || type.ends_with("64") ? 8 : 4;
}

Header read_header(std::istream& stream) {
    Header header;
    for (std::string line; std::getline(stream, line);) {
        std::istringstream words(line);
        std::string keyword;
        std::string word;
        words >> keyword >> word;
        if (keyword == "end_header") return header;
        if (keyword == "format") header.format = word;
        if (keyword == "element") words >> header.elements.emplace_back(Element{word}).count;
        if (keyword == "property" && !header.elements.empty()) {
            std::string length_type;
            if (word == "list") words >> length_type >> word;
            header.elements.back().properties.push_back(
                {length_type.empty() ? 0 : size_of(length_type), size_of(word)});
        }
    }
    refuse("the file is truncated: its header does not end");
}

bool skip_text(std::istream& stream, const Property& property) {
    std::uint64_t length = 1;
    if (property.length_size != 0) stream >> length;
    for (std::string value; length > 0 && stream >> value;) --length;
    return !stream.fail();
}

bool skip_binary(std::istream& stream, const Property& property, bool big_endian) {
    std::uint32_t length = 1;
    if (property.length_size != 0) {
        std::string bytes(property.length_size, '\0');
        stream.read(bytes.data(), property.length_size);
        if (!big_endian) std::reverse(bytes.begin(), bytes.end());
        length = 0;
        for (const unsigned char byte : bytes) length = length << 8 | byte;
    }
    const auto size = std::streamsize{length} * property.value_size;
    return stream && stream.ignore(size).gcount() == size;
}

}  // namespace

void check_ply_is_whole(const std::filesystem::path& file) {
    std::ifstream stream(file, std::ios::binary);
    const Header header = read_header(stream);
    const bool is_text = header.format == "ascii";
    const bool big_endian = header.format == "binary_big_endian";
    const auto skip = [&](const Property& property) {
        return is_text ? skip_text(stream, property) : skip_binary(stream, property, big_endian);
    };
    const std::uintmax_t file_size = std::filesystem::file_size(file);
    for (const auto& [name, count, properties] : header.elements) {
        for (std::uint64_t i = 0; i < count; ++i) {
            if (count > file_size || !std::all_of(properties.begin(), properties.end(), skip)) {
                refuse("the file is truncated: it ends short of its {} count of {}", name, count);
            }
        }
    }
}

void check_ifc_is_whole(const std::filesystem::path& file) {
    if (read_file(file).rfind("END-ISO-10303-21") == std::string::npos) {
        refuse("the file is truncated or not IFC: it does not end with END-ISO-10303-21");
    }
}

}  // namespace sightline::tools
