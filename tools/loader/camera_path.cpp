#include "loader/camera_path.hpp"

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <optional>
#include <string_view>

#include "loader/read_file.hpp"
#include "loader/refuse.hpp"
#include "loader/write_file.hpp"

namespace sightline::tools {
namespace {

constexpr std::array<std::string_view, 6> column_names{"eye_x",    "eye_y",    "eye_z",
                                                       "target_x", "target_y", "target_z"};

struct Row {
    std::size_t line = 0;
    std::vector<std::string> cells;  ///< Without empty ones at the end.
};

/// The rows that hold anything.
std::vector<Row> split_rows(std::string_view text, char delimiter) {
    struct Table {
        std::vector<Row> rows;
        Row current{.line = 1};
    } table;
    const auto end_cell = [](void* data, std::size_t size, void* context) {
        const std::string_view cell(static_cast<const char*>(data), size);
        static_cast<Table*>(context)->current.cells.emplace_back(cell);
    };
    const auto end_row = [](int, void* context) {
        auto& [rows, current] = *static_cast<Table*>(context);
        while (!current.cells.empty() && current.cells.back().empty()) current.cells.pop_back();
        if (!current.cells.empty()) rows.push_back(current);
        current.cells.clear();
    };

    csv_parser parser{};
    csv_init(&parser, 0);
    csv_set_delim(&parser, static_cast<unsigned char>(delimiter));
    // A line at a time, since libcsv does not count them.
    while (!text.empty()) {
        std::size_t length = std::min(text.find_first_of("\r\n"), text.size() - 1) + 1;
        if (text.substr(length - 1, 2) == "\r\n") ++length;
        csv_parse(&parser, text.data(), length, end_cell, end_row, &table);
        text.remove_prefix(length);
        if (!text.empty()) ++table.current.line;
    }
    csv_fini(&parser, end_cell, end_row, &table);
    csv_free(&parser);
    return std::move(table.rows);
}

/// So that "Eye X" is "eye_x".
std::string lower_case_letters(std::string_view name) {
    std::string letters;
    for (const unsigned char letter : name) {
        if (std::isalnum(letter) != 0) letters.push_back(static_cast<char>(std::tolower(letter)));
    }
    return letters;
}

using Columns = std::array<std::size_t, column_names.size()>;

/// None for a title or other row that names fewer than half of the columns.
std::optional<Columns> read_header(const Row& row) {
    std::vector<std::string> names(row.cells.size());
    std::transform(row.cells.begin(), row.cells.end(), names.begin(), lower_case_letters);
    Columns columns{};
    std::vector<std::string_view> missing;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        const std::string name = lower_case_letters(column_names[i]);
        columns[i] = std::find(names.begin(), names.end(), name) - names.begin();
        const auto count = std::count(names.begin(), names.end(), name);
        if (count == 0) missing.push_back(column_names[i]);
        if (count > 1) refuse("line {}: the column {} is there twice", row.line, column_names[i]);
    }
    if (missing.size() > columns.size() / 2) return std::nullopt;
    if (!missing.empty()) refuse("line {}: the column {} is missing", row.line, missing.front());
    return columns;
}

class PoseReader {
public:
    PoseReader(const Columns& columns, std::size_t width) : columns_(columns), width_(width) {}

    Pose read(const Row& row) {
        if (row.cells.size() > width_) {
            refuse(
                "line {} has {} cells and the header {}: with decimal commas, separate cells "
                "by semicolons",
                row.line, row.cells.size(), width_);
        }
        const Pose pose{.eye = {number(row, 0), number(row, 1), number(row, 2)},
                        .target = {number(row, 3), number(row, 4), number(row, 5)}};
        if (pose.eye == pose.target) {
            refuse("line {}: the eye and the target are the same point", row.line);
        }
        return pose;
    }

private:
    double number(const Row& row, std::size_t column) {
        const std::string_view name = column_names[column];
        if (columns_[column] >= row.cells.size() || row.cells[columns_[column]].empty()) {
            refuse("line {}: {} is missing", row.line, name);
        }
        const std::string& cell = row.cells[columns_[column]];
        has_point_ = has_point_ || cell.find('.') != std::string::npos;
        has_comma_ = has_comma_ || cell.find(',') != std::string::npos;
        if (has_point_ && has_comma_) {
            // One of the two then groups thousands, and 1,234 could be either.
            refuse(
                "line {}: {} is \"{}\", and the numbers so far use both '.' and ',': use one "
                "decimal mark, and no thousands separator",
                row.line, name, cell);
        }
        std::string digits = cell.substr(cell.starts_with('+') ? 1 : 0);
        std::replace(digits.begin(), digits.end(), ',', '.');
        const char* const end = digits.data() + digits.size();
        double value = 0;
        const auto [stop, error] = std::from_chars(digits.data(), end, value);
        if (error != std::errc{} || stop != end || !std::isfinite(value)) {
            refuse("line {}: {} is \"{}\", which is not a finite number", row.line, name, cell);
        }
        return value;
    }

    Columns columns_;
    std::size_t width_;
    bool has_point_ = false;
    bool has_comma_ = false;
};

std::vector<Pose> parse_path(std::string_view text) {
    if (text.find('\0') != std::string_view::npos) refuse("it is not UTF-8: save it as UTF-8 CSV");
    for (const char delimiter : {',', ';', '\t'}) {
        std::optional<PoseReader> reader;
        std::vector<Pose> poses;
        for (const Row& row : split_rows(text, delimiter)) {
            if (reader) {
                poses.push_back(reader->read(row));
            } else if (const auto columns = read_header(row)) {
                reader.emplace(*columns, row.cells.size());
            }
        }
        if (!poses.empty()) return poses;
        if (reader) refuse("there are no frames below the header");
    }
    refuse("no row names the columns eye_x,eye_y,eye_z,target_x,target_y,target_z");
}

/// Each number has the fewest digits that read back as the same double.
std::string format_path(std::span<const Pose> poses) {
    std::string text = fmt::format("{}\n", fmt::join(column_names, ","));
    for (const Pose& pose : poses) {
        text += fmt::format("{},{}\n", fmt::join(pose.eye, ","), fmt::join(pose.target, ","));
    }
    return text;
}

}  // namespace

void write_camera_path(const std::filesystem::path& file, std::span<const Pose> poses) {
    const std::string text = format_path(poses);
    naming_file(file, [&] { return parse_path(text); });
    write_file(file, text);
}

std::vector<Pose> read_camera_path(const std::filesystem::path& file) {
    return naming_file(file, [&] { return parse_path(without_byte_order_mark(read_file(file))); });
}

}  // namespace sightline::tools
