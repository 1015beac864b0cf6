#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

namespace sightline::tools::formats::fbx {

using Value = std::variant<std::int64_t, double, std::string_view>;

/// Its values stay encoded until they are asked for: most of a file is normals and animation.
struct Record {
    std::string_view name;
    std::string_view encoded;
    std::vector<Record> children;

    /// The first with the name, or an empty record.
    const Record& operator[](std::string_view child_name) const;
    explicit operator bool() const { return !name.empty(); }
};

/// The tree of records in a binary or text file. It refers to the file's bytes.
class Records {
public:
    explicit Records(std::string_view bytes);

    [[nodiscard]] const Record& root() const { return root_; }

    /// Arrays are skipped.
    [[nodiscard]] std::vector<Value> values(const Record& record) const;

    /// Empty unless the record's first value is a string.
    [[nodiscard]] std::string_view text(const Record& record) const;

    /// An array, or the plain values that stand for one before version 7.
    std::vector<double> numbers(const Record& record);

private:
    Record root_;
    std::optional<std::endian> byte_order_;  ///< None for text.
    std::uint64_t inflatable_bytes_;
};

/// Empty unless that value is a string.
std::string_view text_at(const std::vector<Value>& values, std::size_t place);

std::optional<double> as_number(const Value& value);

}  // namespace sightline::tools::formats::fbx
